#include "tui/jobs/invented_rows.h"

#include "engine/analysis/invent/invent.h"
#include "engine/io/endpoint/endpoint.h"

#include <stdlib.h>

static port_table copy_table(mw_arena *arena, const port_table *table)
{
    size_t width = table->cells.header.count;
    port_table copy = {.ports = MW_NEW_ARRAY(arena, uint32_t, width), .matches_real = table->matches_real};
    for (size_t i = 0; i < width; i++) {
        copy.ports[i] = table->ports[i];
        MW_PUSH(arena, &copy.cells.header, mw_strdup(arena, table->cells.header.items[i]));
    }
    MW_EACH (row, &table->cells.rows) {
        mw_str *cells = MW_NEW_ARRAY(arena, mw_str, width);
        for (size_t i = 0; i < width; i++)
            if ((*row)[i].data)
                cells[i] = (mw_str){mw_str_copy(arena, (*row)[i]), (*row)[i].size};
        MW_PUSH(arena, &copy.cells.rows, cells);
    }
    return copy;
}

invented_rows *invented_rows_copy(const invented_rows *original)
{
    invented_rows *copy = mw_calloc(1, sizeof *copy);
    for (size_t i = 0; original && i < original->sources.count; i++) {
        invented_source source = original->sources.items[i];
        source.ref.name = mw_strdup(&copy->arena, source.ref.name);
        source.shown = copy_table(&copy->arena, &source.shown);
        source.by_hand = copy_table(&copy->arena, &source.by_hand);
        MW_PUSH(&copy->arena, &copy->sources, source);
    }
    return invented_rows_retain(copy);
}

invented_rows *invented_rows_retain(invented_rows *shared)
{
    if (shared)
        shared->references++;
    return shared;
}

void invented_rows_release(invented_rows *shared)
{
    if (!shared || atomic_fetch_sub(&shared->references, 1) > 1)
        return;
    mw_arena_free(&shared->arena);
    free(shared);
}

bool invented_rows_are_used(const invented_rows *rows)
{
    for (size_t i = 0; rows && i < rows->sources.count; i++)
        if (rows->sources.items[i].use == USE_INVENTED)
            return true;
    return false;
}

invented_source *invented_rows_find(const invented_rows *rows, const mw_node *source)
{
    for (size_t i = 0; rows && i < rows->sources.count; i++)
        if (source_ref_find(rows->sources.items[i].ref, source->plan) == source)
            return &rows->sources.items[i];
    return NULL;
}

const mw_node *invented_node(const invented_source *source, const mw_plan *plan)
{
    const mw_node *node = source->use == USE_INVENTED ? source_ref_find(source->ref, plan) : NULL;
    return node && mw_can_invent_for(node) ? node : NULL;
}

/* The ids of a mapplet's ports are those of another document. */
static uint32_t id_of(const mw_node *source, const mw_port *port)
{
    return port && port->element && !source->owner ? port->element->id : 0;
}

/* A port that was deleted and made again has its column back by name. SIZE_MAX when it has none. */
static size_t column_of(const port_table *table, const mw_node *source, const mw_port *port)
{
    size_t by_name = SIZE_MAX;
    for (size_t i = 0; i < table->cells.header.count; i++) {
        uint32_t id = table->ports[i];
        if (id && id == id_of(source, port))
            return i;
        if (mw_name_equal(table->cells.header.items[i], port->name) &&
            !(id && mw_document_find(source->plan->document, id)))
            by_name = i;
    }
    return by_name;
}

