/* Date formats in SQL. Text is read with a regular expression made from the format, since each engine's own reader
 * accepts other spellings than ours. */
#include "engine/convert/sql/values/values.h"
#include "engine/value/dates/tokens.h"

#include <ctype.h>

enum { YEAR_DIGITS = 4, CENTURY = 100, TEN = 10 };

#define BLANKS "[" MW_SQL_BLANKS "]*"
#define MARK "[\\x00-\\x08\\x0E-\\x1F!-/:-@\\x5B-\\x60\\x7B-~]"

/* Templates over the date and the token's width. */
static const char *const writers[MW_TOKEN_KINDS] = {
    [MW_TOKEN_YEAR] = "right(lpad(CAST(year($1) AS @text), 4, '0'), $2)",
    [MW_TOKEN_NEAR_YEAR] = "right(lpad(CAST(year($1) AS @text), 4, '0'), $2)",
    [MW_TOKEN_MONTH] = "@date_text($1, 'MM', '%m')",
    [MW_TOKEN_DAY] = "@date_text($1, 'dd', '%d')",
    [MW_TOKEN_DAY_OF_YEAR] = "@date_text($1, 'DDD', '%j')",
    [MW_TOKEN_WEEKDAY] = "CAST(@weekday($1) AS @text)",
    [MW_TOKEN_QUARTER] = "CAST(quarter($1) AS @text)",
    [MW_TOKEN_WEEK_OF_MONTH] = "CAST(@quotient((day($1) + 6), 7) AS @text)",
    [MW_TOKEN_WEEK_OF_YEAR] = "lpad(CAST(@quotient((dayofyear($1) + 6), 7) AS @text), $2, '0')",
    [MW_TOKEN_JULIAN] = "CAST(@quotient(@micros(@truncate_date('day', $1)), 86400000000) + 2440588 AS @text)",
    [MW_TOKEN_HOUR_24] = "@date_text($1, 'HH', '%H')",
    [MW_TOKEN_HOUR_12] = "@date_text($1, 'hh', '%I')",
    [MW_TOKEN_MINUTE] = "@date_text($1, 'mm', '%M')",
    [MW_TOKEN_SECOND] = "@date_text($1, 'ss', '%S')",
    [MW_TOKEN_SECOND_OF_DAY] = "lpad(CAST(hour($1) * 3600 + minute($1) * 60 + second($1) AS @text), $2, '0')",
    [MW_TOKEN_FRACTION] = "rpad(@date_text($1, 'SSSSSS', '%f'), $2, '0')",
    [MW_TOKEN_MERIDIAN] = "@date_text($1, 'a', '%p')",
    [MW_TOKEN_MONTH_NAME] = "left(@date_text($1, 'MMMM', '%B'), $2)",
    [MW_TOKEN_WEEKDAY_NAME] = "left(@date_text($1, 'EEEE', '%A'), $2)",
};

const char *mw_sql_date_text(mw_sql *g, const char *date, const mw_date_format *format)
{
    date = mw_sql_bind(g, date);
    mw_strings parts = {0};
    MW_EACH (token, &format->tokens)
        MW_PUSH(g->arena, &parts,
                writers[token->kind] ? MW_SQL(g, writers[token->kind], date, mw_sql_number(g, token->width))
                                     : mw_sql_str(g, token->text));
    return MW_SQL(g, "CASE WHEN $1 IS NOT NULL THEN $2 END", date, parts.count ? mw_sql_list(g, &parts, " || ") : "''");
}

const char *mw_sql_iso_text(mw_sql *g, const char *date, bool with_time)
{
    if (!with_time)
        return MW_SQL(g, "@date_text($1, 'yyyy-MM-dd', '%Y-%m-%d')", date);
    return MW_SQL(g, "@swap(@date_text($1, 'yyyy-MM-dd HH:mm:ss.SSSSSS', '%Y-%m-%d %H:%M:%S.%f'), $2, '')", date,
                  mw_sql_string(g, "\\.000000\\z|000\\z"));
}

/* The text of each kind of token that a pattern found; NULL for one that it does not look for. */
typedef struct found {
    const char *texts[MW_TOKEN_KINDS];
    int year_width;
} found;

static const char *number_in(mw_sql *g, const found *parts, mw_date_token_kind kind, int otherwise)
{
    const char *text = parts->texts[kind], *fallback = mw_sql_number(g, otherwise);
    return text ? MW_SQL(g, "coalesce(try_cast($1 AS INT), $2)", text, fallback) : fallback;
}

