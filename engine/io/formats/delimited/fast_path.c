#include "engine/io/formats/delimited/fast_path.h"

#include "engine/io/formats/delimited/dialect/offsets.h"
#include "engine/value/fields/fast_path.h"

_Static_assert((int)MW_SPELLING_SLACK >= (int)MW_QUICK_PADDING, "the last field of a block is read as any other");

/* Only a huge record makes a larger block, whose offsets could take four times its memory. */
enum { LARGEST_BLOCK = 4 * MW_CSV_BLOCK_SIZE };
enum { NO_QUOTE = -1 };

static const uint32_t UNREAD = UINT32_MAX;

typedef struct column {
    size_t index; /* in the file */
    size_t slot;
    mw_quick_field quick;
    const mw_field *field;
} column;

typedef MW_VEC(column) columns;

struct mw_fast_plan {
    mw_slots slots; /* for each column of the file, or UNREAD */
    columns by_way[MW_QUICK_WAYS];
    const mw_slots *verbatim; /* `slots`, if none is UNREAD */
    bool is_csv;
    bool may_quote_null; /* the header is quoted throughout */
    char delimiter;
    int quote; /* as an unsigned char */
    mw_str null;
    bool watches_records; /* some that convert well may yet be no rows, or hold a further marker of NULL */
    const mw_csv_settings *settings;
    const mw_csv_layout *layout;
};

/* A heading does not convert to a number or a date unless it has digits. */
static bool may_convert_header(const mw_endpoint *endpoint, const mw_csv_layout *layout)
{
    for (size_t i = 0; i < endpoint->ports.count && layout->header.texts.count == 1; i++)
        if (endpoint->ports.items[i]->datatype.type != MW_STRING && layout->headings.items[layout->columns[i]][0] &&
            !strpbrk(layout->headings.items[layout->columns[i]], "0123456789"))
            return false;
    return layout->has_header;
}

const mw_fast_plan *mw_fast_plan_of(mw_arena *arena, const mw_node *source, const bool *is_ignored,
                                    const mw_csv_layout *layout)
{
    const mw_endpoint *endpoint = mw_endpoint_of(source);
    const mw_csv_source *csv = endpoint->data;
    const mw_dialect *dialect = &layout->dialect;
    if (!mw_dialect_is_simple(dialect) || !layout->width || layout->width > MW_MAX_COLUMNS || layout->lacks_columns ||
        (csv->settings.null.size && csv->settings.empty_is_null) ||
        mw_str_trim(csv->settings.null).size != csv->settings.null.size)
        return NULL;
    mw_fast_plan *plan = MW_NEW(arena, mw_fast_plan);
    *plan = (mw_fast_plan){.verbatim = endpoint->ports.count == layout->width ? &plan->slots : NULL,
                           .is_csv = dialect->delimiter.data[0] == ',' && dialect->quote == '"',
                           .may_quote_null =
                               layout->quotes_headings && layout->quotes_needlessly && !csv->settings.quoted_is_text,
                           .delimiter = dialect->delimiter.data[0],
                           .quote = dialect->quote ? (unsigned char)dialect->quote : NO_QUOTE,
                           .null = csv->settings.null,
                           .watches_records = dialect->comment.size || csv->settings.other_nulls.count ||
                                              may_convert_header(endpoint, layout),
                           .settings = &csv->settings,
                           .layout = layout};
    for (size_t i = 0; i < layout->width; i++)
        MW_PUSH(arena, &plan->slots, UNREAD);
    for (size_t i = 0; i < endpoint->ports.count; i++) {
        const mw_port *port = endpoint->ports.items[i];
        if (is_ignored[i]) {
            plan->verbatim = NULL;
            continue;
        }
        size_t index = (size_t)layout->columns[i];
        if (index >= layout->width || plan->slots.items[index] != UNREAD)
            return NULL;
        plan->slots.items[index] = port->slot;
        column made = {.index = index,
                       .slot = port->slot,
                       .quick = mw_quick_field_of(&csv->settings.fields[i]),
                       .field = &csv->settings.fields[i]};
        MW_PUSH(arena, &plan->by_way[made.quick.way], made);
    }
    return plan;
}

/* Finding the fields */

/* Field i lies between the bytes at before[i] and after[i]. The byte before the block is at UINT32_MAX. */
typedef struct bounds {
    const uint32_t *before, *after;
} bounds;

