/* One look at a source's data: how much of it to read, and what a person should know of the result. */
#pragma once

#include "engine/model/plan/plan.h"

/* About the source as a whole. */
typedef struct mw_source_note {
    const char *setting; /* the key of the one that would change this, or NULL */
    const char *text;    /* lower case at first, and with a full stop. It may hold any text of the file's */
} mw_source_note;

typedef MW_VEC(mw_source_note) mw_source_notes;

/* One way to read a column. */
typedef struct mw_choice {
    MW_VEC(mw_attribute) settings; /* to be made together */
    const char *meaning;           /* a few words that tell it from the others */
} mw_choice;

/* Why inference left a port a string, and the settings that would give it another type. It is never saved. */
typedef struct mw_doubt {
    uint32_t port;             /* the id of its element */
    const char *text;          /* full sentences, for people. It may hold any text of the file's */
    const char *property;      /* the setting that tells the choices apart; each of them has it */
    bool is_for_source;        /* the settings are the source's, not the port's */
    MW_VEC(mw_choice) choices; /* there may be none */
} mw_doubt;

typedef MW_VEC(mw_doubt) mw_doubts;

/* Zeroed, it reads every row and keeps no notes. */
typedef struct mw_inference {
    const mw_bindings *bindings; /* or NULL */
    uint64_t rows;               /* how many to read; 0: all */
    const atomic_bool *cancel;   /* or NULL */
    mw_arena *arena;             /* for the notes and doubts; or NULL */
    mw_source_notes notes;
    mw_doubts doubts;       /* in the order of the ports */
    bool has_noted_rejects; /* the notes tell of every row that a copy would reject */
} mw_inference;

void mw_inference_note(mw_inference *inference, const char *setting, const char *format, ...) MW_PRINTF(3);
/* Keeps a copy of the doubt, which may be NULL, as that of the port. */
void mw_inference_doubt(mw_inference *inference, const mw_element *port, const mw_doubt *doubt);
/* For a diagnostic that keeps a source from being read. */
mw_status mw_fail_on_diag(mw_error *error, const mw_document *document, const mw_diag *diag);

/* NULL when the choice has no such setting. */
const char *mw_choice_value(const mw_choice *choice, const char *key);
/* If the element has the value that one of the choices gives the doubt's property, makes that choice's other settings.
 */
void mw_follow_doubt(mw_document *document, mw_element *element, const mw_doubt *doubt);
