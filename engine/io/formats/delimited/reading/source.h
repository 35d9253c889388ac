/* A delimited source as checked. */
#pragma once

#include "engine/io/formats/delimited/reading/records.h"

/* A source's endpoint->data. */
typedef struct mw_csv_source {
    mw_csv_settings settings;
    mw_csv_wants wants; /* by port */
    size_t declared;    /* the ports after these are dynamic */
    bool is_dynamic;
    mw_source_notes notes; /* on the layout and the types that were guessed for a dynamic source */
    /* A pipe that had to be opened to find the dynamic ports, left at its data for the run; or NULL. */
    mw_csv_file *pipe;
    const mw_csv_layout *pipe_layout;
} mw_csv_source;
