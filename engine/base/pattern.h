/* Patterns of file names, such as *.csv. A glob is their spelling in which a backslash makes the next byte literal. */
#pragma once

#include "engine/base/buffer.h"

typedef struct mw_pattern {
    const char *shown;  /* for messages */
    const char *folder; /* the part that exists, as a plain path: empty, or ending in a slash */
    const char *rest;   /* a glob */
} mw_pattern;

/* Appends the glob that matches just this text. */
void mw_glob_add_literal(mw_buf *glob, mw_str text);
/* `glob` is `path` with its literal parts marked, or NULL. What exists is meant as it is spelt, even a folder called
 * "data [old]". NULL when that leaves no wildcard. */
const mw_pattern *mw_pattern_of(mw_arena *arena, const char *path, const char *glob);
/* Appends the files that match, in byte order. Fails when there is none. */
mw_status mw_pattern_add_matches(mw_arena *arena, const mw_pattern *pattern, mw_strings *paths, mw_error *error);
/* A glob for paths that lead through no link. */
const char *mw_real_pattern(mw_arena *arena, const mw_pattern *pattern);
/* Whether a search would find a file at this path. Both are real. */
bool mw_pattern_takes(const char *real_pattern, const char *real_path);
