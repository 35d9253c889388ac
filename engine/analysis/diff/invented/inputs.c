#include "engine/analysis/diff/invented/inputs.h"

#include "engine/io/endpoint/endpoint.h"
#include "engine/io/infer/port_pairing.h"

static const mw_ports *ports_of(const mw_node *node)
{
    static const mw_ports none;
    return node ? &mw_endpoint_of(node)->ports : &none;
}

static bool has_same_name(const mw_node *old, const mw_node *new)
{
    return mw_name_equal(old->name, new->name);
}

static bool has_same_location(const mw_node *old, const mw_node *new)
{
    return old->location && new->location &&strcmp(old->location, new->location) == 0;
}

static bool has_mostly_same_ports(const mw_node *old, const mw_node *new)
{
    size_t same = 0;
    MW_EACH (port, ports_of(old))
        same += mw_port_headed(ports_of(new), (*port)->column ?: (*port)->name) != NULL;
    return same * 2 > MW_MAX(ports_of(old)->count, ports_of(new)->count);
}

static mw_elements port_elements(mw_arena *arena, const mw_node *node)
{
    mw_elements elements = {0};
    MW_EACH (port, ports_of(node))
        if ((*port)->element)
            MW_PUSH(arena, &elements, (mw_element *)(*port)->element);
    return elements;
}

/* For each of the new version's ports, the old one's that reads the same column; or NULL. */
static const mw_port **old_ports_for(mw_arena *arena, const mw_node *old, const mw_node *new)
{
    const mw_ports *olds = ports_of(old), *news = ports_of(new);
    const mw_port **found = MW_NEW_ARRAY(arena, const mw_port *, news->count);
    if (!old || !new)
        return found;
    mw_elements own = port_elements(arena, new), others = port_elements(arena, old);
    mw_pairing_way way = mw_pairing_way_of(new->element);
    bool is_alike = way == mw_pairing_way_of(old->element) && own.count == news->count && others.count == olds->count;
    const int32_t *pairs = is_alike ? mw_pair_ports(arena, &own, &others, way) : NULL;
    for (size_t i = 0; i < news->count; i++) {
        /* One wider field moves all those after it, so in a record's layout a name says more than a place. */
        if (!pairs || way == MW_PAIR_BY_PLACE)
            found[i] = mw_ports_find(olds, news->items[i]->name);
        if (!found[i] && pairs && pairs[i] >= 0)
            found[i] = olds->items[pairs[i]];
    }
    return found;
}

static void pair_columns(mw_arena *arena, mw_shared_source *source)
{
    const mw_ports *olds = ports_of(source->nodes[MW_OLD]), *news = ports_of(source->nodes[MW_NEW]);
    const mw_port **paired = old_ports_for(arena, source->nodes[MW_OLD], source->nodes[MW_NEW]);
    mw_name_index taken = {0};
    for (size_t i = 0; i < news->count; i++) {
        const mw_port *old = paired[i] && mw_name_index_add(arena, &taken, paired[i]->name, 0) ? paired[i] : NULL;
        MW_PUSH(arena, &source->columns, {{old, news->items[i]}, !old && mw_ports_find(olds, news->items[i]->name)});
    }
    MW_EACH (port, olds)
        if (mw_name_index_add(arena, &taken, (*port)->name, 0))
            MW_PUSH(arena, &source->columns, {{*port, NULL}, mw_ports_find(news, (*port)->name) != NULL});
}

mw_shared_sources mw_share_sources(mw_arena *arena, mw_plan *const plans[MW_VERSIONS])
{
    static bool (*const likenesses[])(const mw_node *, const mw_node *) = {has_same_name, has_same_location,
                                                                           has_mostly_same_ports};
    mw_shared_sources sources = {0};
    bool *is_paired = MW_NEW_ARRAY(arena, bool, plans[MW_OLD]->nodes.count);
    MW_EACH (node, &plans[MW_NEW]->nodes)
        if ((*node)->kind->role == MW_SOURCE)
            MW_PUSH(arena, &sources, {.nodes[MW_NEW] = *node});
    for (size_t i = 0; i < MW_COUNT(likenesses); i++)
        MW_EACH (source, &sources)
            MW_EACH (old, &plans[MW_OLD]->nodes)
                if (!source->nodes[MW_OLD] && !is_paired[(*old)->index] && (*old)->kind->role == MW_SOURCE &&
                    likenesses[i](*old, source->nodes[MW_NEW])) {
                    source->nodes[MW_OLD] = *old;
                    is_paired[(*old)->index] = true;
                }
    MW_EACH (old, &plans[MW_OLD]->nodes)
        if ((*old)->kind->role == MW_SOURCE && !is_paired[(*old)->index])
            MW_PUSH(arena, &sources, {.nodes[MW_OLD] = *old});
    MW_EACH (source, &sources)
        pair_columns(arena, source);
    return sources;
}