/* A field with an event in it, so that its text and its spelling differ. */
typedef struct odd_field {
    uint32_t slot;
    bool has_quote;
    mw_str text, spelling;
} odd_field;

void mw_fast_start(mw_fast_place *place, const mw_fast_plan *plan, mw_csv_block *block)
{
    const mw_csv_scan *scan = &block->splitter.scan;
    place->plan = plan && scan->size <= LARGEST_BLOCK && mw_csv_block_is_utf8(block) ? plan : NULL;
    if (!place->plan)
        return;
    size_t most = 1 + scan->size + 2 * (size_t)MW_CHUNK_SIZE;
    place->splitter = &block->splitter;
    place->event = (uint32_t *)mw_buf_reserve(&place->offsets, most * sizeof(uint32_t)) + 1;
    place->events_end = mw_list_offsets(mw_best_scanner(), scan, place->event);
    mw_buf_reserve(&place->bounds, 2 * plan->slots.count * sizeof(uint32_t));
}

void mw_fast_catch_up(mw_fast_place *place)
{
    while (place->plan && place->event != place->events_end && *place->event < place->splitter->at)
        place->event++;
}

void mw_fast_place_free(mw_fast_place *place)
{
    mw_buf_free(&place->offsets);
    mw_buf_free(&place->bounds);
    mw_buf_free(&place->odd_fields);
}

/* Whether the record has just the fields that it should, with no quote or event in any. Its events are its bounds. */
MW_QUICK bool is_bare(const mw_fast_place *place, size_t width)
{
    const mw_splitter *splitter = place->splitter;
    const mw_csv_marks *marks = (const mw_csv_marks *)splitter->scan.marks.data;
    size_t chunk = splitter->at / MW_CHUNK_SIZE;
    uint64_t others = (marks[chunk].events ^ marks[chunk].bare_ends) & UINT64_MAX << splitter->at % MW_CHUNK_SIZE;
    while (!others) {
        chunk++;
        others = marks[chunk].events ^ marks[chunk].bare_ends;
    }
    size_t end = chunk * MW_CHUNK_SIZE + (unsigned)__builtin_ctzll(others);
    const uint32_t *last = place->event + width - 1;
    return last < place->events_end && *last == end && mw_is_line_break(splitter->text.data[end]) &&
           (unsigned char)splitter->text.data[(uint32_t)(last[-1] + 1)] != place->plan->quote;
}

static inline bool is_end(const mw_splitter *splitter, size_t at)
{
    return ((const mw_csv_marks *)splitter->scan.marks.data)[at / MW_CHUNK_SIZE].ends >> at % MW_CHUNK_SIZE & 1;
}

static bool undouble(mw_str *text, char quote, mw_arena *scratch)
{
    char *start = mw_alloc(scratch, text->size), *to = start;
    for (const char *at = text->data, *end = at + text->size; at < end; at++) {
        *to++ = *at;
        if (*at == quote && (++at == end || *at != quote))
            return false;
    }
    *text = (mw_str){start, (size_t)(to - start)};
    return true;
}

/* From the field's first event to the one that ends it. NULL when its quotes are not as CSV has them. */
static __attribute__((noinline)) uint32_t *pass_odd_field(mw_fast_place *place, size_t index, uint32_t start,
                                                          uint32_t *event, mw_arena *scratch, uint64_t *lines)
{
    const mw_fast_plan *plan = place->plan;
    const char *text = place->splitter->text.data;
    odd_field odd = {.slot = plan->slots.items[index]};
    for (; !is_end(place->splitter, *event); event++) {
        *lines += mw_is_line_break(text[*event]);
        odd.has_quote |= (unsigned char)text[*event] == plan->quote;
    }
    mw_str whole = odd.text = (mw_str){text + start, *event - start};
    if ((unsigned char)whole.data[0] == plan->quote) {
        odd.text = (mw_str){whole.data + 1, whole.size - 2};
        odd.spelling = plan->is_csv ? whole : (mw_str){0};
        if (odd.has_quote && !undouble(&odd.text, whole.data[0], scratch))
            return NULL;
    } else if (odd.has_quote) {
        return NULL;
    }
    if (odd.slot != UNREAD)
        mw_buf_add(&place->odd_fields, &odd, sizeof odd);
    return mw_str_equal(odd.text, plan->null) ? NULL : event;
}

