#include "engine/analysis/invent/sources.h"

#include "engine/analysis/invent/real_rows.h"
#include "engine/base/file.h"
#include "engine/expr/lexer.h"
#include "engine/io/endpoint/given_file.h"
#include "engine/io/endpoint/source_file.h"
#include "engine/kinds/aggregator/aggregation.h"
#include "engine/model/check/check.h"
#include "engine/model/plan/kind.h"

bool mw_is_invented(const mw_invent_options *options, const mw_node *source)
{
    if (!options->sources)
        return !mw_has_given_file(source);
    MW_EACH (name, options->sources)
        if (mw_name_equal(*name, source->name))
            return true;
    return false;
}

bool mw_is_partial(const mw_strings *partial, const char *source)
{
    MW_EACH (name, partial)
        if (strcmp(*name, source) == 0)
            return true;
    return false;
}

static mw_test_table headed_table(mw_arena *arena, const mw_ports *ports)
{
    mw_test_table table = {0};
    MW_EACH (port, ports)
        MW_PUSH(arena, &table.header, (*port)->name);
    return table;
}

const char *mw_rows_as_csv(mw_arena *arena, const mw_ports *ports, const mw_draft_rows *rows)
{
    mw_test_table table = headed_table(arena, ports);
    for (size_t row = 0; rows && row < rows->count; row++) {
        mw_str *cells = MW_NEW_ARRAY(arena, mw_str, ports->count);
        for (size_t i = 0; i < ports->count; i++)
            cells[i] = mw_cell_for(arena, &rows->items[row].cells[i].value);
        MW_PUSH(arena, &table.rows, cells);
    }
    return mw_test_table_csv(arena, &table, MW_INVENTED_NULL);
}

mw_status mw_read_sources(mw_arena *arena, const mw_invent_options *options, const mw_plan *declared,
                          mw_binding_list *texts, mw_strings *partial, mw_error *error)
{
    bool has_real = false;
    MW_EACH (node, &declared->nodes) {
        const mw_ports *ports = (*node)->kind->role == MW_SOURCE ? &mw_endpoint_of(*node)->ports : NULL;
        if (ports && mw_is_invented(options, *node))
            MW_PUSH(arena, texts, {(*node)->name, mw_rows_as_csv(arena, ports, NULL)});
        has_real |= ports && !mw_is_invented(options, *node);
    }
    if (!has_real)
        return MW_OK;
    mw_bindings bindings = declared->bindings;
    bindings.source_texts = *texts;
    bindings.text_null = MW_INVENTED_NULL;
    mw_plan *plan = mw_check(declared->document, &bindings, MW_TO_DESIGN);
    mw_status status = MW_OK;
    MW_EACH (node, &plan->nodes) {
        mw_real_rows rows = {0};
        if (status != MW_OK || (*node)->kind->role != MW_SOURCE || mw_endpoint_of(*node)->text)
            continue;
        status = mw_read_real_rows(arena, *node, options->cancel, &rows, error);
        const char *name = mw_strdup(arena, (*node)->name);
        MW_PUSH(arena, texts, {name, mw_test_table_csv(arena, &rows.table, MW_INVENTED_NULL)});
        if (rows.is_partial)
            MW_PUSH(arena, partial, name);
    }
    mw_plan_free(plan);
    return status;
}

static void add_order(mw_arena *arena, mw_draft_source *source, const mw_port *port)
{
    while (port && port->node != source->node)
        port = port->from;
    size_t column = port ? mw_ports_position(source->ports, port->name) : source->ports->count;
    if (column < source->ports->count)
        MW_PUSH(arena, &source->order, column);
}

/* No database sorts invented rows, and nothing sorts a file for an Aggregator that is told it is sorted. */
static void find_order(mw_arena *arena, mw_draft_source *source)
{
    const mw_element *element = source->node->element;
    mw_strings names = mw_uses_connection(element) ? mw_get_names(arena, element, "order-by") : (mw_strings){0};
    MW_EACH (name, &names)
        add_order(arena, source, mw_ports_find(source->ports, *name));
    MW_EACH (node, &source->node->plan->nodes)
        for (size_t i = 0;
             (*node)->aggregation && (*node)->aggregation->is_sorted && i < (*node)->aggregation->keys.count; i++)
            add_order(arena, source, (*node)->aggregation->keys.items[i]);
}

/* SQL is the database's to parse, but rows look wrong unless they have what it plainly asks for: COLUMN = 'constant'.
 */