static const char *year_in(mw_sql *g, const found *parts)
{
    int now = g->plan->environment.settings.year, span = 1;
    if (parts->texts[MW_TOKEN_NEAR_YEAR])
        return MW_SQL(g, "(($1 + 50) % 100 + $2)", number_in(g, parts, MW_TOKEN_NEAR_YEAR, 0),
                      mw_sql_number(g, (now + CENTURY / 2) / CENTURY * CENTURY - CENTURY / 2));
    for (int i = 0; i < parts->year_width; i++)
        span *= TEN;
    return MW_SQL(g, "($1 + $2)", number_in(g, parts, MW_TOKEN_YEAR, 0), mw_sql_number(g, now - now % span));
}

static const char *month_in(mw_sql *g, const found *parts)
{
    const char *name = parts->texts[MW_TOKEN_MONTH_NAME];
    return name
               ? MW_SQL(
                     g,
                     "@quotient((instr('jan feb mar apr may jun jul aug sep oct nov dec', lower(left($1, 3))) + 3), 4)",
                     name)
               : number_in(g, parts, MW_TOKEN_MONTH, 1);
}

/* 24 where it is no hour. */
static const char *hour_in(mw_sql *g, const found *parts)
{
    const char *half = parts->texts[MW_TOKEN_MERIDIAN], *twelve = parts->texts[MW_TOKEN_HOUR_12];
    if (!twelve)
        return number_in(g, parts, MW_TOKEN_HOUR_24, 0);
    const char *hour = number_in(g, parts, MW_TOKEN_HOUR_12, 0);
    const char *value =
        half ? MW_SQL(g, "$1 % 12 + CASE WHEN lower($2) LIKE 'p%' THEN 12 ELSE 0 END", hour, half) : hour;
    return MW_SQL(g, "CASE WHEN $1 = '' THEN 0 WHEN $2 BETWEEN 1 AND 12 THEN $3 ELSE 24 END", twelve, hour, value);
}

static const char *assemble(mw_sql *g, const char *text, const char *fits, const found *parts)
{
    const char *year = mw_sql_bind(g, year_in(g, parts)), *hour = mw_sql_bind(g, hour_in(g, parts));
    const char *minute = mw_sql_bind(g, number_in(g, parts, MW_TOKEN_MINUTE, 0));
    const char *second = mw_sql_bind(g, number_in(g, parts, MW_TOKEN_SECOND, 0));
    const char *fraction = parts->texts[MW_TOKEN_FRACTION] ? mw_sql_bind(g, parts->texts[MW_TOKEN_FRACTION]) : "''";
    if (parts->texts[MW_TOKEN_FRACTION])
        mw_sql_fail_job_where(g, MW_SQL(g, "length(trim(TRAILING '0' FROM $1)) > 6", fraction), text,
                              "is finer than the microseconds that a time has");
    const char *spelt =
        MW_SQL(g,
               "lpad(CAST($1 AS @text), 4, '0') || concat_ws('-', '', $2, $3) || ' ' || "
               "concat_ws(':', $4, $5, $6) || '.' || rpad($7, 6, '0')",
               year, month_in(g, parts), number_in(g, parts, MW_TOKEN_DAY, 1), hour, minute, second, fraction);
    return MW_SQL(g,
                  "CASE WHEN $1 AND $2 BETWEEN 1 AND 9999 AND $3 < 24 AND $4 < 60 AND $5 < 60 THEN try_cast($6 AS "
                  "@moment) END",
                  fits, year, hour, minute, second, spelt);
}

/* Matches in any case of ASCII letters, and of no others. */
static const char *word_pattern(mw_sql *g, mw_str word)
{
    mw_buf out = {0};
    for (size_t i = 0; i < word.size; i++) {
        char byte = word.data[i];
        if (isalpha((unsigned char)byte) && isascii(byte))
            mw_buf_printf(&out, "[%c%c]", toupper(byte), tolower(byte));
        else
            mw_buf_add_text(&out, mw_sql_pattern_for(g, (mw_str){word.data + i, 1}));
    }
    return mw_buf_finish(&out, g->arena);
}

