/* Guesses the columns of a fixed-width file: one starts wherever text follows a place that is blank on every line. */
#include "engine/io/formats/fixed_width/fixed_width.h"

#include "engine/base/utf8.h"
#include "engine/io/formats/fixed_width/headings.h"
#include "engine/io/records/layout.h"

/* One long value moves a column's edge, so columns are found from a sample this many times as large as that for types.
 */
enum { LARGER_SAMPLE = 100 };

typedef struct scan {
    mw_arena arena;
    MW_VEC(uint64_t) filled; /* for each place, the lines that have more than a blank there */
    size_t lines, shortest;
} scan;

static void widen(scan *s, size_t length)
{
    while (s->filled.count < length)
        MW_PUSH(&s->arena, &s->filled, 0);
}

static void count_lines(scan *s, size_t lines, size_t shortest)
{
    s->shortest = s->lines ? MW_MIN(s->shortest, shortest) : shortest;
    s->lines += lines;
}

static mw_status note_line(scan *s, mw_str line, mw_error *error)
{
    size_t length = 0;
    if (line.size <= MW_MAX_FIXED_RECORD && mw_utf8_is_ascii(line)) {
        widen(s, line.size);
        for (uint64_t *filled = s->filled.items; length < line.size; length++)
            filled[length] += line.data[length] != ' ';
        line.size = 0;
    }
    for (; line.size; length++) {
        if (length == MW_MAX_FIXED_RECORD)
            return mw_fail_with(error,
                                &(mw_fault){.code = MW_BAD_RECORD, .property = "records", .suggestions = {"fixed"}},
                                "the line is longer than the limit of %d characters; if records have no line ends, "
                                "set records=\"fixed\" and record-length",
                                MW_MAX_FIXED_RECORD);
        widen(s, length + 1);
        s->filled.items[length] += mw_utf8_take(&line) != ' ';
    }
    count_lines(s, 1, length);
    return MW_OK;
}

static mw_status visit_line(void *context, void *state, mw_str line, mw_error *error)
{
    (void)context;
    return note_line(state, line, error);
}

static mw_status merge_scan(void *context, void *state, mw_error *error)
{
    (void)error;
    scan *all = context, *block = state;
    widen(all, block->filled.count);
    for (size_t i = 0; i < block->filled.count; i++)
        all->filled.items[i] += block->filled.items[i];
    count_lines(all, block->lines, block->shortest);
    block->lines = block->filled.count = 0;
    return MW_OK;
}

static void free_scan(void *state)
{
    mw_arena_free(&((scan *)state)->arena);
}

static size_t pass_places(const scan *s, size_t at, bool are_filled)
{
    while (at < s->filled.count && (s->filled.items[at] > 0) == are_filled)
        at++;
    return at;
}

static size_t next_start(const scan *s, size_t at)
{
    return pass_places(s, pass_places(s, pass_places(s, at, false), true), false);
}

bool mw_fixed_recognises(const char *path, mw_str start)
{
    (void)path;
    static const char delimiters[] = ",;\t|^~\x01";
    size_t splits[sizeof delimiters] = {0};
    scan s = {0};
    bool is_padded = false;
    mw_record_files files = {0}; /* which have not ended, so that a last line in part is left */
    mw_error ignored;
    for (mw_frame frame = {0}; start.size && mw_frame_line(&files, start, &frame, &ignored) == MW_OK;
         start = (mw_str){start.data + frame.size, start.size - frame.size}) {
        mw_str text = frame.record;
        is_padded |= mw_is_padded(text); /* so that a title is passed over */
        if (!is_padded || frame.is_blank || note_line(&s, text, &ignored) != MW_OK)
            continue;
        for (size_t i = 0; delimiters[i]; i++)
            splits[i] += memchr(text.data, delimiters[i], text.size) != NULL;
    }
    bool is_fixed = s.lines > 1 && next_start(&s, 0) < s.filled.count;
    for (size_t i = 0; delimiters[i]; i++)
        is_fixed &= splits[i] < s.lines;
    mw_arena_free(&s.arena);
    return is_fixed;
}

/* Gives a number's column the blanks before it: all if its left edge is ragged, else half. In another file, a longer
 * number would otherwise lose digits silently, whereas longer text that runs into a number rejects its row. */
