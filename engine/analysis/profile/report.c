#include "engine/analysis/profile/report.h"

#include "engine/analysis/display.h"
#include "engine/analysis/profile/pattern.h"
#include "engine/base/utf8.h"
#include "engine/value/quote.h"

#include <inttypes.h>
#include <math.h>

enum { PERCENT = 100, PATTERNS_ON_A_LINE = 3, VALUE_LENGTH = 24, WIDEST_PADDING = 50 };
enum { NAME, TYPE, NULLS, DISTINCT, LEAST, GREATEST, LENGTH, HISTOGRAM, PATTERNS, CELLS };

static const char *plain_text(mw_arena *arena, mw_str text, bool is_cut)
{
    bool is_quoted = !text.size || mw_str_trim(text).size != text.size || mw_str_equal(text, mw_str_of("NULL"));
    mw_buf out = {0};
    mw_buf_repeat(&out, '\'', is_quoted);
    mw_utf8_add_printable(&out, text);
    mw_buf_add_text(&out, is_cut ? "…" : "");
    mw_buf_repeat(&out, '\'', is_quoted);
    return mw_buf_finish(&out, arena);
}

const char *mw_excerpt_text(mw_arena *arena, const mw_excerpt *excerpt, size_t limit)
{
    mw_value value = mw_excerpt_value(excerpt);
    if (mw_is_null(&value))
        return "";
    mw_str whole = mw_display(arena, NULL, &value).text;
    mw_str shown = limit && mw_type_has_bytes(value.type) ? mw_utf8_prefix(whole, limit) : whole;
    return plain_text(arena, shown, shown.size < whole.size || mw_excerpt_is_cut(excerpt));
}

static mw_str pattern_of(const mw_common *pattern, char *room)
{
    return mw_text_pattern((mw_str){pattern->example.start, pattern->example.value.text.size}, room);
}

const char *mw_pattern_text(mw_arena *arena, const mw_common *pattern)
{
    char room[MW_PATTERN_ROOM];
    return plain_text(arena, pattern_of(pattern, room), false);
}

const char *mw_share_text(mw_arena *arena, uint64_t part, uint64_t whole)
{
    double percent = whole ? PERCENT * (double)part / (double)whole : 0;
    if (part && percent < 1)
        return "<1%";
    return part < whole && percent > PERCENT - 1 ? ">99%" : mw_printf(arena, "%.0f%%", percent);
}

const char *mw_lengths_text(mw_arena *arena, const mw_column_profile *column)
{
    if (!column->has_lengths)
        return "";
    return column->shortest == column->longest
               ? mw_printf(arena, "%" PRIu64, column->longest)
               : mw_printf(arena, "%" PRIu64 "-%" PRIu64, column->shortest, column->longest);
}

