/* Widening the guessed types that the count finds a value not to fit. */
#pragma once

#include "tui/workspace/designer.h"

/* Starts the next widening that is due, or applies the one that is done. */
void widening_update(designer *app);
