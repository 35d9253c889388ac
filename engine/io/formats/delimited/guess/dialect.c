/* Each delimiter that the sample has, with its best quoting, is scored by the table that it gives. One that the sample
 * lacks stands for a file of one column. */
#include "engine/io/formats/delimited/guess/dialect.h"

#include "engine/base/file.h"

#include <strings.h>

typedef struct candidate {
    const char *text;
    double bias;
    bool is_common_in_text; /* so it must give a perfect table */
} candidate;

static const candidate delimiters[] = {
    {",", 0.02, false},   {";", 0.03, false},  {"\t", 0.04, false}, {"|", 0.01, false},  {"\x01", 0.1, false},
    {"\x1f", 0.1, false}, {"^", -0.1, false},  {"~", -0.1, false},  {"||", 0.05, false}, {"|~|", 0.1, false},
    {"~|~", 0.1, false},  {"::", -0.1, false}, {" ", -0.2, true},   {":", -0.25, true},
};

/* What a score is made of, where 1 is a table whose rows are all alike. */
static const double ONE_COLUMN = 0.55, RAGGED_ROW = 0.6, BEST_HEADER = 0.5, STRONG_HEADER = 3, WEAK_HEADER = 1.5,
                    FIGURES = 0.2, OTHER_DELIMITERS = 0.6, SPACES = 0.3, TITLE = 0.1, DOUBTFUL_TITLE = 0.5,
                    NAMED_BY_FILE = 0.15, CLOSE = 0.1;

mw_str mw_named_delimiter(mw_str line)
{
    size_t quoted = line.size && line.data[0] == '"', at = quoted + strlen("sep=");
    if (line.size <= at || strncasecmp(line.data + quoted, "sep=", strlen("sep=")) != 0)
        return (mw_str){0};
    if (line.size == at + 2 && memcmp(line.data + at, "\\t", 2) == 0)
        return mw_str_of("\t");
    for (size_t i = at + 1; i < line.size; i++)
        if (!strchr("\",; ", line.data[i]) && line.data[i] != line.data[at])
            return (mw_str){0};
    return (mw_str){line.data + at, line.data[at] > 0 && line.data[at] != '"'};
}

/* How much a cell looks like several: 1 for a delimiter that is rare in text, and a half for a comma. */
static double mixture_of(const mw_sampled_cell *cell)
{
    double mixture = 0;
    if (cell->is_quoted || (mw_is_figure(cell->kind) && cell->kind != MW_CELL_CODE))
        return 0;
    for (size_t at = 0; at < cell->text.size; at++) {
        char byte = cell->text.data[at];
        bool is_tight = at + 1 == cell->text.size || cell->text.data[at + 1] != ' ';
        if (byte == '\t' || byte == '\x01' || byte == '|' || (is_tight && byte && strchr(";^~", byte)))
            return 1;
        mixture = byte == ',' && is_tight ? 0.5 : mixture;
    }
    return mixture;
}

static double score_start(const mw_parse *parse)
{
    const mw_reading *reading = &parse->table.best;
    const mw_line *first = &parse->lines.items[reading->first];
    double score = reading->has_header ? BEST_HEADER * MW_MIN(MW_MAX(reading->strength, 0) / STRONG_HEADER, 1)
                   : parse->table.profile.figure_columns ? FIGURES
                                                         : 0;
    if (!reading->first)
        return score;
    bool is_clear =
        first->follows_gap || reading->strength > WEAK_HEADER || mw_may_be_remark(&parse->table.profile, first - 1);
    return score - (is_clear ? TITLE : DOUBTFUL_TITLE);
}

