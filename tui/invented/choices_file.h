/* The file in which the choices about a mapping's sources are remembered. docs/invented.md has its format. */
#pragma once

#include "engine/base/arena.h"

typedef struct source_choice {
    const char *source;
    const char *file; /* that stands in; NULL for a choice about invented rows */
    const char *rows; /* CSV of those that were changed by hand, or NULL */
    bool is_invented, is_closed, matches_real;
} source_choice;

typedef struct choices_file {
    const char *mapping; /* its path, and the checksum of its file; NULL and 0 if it has no file */
    uint64_t fingerprint;
    MW_VEC(source_choice) choices;
} choices_file;

/* Returns what is wrong with the file, or NULL. One that is not there holds no choice. */
const char *choices_file_read(mw_arena *arena, const char *path, choices_file *read);
const char *choices_file_text(mw_arena *arena, const choices_file *file);
/* The same for two choices that would be written alike. */
uint64_t source_choice_hash(mw_arena *arena, const source_choice *choice);