static bool hides_rows(const mw_fast_place *place, size_t end)
{
    const mw_splitter *splitter = place->splitter;
    mw_str record = {splitter->text.data + splitter->at, end - splitter->at};
    return mw_quotes_hide_rows(&splitter->dialect, record, place->plan->slots.count);
}

/* Fills place->bounds, within any quotes. Returns the event that ends the record, or NULL, also where "" may be a
 * string. */
static __attribute__((noinline)) uint32_t *find_bounds(mw_fast_place *place, mw_arena *scratch, mw_row *row,
                                                       uint64_t *lines)
{
    const mw_fast_plan *plan = place->plan;
    const char *text = place->splitter->text.data, delimiter = plan->delimiter;
    const size_t width = plan->slots.count;
    const int quote = plan->quote;
    uint32_t *before = (uint32_t *)place->bounds.data, *after = before + width, *event = place->event;
    bool has_quoted_empty = false, may_quote_null = plan->may_quote_null;
    for (size_t i = 0;; i++, event++) {
        uint32_t start = event[-1] + 1;
        bool is_quoted = (unsigned char)text[start] == quote;
        bool is_plain = !is_quoted || (*event - start >= 2 && text[*event - 1] == text[start]);
        if (MW_UNLIKELY(!is_plain || text[*event] != delimiter) && !is_end(place->splitter, *event)) {
            if (!(event = pass_odd_field(place, i, start, event, scratch, lines)))
                return NULL;
        } else if (is_quoted) {
            row->verbatim = NULL;
        }
        uint32_t end = *event;
        if (is_quoted && (text[end - 1] != text[start] ||
                          (plan->null.size && mw_str_equal((mw_str){text + start + 1, end - start - 2}, plan->null))))
            return NULL;
        has_quoted_empty |= is_quoted && end - start == 2;
        may_quote_null &= is_quoted;
        before[i] = start - 1 + is_quoted;
        after[i] = end - is_quoted;
        bool is_last = text[end] != delimiter;
        if (is_last || i + 1 == width)
            return is_last && i + 1 == width && (!has_quoted_empty || may_quote_null) &&
                           !(*lines > 1 && hides_rows(place, end))
                       ? event
                       : NULL;
    }
}

/* Converting them */

static inline void respell(size_t slot, mw_row *row)
{
    row->spelling[slot].size = 0;
    row->verbatim = NULL;
}

/* For a field that the quick way declined, whose text is in its spelling. */
static __attribute__((noinline)) bool convert_generally(const mw_fast_plan *plan, const column *to, mw_op *op,
                                                        mw_row *row)
{
    mw_value *value = &row->values[to->slot];
    mw_str text = {row->spelling[to->slot].data, row->spelling[to->slot].size};
    bool is_plain;
    mw_loss loss = MW_LOSS_NONE;
    if (plan->null.size && mw_str_equal(mw_str_trim(text), plan->null))
        return false;
    mw_status status =
        mw_field_read(to->field, op->eval->settings, text, op->eval->scratch, value, &is_plain, &loss, op->error);
    if (status != MW_OK || loss)
        return false;
    if (!is_plain)
        respell(to->slot, row);
    return true;
}

MW_QUICK bool convert_quickly(mw_quick_way way, const column *to, mw_str text, mw_value *value, mw_row *row)
{
    bool is_plain;
    switch (way) {
    case MW_QUICK_STRING:
        *value = mw_string(text);
        return text.size < to->quick.limit;
    case MW_QUICK_INTEGER:
        return mw_quick_integer(&to->quick, text, value);
    case MW_QUICK_DECIMAL:
        return mw_quick_decimal(&to->quick, text, value);
    case MW_QUICK_NUMBER:
        if (!mw_quick_number(&to->quick, text, value, &is_plain))
            return false;
        if (!is_plain)
            respell(to->slot, row);
        return true;
    case MW_QUICK_DATE:
        return mw_quick_date(text, value);
    default:
        return false;
    }
}

