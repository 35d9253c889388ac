/* Asking for a slowly changing dimension: its type, table and keys, and what each column is. */
#pragma once

#include "tui/workspace/designer.h"

/* `link` gives its rows. With NULL, a source is asked for too. */
void dimension_add(designer *app, const char *link);
