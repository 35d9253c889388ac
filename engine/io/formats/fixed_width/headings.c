/* Finds the headings among the first lines of a fixed-width file. */
#include "engine/io/formats/fixed_width/headings.h"

#include "engine/value/numbers/digits.h"

enum { MOST_ABOVE = 5, LINES_SEEN = 50, LONGEST_HEADINGS = 1 << 20 };

typedef struct top_line {
    mw_str text;
    uint64_t number;
} top_line;

typedef struct top {
    mw_arena *arena;
    top_line lines[LINES_SEEN + 1];
    size_t count;
    uint64_t skip;
} top;

/* Keeps the first lines of the first file, or the last that `skip` passes over. */
static mw_status note_line(void *context, mw_str text, uint64_t line, mw_error *error)
{
    (void)error;
    top *t = context;
    if (t->skip ? line > t->skip : t->count == LINES_SEEN)
        return MW_END;
    if (!mw_str_trim(text).size || line + LINES_SEEN < t->skip)
        return MW_OK;
    if (text.size > LONGEST_HEADINGS || (t->count && line <= t->lines[t->count - 1].number))
        return MW_END;
    t->lines[t->count++] = (top_line){{mw_str_copy(t->arena, text), text.size}, line};
    return MW_OK;
}

bool mw_is_padded(mw_str line)
{
    line = mw_str_trim(line);
    return memmem(line.data, line.size, "  ", 2);
}

static bool is_underlining(mw_str line)
{
    return strspn(line.data, "-= ") == line.size && (strstr(line.data, "--") || strstr(line.data, "=="));
}

/* A word that starts with a digit, or three digits together. */
static bool has_figures(mw_str line)
{
    for (size_t i = 0, digits = 0; i < line.size; i++) {
        digits = mw_is_digit(line.data[i]) ? digits + 1 : 0;
        if (digits > 2 || (digits && (!i || strchr(" -", line.data[i - 1]))))
            return true;
    }
    return false;
}

static mw_str if_in_strokes(mw_str underlining)
{
    mw_str strokes = mw_str_trim(underlining);
    return memchr(strokes.data, ' ', strokes.size) ? underlining : mw_str_of("");
}

static bool has_figures_after(const top *t, size_t line)
{
    while (++line < t->count)
        if (has_figures(t->lines[line].text))
            return true;
    return false;
}

/* Headings are underlined; or they are words, where the lines below have figures, and only a title stands above. */
static void guess_headings(const top *t, mw_fixed_headings *found)
{
    for (size_t i = 1; i < t->count && i <= MOST_ABOVE; i++)
        if (is_underlining(t->lines[i].text)) {
            *found = (mw_fixed_headings){t->lines[i - 1].text, t->lines[i].number, if_in_strokes(t->lines[i].text)};
            return;
        }
    for (size_t i = 0; i < t->count && i < MOST_ABOVE; i++) {
        mw_str line = t->lines[i].text;
        if (!has_figures(line) && (!i || mw_is_padded(line)) && has_figures_after(t, i))
            *found = (mw_fixed_headings){.line = line, .skip = t->lines[i].number};
        if (mw_is_padded(line))
            return;
    }
}

mw_status mw_fixed_find_headings(const mw_record_survey *survey, mw_arena *arena, mw_fixed_headings *found)
{
    const mw_element *element = survey->node->element;
    const mw_record_source *source = mw_endpoint_of(survey->node)->data;
    *found = (mw_fixed_headings){.line = mw_str_of(""), .skip = source->skip};
    if (mw_given(element, "header") || (mw_given(element, "skip") && !source->skip))
        return MW_OK;
    top t = {.arena = arena, .skip = source->skip};
    mw_record_survey from_top = *survey;
    from_top.rows = 0;
    from_top.skip = &(uint64_t){0};
    MW_TRY(mw_visit_records(&from_top, source, note_line, &t));
    if (!t.skip) {
        guess_headings(&t, found);
        return MW_OK;
    }
    if (t.count && is_underlining(t.lines[t.count - 1].text))
        found->underlining = if_in_strokes(t.lines[--t.count].text);
    if (t.count && !has_figures(t.lines[t.count - 1].text) && mw_is_padded(t.lines[t.count - 1].text))
        found->line = t.lines[t.count - 1].text;
    return MW_OK;
}