static const char *months_pattern(mw_sql *g)
{
    mw_strings names = {0};
    for (size_t i = 0; i < MW_MONTHS; i++) {
        const char *name = mw_month_names[i];
        MW_PUSH(g->arena, &names,
                mw_printf(g->arena, "%s(?:%s)?", word_pattern(g, (mw_str){name, MW_SHORT_NAME_SIZE}),
                          word_pattern(g, mw_str_of(name + MW_SHORT_NAME_SIZE))));
    }
    return mw_printf(g->arena, "(%s)", mw_sql_list(g, &names, "|"));
}

static const char *token_pattern(mw_sql *g, const mw_date_token *token, bool is_loose)
{
    if (token->kind == MW_TOKEN_SEPARATOR)
        return mw_printf(g->arena, "(?:[" MW_SQL_BLANKS "]+|" BLANKS "(?:" MARK BLANKS "){1,%zu})", token->text.size);
    if (token->kind == MW_TOKEN_LITERAL)
        return word_pattern(g, token->text);
    if (token->kind == MW_TOKEN_MONTH_NAME)
        return months_pattern(g);
    if (token->kind == MW_TOKEN_MERIDIAN)
        return "([AaPp](?:[Mm]|\\.[Mm]\\.))";
    if (token->kind == MW_TOKEN_FRACTION)
        return mw_printf(g->arena, "([0-9]{1,%d})", is_loose ? MW_FRACTION_DIGITS : token->width);
    bool must_fill = token->is_packed || (token->kind == MW_TOKEN_YEAR && token->width == YEAR_DIGITS);
    return mw_printf(g->arena, "([0-9]{%d,%d})", must_fill ? token->width : 1, token->width);
}

/* Whether loose text may stop before this token: all that is left is the time, or within the time its fraction. */
static bool may_end_before(const mw_date_format *format, size_t index)
{
    bool in_time = false, has_read = false;
    for (size_t i = 0; i < format->tokens.count; i++) {
        mw_date_token_kind kind = format->tokens.items[i].kind;
        if (i < index) {
            in_time |= kind == MW_TOKEN_HOUR_24 || kind == MW_TOKEN_HOUR_12;
            has_read |= kind < MW_TOKEN_SEPARATOR;
        } else if (kind < MW_TOKEN_SEPARATOR && !(in_time ? kind == MW_TOKEN_FRACTION : mw_token_is_time(kind))) {
            return false;
        }
    }
    return has_read;
}

/* Each part of the date must come from one token at most, and the text must start and end with a part. */
static bool is_readable(const mw_date_format *format)
{
    static const mw_date_token_kind part_of[MW_TOKEN_KINDS] = {[MW_TOKEN_NEAR_YEAR] = MW_TOKEN_YEAR + 1,
                                                               [MW_TOKEN_MONTH_NAME] = MW_TOKEN_MONTH + 1,
                                                               [MW_TOKEN_HOUR_12] = MW_TOKEN_HOUR_24 + 1};
    bool has[MW_TOKEN_KINDS] = {false}, has_24_hours = false;
    MW_EACH (token, &format->tokens) {
        mw_date_token_kind part = part_of[token->kind] ? part_of[token->kind] - 1 : token->kind;
        bool is_edge = token == format->tokens.items || token == format->tokens.items + format->tokens.count - 1;
        if ((has[part] && part < MW_TOKEN_SEPARATOR) || (is_edge && part == MW_TOKEN_SEPARATOR))
            return false;
        has[part] = true;
        has_24_hours |= token->kind == MW_TOKEN_HOUR_24;
    }
    return !format->unreadable && !has[MW_TOKEN_JULIAN] && !has[MW_TOKEN_DAY_OF_YEAR] && !has[MW_TOKEN_SECOND_OF_DAY] &&
           !has[MW_TOKEN_WEEKDAY_NAME] && !(has_24_hours && has[MW_TOKEN_MERIDIAN]);
}

static const char *read_with(mw_sql *g, const char *text, const char *pattern, const mw_date_token_kind *groups,
                             size_t group_count, int year_width)
{
    found parts = {.year_width = year_width};
    text = mw_sql_bind(g, text);
    pattern = mw_sql_string(g, mw_printf(g->arena, "\\A" BLANKS "%s" BLANKS "\\z", pattern));
    for (size_t i = 0; i < group_count; i++)
        parts.texts[groups[i]] =
            MW_SQL(g, "regexp_extract($1, $2, $3)", text, pattern, mw_sql_number(g, (int64_t)i + 1));
    return assemble(g, text, MW_SQL(g, "@matches($1, $2)", text, pattern), &parts);
}

