#include "engine/io/formats/delimited/guess/guess.h"

#include "engine/io/bytes/encoding.h"
#include "engine/io/formats/delimited/guess/doubts.h"
#include "engine/io/formats/delimited/guess/other_files.h"
#include "engine/io/formats/delimited/guess/revise.h"
#include "engine/io/formats/delimited/likeness/footer.h"
#include "engine/io/formats/delimited/likeness/header_rows.h"

enum { ENOUGH_LINES = 20, ENOUGH_LONG_LINES = 5, LARGE_SAMPLE = 128 << 10 };

bool mw_is_too_short_to_guess(mw_str start)
{
    size_t lines = 0, wanted = start.size < LARGE_SAMPLE ? ENOUGH_LINES : ENOUGH_LONG_LINES;
    while (start.size && lines <= wanted)
        lines += mw_take_line(&start).size > 0;
    return lines <= wanted;
}

/* A file that is not text is refused here, since a guess at its layout would mislead. */
static mw_status check_is_text(const mw_file_start *start, const mw_csv_settings *settings, mw_error *error)
{
    mw_str rest = start->text, line = mw_take_line(&rest);
    mw_status status = mw_refuse_other_file(start->text, error);
    if (status == MW_OK && memchr(line.data, '\0', line.size))
        status = mw_fail_encoding(error, settings->encoding, '\0');
    if (status != MW_OK)
        mw_error_prefix(error, "%s:1", start->name);
    return status == MW_OK ? MW_OK : MW_FAILED;
}

/* Takes off what the settings and the file itself say is no part of the table. */
static void narrow_start(mw_layout_guess *guess)
{
    mw_csv_settings *settings = &guess->settings;
    mw_file_start *start = &guess->start;
    mw_str rest = start->text, named = mw_named_delimiter(mw_take_line(&rest));
    if (named.size && !settings->dialect.delimiter.size)
        settings->dialect.delimiter = named;
    for (int64_t lines = settings->skip < 0 ? named.size > 0 : settings->skip; lines > 0 && start->text.size; lines--) {
        mw_take_line(&start->text);
        start->line++;
    }
    mw_dialect any = {.delimiter = mw_str_of(",;\t|"), .quote = '"'};
    if (start->is_final && settings->footer)
        start->text.size = mw_start_of_last_lines(&any, start->text, settings->footer);
}

/* Headings that repeat, or have gaps, may have the names of their groups above them. */
static bool has_groups_above(const mw_parse *parse, size_t header)
{
    const mw_line *line = &parse->lines.items[header];
    return header && line[-1].count == line->count && line[-1].reach > 1 && !mw_names_every_column(line) &&
           !mw_may_be_remark(&parse->table.profile, &line[-1]) &&
           mw_count_header_rows(&parse->table.profile, line - 1, parse->lines.count - header + 1) > 1;
}

static void place_header(mw_layout_guess *guess)
{
    mw_csv_settings *settings = &guess->settings;
    mw_parse *parse = &guess->parse;
    mw_reading *best = &parse->table.best;
    settings->has_header = best->has_header;
    size_t most_rows = settings->is_firm[MW_KEY_HEADER_ROWS] ? settings->header_rows : MW_MOST_HEADER_ROWS;
    for (size_t rows = 1; best->has_header && rows < most_rows && has_groups_above(parse, best->first); rows++)
        best->first--;
    if (best->has_header && !settings->is_firm[MW_KEY_HEADER_ROWS])
        settings->header_rows = mw_count_header_rows(&parse->table.profile, &parse->lines.items[best->first],
                                                     parse->lines.count - best->first);
    const mw_line *first = &parse->lines.items[best->first];
    if (!settings->is_firm[MW_KEY_SKIP])
        settings->skip = (int64_t)first->number - 1;
    guess->width = best->has_header ? first->count : parse->table.profile.width;
    if (!best->has_header && !settings->row_width)
        settings->row_width = guess->width;
}

size_t mw_first_row_of(const mw_layout_guess *guess)
{
    size_t header_rows = guess->settings.has_header ? guess->settings.header_rows : 0;
    return MW_MIN(guess->parse.table.best.first + header_rows, guess->parse.lines.count);
}

mw_status mw_guess_layout(mw_arena *arena, mw_file_start start, const mw_csv_settings *settings, mw_layout_guess *guess,
                          mw_error *error)
{
    *guess = (mw_layout_guess){.arena = arena, .settings = *settings, .start = start, .doubts.arena = arena};
    MW_TRY(check_is_text(&start, settings, error));
    mw_csv_forget_guesses(&guess->settings);
    narrow_start(guess);
    mw_parses parses = mw_weigh_dialects(arena, &guess->start, &guess->settings);
    guess->parse = parses.best;
    guess->settings.dialect = parses.best.dialect;
    if (!guess->parse.lines.count)
        return MW_OK;
    place_header(guess);
    MW_TRY(mw_weigh_doubts(guess, &parses.rival, error));
    mw_choose_comment(guess, &guess->parse.lines, mw_first_row_of(guess));
    return MW_OK;
}
