/* Working back through conversions between text, numbers and dates, and the tests of whether text would convert. */
#include "engine/analysis/invent/values/inverse_conversions.h"

#include "engine/analysis/invent/values/date_edits.h"
#include "engine/analysis/invent/values/text_edits.h"
#include "engine/value/dates/scan.h"
#include "engine/value/numbers/real.h"

enum { FORMAT = 1, SHORT_NUMBER_DIGITS = 4 };

static const mw_str nothing = {"", 0};

/* Differs with the present text, so that rows which differed still do. */
static uint64_t present_hash(const mw_guesser *guesser)
{
    return mw_name_hash(mw_present_text(guesser));
}

static size_t present_width(const mw_guesser *guesser)
{
    size_t fixed = mw_fixed_length(guesser);
    return fixed ? fixed : mw_utf8_length(mw_present_text(guesser));
}

/* Numbers */

static bool is_number(mw_str text)
{
    mw_numeral numeral;
    return mw_numeral_read(text, (mw_number_syntax){.exponent = true}, &numeral);
}

static mw_str zero_filled(mw_arena *arena, mw_str number, size_t width)
{
    size_t sign = number.data[0] == '-';
    mw_str zeros = mw_text_repeated(arena, mw_str_of("0"), width > number.size ? width - number.size : 0);
    return mw_text_joined(arena, (mw_str){number.data, sign}, zeros, mw_text_from(number, sign));
}

static void offer_spelt_number(const mw_guesser *guesser, mw_value number)
{
    if (mw_is_null(&number))
        return;
    mw_numeral numeral = number.type == MW_DOUBLE ? mw_real_as_decimal(number.real) : mw_numeral_of(&number);
    numeral.exponent = numeral.digits ? numeral.exponent + mw_strip_zeros(&numeral.digits, MW_DECIMAL_DIGITS) : 0;
    char *start = mw_alloc(guesser->arena, MW_FIXED_TEXT_SIZE);
    mw_str plain = {start, (size_t)(mw_put_fixed(start, &numeral, '.', 0) - start)}, present = mw_present_text(guesser);
    if (mw_fixed_length(guesser) || (is_number(present) && mw_text_find(present, mw_str_of(".")) == SIZE_MAX))
        mw_offer_text(guesser, zero_filled(guesser->arena, plain, present_width(guesser)));
    mw_offer_text(guesser, plain);
}

/* A fraction may be lost on the way, so the whole numbers around it follow. */
static void offer_number_as_text(const mw_guesser *guesser)
{
    offer_spelt_number(guesser, guesser->wanted);
    offer_spelt_number(guesser, mw_rounded(guesser->wanted, 0, MW_DOWNWARDS));
    offer_spelt_number(guesser, mw_rounded(guesser->wanted, 0, MW_UPWARDS));
}

static void offer_number_written_as(const mw_guesser *guesser, mw_str text)
{
    mw_numeral numeral;
    mw_value number;
    bool is_rounded;
    mw_str rest = text;
    if (!mw_numeral_take(&rest, (mw_number_syntax){.exponent = true}, &numeral) ||
        !mw_numeral_to_decimal(&numeral, MW_DECIMAL_DIGITS, MW_HALF_AWAY, &number, &is_rounded))
        return;
    mw_offer(guesser, number);
    /* A port with a scale always shows that many places, so the same length needs other whole digits. */
    int scale = guesser->present.type == MW_DECIMAL ? guesser->present.scale : 0;
    if (scale && number.scale != scale && text.size > (size_t)scale + 1 && text.size <= MW_DECIMAL_DIGITS)
        mw_offer(guesser, mw_decimal((mw_int128)mw_powers_of_ten[text.size - 2], scale));
    if (rest.size)
        mw_offer_neighbours(guesser, number);
}

