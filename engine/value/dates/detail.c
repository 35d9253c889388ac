/* How much of a date a format keeps. */
#include "engine/value/dates/tokens.h"

/* Which parts of a date a format keeps, one bit each. A year that lacks its century counts as absent. */
enum { YEAR = 1, MONTH = 2, DAY = 4, HOUR_OF_12 = 8, HALF_DAY = 16, MINUTE = 32, SECOND = 64, MILLISECOND = 128 };
enum { MICROSECOND = 256, NANOSECOND = 512, WHOLE_DATE = YEAR | MONTH | DAY, HOUR = HOUR_OF_12 | HALF_DAY };
enum { YEAR_DIGITS = 4, MILLI_DIGITS = 3, MICRO_DIGITS = 6 };

static unsigned parts_in(const mw_date_token *token)
{
    static const unsigned parts[MW_TOKEN_KINDS] = {
        [MW_TOKEN_MONTH] = MONTH,
        [MW_TOKEN_MONTH_NAME] = MONTH,
        [MW_TOKEN_DAY] = DAY,
        [MW_TOKEN_DAY_OF_YEAR] = MONTH | DAY,
        [MW_TOKEN_JULIAN] = WHOLE_DATE,
        [MW_TOKEN_HOUR_24] = HOUR,
        [MW_TOKEN_HOUR_12] = HOUR_OF_12,
        [MW_TOKEN_MERIDIAN] = HALF_DAY,
        [MW_TOKEN_MINUTE] = MINUTE,
        [MW_TOKEN_SECOND] = SECOND,
        [MW_TOKEN_SECOND_OF_DAY] = HOUR | MINUTE | SECOND,
    };
    if (token->kind == MW_TOKEN_YEAR)
        return token->width == YEAR_DIGITS ? YEAR : 0;
    if (token->kind == MW_TOKEN_FRACTION)
        return MILLISECOND | (token->width > MILLI_DIGITS ? MICROSECOND : 0) |
               (token->width > MICRO_DIGITS ? NANOSECOND : 0);
    return parts[token->kind];
}

static unsigned parts_of(const mw_date_format *format)
{
    unsigned parts = 0;
    MW_EACH (token, &format->tokens)
        parts |= parts_in(token);
    return parts;
}

bool mw_date_format_holds(const mw_date_format *format, const mw_date_format *other, mw_type type)
{
    if (other && strcmp(format->text, other->text) == 0)
        return true;
    unsigned needed = WHOLE_DATE;
    if (type == MW_DATETIME)
        needed |= other ? parts_of(other) : 2 * NANOSECOND - 1;
    if (needed & HOUR)
        needed |= HOUR;
    return (parts_of(format) & needed) == needed;
}

static mw_date in_century_as_read(mw_date date, const mw_date_format *format, int year)
{
    bool has_year = false;
    MW_EACH (token, &format->tokens)
        has_year |= token->kind == MW_TOKEN_YEAR || token->kind == MW_TOKEN_NEAR_YEAR;
    mw_buf text = {0};
    mw_date read;
    mw_date_write(&text, date, format);
    if (has_year && mw_date_read(mw_buf_str(&text), format, year, &read, NULL) == MW_OK)
        date.day = read.day;
    mw_buf_free(&text);
    return date;
}

mw_date mw_date_as_formatted(mw_date date, const mw_date_format *format, int year)
{
    static const struct {
        unsigned part;
        mw_date_part name;
    } finest_first[] = {{NANOSECOND, MW_NANOSECOND},
                        {MICROSECOND, MW_MICROSECOND},
                        {MILLISECOND, MW_MILLISECOND},
                        {SECOND, MW_SECOND},
                        {MINUTE, MW_MINUTE},
                        {HOUR_OF_12, MW_HOUR},
                        {DAY, MW_DAY},
                        {MONTH, MW_MONTH}};
    const int64_t noon = MW_NANOS_PER_DAY / 2;
    unsigned parts = parts_of(format);
    if (!(parts & YEAR))
        date = in_century_as_read(date, format, year);
    if (!(parts & HALF_DAY))
        date.nanos %= noon;
    for (size_t i = 0; i < MW_COUNT(finest_first); i++)
        if (parts & finest_first[i].part)
            return mw_date_truncate(date, finest_first[i].name);
    return mw_date_truncate(date, MW_YEAR);
}
