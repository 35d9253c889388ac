/* Values as text for the reports of traces, tests and diffs, which outlive the rows that they came from. */
#pragma once

#include "engine/base/json.h"
#include "engine/run/op.h"

/* Characters of one value, where a report needs no more. */
enum { MW_BRIEF_LENGTH = 60 };

typedef struct mw_display_value {
    const char *name;
    mw_type type; /* MW_NULL for NULL */
    mw_str text;
} mw_display_value;

typedef MW_VEC(mw_display_value) mw_display_row;

mw_display_value mw_display(mw_arena *arena, const char *name, const mw_value *value);
/* With the digits that the port's type gives it. */
mw_display_value mw_display_port(mw_arena *arena, const mw_port *port, const mw_value *value);
mw_display_row mw_display_ports(mw_arena *arena, const mw_ports *ports, const mw_value *slots);

/* NULL, 12.50 or 'text'. */
const char *mw_display_text(mw_arena *arena, const mw_display_value *value, size_t limit);
/* id = 7, name = 'Ada' */
const char *mw_display_list(mw_arena *arena, const mw_display_row *row, size_t limit);
/* Numbers are JSON numbers, and all else is text. A row is an object. */
void mw_display_json(mw_json *json, const char *key, const mw_display_value *value);
void mw_display_row_json(mw_json *json, const char *key, const mw_display_row *row);

/* A row's flag, as a column that no port can be mistaken for. */
#define MW_ACTION_COLUMN "(action)"
const char *mw_action_name(mw_row_flag flag);

/* a, b, c */
const char *mw_strings_list(mw_arena *arena, const mw_strings *strings);
void mw_strings_json(mw_json *json, const char *key, const mw_strings *strings);
/* "a", "a and b", "a, b and c", or the first few and how many more. */
const char *mw_list_phrase(mw_arena *arena, const mw_strings *items);
