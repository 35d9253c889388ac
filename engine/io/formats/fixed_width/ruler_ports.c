/* From a node's ports and first rows to a ruler, and from the ruler back to ports. */
#include "engine/io/formats/fixed_width/ruler.h"

#include "engine/base/file.h"
#include "engine/base/utf8.h"
#include "engine/io/bytes/paths.h"
#include "engine/io/formats/fixed_width/fixed_width.h"
#include "engine/io/guess/port_type.h"
#include "engine/io/records/layout.h"
#include "engine/io/records/survey.h"
#include "engine/model/check/check.h"
#include "engine/model/edit/edit.h"
#include "engine/run/run.h"

#include <stdlib.h>

enum { MOST_ROWS = 1000, SOURCE_ROWS = 10000, MOST_BYTES = 4 << 20, UNKNOWN_WIDTH = 10 };

typedef struct sampler {
    mw_ruler *ruler;
    const mw_node *node;
    size_t longest, bytes;
} sampler;

static mw_status add_row(sampler *s, const mw_str *texts)
{
    MW_PUSH(&s->ruler->arena, &s->ruler->rows, texts);
    return s->ruler->rows.count < MOST_ROWS && s->bytes < MOST_BYTES ? MW_OK : MW_END;
}

static mw_str keep(sampler *s, mw_str text)
{
    text = mw_utf8_prefix(text, MW_MAX_FIXED_RECORD);
    s->bytes += text.size + sizeof text;
    s->longest = MW_MAX(s->longest, mw_utf8_length(text));
    return (mw_str){mw_str_copy(&s->ruler->arena, text), text.size};
}

static mw_status note_record(void *context, mw_str record, uint64_t line, mw_error *error)
{
    (void)line, (void)error;
    sampler *s = context;
    mw_str *text = MW_NEW(&s->ruler->arena, mw_str);
    *text = keep(s, record);
    return add_row(s, text);
}

static mw_status sample_source(sampler *s, const atomic_bool *cancel, mw_error *error)
{
    const mw_fixed_source *source = mw_endpoint_of(s->node)->data;
    if (!mw_endpoint_of(s->node)->path)
        return mw_fail_with(error, &(mw_fault){.code = MW_BAD_SETTING, .property = "file"},
                            "the source has no file; set file");
    if (source->layout.framing != MW_BY_LINES && !source->layout.length)
        return mw_fail_with(error, &(mw_fault){.code = MW_BAD_SETTING, .property = "record-length"},
                            "records without line ends need a length; set record-length");
    mw_record_survey survey = {.node = s->node, .cancel = cancel, .error = error};
    return mw_visit_records(&survey, &source->base, note_record, s);
}

static mw_status note_row(void *context, const mw_output *output, const mw_row *row)
{
    sampler *s = context;
    mw_str *texts = MW_NEW_ARRAY(&s->ruler->arena, mw_str, output->ports.count);
    mw_buf text = {0};
    for (size_t i = 0; i < output->ports.count; i++, text.size = 0) {
        const mw_port *port = output->ports.items[i];
        const mw_element *own = mw_own_element(output->node, port);
        mw_field_write(&(mw_field){.datatype = port->datatype, .format = port->format}, &row->values[port->slot],
                       &text);
        if (own && text.size && mw_get_int(own, "implied-decimals"))
            mw_drop_point(&text);
        texts[i] = keep(s, mw_buf_str(&text));
    }
    mw_buf_free(&text);
    return add_row(s, texts);
}

/* The target is tried as a delimited one, since it is not valid until its columns have widths. Where the rows cannot
 * be had, the ruler does without. */
static void sample_target(sampler *s, const atomic_bool *cancel)
{
    MW_EACH (node, &s->node->plan->nodes)
        if ((*node)->kind->role == MW_SOURCE && mw_path_is_stream(mw_endpoint_of(*node)->path))
            return;
    mw_document *copy = mw_document_copy(s->node->plan->document);
    mw_element *target = mw_document_find(copy, s->node->element->id);
    mw_set(copy, target, "format", NULL);
    MW_EACH_CHILD (port, target, "port")
        if (mw_get_int(port, "implied-decimals")) {
            mw_set(copy, port, "type", "decimal");
            mw_set(copy, port, "scale", mw_given(port, "implied-decimals"));
        }
    mw_plan *plan = mw_check(copy, &s->node->plan->bindings, MW_TO_DESIGN);
    const mw_output *output = mw_plan_node_of(plan, target->id)->outputs.items[0];
    mw_observer observer = {.context = s, .outputs = &output, .output_count = 1, .row = note_row, .only_these = true};
    if (mw_output_is_sound(output) && output->ports.count == mw_endpoint_of(s->node)->ports.count)
        mw_report_free(mw_execute(
            plan, &(mw_run_options){.threads = 1, .observer = &observer, .cancel = cancel, .sample = SOURCE_ROWS}));
    mw_plan_free(plan);
    mw_document_release(copy);
}

