#include "engine/analysis/replay/rows.h"

#include "engine/io/formats/database/database.h"
#include "engine/io/formats/rereading.h"

/* A port that a step would compute again could not be mended. */
static bool starts_from_ports(const mw_reentry *entry, const mw_ports *ports)
{
    MW_EACH (needed, &entry->values)
        if (!mw_port_in_slot(ports, needed->slot))
            return false;
    MW_EACH (step, &entry->stream->steps)
        if (mw_reentry_runs(entry, step) && mw_port_in_slot(ports, step->slot))
            return false;
    return !entry->lacks_values;
}

/* Where the row cell goes in, or NULL and why it cannot. */
static const mw_reentry *start_of_row(mw_arena *scratch, mw_routes *routes, const mw_plan *plan,
                                      const mw_replay_note *note, mw_row_way *way, const char **why)
{
    mw_reentries *all = mw_routes_reentries(routes);
    const mw_reentry *goal = way->route->goal, *start = NULL;
    *why = "the ports of its row cell have changed since";
    if (note->form == MW_ROW_COLUMNS)
        return goal->input && goal->ports == note->ports && mw_db_endpoint_of(goal->input->node) ? goal : NULL;
    if (note->form == MW_ROW_PORTS) {
        start = note->from ? mw_reentry_named(all, note->from) : NULL;
        if (!start || start->ports != note->ports)
            return NULL;
        *why = "its row cell lacks values that were computed before";
        const mw_ports *ports = mw_row_ports(start->stream);
        if (starts_from_ports(start, ports) && !start->stream->needs_order)
            return start;
        return goal->stream->entry == start->stream && starts_from_ports(goal, ports) ? goal : NULL;
    }
    *why = "its row cell does not hold all of the row";
    if (note->form != MW_ROW_RECORD || !note->from)
        return NULL;
    const mw_node *source = mw_plan_node(plan, note->from);
    *why = mw_printf(scratch, "the mapping no longer has the source %s", note->from);
    if (!source || source->kind->role != MW_SOURCE)
        return NULL;
    way->source = source;
    start = mw_reentry_of_stream(all, source->outputs.items[0]->stream->entry);
    *why = mw_why_not_reread(scratch, source, note, start->ports);
    return *why ? NULL : start;
}

/* Values are mostly in the order that they are needed in, which spares a wide row the search. */
static const mw_pair *find_value(const mw_pairs *values, const mw_reentry *entry, const mw_needed_value *needed)
{
    size_t at = (size_t)(needed - entry->values.items);
    return at < values->count && strcmp(values->items[at].name, needed->name) == 0
               ? &values->items[at]
               : mw_pairs_find(values, needed->name);
}

static mw_status check_values(const mw_row_way *way, mw_error *error)
{
    const mw_reentry *goal = way->route->goal;
    MW_EACH (needed, &goal->values)
        if (!find_value(&way->values, goal, needed))
            return mw_fail(error, "its values cell lacks %s, which the mapping needs there; add it, as in %s=NULL",
                           needed->name, needed->name);
    return MW_OK;
}

static mw_status find_goal(mw_routes *routes, const mw_noted_line *line, const mw_route **route, mw_error *error)
{
    const mw_replay_note *note = &line->note;
    if (!note->at)
        return mw_fail(error, "%.*s made this row of many, which are gone",
                       MW_STR_ARG(line->line.cells[MW_REJECT_NODE]));
    const mw_reentry *goal = mw_reentry_named(mw_routes_reentries(routes), note->at);
    if (!goal)
        return mw_fail(error, "the mapping has changed, and no longer has the place that the row goes back to, %s",
                       note->at);
    if (goal->lacks_values)
        return mw_fail(error, "the file cannot hold all the values that it had at %s", note->at);
    if (goal->reach != note->reach)
        return mw_fail(error, "the mapping has changed, and %s leads to other targets than those that the row missed",
                       note->at);
    return mw_route_from(routes, goal, route, error);
}

/* The saved values are exact, so they count unless the row cell was mended, or what led to them may have been. */
mw_status mw_choose_way(mw_arena *scratch, mw_routes *routes, const mw_plan *plan, const mw_noted_line *line,
                        bool mapping_has_changed, mw_row_way *way, mw_error *error)
{
    const mw_replay_note *note = &line->note;
    *way = (mw_row_way){.is_as_it_was = !mapping_has_changed && !line->has_mended_values};
    MW_TRY(find_goal(routes, line, &way->route, error));
    if (note->has_values && mw_pairs_parse(scratch, line->line.cells[MW_REJECT_VALUES], &way->values, error) != MW_OK)
        return mw_fail(error, "its values cell cannot be read: %s", error->text);
    const char *why;
    const mw_reentry *start = start_of_row(scratch, routes, plan, note, way, &why);
    bool needs_row = !note->has_values || (line->has_mended_row && !line->has_mended_values);
    bool prefers_row = mapping_has_changed && !line->has_mended_values;
    const mw_route *route = start && (needs_row || prefers_row) ? mw_route_down_to(routes, start, way->route) : NULL;
    if (route) {
        way->route = route;
        way->basis = MW_FROM_ROW;
        return MW_OK;
    }
    if (!needs_row)
        return check_values(way, error);
    if (start)
        why = "the row was numbered, joined or copied on its way, which cannot be done again for it alone";
    return mw_fail(error, "%s%s", why, note->has_values ? "; mend its values cell instead of its row cell" : "");
}

