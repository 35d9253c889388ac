/* Finds how much room a port has, and fills it with what its name suggests. */
#include "engine/analysis/invent/values/plausible.h"

#include "engine/analysis/invent/values/sample.h"
#include "engine/io/formats/mainframe/picture.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/numbers/decimal.h"

#include <stdlib.h>

enum { CENTS = 2, HUNDRED = 100, MOST_ROWS = 1000000 };

/* Of text, `length` counts characters. Of a number it counts whole digits, and `places` those after the point. */
typedef struct room {
    size_t length;
    int places;
    bool is_fixed;
} room;

static size_t less(size_t number, size_t taken)
{
    return number > taken ? number - taken : 0;
}

static room declared_room(const mw_datatype *datatype)
{
    size_t precision = datatype->precision ? datatype->precision : SIZE_MAX;
    if (datatype->type == MW_DOUBLE)
        return (room){.length = SIZE_MAX, .places = CENTS};
    if (datatype->type != MW_DECIMAL)
        return (room){.length = precision};
    int places = datatype->has_scale ? datatype->scale : datatype->precision ? 0 : CENTS;
    return (room){.length = less(MW_MIN(precision, (size_t)MW_DECIMAL_DIGITS), (size_t)places), .places = places};
}

static size_t given_number(const mw_port *port, const char *key)
{
    const char *given = port->element ? mw_given(port->element, key) : NULL;
    return given ? strtoul(given, NULL, 10) : 0;
}

static room room_of(const mw_port *port)
{
    room found = declared_room(&port->datatype);
    bool is_number = mw_type_is_numeric(port->type);
    const char *picture_text = port->element ? mw_given(port->element, "picture") : NULL;
    size_t width = given_number(port, "width"), implied = given_number(port, "implied-decimals");
    mw_picture picture = {0};
    mw_error error;
    if (picture_text && mw_picture_parse(picture_text, &picture, &error) == MW_OK) {
        width = picture.is_number ? picture.digits : picture.width;
        implied = picture.is_number ? (size_t)MW_MAX(picture.scale, 0) : 0;
    }
    if (!width)
        return found;
    if (is_number && (implied || picture.is_number)) {
        found.places = (int)MW_MIN((size_t)found.places, implied);
        width = less(width, implied);
    } else if (is_number && found.places) {
        /* The point takes a character, and a narrow column has no room for it. */
        size_t fraction = (size_t)found.places + 1;
        found.places = width > fraction ? found.places : 0;
        width -= found.places ? fraction : 0;
    }
    return (room){.length = MW_MIN(found.length, width), .places = found.places, .is_fixed = true};
}

/* Numbers */

/* The whole part runs from `least` through `span` values. Each span is prime, so that any stride visits them all. */
static const struct range {
    int64_t least, span, stride;
    bool has_cents;
} ranges[MW_CONTENTS] = {
    [MW_HOLDS_ANYTHING] = {10, 89, 17, false},  [MW_HOLDS_AGE] = {21, 43, 11, false},
    [MW_HOLDS_QUANTITY] = {2, 23, 5, false},    [MW_HOLDS_HOURS] = {8, 73, 16, true},
    [MW_HOLDS_PRICE] = {5, 193, 37, true},      [MW_HOLDS_AMOUNT] = {100, 887, 211, true},
    [MW_HOLDS_SMALL_AMOUNT] = {2, 47, 7, true}, [MW_HOLDS_SALARY] = {2000, 6997, 1250, false},
    [MW_HOLDS_PERCENT] = {2, 37, 5, false},     [MW_HOLDS_RATE] = {1, 19, 3, false},
    [MW_HOLDS_LEVEL] = {1, 5, 1, false},
};

/* From 1 to the highest number of so many digits, which is above 0. */
static int64_t wrapped(int64_t number, size_t digits)
{
    return digits >= MW_SHORT_DIGITS ? number : (number - 1) % ((int64_t)mw_powers_of_ten[digits] - 1) + 1;
}

static int64_t whole_number(const mw_sample *sample)
{
    /* Keys have two digits at first, so that they are the same in nearly any port of their name. */
    enum { FIRST_KEY = 10, FIRST_KEYS = 50, KINDS = 3 };
    int64_t row = (int64_t)sample->row;
    mw_content content = sample->meaning.content;
    if (content == MW_HOLDS_FLAG)
        return 1 - row % 2;
    if (content == MW_HOLDS_GENDER || content == MW_HOLDS_STATUS || content == MW_HOLDS_TYPE)
        return 1 + row % (content == MW_HOLDS_GENDER ? 2 : KINDS);
    if (content == MW_HOLDS_SEQUENCE)
        return wrapped(1 + row, sample->length);
    /* A number named CUSTOMER or REGION stands for one. */
    if (!ranges[content].span)
        return wrapped(FIRST_KEY + sample->meaning.subject_seed % FIRST_KEYS + row, sample->length);
    const struct range *range = &ranges[content];
    int64_t rounds = content == MW_HOLDS_LEVEL ? 0 : row / range->span;
    int64_t highest = range->least + range->span - 1;
    if (wrapped(highest, sample->length) != highest)
        return wrapped(1 + sample->meaning.name_seed + row, sample->length);
    return wrapped(range->least + (sample->meaning.name_seed + row * range->stride) % range->span +
                       rounds * range->span,
                   sample->length);
}