/* The settings that invented rows pass by, as one text. */
static void add_reading_settings(mw_arena *arena, const mw_element *element, bool is_port, mw_buf *text)
{
    static const char *const heeded[] = {"name", "description", "type", "precision", "scale", "column", "guessed"};
    mw_setting_list settings = mw_settings_below(arena, (mw_element *)element);
    MW_EACH (setting, &settings) {
        bool is_passed_by = is_port || !mw_element_is(setting->element, "port");
        for (size_t i = 0; i < MW_COUNT(heeded); i++)
            is_passed_by &= strcmp(setting->prop->key, heeded[i]) != 0;
        if (is_passed_by)
            mw_buf_printf(text, "%s=%s\n", setting->prop->key, setting->value);
    }
}

bool mw_is_read_otherwise(mw_arena *arena, const mw_shared_source *source)
{
    const char *texts[MW_VERSIONS];
    for (mw_version version = 0; version < MW_VERSIONS; version++) {
        mw_buf text = {0};
        add_reading_settings(arena, source->nodes[version]->element, false, &text);
        MW_EACH (column, &source->columns)
            if (column->ports[!version] && column->ports[version] && column->ports[version]->element)
                add_reading_settings(arena, column->ports[version]->element, true, &text);
        texts[version] = mw_buf_finish(&text, arena);
    }
    return strcmp(texts[MW_OLD], texts[MW_NEW]) != 0;
}

/* NULL when there are none. */
static const mw_invented_source *rows_of(const mw_invention *invention, const mw_node *node)
{
    for (size_t i = 0; invention && node && i < invention->sources.count; i++)
        if (has_same_name(invention->sources.items[i].node, node))
            return &invention->sources.items[i];
    return NULL;
}

/* The source's rows go round as often as it takes. */
static mw_str cell_in(mw_arena *arena, const mw_invented_source *source, size_t row, const mw_port *port)
{
    if (!source || !source->rows.count)
        return (mw_str){0};
    const mw_ports *ports = ports_of(source->node);
    size_t at = mw_ports_position(ports, port->name);
    if (at == ports->count)
        return (mw_str){0};
    return mw_cell_for(arena, &source->rows.items[row % source->rows.count][at]);
}

static mw_test_table shared_table(mw_arena *arena, const mw_shared_source *source,
                                  mw_invention *const inventions[MW_VERSIONS], mw_version lead)
{
    const mw_invented_source *invented[MW_VERSIONS] = {rows_of(inventions[MW_OLD], source->nodes[MW_OLD]),
                                                       rows_of(inventions[MW_NEW], source->nodes[MW_NEW])};
    mw_test_table table = {0};
    lead = invented[lead] ? lead : !lead;
    MW_EACH (column, &source->columns)
        MW_PUSH(arena, &table.header, (column->ports[MW_NEW] ?: column->ports[MW_OLD])->name);
    for (size_t row = 0; invented[lead] && row < invented[lead]->rows.count; row++) {
        mw_str *cells = MW_NEW_ARRAY(arena, mw_str, table.header.count);
        for (size_t i = 0; i < table.header.count; i++) {
            const mw_input_column *column = &source->columns.items[i];
            mw_version from = column->ports[lead] ? lead : !lead;
            /* Ports of one name get the same values, which would hide that they read different columns. */
            cells[i] =
                cell_in(arena, invented[from], row + (from != lead && column->has_namesake), column->ports[from]);
        }
        MW_PUSH(arena, &table.rows, cells);
    }
    return table;
}

mw_test_table *mw_shared_rows(mw_arena *arena, const mw_shared_sources *sources,
                              mw_invention *const inventions[MW_VERSIONS], mw_version lead)
{
    mw_test_table *tables = MW_NEW_ARRAY(arena, mw_test_table, sources->count);
    for (size_t i = 0; i < sources->count; i++)
        tables[i] = shared_table(arena, &sources->items[i], inventions, lead);
    return tables;
}

static mw_test_table own_table(mw_arena *arena, const mw_shared_source *source, const mw_test_table *shared,
                               mw_version version, bool only_shared)
{
    mw_test_table own = {0};
    MW_VEC(size_t) places = {0};
    for (size_t i = 0; i < source->columns.count; i++) {
        const mw_port *const *ports = source->columns.items[i].ports;
        if (ports[version] && (ports[!version] || !only_shared)) {
            MW_PUSH(arena, &own.header, ports[version]->name);
            MW_PUSH(arena, &places, i);
        }
    }
    MW_EACH (row, &shared->rows) {
        mw_str *cells = MW_NEW_ARRAY(arena, mw_str, places.count);
        for (size_t i = 0; i < places.count; i++)
            cells[i] = (*row)[places.items[i]];
        MW_PUSH(arena, &own.rows, cells);
    }
    return own;
}

mw_binding_list mw_rows_for_version(mw_arena *arena, const mw_shared_sources *sources, const mw_test_table *tables,
                                    mw_version version, bool only_shared)
{
    mw_binding_list texts = {0};
    for (size_t i = 0; i < sources->count; i++) {
        const mw_shared_source *source = &sources->items[i];
        mw_test_table own = own_table(arena, source, &tables[i], version, only_shared);
        if (own.header.count)
            MW_PUSH(arena, &texts, {source->nodes[version]->name, mw_test_table_csv(arena, &own, MW_INVENTED_NULL)});
    }
    return texts;
}
