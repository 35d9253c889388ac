#include "engine/analysis/diff/invented/variations.h"

#include "engine/io/endpoint/source_file.h"

#include <ctype.h>
#include <xxhash.h>

enum { ADDED_ROWS = 64, MOST_PICKS = 32 };

/* The last three keep the number of rows, for a mapping that checks it or wants each key only once. */
typedef enum manner { ADD_AFTER, ADD_BEFORE, CHANGE_FEW_ROWS, CHANGE_EACH_ROW, CHANGE_ONE_COLUMN, MANNERS } manner;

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
static void vary_cell(varier *self, mw_str *cells, size_t column, bool prefers_respelling)
{
    const mw_port *port = port_at(self, self->source, column);
    size_t way = prefers_respelling && port->datatype.type == MW_STRING ? 1 : below(self, 3);
    mw_str cell = way == 0 ? any_cell_of(self, self->source, column)
                  : way == 1 && cells[column].data && port->datatype.type == MW_STRING
                      ? respelt(self, cells[column])
                      : cell_of_type(self, port->datatype.type);
    const mw_ports *ports = &mw_endpoint_of(port->node)->ports;
    mw_value value;
    if (!mw_cell_read(self->arena, port, cell, &value) ||
        !mw_value_as_read(self->arena, port->node, mw_ports_position(ports, port->name), &value))
        return;
    cells[column] = mw_cell_for(self->arena, &value);
}

static mw_str *copy_of(const varier *self, const mw_str *row)
{
    size_t width = self->tables[self->source].header.count;
    return memcpy(MW_NEW_ARRAY(self->arena, mw_str, width), row, width * sizeof *row);
}

/* One cell changes, and in a wide row some more, or the few columns that matter would seldom be hit. */
static mw_str *varied_row(varier *self, const mw_str *row)
{
    size_t width = self->tables[self->source].header.count;
    mw_str *cells = copy_of(self, row);
    for (size_t count = 1 + below(self, 1 + width / 4); count; count--)
        vary_cell(self, cells, below(self, width), false);
    return cells;
}

static mw_test_table varied_table(varier *self, size_t turn)
{
    const mw_test_table *before = &self->tables[self->source];
    mw_test_table after = {.header = before->header};
    manner how = (manner)(turn % MANNERS);
    size_t count = before->rows.count, column = turn / MANNERS % before->header.count;
    for (size_t i = 0; how == ADD_BEFORE && count && i < ADDED_ROWS; i++)
        MW_PUSH(self->arena, &after.rows, varied_row(self, before->rows.items[i % count]));
    MW_EACH (row, &before->rows) {
        bool is_varied = how == CHANGE_EACH_ROW || (how == CHANGE_FEW_ROWS && below(self, count) < 2);
        mw_str *cells = is_varied ? varied_row(self, *row) : copy_of(self, *row);
        if (how == CHANGE_ONE_COLUMN)
            vary_cell(self, cells, column, true);
        MW_PUSH(self->arena, &after.rows, cells);
    }
    for (size_t i = 0; how == ADD_AFTER && count && i < ADDED_ROWS; i++)
        MW_PUSH(self->arena, &after.rows, varied_row(self, before->rows.items[i % count]));
    return after;
}

mw_test_table *mw_varied_rows(mw_arena *arena, const mw_shared_sources *sources, const mw_test_table *tables,
                              size_t round)
{
    varier self = {arena, sources, tables, .source = round % sources->count, .random = round};
    mw_test_table *varied =
        memcpy(MW_NEW_ARRAY(arena, mw_test_table, sources->count), tables, sources->count * sizeof *tables);
    varied[self.source] = varied_table(&self, round / sources->count);
    return varied;
}
