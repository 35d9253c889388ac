/* The settings that delimited sources and targets share. */
#pragma once

#include "engine/io/delimited/split.h"
#include "engine/io/endpoint.h"
#include "engine/io/inflow.h"

/* The start of endpoint->data. */
typedef struct mw_csv_settings {
    mw_dialect dialect;    /* its delimiter is empty when none is given */
    bool stands_for_query; /* whose columns bind by position, and so may have any names */
    bool has_header, has_decimal_comma;
    bool empty_is_null, keeps_null_rows;
    bool quoted_is_text; /* even in a file that is quoted throughout */
    int64_t skip;        /* -1: not given */
    const char *encoding;
    mw_str null;            /* empty: none */
    const mw_field *fields; /* by port */
} mw_csv_settings;

/* Reports bad ones, and leaves their defaults. */
mw_csv_settings mw_csv_read_settings(mw_builder *builder, const mw_node *node, const mw_endpoint *endpoint);
/* The setting's value, or NULL where a plain file stands in for the node's own. */
const char *mw_csv_given(const mw_node *node, const char *key);
/* Whether a setting has this value, in any letter case. */
bool mw_csv_is_set_to(const mw_node *node, const char *key, const char *value);
/* A delimiter as a mapping spells it. */
const char *mw_csv_spell_delimiter(mw_arena *arena, mw_str delimiter);

/* `path` is one of mw_source_files. */
mw_inflow_options mw_csv_inflow(const mw_endpoint *endpoint, const char *path, const atomic_bool *cancel);