port_table port_table_fit(mw_arena *arena, const port_table *table, const mw_node *source, bool skips_new)
{
    const mw_ports *ports = &mw_endpoint_of(source)->ports;
    size_t *columns = MW_NEW_ARRAY(arena, size_t, ports->count + table->cells.header.count);
    mw_test_table cells = {0};
    MW_EACH (port, ports) {
        size_t column = column_of(table, source, *port);
        if (column == SIZE_MAX && skips_new)
            continue;
        columns[cells.header.count] = column;
        MW_PUSH(arena, &cells.header, mw_strdup(arena, (*port)->name));
    }
    for (size_t i = 0; mw_endpoint_of(source)->is_open && i < table->cells.header.count; i++)
        if (!table->ports[i] && !mw_ports_find(ports, table->cells.header.items[i])) {
            columns[cells.header.count] = i;
            MW_PUSH(arena, &cells.header, mw_strdup(arena, table->cells.header.items[i]));
        }
    MW_EACH (row, &table->cells.rows) {
        mw_str *fitted = MW_NEW_ARRAY(arena, mw_str, cells.header.count);
        for (size_t i = 0; i < cells.header.count; i++)
            fitted[i] = columns[i] == SIZE_MAX ? (mw_str){0} : (*row)[columns[i]];
        MW_PUSH(arena, &cells.rows, fitted);
    }
    return port_table_of(arena, cells, source);
}

port_table invented_rows_to_pin(mw_arena *arena, const invented_source *entry, const mw_node *source)
{
    const port_table *kept = &entry->by_hand;
    const mw_ports *ports = &mw_endpoint_of(source)->ports;
    port_table shown = port_table_fit(arena, &entry->shown, source, false);
    shown.cells.header.count = ports->count;
    size_t kept_width = kept->cells.header.count, *places = MW_NEW_ARRAY(arena, size_t, kept_width);
    port_table table = {.cells.header = shown.cells.header,
                        .ports = MW_NEW_ARRAY(arena, uint32_t, ports->count + kept_width),
                        .matches_real = entry->shown.matches_real || kept->matches_real};
    memcpy(table.ports, shown.ports, ports->count * sizeof *table.ports);
    for (size_t i = 0; i < kept_width; i++) {
        while (places[i] < ports->count && column_of(kept, source, ports->items[places[i]]) != i)
            places[i]++;
        if (places[i] < ports->count)
            continue;
        places[i] = table.cells.header.count;
        table.ports[places[i]] = kept->ports[i];
        MW_PUSH(arena, &table.cells.header, kept->cells.header.items[i]);
    }
    for (size_t row = 0; row < MW_MAX(shown.cells.rows.count, kept->cells.rows.count); row++) {
        mw_str *cells = MW_NEW_ARRAY(arena, mw_str, table.cells.header.count);
        if (row < shown.cells.rows.count)
            memcpy(cells, shown.cells.rows.items[row], ports->count * sizeof *cells);
        for (size_t i = 0; row < kept->cells.rows.count && i < kept_width; i++)
            cells[places[i]] = kept->cells.rows.items[row][i];
        MW_PUSH(arena, &table.cells.rows, cells);
    }
    return table;
}

port_table port_table_of(mw_arena *arena, mw_test_table cells, const mw_node *source)
{
    port_table table = {.cells = cells, .ports = MW_NEW_ARRAY(arena, uint32_t, cells.header.count)};
    for (size_t i = 0; source && i < cells.header.count; i++)
        table.ports[i] = id_of(source, mw_ports_find(&mw_endpoint_of(source)->ports, cells.header.items[i]));
    return table;
}

const char *port_table_csv(mw_arena *arena, const port_table *table)
{
    return mw_test_table_csv(arena, &table->cells, MW_INVENTED_NULL);
}

void invented_rows_bind(mw_arena *arena, const invented_rows *rows, const mw_plan *real, mw_bindings *bindings)
{
    bindings->text_null = MW_INVENTED_NULL;
    MW_EACH (source, &rows->sources) {
        const mw_node *node = invented_node(source, real);
        if (!node)
            continue;
        port_table fitted = port_table_fit(arena, &source->shown, node, false);
        MW_PUSH(arena, &bindings->source_texts, {mw_strdup(arena, node->name), port_table_csv(arena, &fitted)});
    }
}

bool node_is_invented(const mw_node *node)
{
    return node && source_can_be_referred_to(node) && mw_endpoint_of(node)->text;
}

bool plan_has_invented_rows(const mw_plan *plan)
{
    MW_EACH (node, &plan->nodes)
        if (node_is_invented(*node))
            return true;
    return false;
}
