/* The CSV inside a test's <given> and <expect>. It may be indented like the XML around it. */
#pragma once

#include "engine/analysis/display.h"

typedef struct mw_test_table {
    mw_strings header;
    MW_VEC(mw_str *) rows; /* a cell for each heading; NULL has no data */
} mw_test_table;

/* `null` is the test's spelling of NULL, or NULL for an empty field. `text` may be NULL. */
mw_status mw_test_table_read(mw_arena *arena, const char *text, const char *null, mw_test_table *table,
                             mw_error *error);
/* As a file would hold it. */
const char *mw_test_table_csv(mw_arena *arena, const mw_test_table *table, const char *null);
/* As it stands in a mapping. */
const char *mw_test_table_indented(mw_arena *arena, const mw_test_table *table, const char *null);

static inline mw_str mw_cell_of(const mw_display_value *value)
{
    return value->type == MW_NULL ? (mw_str){0} : value->text;
}

static inline mw_str mw_cell_for(mw_arena *arena, const mw_value *value)
{
    mw_display_value shown = mw_display(arena, NULL, value);
    return mw_cell_of(&shown);
}

/* The port of this name, or else the one whose column has this heading; or NULL. */
const mw_port *mw_port_headed(const mw_ports *ports, const char *heading);
mw_status mw_refuse_heading(mw_arena *arena, const mw_ports *ports, const char *heading, mw_error *error);
/* Reads a cell in the plain spelling or, if the port has one, in its date format. Nothing is cut or rounded. False when
 * it is no value of the port's type. */
bool mw_cell_read(mw_arena *arena, const mw_port *port, mw_str cell, mw_value *value);