static int64_t cents_of(const mw_sample *sample)
{
    static const int64_t usual[] = {50, 25, 0, 99, 75, 40, 95};
    bool has_cents = ranges[sample->meaning.content].has_cents;
    return has_cents ? usual[(sample->meaning.name_seed + sample->row) % MW_COUNT(usual)] : 0;
}

static bool is_date_or_part(mw_content content)
{
    return content >= MW_HOLDS_DATE && content <= MW_HOLDS_DAY_NAME;
}

/* Digits of a set shape, or NULL where the content has none or they do not fit. */
static const char *shaped_text(const mw_sample *sample, bool is_punctuated)
{
    mw_content content = sample->meaning.content;
    if (is_date_or_part(content))
        return mw_sample_date_text(sample, is_punctuated);
    return content >= MW_HOLDS_PHONE && content <= MW_HOLDS_POSTAL_CODE ? mw_sample_digits(sample, is_punctuated)
                                                                        : NULL;
}

/* With at most `places` digits after the point. */
static mw_value number_for(mw_sample sample, int places, const mw_datatype *datatype)
{
    if (!sample.length || (sample.meaning.content == MW_HOLDS_RATE && places >= CENTS)) {
        /* A scale above the precision leaves zeros after the point. */
        int zeros =
            datatype->precision && datatype->has_scale ? MW_MAX(datatype->scale - (int)datatype->precision, 0) : 0;
        int shown = MW_MIN(places, zeros + CENTS);
        sample.length = (size_t)MW_MAX(shown - zeros, 0);
        return mw_decimal(sample.length ? whole_number(&sample) : 0, shown);
    }
    const char *shaped = shaped_text(&sample, false);
    if (shaped)
        return mw_decimal(strtoll(shaped, NULL, 10), 0);
    int64_t whole = whole_number(&sample), cents = cents_of(&sample);
    return !places || !cents ? mw_decimal(whole, 0)
           : places == 1     ? mw_decimal(whole * 10 + cents / 10, 1)
                             : mw_decimal(whole * HUNDRED + cents, CENTS);
}

static mw_value number_in_type(mw_value number, const mw_port *port)
{
    bool is_rounded;
    if (port->type == MW_INTEGER)
        return mw_integer((int64_t)number.digits);
    if (port->type == MW_DECIMAL && port->datatype.has_scale)
        mw_decimal_rescale(&number, port->datatype.scale, &is_rounded);
    return mw_widen(&number, port->type);
}

/* Text */

/* Old layouts fill their numbers with zeros, and leave out the point. */
static const char *number_as_text(const mw_sample *sample)
{
    enum { SHORT_FIELD = 9, SHORT_FIXED_FIELD = 18 };
    mw_content content = sample->meaning.content;
    /* Keys stay plain where they can, so that those of different lengths are equal. */
    bool is_key = content == MW_HOLDS_KEY || content == MW_HOLDS_SEQUENCE;
    bool is_filled = sample->length <= (sample->is_fixed ? SHORT_FIXED_FIELD : is_key ? 0 : SHORT_FIELD);
    long long whole = whole_number(sample), cents = cents_of(sample);
    if (is_filled)
        return mw_printf(sample->arena, "%0*lld", (int)sample->length, whole);
    const char *text = mw_printf(sample->arena, "%lld.%02lld", whole, cents);
    return ranges[content].has_cents && strlen(text) <= sample->length ? text : mw_printf(sample->arena, "%lld", whole);
}

static const char *text_for(const mw_sample *sample)
{
    mw_content content = sample->meaning.content;
    const char *shaped = shaped_text(sample, true);
    if (shaped)
        return shaped;
    bool is_number = (content >= MW_HOLDS_KEY && content <= MW_HOLDS_LEVEL) || is_date_or_part(content);
    return is_number ? number_as_text(sample) : mw_sample_words(sample);
}

/* Dates */

static mw_value date_for(mw_sample sample, const mw_port *port)
{
    mw_content content = sample.meaning.content;
    sample.meaning.content = MW_HOLDS_DATE;
    mw_date date = mw_sample_date(&sample);
    if (port->type == MW_DATE || (content != MW_HOLDS_TIMESTAMP && content != MW_HOLDS_TIME))
        date.nanos = 0;
    if (port->format)
        date = mw_date_as_formatted(date, port->format, mw_civil_day(date.day).year);
    return mw_date_value(date, port->type);
}

mw_value mw_plausible_value(mw_arena *arena, const mw_port *port, size_t row)
{
    room found = room_of(port);
    mw_sample sample = {.arena = arena,
                        .meaning = mw_meaning_of_name(arena, port->name),
                        .row = row % MOST_ROWS,
                        .length = found.length,
                        .is_fixed = found.is_fixed};
    if (mw_type_is_date(port->type))
        return date_for(sample, port);
    if (mw_type_is_numeric(port->type))
        return number_in_type(number_for(sample, found.places, &port->datatype), port);
    return (mw_value){.type = port->type == MW_BINARY ? MW_BINARY : MW_STRING, .text = mw_str_of(text_for(&sample))};
}
