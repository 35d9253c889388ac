#include "engine/analysis/diff/invented/variations.h"

#include "engine/io/endpoint/source_file.h"

#include <ctype.h>
#include <xxhash.h>

enum { ADDED_ROWS = 64, MOST_PICKS = 32 };

typedef struct varier {
    mw_arena *arena;
    const mw_shared_sources *sources;
    const mw_test_table *tables;
    size_t source;
    uint64_t random;
} varier;

static size_t below(varier *self, size_t bound)
{
    self->random = XXH3_64bits(&self->random, sizeof self->random);
    return (size_t)(self->random % bound);
}

static const mw_port *port_at(const varier *self, size_t source, size_t column)
{
    const mw_port *const *ports = self->sources->items[source].columns.items[column].ports;
    return ports[MW_NEW] ?: ports[MW_OLD];
}

static mw_str any_cell_of(varier *self, size_t source, size_t column)
{
    const mw_test_table *table = &self->tables[source];
    return table->rows.items[below(self, table->rows.count)][column];
}

static bool are_akin(mw_type a, mw_type b)
{
    return a == b || (mw_type_is_numeric(a) && mw_type_is_numeric(b)) || (mw_type_is_date(a) && mw_type_is_date(b));
}

/* From any source; NULL if none turns up. */
static mw_str cell_of_type(varier *self, mw_type type)
{
    for (size_t pick = 0; pick < MOST_PICKS; pick++) {
        size_t source = below(self, self->sources->count), column = below(self, self->tables[source].header.count);
        if (self->tables[source].rows.count && are_akin(port_at(self, source, column)->datatype.type, type))
            return any_cell_of(self, source, column);
    }
    return (mw_str){0};
}

static mw_str respelt(varier *self, mw_str cell)
{
    size_t way = below(self, 4);
    if (way < 2)
        return mw_str_of(mw_printf(self->arena, way ? " %.*s" : "%.*s ", MW_STR_ARG(cell)));
    char *text = mw_str_copy(self->arena, cell);
    for (size_t i = 0; i < cell.size; i++)
        if (isascii(text[i]))
            text[i] = (char)(way == 2 ? toupper(text[i]) : tolower(text[i]));
    return (mw_str){text, cell.size};
}

/* Leaves the cell alone unless the source could give the new value. */
static void vary_cell(varier *self, mw_str *cells, size_t column)
{
    const mw_port *port = port_at(self, self->source, column);
    size_t way = below(self, 3);
    mw_str cell = way == 0 ? any_cell_of(self, self->source, column)
                  : way == 1 && cells[column].data && port->datatype.type == MW_STRING
                      ? respelt(self, cells[column])
                      : cell_of_type(self, port->datatype.type);
    const mw_ports *ports = &mw_endpoint_of(port->node)->ports;
    mw_value value;
    if (!mw_cell_read(self->arena, port, cell, &value) ||
        !mw_value_as_read(self->arena, port->node, mw_ports_position(ports, port->name), &value))
        return;
    mw_display_value shown = mw_display(self->arena, NULL, &value);
    cells[column] = mw_cell_of(&shown);
}

/* One cell changes, and in a wide row some more, or the few columns that matter would seldom be hit. */
static mw_str *varied_row(varier *self, const mw_str *row)
{
    size_t width = self->tables[self->source].header.count;
    mw_str *cells = memcpy(MW_NEW_ARRAY(self->arena, mw_str, width), row, width * sizeof *row);
    for (size_t count = 1 + below(self, 1 + width / 4); count; count--)
        vary_cell(self, cells, below(self, width));
    return cells;
}

mw_test_table *mw_varied_rows(mw_arena *arena, const mw_shared_sources *sources, const mw_test_table *tables,
                              size_t round)
{
    varier self = {arena, sources, tables, .source = round % sources->count, .random = round};
    mw_test_table *varied =
        memcpy(MW_NEW_ARRAY(arena, mw_test_table, sources->count), tables, sources->count * sizeof *tables);
    const mw_test_table *before = &tables[self.source];
    mw_test_table *after = &varied[self.source];
    size_t count = before->rows.count;
    *after = (mw_test_table){.header = before->header};
    /* Every other time the number of rows stays, for a mapping that checks it or wants each key only once. */
    bool adds = round / sources->count % 2 == 0;
    for (size_t i = 0; i < count; i++)
        MW_PUSH(arena, &after->rows,
                !adds && below(&self, count) < 2 ? varied_row(&self, before->rows.items[i]) : before->rows.items[i]);
    for (size_t i = 0; adds && count && i < ADDED_ROWS; i++)
        MW_PUSH(arena, &after->rows, varied_row(&self, before->rows.items[i % count]));
    return varied;
}
