/* The files that the user has let stand in for sources. They are in app->bindings, after those of --source. */
#pragma once

#include "tui/workspace/designer.h"

typedef struct stand_in {
    source_ref ref;
    const char *path;
    bool is_remembered; /* it was chosen before this designer began */
    bool is_overruled;  /* by --source */
} stand_in;

typedef MW_VEC(stand_in) stand_in_list;

void stand_ins_start(designer *app);
/* Those of the command line. */
const mw_binding_list *stand_ins_given(const designer *app);
const stand_in_list *stand_ins_all(const designer *app);
/* Whether the mapping, as it is now, reads any. */
bool stand_ins_are_used(designer *app);
/* Whether this one of app->bindings->sources was chosen before the designer began. */
bool stand_in_is_remembered(const designer *app, const mw_binding *source);
/* From then on, none is. */
void stand_ins_choose_again(designer *app);

/* These take effect with the next designer_revised. The texts are copied, and a source has one file. */
void stand_ins_add(designer *app, stand_in added);
void stand_ins_clear(designer *app);
/* Keeps the bindings to the names that the sources have now. */
void stand_ins_bind(designer *app);
