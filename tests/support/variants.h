/* One text that stands for two. */
#pragma once

#include "tests/support/test.h"

/* The text with each {{first=>second}} replaced by one of its sides. It lives until the program ends. */
const char *variant_of(const char *text, bool takes_second);
