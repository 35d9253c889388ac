/* The designer. */
#pragma once

#include "engine/model/parameters/bindings.h"

typedef struct tui_options {
    const char *path;    /* a mapping or a data file; NULL: offer the picker */
    const char *mapping; /* of a PowerCenter export; NULL: list them */
    bool ascii;
    mw_bindings bindings;
} tui_options;

/* Returns the exit status, having printed the reason for any but 0. */
int tui_main(const tui_options *options);