static void take_constants(mw_arena *arena, const mw_draft_source *source, const char *sql, mw_value *usual)
{
    mw_lexer lexer = {.text = mw_str_of(sql)};
    mw_token last[2] = {0};
    for (mw_token token; (token = mw_lexer_next(&lexer)).kind != MW_TOKEN_END; last[0] = last[1], last[1] = token) {
        bool is_constant = token.kind == MW_TOKEN_STRING || token.kind == MW_TOKEN_NUMBER;
        if (!is_constant || last[0].kind != MW_TOKEN_NAME || last[1].kind != MW_TOKEN_OPERATOR ||
            last[1].op != MW_OP_EQUAL)
            continue;
        const mw_port *port = mw_port_headed(source->ports, mw_str_copy(arena, mw_span_text(sql, last[0].span)));
        mw_str text = mw_span_text(sql, token.kind == MW_TOKEN_STRING ? token.inner : token.span);
        mw_value value;
        if (port && !memchr(text.data, '$', text.size) && mw_cell_read(arena, port, text, &value))
            usual[mw_ports_position(source->ports, port->name)] = mw_value_copy(arena, &value);
    }
}

static mw_draft_source describe_source(mw_arena *arena, const mw_invent_options *options, const mw_node *declared,
                                       const mw_node *node)
{
    mw_draft_source source = {.node = node,
                              .declared = declared,
                              .ports = &mw_endpoint_of(node)->ports,
                              .is_real = !mw_is_invented(options, declared)};
    const char *name = source.is_real ? declared->location : mw_source_data_name(arena, declared);
    if (!source.is_real && options->folder)
        name = mw_path_join(arena, options->folder, name);
    source.file_name = name ? mw_string(mw_str_of(name)) : mw_null();
    mw_value *usual = MW_NEW_ARRAY(arena, mw_value, source.ports->count);
    MW_EACH (child, &node->element->children)
        if ((mw_element_is(*child, "source-filter") || mw_element_is(*child, "query")) && (*child)->text)
            take_constants(arena, &source, (*child)->text, usual);
    source.usual = usual;
    source.plausible = MW_NEW_ARRAY(arena, mw_value *, MW_PLAUSIBLE_NUMBERS);
    find_order(arena, &source);
    return source;
}

static mw_status add_fixed_rows(mw_draft *draft, size_t index, const char *csv, mw_error *error)
{
    const mw_draft_source *source = &draft->sources[index];
    mw_test_table table;
    MW_TRY(mw_test_table_read(&draft->arena, csv, MW_INVENTED_NULL, &table, error));
    MW_EACH (texts, &table.rows) {
        mw_cell *cells;
        mw_draft_row row = mw_new_row(draft, index, &cells);
        for (size_t i = 0; i < table.header.count; i++) {
            size_t column = mw_ports_position(source->ports, table.header.items[i]);
            mw_value value;
            mw_loss loss;
            /* A value that no longer fits its port is invented again. */
            if (column < source->ports->count &&
                mw_cell_read(&draft->arena, source->ports->items[column], (*texts)[i], &value) &&
                mw_convert(&value, &source->ports->items[column]->datatype, &source->node->plan->environment.settings,
                           &draft->arena, &loss, error) == MW_OK)
                cells[column].value = value;
        }
        row.is_own = false;
        row.is_fixed = true;
        mw_add_row(draft, index, row, MW_AT_END);
    }
    return MW_OK;
}

mw_draft *mw_first_draft(mw_arena *arena, const mw_invent_options *options, const mw_plan *declared,
                         const mw_plan *plan, const mw_strings *partial, mw_error *error)
{
    MW_VEC(mw_draft_source) sources = {0};
    MW_EACH (node, &plan->nodes)
        if ((*node)->kind->role == MW_SOURCE)
            MW_PUSH(arena, &sources, describe_source(arena, options, declared->nodes.items[(*node)->index], *node));
    mw_draft *draft = mw_draft_new(sources.items, sources.count);
    for (size_t i = 0; i < sources.count; i++) {
        const mw_node *node = sources.items[i].node;
        sources.items[i].is_partial = mw_is_partial(partial, node->name);
        const char *csv =
            sources.items[i].is_real ? mw_endpoint_of(node)->text : mw_binding_find(&options->kept, node->name);
        if (csv && add_fixed_rows(draft, i, csv, error) != MW_OK) {
            mw_error_prefix(error, "the rows of %s", node->name);
            mw_draft_free(draft);
            return NULL;
        }
    }
    return draft;
}
