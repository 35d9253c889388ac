/* Widens guessed types, and keeps the padding of a number out of the string that it may become. */
#include "engine/base/utf8.h"
#include "engine/io/formats/fixed_width/fixed_width.h"
#include "engine/io/records/survey.h"

#include <stdlib.h>

/* The blanks around the values of a number's column. */
typedef struct margins {
    size_t least_before;
    bool has_after;
} margins;

typedef struct margin_scan {
    const mw_fixed_source *source;
    margins *by_port;
} margin_scan;

static mw_status note_margins(void *context, mw_str line, uint64_t number, mw_error *error)
{
    (void)number, (void)error;
    const margin_scan *s = context;
    for (size_t i = 0; i < s->source->base.ports->count; i++) {
        const mw_fixed_column *column = &s->source->columns[i];
        size_t start = mw_utf8_prefix(line, column->place.offset).size;
        mw_str field = mw_utf8_prefix((mw_str){line.data + start, line.size - start}, column->place.width);
        mw_str value = mw_str_trim(field);
        if (!value.size)
            continue;
        s->by_port[i].least_before = MW_MIN(s->by_port[i].least_before, (size_t)(value.data - field.data));
        s->by_port[i].has_after |= value.data + value.size < field.data + field.size;
    }
    return MW_OK;
}

/* A string loses its blanks on one side only, so the others go back to the column that the number took them from. */
static void suit_to_string(mw_document *document, mw_element *port, mw_element *before, margins around)
{
    if (!around.has_after) {
        mw_set(document, port, "align", around.least_before == SIZE_MAX ? NULL : "right");
    } else if (before && !mw_given(port, "offset") && !mw_name_equal(mw_given(before, "align") ?: "", "right")) {
        mw_set_number(document, before, "width", (size_t)mw_get_int(before, "width") + around.least_before);
        mw_set_number(document, port, "width", (size_t)mw_get_int(port, "width") - around.least_before);
    }
}

mw_status mw_fixed_widen_ports(const mw_node *node, mw_document *document, uint64_t rows, const atomic_bool *cancel,
                               size_t *widened, mw_error *error)
{
    MW_TRY(mw_widen_guessed_ports(node, document, rows, cancel, widened, error));
    if (!*widened)
        return MW_OK;
    const mw_ports *ports = &mw_endpoint_of(node)->ports;
    margin_scan s = {mw_endpoint_of(node)->data, mw_calloc(ports->count, sizeof(margins))};
    for (size_t i = 0; i < ports->count; i++)
        s.by_port[i].least_before = SIZE_MAX;
    mw_record_survey survey = {.node = node, .rows = rows, .cancel = cancel, .error = error};
    mw_status status = mw_visit_records(&survey, &s.source->base, note_margins, &s);
    mw_element *before = NULL;
    for (size_t i = 0; status == MW_OK && i < ports->count; i++) {
        mw_element *port = mw_document_find(document, ports->items[i]->element->id);
        if (s.source->columns[i].is_number && mw_name_equal(mw_get(port, "type"), "string"))
            suit_to_string(document, port, before, s.by_port[i]);
        before = port;
    }
    free(s.by_port);
    return status;
}