const mw_node *mw_way_node(const mw_row_way *way)
{
    const mw_reentry *start = way->route->start;
    return start->input ? start->input->node : start->stream->origin->node;
}

/* A value that someone typed, or that was made for another type, must fit its port like any other. */
static mw_status read_value(mw_op *op, const mw_needed_value *needed, mw_str text, bool is_as_it_was, mw_value *value)
{
    const mw_port *port = needed->port;
    bool is_checked = !is_as_it_was && port && port->datatype.type == needed->type;
    mw_field field = {.datatype = is_checked ? port->datatype : (mw_datatype){.type = needed->type}};
    mw_loss loss = MW_LOSS_NONE;
    if (mw_field_read(&field, op->eval->settings, text, op->eval->scratch, value, NULL, &loss, op->error) != MW_OK) {
        mw_error_prefix(op->error, "%s", needed->name);
        return MW_ROW_ERROR;
    }
    if (loss && port)
        mw_count_loss(op, port, loss);
    return MW_OK;
}

static mw_status read_pair(mw_op *op, const mw_needed_value *needed, const mw_pair *pair, bool is_as_it_was,
                           mw_value *value)
{
    *value = mw_null();
    if (pair->kind == MW_PAIR_NULL || needed->type == MW_NULL)
        return MW_OK;
    MW_TRY(read_value(op, needed, pair->text, is_as_it_was, value));
    if (pair->kind == MW_PAIR_JSON && value->type == MW_STRING && value->text.size == pair->text.size)
        *value = mw_raw_json(value->text);
    return MW_OK;
}

static mw_status fill_from_values(mw_op *op, const mw_row_way *way, mw_row *row)
{
    const mw_reentry *goal = way->route->goal;
    MW_EACH (needed, &goal->values)
        MW_TRY(read_pair(op, needed, find_value(&way->values, goal, needed), way->is_as_it_was,
                         &row->values[needed->slot]));
    return MW_OK;
}

/* CSV rounds a double in a decimal port, and drops the mark of raw JSON, so a field that still spells its saved value
 * gets that. */
static bool takes_saved_value(mw_op *op, const mw_row_way *way, const mw_port *port, mw_str text, mw_value *value)
{
    const mw_reentry *goal = way->route->goal;
    MW_EACH (needed, &goal->values) {
        const mw_pair *pair = needed->slot == port->slot ? find_value(&way->values, goal, needed) : NULL;
        if (!pair || read_pair(op, needed, pair, way->is_as_it_was, value) != MW_OK || mw_is_null(value))
            continue;
        mw_buf spelling = {0};
        mw_field_write(&(mw_field){.datatype = port->datatype}, value, &spelling);
        bool is_same = mw_str_equal(mw_buf_str(&spelling), text);
        mw_buf_free(&spelling);
        return is_same;
    }
    return false;
}

static mw_status fill_from_ports(mw_op *op, const mw_row_way *way, mw_str csv, mw_row *row)
{
    const mw_ports *ports = mw_row_ports(way->route->start->stream);
    mw_str *texts;
    MW_TRY(mw_split_row_csv(op, csv, ports->count, &texts));
    for (size_t i = 0; i < ports->count; i++) {
        const mw_port *port = ports->items[i];
        mw_value *value = &row->values[port->slot];
        mw_needed_value needed = {.name = port->name, .type = port->type, .port = port};
        if (texts[i].data && port->type != MW_NULL && !takes_saved_value(op, way, port, texts[i], value))
            MW_TRY(read_value(op, &needed, texts[i], false, value));
    }
    return MW_OK;
}

mw_status mw_fill_row(mw_op *op, const mw_row_way *way, const mw_noted_line *line, mw_row *row)
{
    mw_str text = line->line.cells[MW_REJECT_ROW];
    if (way->basis == MW_FROM_VALUES)
        return fill_from_values(op, way, row);
    if (line->note.form == MW_ROW_RECORD)
        return mw_reread_record(op, &line->note, text, row);
    return line->note.form == MW_ROW_COLUMNS ? mw_reread_columns(op, text, row) : fill_from_ports(op, way, text, row);
}
