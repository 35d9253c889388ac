/* The ruler: setting a fixed-width source's or target's columns over its first rows. */
#pragma once

#include "tui/workspace/designer.h"

bool ruler_suits(designer *app);
void ruler_open(designer *app);