const char *mw_sql_try_date(mw_sql *g, const char *text, const mw_date_format *format, bool is_loose)
{
    if (!is_readable(format))
        return mw_sql_refuse(g, "dates are not read with the format %s", format->text).sql;
    mw_date_token_kind groups[MW_TOKEN_KINDS];
    size_t group_count = 0, open = 0;
    int year_width = 0;
    mw_buf pattern = {0};
    for (size_t i = 0; i < format->tokens.count; i++) {
        const mw_date_token *token = &format->tokens.items[i];
        bool may_end = is_loose && may_end_before(format, i);
        open += may_end;
        mw_buf_printf(&pattern, "%s%s", may_end ? "(?:" : "", token_pattern(g, token, is_loose));
        if (token->kind < MW_TOKEN_SEPARATOR)
            groups[group_count++] = token->kind;
        year_width = token->kind == MW_TOKEN_YEAR ? token->width : year_width;
    }
    for (; open; open--)
        mw_buf_add_text(&pattern, ")?");
    return read_with(g, text, mw_buf_finish(&pattern, g->arena), groups, group_count, year_width);
}

/* Respells 5 March 2024 and Mar 5, 2024 as 2024-3-5, and leaves other text as it is. */
static const char *without_month_name(mw_sql *g, const char *text)
{
    static const char pattern[] =
        "\\A(?:([0-9]{1,2})[-/. ]([A-Za-z]+)|([A-Za-z]+)[-/. ]([0-9]{1,2}))(?:[-/. ]|, )([0-9]{4})( |\\z)";
    const char mark = g->dialect->group_mark;
    const char *order = mw_printf(g->arena, "%c5-%c2%c3-%c1%c4%c6", mark, mark, mark, mark, mark, mark);
    text = MW_SQL_BIND(g, "@swap($1, $2, $3)", text, mw_sql_string(g, pattern), mw_sql_string(g, order));
    mw_strings names = {0};
    for (size_t i = 0; i < 2 * MW_MONTHS; i++) {
        const char *name = mw_month_names[i % MW_MONTHS];
        MW_PUSH(g->arena, &names,
                mw_str_copy(g->arena, i < MW_MONTHS ? (mw_str){name, MW_SHORT_NAME_SIZE} : mw_str_of(name)));
    }
    return MW_SQL_BIND(g,
                       "CASE WHEN @matches($1, $2) THEN left($1, 5) || CAST((@place(@split(lower('$3'), ' ', ' '), "
                       "lower(split_part($1, '-', 2))) - 1) % 12 + 1 AS @text) "
                       "|| substr($1, 6 + length(split_part($1, '-', 2))) ELSE $1 END",
                       text, mw_sql_string(g, "\\A[0-9]{4}-[A-Za-z]+-"), mw_sql_list(g, &names, " "));
}

const char *mw_sql_try_any_date(mw_sql *g, const char *text)
{
    static const char pattern[] =
        "\\A[0-9]{4}(?:[-/][0-9]{1,2}[-/][0-9]{1,2}|[0-9]{4})"
        "(?:[ T](?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:\\.[0-9]{1,6}0{0,3})?)?Z?)?\\z";
    return MW_SQL(g,
                  "CASE WHEN @matches($1, $2) AND $1 >= '0001' THEN try_cast(translate(CASE WHEN substr($1, 5, 1) IN "
                  "('-', '/') THEN $1 "
                  "ELSE concat_ws('-', left($1, 4), substr($1, 5, 2), substr($1, 7)) END, '/TZ', '- ') AS @moment) END",
                  without_month_name(g, text), mw_sql_string(g, pattern));
}

mw_sql_term mw_sql_read_date(mw_sql *g, const char *text, const mw_date_format *format, bool is_loose, mw_type type)
{
    text = mw_sql_bind(g, text);
    const char *date = mw_sql_bind(g, mw_sql_try_date(g, text, format, is_loose));
    mw_sql_check_that(g, MW_SQL_ROW_ERROR, MW_SQL(g, "$1 IS NULL AND $2 IS NOT NULL", date, text), text,
                      mw_printf(g->arena, "is not a date in the format %s", format->text));
    return mw_sql_of(type, date);
}