static void make_room_for_numbers(const scan *s, mw_document *document, mw_element *source, size_t ports)
{
    mw_element *before = NULL;
    size_t at = 0;
    for (size_t i = source->children.count - ports; i < source->children.count; before = source->children.items[i++]) {
        mw_element *port = source->children.items[i];
        size_t width = (size_t)mw_get_int(port, "width"), blanks = 0;
        const char *type = mw_get(port, "type");
        if (before && (strcmp(type, "integer") == 0 || strcmp(type, "decimal") == 0 || strcmp(type, "double") == 0)) {
            while (!s->filled.items[at - blanks - 1])
                blanks++;
            bool is_ragged = s->filled.items[at] < s->filled.items[pass_places(s, at, true) - 1];
            blanks = is_ragged ? blanks : (blanks + 1) / 2;
            mw_set_number(document, before, "width", (size_t)mw_get_int(before, "width") - blanks);
            mw_set_number(document, port, "width", width + blanks);
        }
        at += width;
    }
}

static mw_status add_ports(const mw_record_survey *survey, const scan *s, mw_str headings, mw_document *document,
                           mw_element *source)
{
    mw_name_index taken = {0};
    for (size_t at = 0, end; at < s->filled.count; at = end) {
        if (taken.count == MW_MAX_COLUMNS)
            return mw_fail(survey->error, "the file has more columns than the limit of %d", MW_MAX_COLUMNS);
        end = next_start(s, at);
        mw_str heading = mw_utf8_prefix(headings, end - at);
        headings = (mw_str){headings.data + heading.size, headings.size - heading.size};
        if (!at && heading.size && heading.data[0] == '#')
            heading = (mw_str){heading.data + 1, heading.size - 1};
        mw_element *port = mw_add_named_port(document, source, &taken, mw_str_trim(heading));
        mw_set_number(document, port, "width", end - at);
        if (end > s->shortest)
            mw_set(document, port, "align", "left");
    }
    if (s->shortest < s->filled.count)
        mw_set(document, source, "missing-fields", "null");
    MW_TRY(mw_type_new_ports(survey, document, source, taken.count));
    make_room_for_numbers(s, document, source, taken.count);
    return MW_OK;
}

static mw_status infer(const mw_record_survey *survey, scan *s, mw_document *document, mw_element *source)
{
    static const mw_record_lanes lanes = {sizeof(scan), visit_line, merge_scan, free_scan};
    mw_fixed_headings headings;
    MW_TRY(mw_fixed_find_headings(survey, &s->arena, &headings));
    mw_record_survey of_data = *survey;
    of_data.rows *= LARGER_SAMPLE;
    of_data.skip = &headings.skip;
    MW_TRY(mw_visit_in_lanes(&of_data, mw_endpoint_of(survey->node)->data, &lanes, s));
    if (!s->lines || pass_places(s, 0, false) == s->filled.count)
        return mw_fail(survey->error, "%s has no records to take the columns from", survey->node->location);
    size_t shortest = s->shortest;
    MW_TRY(note_line(s, headings.line, survey->error));
    MW_TRY(note_line(s, headings.underlining, survey->error));
    s->shortest = shortest;
    if (headings.skip)
        mw_set_number(document, source, "skip", headings.skip);
    return add_ports(survey, s, headings.line, document, source);
}

mw_status mw_fixed_infer_ports(const mw_node *node, mw_document *document, mw_element *element, mw_inference *inference,
                               mw_error *error)
{
    const mw_fixed_source *source = mw_endpoint_of(node)->data;
    if (node->kind->role == MW_SOURCE && source->layout.framing == MW_BY_LENGTH && !source->layout.length)
        return mw_fail_with(error, &(mw_fault){.code = MW_BAD_SETTING, .property = "record-length"},
                            "records without line ends need a length; set record-length");
    scan s = {0};
    mw_record_survey survey = {.node = node,
                               .rows = inference->rows,
                               .cancel = inference->cancel,
                               .inference = inference,
                               .rejects_none = &inference->has_noted_rejects,
                               .error = error};
    mw_status status =
        node->kind->role == MW_SOURCE
            ? infer(&survey, &s, document, element)
            : mw_fail(error,
                      "a fixed-width target's ports cannot be read from its file; set their widths with the ruler");
    mw_arena_free(&s.arena);
    return status;
}
