/* A folder of invented files. A list in the user's state folder has their checksums, so that they can be told from a
 * user's own. The folder itself holds nothing else, since scripts take each of its files for a source. */
#pragma once

#include "engine/model/plan/plan.h"

typedef struct mw_folder_file {
    const char *name; /* without the folder */
    mw_str bytes;
} mw_folder_file;

/* Set `arena`, `path` and `replaces_any`, and zero the rest. */
typedef struct mw_invented_folder {
    mw_arena *arena;
    const char *path;
    bool replaces_any; /* plain file that no plan uses, whoever wrote it */
    MW_VEC(mw_folder_file) files;
    mw_reads in_use;
} mw_invented_folder;

/* No file may then take the place of one that the plan reads or writes, whether or not that exists. The plan must
 * outlive the folder. */
void mw_keep_clear_of(mw_invented_folder *folder, const mw_plan *plan);
/* Creates the folder, and writes the files. If one of them may not be written, it changes nothing. */
mw_status mw_write_invented_folder(const mw_invented_folder *folder, mw_error *error);
