/* The branches that the invented rows do not reach. */
#pragma once

#include "tui/workspace/designer.h"

/* Lists them, and goes to the one that is chosen. */
void branches_show(designer *app);
/* "41 of 44 branches reached, …", or what keeps that from being known. */
const char *branches_summary(designer *app);