const char *mw_histogram_text(mw_arena *arena, const mw_column_profile *column)
{
    static const char *const heights[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const size_t tallest = MW_COUNT(heights) - 1;
    uint64_t most = 1;
    for (size_t i = 0; i < column->bucket_count; i++)
        most = MW_MAX(most, column->buckets[i].count);
    mw_buf out = {0};
    for (size_t i = 0; i < column->bucket_count; i++)
        mw_buf_add_text(&out, heights[(column->buckets[i].count * tallest + most - 1) / most]);
    return mw_buf_finish(&out, arena);
}

const char *mw_patterns_text(mw_arena *arena, const mw_column_profile *column)
{
    const mw_commonest *patterns = &column->patterns;
    if (!patterns->count)
        return patterns->floor ? "none is common" : "";
    mw_buf out = {0};
    for (size_t i = 0; i < MW_MIN(patterns->count, PATTERNS_ON_A_LINE); i++) {
        const mw_common *pattern = &patterns->items[i];
        mw_buf_printf(&out, "%s%s (%s%s)", i ? "  " : "", mw_pattern_text(arena, pattern), pattern->unseen ? "~" : "",
                      mw_share_text(arena, pattern->count, column->present));
    }
    return mw_buf_finish(&out, arena);
}

const char *mw_estimates_text(mw_arena *arena, const mw_profile *profile)
{
    double error = 0;
    bool has_estimate = false;
    for (const mw_column_profile *column = profile->columns; column < profile->columns + profile->output->ports.count;
         column++) {
        error = MW_MAX(error, column->distinct_error);
        for (size_t i = 0; i < MW_MIN(column->patterns.count, PATTERNS_ON_A_LINE); i++)
            has_estimate |= column->patterns.items[i].unseen > 0;
    }
    if (error > 0)
        return mw_printf(arena, "~ marks an estimate. Such a distinct count is likely within %.1f%%.",
                         ceil(error * PERCENT * 10) / 10);
    return has_estimate ? "~ marks an estimate." : NULL;
}

typedef struct line {
    const char *cells[CELLS];
} line;

static line line_of(mw_arena *arena, const mw_column_profile *column)
{
    return (line){{[NAME] = plain_text(arena, mw_str_of(column->port->name), false),
                   [TYPE] = mw_datatype_describe(arena, column->port->datatype),
                   [NULLS] = mw_printf(arena, "%" PRIu64, column->nulls),
                   [DISTINCT] = mw_printf(arena, "%s%" PRIu64, column->distinct_error > 0 ? "~" : "", column->distinct),
                   [LEAST] = mw_excerpt_text(arena, &column->least, VALUE_LENGTH),
                   [GREATEST] = mw_excerpt_text(arena, &column->greatest, VALUE_LENGTH),
                   [LENGTH] = mw_lengths_text(arena, column),
                   [HISTOGRAM] = mw_histogram_text(arena, column),
                   [PATTERNS] = mw_patterns_text(arena, column)}};
}

static void add_line(mw_buf *out, const line *added, const size_t *widths)
{
    size_t gap = 0;
    for (size_t i = 0; i < CELLS; i++) {
        size_t padding = widths[i] - MW_MIN(widths[i], mw_utf8_width(mw_str_of(added->cells[i])));
        bool is_count = i == NULLS || i == DISTINCT;
        gap += is_count ? padding : 0;
        if (*added->cells[i]) {
            mw_buf_repeat(out, ' ', gap);
            mw_buf_add_text(out, added->cells[i]);
            gap = 0;
        }
        gap += 2 + (is_count ? 0 : padding);
    }
    mw_buf_add_byte(out, '\n');
}

void mw_profile_render(const mw_profile *profile, mw_buf *out)
{
    mw_arena arena = {0};
    size_t count = profile->output->ports.count + 1, widths[CELLS] = {0};
    line *lines = MW_NEW_ARRAY(&arena, line, count);
    lines[0] = (line){{"column", "type", "NULLs", "distinct", "least", "greatest", "length", "histogram", "patterns"}};
    for (size_t i = 1; i < count; i++)
        lines[i] = line_of(&arena, &profile->columns[i - 1]);
    for (size_t i = 0; i < count; i++)
        for (size_t cell = 0; cell < CELLS; cell++) {
            size_t width = mw_utf8_width(mw_str_of(lines[i].cells[cell]));
            if (width > widths[cell] && width <= WIDEST_PADDING)
                widths[cell] = width;
        }
    for (size_t i = 0; i < count; i++)
        add_line(out, &lines[i], widths);
    const char *estimates = mw_estimates_text(&arena, profile);
    if (estimates)
        mw_buf_printf(out, "%s\n", estimates);
    mw_arena_free(&arena);
}

static void add_value(mw_arena *arena, mw_json *json, const char *key, mw_value value)
{
    mw_display_value shown = mw_display(arena, NULL, &value);
    mw_display_json(json, key, &shown);
}

static void add_excerpt(mw_arena *arena, mw_json *json, const char *key, const mw_excerpt *excerpt)
{
    add_value(arena, json, key, mw_excerpt_value(excerpt));
    mw_json_bool(json, mw_printf(arena, "%s_is_cut", key), mw_excerpt_is_cut(excerpt));
}

static void add_commonest(mw_arena *arena, mw_json *json, const mw_commonest *set, bool are_patterns)
{
    mw_json_open(json, are_patterns ? "patterns" : "commonest", '[');
    for (size_t i = 0; i < set->count; i++) {
        const mw_common *item = &set->items[i];
        char room[MW_PATTERN_ROOM];
        mw_json_open(json, NULL, '{');
        if (are_patterns)
            mw_json_str(json, "pattern", pattern_of(item, room));
        add_excerpt(arena, json, are_patterns ? "example" : "value", &item->example);
        mw_json_count(json, "count", item->count);
        mw_json_bool(json, "count_is_estimate", item->unseen > 0);
        mw_json_close(json, '}');
    }
    mw_json_close(json, ']');
}

static void add_histogram(mw_arena *arena, mw_json *json, const mw_column_profile *column)
{
    mw_json_text(json, "histogram_of", mw_type_has_bytes(column->port->type) ? "lengths" : "values");
    mw_json_open(json, "histogram", '[');
    for (size_t i = 0; i < column->bucket_count; i++) {
        mw_json_open(json, NULL, '{');
        add_value(arena, json, "from", column->buckets[i].from);
        mw_json_count(json, "count", column->buckets[i].count);
        mw_json_close(json, '}');
    }
    mw_json_close(json, ']');
}

static void add_column(mw_json *json, const mw_column_profile *column)
{
    mw_arena arena = {0};
    mw_json_open(json, NULL, '{');
    mw_json_text(json, "name", column->port->name);
    mw_json_text(json, "heading", column->port->column ?: column->port->name);
    mw_json_text(json, "type", mw_type_name(column->port->datatype.type));
    mw_json_count(json, "nulls", column->nulls);
    mw_json_count(json, "empty", column->empty);
    mw_json_count(json, "padded", column->padded);
    mw_json_count(json, "distinct", column->distinct);
    mw_json_bool(json, "distinct_is_estimate", column->distinct_error > 0);
    add_excerpt(&arena, json, "least", &column->least);
    add_excerpt(&arena, json, "greatest", &column->greatest);
    add_value(&arena, json, "shortest", column->has_lengths ? mw_integer((int64_t)column->shortest) : mw_null());
    add_value(&arena, json, "longest", column->has_lengths ? mw_integer((int64_t)column->longest) : mw_null());
    add_histogram(&arena, json, column);
    add_commonest(&arena, json, &column->values, false);
    add_commonest(&arena, json, &column->patterns, true);
    mw_json_close(json, '}');
    mw_arena_free(&arena);
}

void mw_profile_json(const mw_profile *profile, mw_json *json)
{
    mw_json_count(json, "rows", profile->rows);
    mw_json_count(json, "rejected", profile->rejected);
    mw_json_text(json, "first_reject", profile->first_reject);
    mw_json_open(json, "columns", '[');
    for (size_t i = 0; i < profile->output->ports.count; i++)
        add_column(json, &profile->columns[i]);
    mw_json_close(json, ']');
}