/* Lines that are skipped count only where they look like rows of another dialect. */
static double score_parse(const mw_parse *parse)
{
    const mw_profile *profile = &parse->table.profile;
    const mw_line *first = &parse->lines.items[parse->table.best.first];
    double rows = 0, alike = 0, cells = 0, mixture = 0, spaced = 0;
    MW_EACH (line, &parse->lines) {
        double mixed = 0;
        for (size_t i = 0; i < line->count; i++)
            mixed += mixture_of(&line->cells[i]);
        bool is_remark =
            line != first && (line->count != profile->width || profile->width == 1) && mw_may_be_remark(profile, line);
        if (line != first && (mw_is_marked_as_comment(line) || ((line < first || is_remark) && mixed < 1)))
            continue;
        rows++;
        bool is_split = profile->width == 1 ? line->reach == 1 : line->count > 1;
        if (line >= first && is_split && !line->is_broken)
            alike += line->count == profile->width || line->count == first->count ? 1 : RAGGED_ROW;
        spaced += line->count > 1 && line->cells[1].follows_space &&
                  (line->cells[1].kind == MW_CELL_WORDS || mw_count_words(line->cells[0].text) > 2);
        cells += (double)line->filled;
        mixture += mixed;
    }
    bool is_comma = mw_str_equal(parse->dialect.delimiter, mw_str_of(","));
    return alike / rows * (profile->width > 1 ? 1 : ONE_COLUMN) + score_start(parse) -
           OTHER_DELIMITERS * mixture / cells * (profile->width > 1 ? 1 : 1.5) -
           (is_comma ? SPACES * spaced / rows : 0);
}

/* Every line has the same cells, and some column shows that they were meant as such. */
static bool is_perfect_table(const mw_parse *parse, const mw_parse *one_column)
{
    const mw_profile *profile = &parse->table.profile;
    const mw_line *first = &parse->lines.items[parse->table.best.first], *end = parse->lines.items + parse->lines.count;
    bool has_quotes = false;
    for (const mw_line *line = first; line < end; line++) {
        if (line->count != profile->width && !mw_is_marked_as_comment(line) &&
            !(line == first && line->count + 1 == profile->width && line->cells[0].is_quoted))
            return false;
        has_quotes |= line->cells[0].is_quoted || line->cells[line->count - 1].is_quoted;
        if (parse->dialect.delimiter.data[0] == ':' && mw_str_holds(line->text, "://"))
            return false;
    }
    if (end - first < 2 || (first != parse->lines.items && !mw_is_marked_as_comment(first - 1)))
        return false;
    return has_quotes || (profile->figure_columns &&
                          (!one_column->lines.count || one_column->table.profile.columns[0].kind != MW_CELL_DATE));
}

static mw_parse weigh_delimiter(mw_arena *arena, const mw_file_start *start, const mw_csv_settings *settings,
                                mw_str text)
{
    mw_dialect dialect = settings->dialect;
    dialect.delimiter = text;
    bool is_space = mw_str_equal(text, mw_str_of(" ")) && !settings->is_firm[MW_KEY_MERGE_DELIMITERS] &&
                    !settings->is_firm[MW_KEY_DELIMITER];
    if (is_space && (mw_str_holds(start->text, "  ") || mw_str_holds(start->text, "\n ") ||
                     mw_str_holds(start->text, " \n") || mw_str_holds(start->text, " \r"))) {
        dialect.merges = true;
        dialect.trims |= !settings->is_firm[MW_KEY_TRIM];
    }
    mw_parse parse = mw_weigh_quoting(arena, start, settings, dialect);
    if (parse.lines.count) {
        parse.table = mw_find_table(arena, &parse.lines, settings);
        parse.score = score_parse(&parse);
    }
    return parse;
}

static bool is_free(const mw_dialect *dialect, const char *text)
{
    return !(dialect->quote && strchr(text, dialect->quote)) && !(dialect->escape && strchr(text, dialect->escape)) &&
           (!dialect->others.size || !text[1]);
}

static bool is_named_by_file(const char *name, const char *text)
{
    static const char *const names[][2] = {{".tsv", "\t"}, {".tab", "\t"}, {".psv", "|"}};
    for (size_t i = 0; i < MW_COUNT(names); i++)
        if (strcmp(text, names[i][1]) == 0 && strcasestr(mw_path_base(name), names[i][0]))
            return true;
    return false;
}

