/* What differs between the engines. */
#pragma once

#include "engine/convert/sql/script/script.h"

/* In a template, @name or @name(a, b) stands for `text`, itself a template. */
typedef struct mw_sql_word {
    const char *name, *text;
} mw_sql_word;

struct mw_sql_dialect {
    const char *name, *title;
    char name_quote;
    char group_mark;          /* stands before a group's number in the replacement for a pattern */
    const char *local_scheme; /* stands before the path of a file on this machine */
    bool has_c_maths;         /* it works out and prints doubles as the C library does */
    bool reads_gzip;
    bool writes_folders;
    bool keeps_tables_in_files;
    bool hides_files; /* it passes over those whose names start with _ or a dot */
    const char *opening;
    void (*add_string)(mw_buf *out, mw_str text);
    const mw_sql_word *words; /* ends in NULL */
};

/* NULL when the dialect lacks it. */
const mw_sql_word *mw_sql_word_named(const mw_sql_dialect *dialect, mw_str name);
/* Fills in $1 to $9 and the dialect's words. Arguments are copied as they are, and never looked into. */
const char *mw_sql_expand(mw_arena *arena, const mw_sql_dialect *dialect, const char *template,
                          const char *const *arguments);