/* Keeps the present digits, and the width. A wide field gets zeros in front, so that the number stays small. */
static void offer_some_number(const mw_guesser *guesser)
{
    enum { NONZERO_DIGITS = 9 };
    size_t width = present_width(guesser), size = width ? MW_MIN(width, (size_t)SHORT_NUMBER_DIGITS) : 1;
    mw_str tail = mw_text_from(mw_present_text(guesser), width > size ? width - size : 0);
    char *digits = mw_alloc(guesser->arena, size);
    uint64_t hash = present_hash(guesser);
    for (size_t i = 0; i < size; i++, hash /= NONZERO_DIGITS)
        digits[i] =
            (char)(i < tail.size && mw_is_digit(tail.data[i]) ? tail.data[i] : '1' + (int)(hash % NONZERO_DIGITS));
    mw_offer_text(guesser, zero_filled(guesser->arena, (mw_str){digits, size}, width));
    mw_offer_text(guesser, (mw_str){digits, size});
}

static void test_number(const mw_guesser *guesser)
{
    mw_str present = mw_present_text(guesser);
    bool holds = mw_is_true(&guesser->wanted);
    if (present.size && is_number(present) == holds) {
        mw_offer_text(guesser, present);
    } else if (holds) {
        offer_some_number(guesser);
    } else {
        mw_offer_text(guesser, mw_text_overwritten(guesser->arena, present, 0, mw_str_of("X")));
        mw_offer_text(guesser, mw_str_of("N/A"));
        mw_offer_text(guesser, mw_text_repeated(guesser->arena, mw_str_of(" "), MW_MAX(present_width(guesser), 1U)));
    }
}

static void accept_number(const mw_guesser *guesser)
{
    if (guesser->index)
        return;
    mw_value result = mw_result_with(guesser, guesser->present);
    if (!mw_is_null(&result) && (guesser->type != MW_STRING || is_number(guesser->present.text)))
        mw_offer(guesser, guesser->present);
    else if (guesser->type == MW_STRING)
        offer_some_number(guesser);
    else
        mw_offer(guesser, mw_integer(1));
}

/* Dates */

static bool has_format(const mw_guesser *guesser)
{
    return guesser->count > FORMAT;
}

/* NULL when the operand is no format. */
static const mw_date_format *format_of(const mw_guesser *guesser)
{
    mw_error error;
    return has_format(guesser) ? mw_date_format_compile(guesser->arena, mw_text_operand(guesser, FORMAT, ""), &error)
                               : guesser->settings->date_format;
}

static bool reads(const mw_guesser *guesser, const mw_date_format *format, mw_str text, mw_date *date)
{
    return (has_format(guesser) ? mw_date_read : mw_date_read_loosely)(text, format, guesser->settings->year, date,
                                                                       NULL) == MW_OK;
}

/* The mapping's own format lets text end before a time of 0, which suits a narrow port. */
static mw_str shortest_spelling(const mw_guesser *guesser, const mw_date_format *format, mw_date date)
{
    mw_str text = mw_date_text(guesser->arena, date, format);
    for (mw_str start = {text.data, 1}; !has_format(guesser) && start.size < text.size; start.size++) {
        mw_date read;
        if (mw_is_date_separator(text.data[start.size]) && reads(guesser, format, start, &read) &&
            mw_date_compare(read, date) == 0)
            return start;
    }
    return text;
}

static void offer_date_as_text(const mw_guesser *guesser, const mw_date_format *format)
{
    mw_date_part part = mw_smallest_part(format);
    const mw_value dates[] = {guesser->wanted, mw_date_moved(guesser->wanted, part, 1),
                              mw_date_moved(guesser->wanted, part, -1)};
    for (const mw_value *date = dates; date < dates + MW_COUNT(dates); date++)
        if (!mw_is_null(date))
            mw_offer_text(guesser, shortest_spelling(guesser, format, date->date));
    /* A narrow port has no room for the second after. */
    if (part > MW_DAY && guesser->wanted.date.day < MW_LAST_DAY)
        for (int64_t day = guesser->wanted.date.day; day <= guesser->wanted.date.day + 1; day++)
            mw_offer_text(guesser, shortest_spelling(guesser, format, (mw_date){.day = day}));
}

/* True if the operand that may change is the format. */
static bool offer_formats(const mw_guesser *guesser)
{
    static const char *const formats[] = {"YYYY-MM-DD", "YYYYMMDD", "MM/DD/YYYY", "DD/MM/YYYY", "DD-MON-YYYY"};
    for (size_t i = 0; i < MW_COUNT(formats) && guesser->index == FORMAT; i++)
        mw_offer_text(guesser, mw_str_of(formats[i]));
    return guesser->index == FORMAT;
}