typedef struct placed {
    size_t offset;
    mw_ruler_column column;
} placed;

static int by_offset(const void *first, const void *second)
{
    const placed *a = first, *b = second;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* A port with no width gets what its values need or, as the last of a source, the rest of the record. */
static size_t first_width(const sampler *s, const mw_port *port, size_t index, size_t offset)
{
    const mw_element *own = mw_own_element(s->node, port);
    if (own && mw_get_int(own, "width"))
        return (size_t)mw_get_int(own, "width");
    if (!s->ruler->is_target)
        return index + 1 == mw_endpoint_of(s->node)->ports.count && s->longest > offset ? s->longest - offset
                                                                                        : UNKNOWN_WIDTH;
    size_t width = mw_natural_width(&(mw_field){.datatype = port->datatype, .format = port->format});
    for (size_t i = 0, is_unknown = !width; is_unknown && i < s->ruler->rows.count; i++)
        width = MW_MAX(width, mw_utf8_length(s->ruler->rows.items[i][index]));
    return width ? width : UNKNOWN_WIDTH;
}

static placed *place_ports(const sampler *s, const mw_ports *ports)
{
    mw_arena *arena = &s->ruler->arena;
    placed *all = MW_NEW_ARRAY(arena, placed, ports->count + 1);
    for (size_t i = 0, offset = 0; i < ports->count; offset += all[i++].column.width) {
        const mw_port *port = ports->items[i];
        const mw_element *own = mw_own_element(s->node, port);
        offset = own && mw_given(own, "offset") ? (size_t)mw_get_int(own, "offset") : offset;
        all[i] = (placed){offset,
                          {.width = first_width(s, port, i, offset),
                           .name = mw_strdup(arena, port->name),
                           .element = own ? own->id : 0,
                           .port = i,
                           .type = {.type = port->datatype.type},
                           .is_right = own && mw_given(own, "align") ? mw_get_choice(own, "align")
                                                                     : mw_type_is_numeric(port->datatype.type)}};
        MW_PUSH(arena, &s->ruler->names, all[i].column.name);
    }
    qsort(all, ports->count, sizeof *all, by_offset);
    return all;
}

static mw_status add_columns(const sampler *s, mw_error *error)
{
    mw_ruler *ruler = s->ruler;
    const mw_ports *ports = &mw_endpoint_of(s->node)->ports;
    const placed *all = place_ports(s, ports);
    size_t end = 0, length = (size_t)mw_get_int(s->node->element, "record-length");
    for (const placed *each = all; each != all + ports->count; each++) {
        if (each->offset < end)
            return mw_fail(error, "%s overlaps %s, which a ruler cannot show; set their offset and width instead",
                           each->column.name, each[-1].column.name);
        if (each->offset > end)
            MW_PUSH(&ruler->arena, &ruler->columns, {.width = each->offset - end});
        MW_PUSH(&ruler->arena, &ruler->columns, each->column);
        end = each->offset + each->column.width;
    }
    ruler->has_length = length >= MW_MAX(end, 1);
    length = ruler->has_length || ruler->is_target ? length : s->longest;
    if (length > end) {
        mw_ruler_column rest = end || ruler->is_target ? (mw_ruler_column){0} : mw_ruler_new_column(ruler, 0);
        rest.width = length - end;
        MW_PUSH(&ruler->arena, &ruler->columns, rest);
        mw_ruler_guess(ruler);
    }
    return ruler->columns.count ? MW_OK : mw_fail(error, "%s has no ports and no rows to measure", s->node->name);
}

mw_status mw_ruler_load(mw_ruler *ruler, const mw_node *node, const atomic_bool *cancel, mw_error *error)
{
    sampler s = {.ruler = ruler, .node = node};
    ruler->is_target = node->kind->role == MW_TARGET;
    ruler->guesser = mw_guesser_new(&ruler->arena, node->element, '\0');
    if (ruler->is_target)
        sample_target(&s, cancel);
    else
        MW_TRY(sample_source(&s, cancel, error));
    return add_columns(&s, error);
}

static const mw_ruler_column *column_of(const mw_ruler *ruler, const mw_element *port)
{
    MW_EACH (column, &ruler->columns)
        if (column->element == port->id && column->name)
            return column;
    return NULL;
}

/* Expressions follow a new name, for which each rename needs the plan of the document as it then is. */
static mw_status rename_port(const mw_node *node, mw_document *document, mw_element *port, const char *name,
                             mw_error *error)
{
    mw_document *before = mw_document_copy(document);
    mw_plan *plan = mw_check(before, &node->plan->bindings, MW_TO_VALIDATE);
    mw_status status = mw_edit_rename(document, plan, port, name, error);
    mw_plan_free(plan);
    mw_document_release(before);
    return status;
}

static mw_status update_old_ports(const mw_ruler *ruler, const mw_node *node, mw_document *document, mw_error *error)
{
    MW_EACH_CHILD (old, node->element, "port")
        if (!column_of(ruler, old))
            mw_edit_delete(document, node->plan, mw_document_find(document, old->id));
    MW_EACH (column, &ruler->columns) {
        mw_element *port = column->name && column->element ? mw_document_find(document, column->element) : NULL;
        if (port && strcmp(mw_name(port), column->name) != 0)
            MW_TRY(rename_port(node, document, port, column->name, error));
    }
    return MW_OK;
}

/* A target's port that passed through keeps its heading and date format. */
static mw_element *add_port(const mw_ruler_column *column, const mw_node *node, mw_document *document,
                            const mw_element *after)
{
    mw_element *parent = mw_document_find(document, node->element->id), *first = mw_child(parent, "port");
    size_t position = after ? mw_position(after) + 1 : first ? mw_position(first) : parent->children.count;
    mw_element *port = mw_add_child(document, parent, "port");
    mw_move(port, position);
    mw_set(document, port, "name", column->name);
    if (node->kind->role == MW_TARGET) {
        const mw_port *fed = mw_endpoint_of(node)->ports.items[column->port];
        mw_set(document, port, "column", fed->column);
        mw_set(document, port, "format", fed->format ? mw_date_format_text(fed->format) : NULL);
    }
    return port;
}

static void set_guessed_type(mw_document *document, mw_element *port, const mw_ruler_column *column)
{
    static const char *const stale[] = {"precision", "scale", "implied-decimals", "pad"};
    for (size_t i = 0; i < MW_COUNT(stale); i++)
        mw_set(document, port, stale[i], NULL);

    mw_set_guessed_type(document, port, &column->type);
    mw_set(document, port, "align", mw_type_is_numeric(column->type.type) && !column->is_right ? "left" : NULL);
}

mw_status mw_ruler_apply(const mw_ruler *ruler, const mw_node *node, mw_document *document, mw_error *error)
{
    MW_TRY(update_old_ports(ruler, node, document, error));
    mw_element *parent = mw_document_find(document, node->element->id), *port = NULL;
    size_t *offsets = mw_calloc(document->next_id + 1 + ruler->columns.count, sizeof *offsets), offset = 0, end = 0;
    for (const mw_ruler_column *column = ruler->columns.items; column != ruler->columns.items + ruler->columns.count;
         offset += column++->width) {
        if (!column->name)
            continue;
        port = column->element ? mw_document_find(document, column->element) : add_port(column, node, document, port);
        if (column->is_guessed)
            set_guessed_type(document, port, column);
        mw_set_number(document, port, "width", column->width);
        offsets[port->id] = offset;
        end = offset + column->width;
    }
    if (end < offset || mw_given(parent, "record-length"))
        mw_set_number(document, parent, "record-length", offset);
    end = 0;
    MW_EACH_CHILD (each, parent, "port") {
        if (offsets[each->id] != end || mw_given(each, "offset"))
            mw_set_number(document, each, "offset", offsets[each->id]);
        end = offsets[each->id] + (size_t)mw_get_int(each, "width");
    }
    free(offsets);
    return MW_OK;
}
