/* What the designer remembers of the mapping's files, for the files of this folder. */
#pragma once

#include "engine/model/edit/paths/default_outputs.h"
#include "tui/workspace/designer.h"

typedef struct file_state {
    uint64_t fingerprint; /* of the file as it was last read or written */
    wg_string origin;     /* the file that was opened, under which unsaved edits are kept */
    wg_string recovery;   /* the file that keeps them, while there is one */
    int recovery_lock;
    MW_VEC(mw_document *) saved_revisions; /* that bindings have pointed to */
    mw_output_memory outputs;              /* in the designer's arena */
    wg_string import_notes;                /* what to check in a mapping that was opened from an export, a line each */
} file_state;
