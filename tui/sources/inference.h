/* Reading a source's data for its ports, on a thread and on a copy of the document. */
#pragma once

#include "engine/io/infer/port_update.h"
#include "tui/workspace/designer.h"

/* A new source's types come from this many rows. */
enum { GUESSING_ROWS = 1000 };

typedef enum inference_task {
    INFER_PORTS,         /* as mw_update_ports */
    INFER_UNLESS_EDITED, /* as mw_refit_ports */
    WIDEN_PORTS,
} inference_task;

typedef struct inference {
    job job;
    const mw_document *before; /* the current revision when it began */
    mw_document *copy;
    uint32_t node;
    mw_arena arena;
    mw_port_update update;
    mw_status status;
    mw_error error;
} inference;

/* Takes over the copy. */
inference *inference_start(designer *app, inference_task task, mw_document *copy, uint32_t node);
