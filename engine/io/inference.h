/* One look at a source's data: how much of it to read, and what a person should know of the result. */
#pragma once

#include "engine/model/plan/plan.h"

/* About the source as a whole. */
typedef struct mw_source_note {
    const char *setting; /* the key of the one that would change this, or NULL */
    const char *text;    /* lower case at first, and with a full stop. It may hold any text of the file's */
} mw_source_note;

typedef MW_VEC(mw_source_note) mw_source_notes;

/* Zeroed, it reads every row and keeps no notes. */
typedef struct mw_inference {
    const mw_bindings *bindings; /* or NULL */
    uint64_t rows;               /* how many to read; 0: all */
    const atomic_bool *cancel;   /* or NULL */
    mw_arena *arena;             /* for the notes; or NULL */
    mw_source_notes notes;
    bool has_noted_rejects; /* the notes tell of every row that a copy would reject */
} mw_inference;

void mw_inference_note(mw_inference *inference, const char *setting, const char *format, ...) MW_PRINTF(3);