/* Compiled for each way, so that its loop decides nothing, and again for a source with a text for NULL. */
MW_QUICK bool convert(const mw_fast_plan *plan, mw_quick_way way, bool has_null_text, const char *block, bounds fields,
                      mw_op *op, mw_row *row)
{
    mw_value *values = row->values;
    mw_str *spellings = row->spelling;
    const column *to = plan->by_way[way].items;
    for (size_t left = plan->by_way[way].count; left; left--, to++) {
        uint32_t start = fields.before[to->index] + 1;
        mw_str text = {block + start, fields.after[to->index] - start};
        size_t slot = to->slot;
        spellings[slot].data = text.data;
        spellings[slot].size = text.size;
        if (has_null_text ? mw_str_equal(text, plan->null) : !text.size) {
            values[slot] = mw_null();
            if (has_null_text)
                respell(slot, row);
        } else if (MW_UNLIKELY(!convert_quickly(way, to, text, &values[slot], row)) &&
                   !convert_generally(plan, to, op, row)) {
            return false;
        }
    }
    return true;
}

MW_QUICK bool convert_all(const mw_fast_plan *plan, bool has_null_text, const char *block, bounds fields, mw_op *op,
                          mw_row *row)
{
#pragma GCC unroll 8
    for (int way = 0; way < MW_QUICK_WAYS; way++)
        if (!convert(plan, (mw_quick_way)way, has_null_text, block, fields, op, row))
            return false;
    return true;
}

/* These fields were converted with their quotes still doubled. Only a string can be corrected afterwards. */
static __attribute__((noinline)) bool mend_odd_fields(const mw_fast_place *place, mw_row *row)
{
    const odd_field *odd = (const odd_field *)place->odd_fields.data;
    for (size_t left = place->odd_fields.size / sizeof *odd; left; left--, odd++) {
        bool is_string = row->values[odd->slot].type == MW_STRING;
        if (odd->has_quote && !is_string)
            return false;
        if (is_string)
            row->values[odd->slot].text = odd->text;
        if (is_string && odd->spelling.size)
            row->spelling[odd->slot] = odd->spelling;
        else
            respell(odd->slot, row);
    }
    return true;
}

static __attribute__((noinline)) bool has_other_null(const mw_fast_plan *plan, const char *block, bounds fields)
{
    for (size_t i = 0; i < plan->slots.count; i++) {
        uint32_t start = fields.before[i] + 1;
        if (mw_is_other_null(plan->settings, mw_str_trim((mw_str){block + start, fields.after[i] - start})))
            return true;
    }
    return false;
}

MW_QUICK bool needs_second_look(const mw_fast_plan *plan, const char *block, mw_str record, bounds fields)
{
    return mw_may_be_header(&plan->layout->header, record) || mw_starts_comment(&plan->layout->dialect, record) ||
           (plan->settings->other_nulls.count && has_other_null(plan, block, fields));
}

MW_QUICK bool read_record(mw_fast_place *place, mw_op *op, mw_row *row)
{
    const mw_fast_plan *plan = place->plan;
    mw_splitter *splitter = place->splitter;
    const char *text = splitter->text.data;
    size_t width = plan->slots.count;
    uint64_t lines = 1;
    place->event[-1] = (uint32_t)splitter->at - 1;
    place->odd_fields.size = 0;
    bounds fields = {place->event - 1, place->event};
    uint32_t *last;
    if (MW_LIKELY(is_bare(place, width))) {
        last = place->event + width - 1;
    } else {
        fields = (bounds){(uint32_t *)place->bounds.data, (uint32_t *)place->bounds.data + width};
        if (!(last = find_bounds(place, op->eval->scratch, row, &lines)))
            return false;
    }
    size_t end = *last;
    bool is_blank = end - splitter->at < width;
    mw_str record = {text + splitter->at, end - splitter->at};
    if (is_blank || (MW_UNLIKELY(plan->watches_records) && needs_second_look(plan, text, record, fields)) ||
        !(MW_UNLIKELY(plan->null.size) ? convert_all(plan, true, text, fields, op, row)
                                       : convert_all(plan, false, text, fields, op, row)) ||
        (place->odd_fields.size && !mend_odd_fields(place, row)))
        return false;
    row->tag.line = splitter->line;
    row->record = record;
    row->delimiter = plan->delimiter;
    place->event = last + 1;
    splitter->line += lines;
    splitter->at = end + 1 + (text[end] == '\r' && text[end + 1] == '\n');
    return true;
}

bool mw_fast_read(mw_fast_place *place, mw_op *op, mw_row *row)
{
    if (MW_UNLIKELY(place->splitter->at >= place->splitter->scan.size))
        return false;
    row->verbatim = place->plan->verbatim;
    if (MW_LIKELY(read_record(place, op, row)))
        return true;
    row->verbatim = NULL;
    return false;
}