/* Of two that do equally well, the one that finds more columns wins. */
static void rank(mw_parses *found, const mw_parse *parse)
{
    enum { WIDEST = 10, STEPS = 200 };
    double lead =
        parse->score - found->best.score +
        ((double)MW_MIN(parse->table.profile.width, WIDEST) - (double)MW_MIN(found->best.table.profile.width, WIDEST)) /
            STEPS;
    const mw_parse loser = !found->best.lines.count || lead > 0 ? found->best : *parse;
    if (!found->best.lines.count || lead > 0)
        found->best = *parse;
    if (loser.lines.count && loser.table.profile.width > 1 &&
        (!found->rival.lines.count || loser.score > found->rival.score))
        found->rival = loser;
}

static const char *absent_delimiter(const mw_file_start *start, const mw_csv_settings *settings)
{
    for (const candidate *each = delimiters + settings->has_decimal_comma; !each->is_common_in_text; each++)
        if (!mw_str_holds(start->text, each->text) && is_free(&settings->dialect, each->text))
            return each->text;
    return "\x1e";
}

static bool may_split(const mw_file_start *start, const mw_csv_settings *settings, const candidate *delimiter)
{
    return mw_str_holds(start->text, delimiter->text) && is_free(&settings->dialect, delimiter->text);
}

/* Once a delimiter gives a flawless table, one that is not in that table's header need not be tried. */
static bool cannot_win(const mw_parse *best, const candidate *delimiter)
{
    return best->score > 1 + BEST_HEADER - 2 * CLOSE && best->table.profile.width > 1 &&
           !mw_str_holds(best->lines.items[best->table.best.first].text, delimiter->text);
}

/* For a file that no usual delimiter explains well. */
static void weigh_unlikely(mw_arena *arena, const mw_file_start *start, const mw_csv_settings *settings,
                           mw_parses *found)
{
    mw_parse one_column = weigh_delimiter(arena, start, settings, mw_str_of(absent_delimiter(start, settings)));
    if (one_column.lines.count || !found->best.lines.count)
        rank(found, &one_column);
    for (const candidate *each = delimiters; each < delimiters + MW_COUNT(delimiters) && found->best.score < 1;
         each++) {
        if (!each->is_common_in_text || !may_split(start, settings, each))
            continue;
        mw_parse parse = weigh_delimiter(arena, start, settings, mw_str_of(each->text));
        parse.score += each->bias;
        if (parse.lines.count && parse.table.profile.width > 1 && is_perfect_table(&parse, &one_column))
            rank(found, &parse);
    }
}

/* If one column wins, any reading with several is kept as the rival. A part of the winning delimiter never is. */
static bool is_close(const mw_parse *best, const mw_parse *rival)
{
    mw_str whole = best->dialect.delimiter, part = rival->dialect.delimiter;
    return rival->lines.count && !memmem(whole.data, whole.size, part.data, part.size) &&
           (rival->score + CLOSE >= best->score || best->table.profile.width == 1);
}

mw_parses mw_weigh_dialects(mw_arena *arena, const mw_file_start *start, const mw_csv_settings *settings)
{
    if (settings->dialect.delimiter.size)
        return (mw_parses){.best = weigh_delimiter(arena, start, settings, settings->dialect.delimiter)};
    mw_parses found = {0};
    for (const candidate *each = delimiters; !each->is_common_in_text; each++) {
        if (!may_split(start, settings, each) || cannot_win(&found.best, each))
            continue;
        mw_parse parse = weigh_delimiter(arena, start, settings, mw_str_of(each->text));
        parse.score += each->bias + (is_named_by_file(start->name, each->text) ? NAMED_BY_FILE : 0);
        if (!parse.lines.count && start->is_final)
            return (mw_parses){.best = parse};
        if (parse.lines.count)
            rank(&found, &parse);
    }
    if (found.best.score < 1 + BEST_HEADER / 2 || found.best.table.profile.width == 1)
        weigh_unlikely(arena, start, settings, &found);
    if (!is_close(&found.best, &found.rival))
        found.rival = (mw_parse){0};
    return found;
}
