/* Plausible dates, and the ways in which text and numbers spell them. */
#include "engine/analysis/invent/values/sample.h"

#include "engine/value/dates/format.h"

mw_date mw_sample_date(const mw_sample *sample)
{
    /* The stride shares no factor with a span, so rows differ until the span is used up. */
    enum {
        FIRST_YEAR = 2023,
        SPAN = 660,
        FIRST_BIRTH_YEAR = 1960,
        BIRTH_SPAN = 14000,
        STRIDE = 47,
        BIRTH_STRIDE = 3301
    };
    enum { SPREAD = 20, OPENING_HOUR = 8, WORKING_SECONDS = 9 * 3600, SECONDS_STRIDE = 4621 };
    /* More than a month apart, so that the order holds in a format with no day. */
    static const int stage_days[] = {[MW_STAGE_START] = -52, [MW_STAGE_MIDDLE] = 0, [MW_STAGE_END] = 52};
    size_t row = sample->row % BIRTH_SPAN, seed = sample->meaning.name_seed;
    /* The year, month and day of one date may be three ports, which must agree. */
    bool is_part = sample->meaning.content >= MW_HOLDS_YEAR_MONTH && sample->meaning.content <= MW_HOLDS_DAY_NAME;
    int64_t day = sample->meaning.stage == MW_STAGE_BIRTH
                      ? mw_day_number(FIRST_BIRTH_YEAR, 1, 1) + (int64_t)((row + 1) * BIRTH_STRIDE % BIRTH_SPAN)
                      : mw_day_number(FIRST_YEAR, 1, 1) + (int64_t)((row + 2) * STRIDE % SPAN) +
                            stage_days[sample->meaning.stage];
    int64_t seconds = (int64_t)((seed + row * SECONDS_STRIDE) % WORKING_SECONDS);
    return (mw_date){.day = day + (is_part ? 0 : (int64_t)(seed % SPREAD)),
                     .nanos = OPENING_HOUR * MW_NANOS_PER_HOUR + seconds * MW_NANOS_PER_SECOND};
}

/* Longest first. One that is only for its exact length is unusual in a longer field. */
static const struct spelling {
    mw_content content;
    const char *format;
    size_t length;
    bool is_punctuated, is_exact;
} spellings[] = {
    {MW_HOLDS_TIMESTAMP, "YYYY-MM-DD HH24:MI:SS", .length = 19, .is_punctuated = true},
    {MW_HOLDS_TIMESTAMP, "YYYYMMDDHH24MISS", .length = 14},
    {MW_HOLDS_DATE, "YYYYMMDDHH24MISS", .length = 14, .is_punctuated = true, .is_exact = true},
    {MW_HOLDS_DATE, "DD-MON-YYYY", .length = 11, .is_punctuated = true, .is_exact = true},
    {MW_HOLDS_DATE, "YYYY-MM-DD", .length = 10, .is_punctuated = true},
    {MW_HOLDS_DATE, "YYYYMMDD", .length = 8},
    {MW_HOLDS_DATE, "YYYYDDD", .length = 7},
    {MW_HOLDS_DATE, "YYMMDD", .length = 6},
    {MW_HOLDS_DATE, "YYDDD", .length = 5},
    {MW_HOLDS_DATE, "MMDD", .length = 4},
    {MW_HOLDS_TIME, "HH24:MI:SS", .length = 8, .is_punctuated = true},
    {MW_HOLDS_TIME, "HH24MISS", .length = 6},
    {MW_HOLDS_TIME, "HH24:MI", .length = 5, .is_punctuated = true},
    {MW_HOLDS_TIME, "HH24MI", .length = 4},
    {MW_HOLDS_YEAR_MONTH, "YYYYMM", .length = 6},
    {MW_HOLDS_YEAR_MONTH, "YYMM", .length = 4},
    {MW_HOLDS_YEAR, "YYYY", .length = 4},
    {MW_HOLDS_YEAR, "YY", .length = 2},
    {MW_HOLDS_QUARTER, "Q", .length = 1},
    {MW_HOLDS_MONTH, "YYYYMM", .length = 6, .is_exact = true},
    {MW_HOLDS_MONTH, "MM", .length = 2},
    {MW_HOLDS_WEEK, "WW", .length = 2},
    {MW_HOLDS_DAY, "DD", .length = 2},
    {MW_HOLDS_MONTH_NAME, "MONTH", .length = 9, .is_punctuated = true},
    {MW_HOLDS_MONTH_NAME, "MON", .length = 3, .is_punctuated = true},
    {MW_HOLDS_DAY_NAME, "DAY", .length = 9, .is_punctuated = true},
    {MW_HOLDS_DAY_NAME, "DY", .length = 3, .is_punctuated = true},
    {MW_HOLDS_DAY_NAME, "D", .length = 1},
};

const char *mw_sample_date_text(const mw_sample *sample, bool is_punctuated)
{
    mw_content content = sample->meaning.content;
    for (const struct spelling *way = spellings; way < spellings + MW_COUNT(spellings); way++) {
        bool suits = way->content == content || (content == MW_HOLDS_TIMESTAMP && way->content == MW_HOLDS_DATE);
        bool fits = way->is_exact ? way->length == sample->length : way->length <= sample->length;
        if (!suits || !fits || (way->is_punctuated && !is_punctuated))
            continue;
        mw_error error;
        const mw_date_format *format = mw_date_format_compile(sample->arena, mw_str_of(way->format), &error);
        return mw_str_copy(sample->arena, mw_date_text(sample->arena, mw_sample_date(sample), format));
    }
    return NULL;
}
