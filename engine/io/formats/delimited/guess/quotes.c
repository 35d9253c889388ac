/* Of the quotings that could apply, the one that leaves the fewest malformed lines wins. */
#include "engine/io/formats/delimited/guess/quotes.h"

enum { SAMPLED_LINES = 1200 };

bool mw_is_wrapped(const mw_sampled_cell *cell)
{
    mw_str text = cell->text;
    return !cell->is_quoted && text.size > 1 && (text.data[0] == '"' || text.data[0] == '\'') &&
           text.data[text.size - 1] == text.data[0];
}

static mw_parse parse_with(mw_arena *arena, const mw_file_start *start, mw_dialect dialect)
{
    mw_parse parse = {
        dialect, .lines = mw_sample_lines(arena, &dialect, start->text, start->is_final, start->line, SAMPLED_LINES)};
    size_t kept = 0;
    MW_EACH (line, &parse.lines)
        if (!mw_starts_comment(&dialect, line->text))
            parse.lines.items[kept++] = *line;
    parse.lines.count = kept;
    return parse;
}

typedef struct quoting_signs {
    size_t width;                       /* the likeliest */
    size_t broken;                      /* lines whose quotes are wrong */
    size_t troubles;                    /* those, and lines of another width */
    size_t quoted, wrapped, bare_words; /* cells */
} quoting_signs;

/* One that shows itself as such with no rows to compare it with. */
static bool is_plain_remark(const mw_line *line)
{
    return mw_is_marked_as_comment(line) || (line->filled == 1 && line->count == 1 && line->cells[0].is_quoted &&
                                             mw_sounds_like_remark(line->cells[0].text));
}

static quoting_signs find_quoting_signs(mw_arena *arena, const mw_lines *lines, uint64_t last_line)
{
    mw_width_votes votes = mw_vote_on_width(arena, lines);
    quoting_signs found = {.width = mw_take_likeliest_width(&votes)};
    MW_EACH (line, lines) {
        if (line->number > last_line || is_plain_remark(line))
            continue;
        found.broken += line->is_broken || line->hides_rows;
        found.troubles += line->hides_rows ? 2 : (size_t)line->is_broken + (line->count != found.width);
        for (const mw_sampled_cell *cell = line->cells; cell < line->cells + line->count && !line->is_broken; cell++) {
            found.quoted += cell->is_quoted && !line->hides_rows;
            found.wrapped += mw_is_wrapped(cell);
            found.bare_words += cell->kind == MW_CELL_WORDS && !cell->is_quoted && !mw_is_wrapped(cell);
        }
    }
    return found;
}

/* Another quoting changes values, so it must do clearly better than the present one. */
static bool is_better_quoting(mw_arena *arena, const mw_parse *tried, const mw_parse *best)
{
    enum { MOSTLY = 4 };
    if (!tried->lines.count || !best->lines.count)
        return false;
    uint64_t last = MW_MAX(tried->lines.count, best->lines.count) < SAMPLED_LINES
                        ? UINT64_MAX
                        : MW_MIN(tried->lines.items[tried->lines.count - 1].number,
                                 best->lines.items[best->lines.count - 1].number);
    quoting_signs now = find_quoting_signs(arena, &tried->lines, last),
                  before = find_quoting_signs(arena, &best->lines, last);
    bool mends_lines = now.troubles < before.troubles;
    bool is_csv = mw_dialect_is_csv_like(&tried->dialect);
    if (!tried->dialect.quote && best->dialect.quote)
        return mends_lines && (before.broken || now.width == before.width) &&
               (is_csv ? !before.quoted && before.broken > 1
                       : before.quoted <= (before.troubles - now.troubles) * MOSTLY * 2);
    if (tried->dialect.quote != best->dialect.quote)
        return now.quoted > now.wrapped * MOSTLY && now.broken <= before.broken &&
               (mends_lines || now.quoted > now.bare_words * MOSTLY ||
                (now.troubles == before.troubles && now.bare_words <= now.width && now.quoted > now.width));
    if (now.troubles > before.troubles || mends_lines)
        return mends_lines;
    return tried->dialect.trims && !best->dialect.trims && now.wrapped < before.wrapped &&
           ((before.wrapped - now.wrapped) * 2 >= tried->lines.count || now.quoted > now.bare_words);
}

static bool has_beside_delimiter(mw_str text, mw_str delimiter, char byte, bool across_blanks)
{
    const char *end = text.data + text.size;
    for (const char *at = text.data; byte && (at = memchr(at, byte, (size_t)(end - at))); at++) {
        const char *before = at, *after = at + 1;
        while (across_blanks && before > text.data && before[-1] == ' ')
            before--;
        while (across_blanks && after < end && *after == ' ')
            after++;
        if ((before < at) == across_blanks &&
            (before == text.data || mw_is_line_break(before[-1]) || before[-1] == delimiter.data[delimiter.size - 1]))
            return true;
        if (after > at + 1 && (after == end || mw_is_line_break(*after) || *after == delimiter.data[0]))
            return true;
    }
    return false;
}

static bool has_escapes(mw_str text, const mw_dialect *dialect)
{
    return mw_str_holds(text, (const char[]){'\\', dialect->delimiter.data[0], '\0'}) || mw_str_holds(text, "\\\n") ||
           (dialect->quote && mw_str_holds(text, (const char[]){'\\', dialect->quote, '\0'}));
}

static void try_quoting(mw_arena *arena, const mw_file_start *start, mw_dialect dialect, mw_parse *best)
{
    mw_parse tried = parse_with(arena, start, dialect);
    if (is_better_quoting(arena, &tried, best))
        *best = tried;
}

/* The best that trimming and an escape can make of one quote. */
static mw_parse weigh_one_quote(mw_arena *arena, const mw_file_start *start, const bool *is_firm, mw_dialect dialect)
{
    mw_parse best = parse_with(arena, start, dialect);
    bool may_trim = !is_firm[MW_KEY_TRIM] && !dialect.trims &&
                    has_beside_delimiter(start->text, dialect.delimiter, dialect.quote, true);
    bool may_escape =
        !is_firm[MW_KEY_ESCAPE] && has_escapes(start->text, &dialect) && !mw_str_holds(dialect.delimiter, "\\");
    mw_dialect trimmed = dialect, escaped = dialect, both = dialect;
    trimmed.trims = both.trims = true;
    escaped.escape = both.escape = '\\';
    if (may_trim)
        try_quoting(arena, start, trimmed, &best);
    if (may_escape)
        try_quoting(arena, start, escaped, &best);
    if (may_trim && may_escape)
        try_quoting(arena, start, both, &best);
    return best;
}

mw_parse mw_weigh_quoting(mw_arena *arena, const mw_file_start *start, const mw_csv_settings *settings,
                          mw_dialect dialect)
{
    mw_parse best = weigh_one_quote(arena, start, settings->is_firm, dialect);
    for (size_t i = 0; i < 2 && !settings->is_firm[MW_KEY_QUOTE]; i++) {
        char present = i ? '"' : '\'';
        dialect.quote = i ? '\0' : '\'';
        if ((i && best.dialect.quote != '"') || mw_str_holds(dialect.delimiter, "'") ||
            (!has_beside_delimiter(start->text, dialect.delimiter, present, false) &&
             !has_beside_delimiter(start->text, dialect.delimiter, present, true)))
            continue;
        mw_parse tried = weigh_one_quote(arena, start, settings->is_firm, dialect);
        if (is_better_quoting(arena, &tried, &best))
            best = tried;
    }
    return best;
}