static void accept_date(const mw_guesser *guesser)
{
    enum { DAYS_BACK = 700 };
    const mw_date_format *format = format_of(guesser);
    if (offer_formats(guesser) || !format)
        return;
    mw_date date;
    if (reads(guesser, format, mw_present_text(guesser), &date)) {
        mw_offer(guesser, guesser->present);
        return;
    }
    date = mw_ordinary_value(MW_DATE).date;
    if (!mw_is_null(&guesser->present))
        date.day -= (int64_t)(present_hash(guesser) % DAYS_BACK);
    mw_str text = shortest_spelling(guesser, format, date);
    /* Blanks around a date are allowed, and keep the parts of a record in their places. */
    size_t fixed = mw_fixed_length(guesser);
    mw_str padding = mw_text_repeated(guesser->arena, mw_str_of(" "), fixed > text.size ? fixed - text.size : 0);
    mw_offer_text(guesser, mw_text_joined(guesser->arena, text, padding, nothing));
    mw_offer_text(guesser, text);
}

/* As data has them: the shape of a date, with digits that no date has. */
static void offer_no_date(const mw_guesser *guesser, const mw_date_format *format)
{
    mw_str present = mw_present_text(guesser);
    mw_date date;
    if (present.size && !reads(guesser, format, present, &date)) {
        mw_offer_text(guesser, present);
        return;
    }
    mw_str shape = present.size ? present : shortest_spelling(guesser, format, mw_ordinary_value(MW_DATE).date);
    for (const char *digit = "90"; *digit; digit++) {
        char *text = mw_str_copy(guesser->arena, shape);
        for (size_t i = 0; i < shape.size; i++)
            if (mw_is_digit(text[i]))
                text[i] = *digit;
        if (!reads(guesser, format, (mw_str){text, shape.size}, &date))
            mw_offer_text(guesser, (mw_str){text, shape.size});
    }
    mw_offer_text(guesser, mw_text_overwritten(guesser->arena, present, 0, mw_str_of("X")));
}

static void test_date(const mw_guesser *guesser)
{
    const mw_date_format *format = format_of(guesser);
    if (mw_is_true(&guesser->wanted))
        accept_date(guesser);
    else if (!offer_formats(guesser) && format)
        offer_no_date(guesser, format);
}

static void accept_format(const mw_guesser *guesser)
{
    offer_formats(guesser);
}

/* TO_CHAR and TO_DATE too, where the second operand is a format. */
void mw_undo_conversion(const mw_guesser *guesser)
{
    mw_type from = guesser->type, to = guesser->wanted.type;
    bool writes_date = mw_type_is_date(from) && to == MW_STRING, reads_date = from == MW_STRING && mw_type_is_date(to);
    const mw_date_format *format = writes_date || reads_date ? format_of(guesser) : NULL;
    if (offer_formats(guesser))
        return;
    if (writes_date && format)
        mw_offer_date_written_as(guesser, guesser->wanted.text, format);
    else if (reads_date && format)
        offer_date_as_text(guesser, format);
    else if (from == MW_STRING && mw_type_is_numeric(to))
        offer_number_as_text(guesser);
    else if (mw_type_is_numeric(from) && to == MW_STRING)
        offer_number_written_as(guesser, guesser->wanted.text);
    else
        mw_offer(guesser, guesser->wanted);
}

const mw_inverse mw_conversion_inverses[] = {
    {.name = "convert", .guess = mw_undo_conversion},
    {.name = "TO_CHAR", .guess = mw_undo_conversion, .accept = accept_format},
    {.name = "TO_DATE", .guess = mw_undo_conversion, .accept = accept_date},
    {.name = "TO_INTEGER", .guess = mw_undo_conversion, .accept = accept_number},
    {.name = "TO_BIGINT", .guess = mw_undo_conversion, .accept = accept_number},
    {.name = "TO_DECIMAL", .guess = mw_undo_conversion, .accept = accept_number},
    {.name = "TO_DECIMAL38", .guess = mw_undo_conversion, .accept = accept_number},
    {.name = "TO_FLOAT", .guess = mw_undo_conversion, .accept = accept_number},
    {.name = "IS_NUMBER", .guess = test_number},
    {.name = "IS_DATE", .guess = test_date, .accept = accept_format},
    {0},
};
