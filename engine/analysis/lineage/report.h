/* A lineage for people and for programs. */
#pragma once

#include "engine/analysis/lineage/lineage.h"
#include "engine/base/json.h"

/* Its text is on one line, but is the user's own: a terminal still needs it made printable. */
typedef struct mw_lineage_line {
    const char *label;       /* indented, as a tree */
    const char *detail;      /* a rule or a location; under a heading, the ends. May be empty */
    const mw_vertex *vertex; /* NULL for a heading */
    const mw_vertices *ends; /* a heading's, or NULL */
} mw_lineage_line;

typedef MW_VEC(mw_lineage_line) mw_lineage_lines;

/* The subject, then a heading and a tree for each part that has any steps, then the gaps. */
mw_lineage_lines mw_lineage_describe(mw_arena *arena, const mw_lineage *lineage);
/* Adds the members "port", "rule", "upstream", "downstream" and "gaps". */
void mw_lineage_json(mw_arena *arena, const mw_lineage *lineage, mw_json *json);
