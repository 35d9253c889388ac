/* Functions between text, numbers and dates, and the tests of whether text would convert. A constant date format is
 * compiled once, before the first row. */
#include "engine/expr/function.h"
#include "engine/value/dates/date.h"
#include "engine/value/fields/field.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/numbers/real.h"
#include "engine/value/quote.h"

#include <math.h>

enum { FORMAT = 1, SCALE = 1, TRUNCATE = 1, POWERCENTER_DIGITS = 28 };

static const mw_date_format *compile_format(mw_arena *arena, mw_str text, bool for_reading, mw_error *error)
{
    const mw_date_format *format = mw_date_format_compile(arena, text, error);
    return format && (!for_reading || mw_date_format_check_readable(format, error) == MW_OK) ? format : NULL;
}

static mw_status prepare_format(mw_preparation *preparation, bool for_reading)
{
    const mw_value *text = mw_argument_constant(preparation, FORMAT);
    mw_error error;
    if (preparation->count <= FORMAT)
        preparation->prepared = preparation->settings->date_format;
    if (!text || mw_is_null(text))
        return MW_OK;
    preparation->prepared = compile_format(preparation->arena, text->text, for_reading, &error);
    return preparation->prepared ? MW_OK : mw_refuse(preparation, FORMAT, "%s", error.text);
}

static mw_status prepare_writing(mw_preparation *preparation)
{
    return prepare_format(preparation, false);
}

static mw_status prepare_reading(mw_preparation *preparation)
{
    return prepare_format(preparation, true);
}

static mw_status prepare_to_date(mw_preparation *preparation)
{
    MW_TRY(prepare_reading(preparation));
    if (preparation->prepared && !mw_date_format_has_time(preparation->prepared))
        preparation->type = MW_DATE;
    return MW_OK;
}

/* NULL after setting a row error. */
static const mw_date_format *format_of(const mw_call *call, bool for_reading)
{
    return call->prepared
               ? call->prepared
               : compile_format(call->eval->scratch, call->args[FORMAT].text, for_reading, &call->eval->error);
}

static mw_status fn_to_char(const mw_call *call, mw_value *result)
{
    *result = mw_string(mw_value_text(&call->args[0], call->eval->settings, call->eval->scratch));
    return MW_OK;
}

static mw_status fn_date_to_char(const mw_call *call, mw_value *result)
{
    const mw_date_format *format = format_of(call, false);
    if (!format)
        return MW_ROW_ERROR;
    *result = mw_string(mw_date_text(call->eval->scratch, call->args[0].date, format));
    return MW_OK;
}

static mw_status read_date(const mw_call *call, const mw_date_format *format, mw_date *date, mw_error *error)
{
    return (call->count > FORMAT ? mw_date_read : mw_date_read_loosely)(call->args[0].text, format,
                                                                        call->eval->settings->year, date, error);
}

static mw_status fn_to_date(const mw_call *call, mw_value *result)
{
    const mw_date_format *format = format_of(call, true);
    mw_date date;
    if (!format || read_date(call, format, &date, &call->eval->error) != MW_OK)
        return MW_ROW_ERROR;
    *result = mw_date_value(date, call->type);
    return MW_OK;
}

static mw_status fn_is_date(const mw_call *call, mw_value *result)
{
    const mw_date_format *format = format_of(call, true);
    mw_date date;
    if (!format)
        return MW_ROW_ERROR;
    *result = mw_integer(read_date(call, format, &date, NULL) == MW_OK);
    return MW_OK;
}

static mw_status fn_is_number(const mw_call *call, mw_value *result)
{
    mw_numeral numeral;
    *result = mw_integer(mw_numeral_read(call->args[0].text, (mw_number_syntax){.exponent = true}, &numeral));
    return MW_OK;
}

/* Of text, the number that it starts with, or 0. */
static mw_numeral numeral_of(const mw_value *value, bool exponent)
{
    if (value->type == MW_DOUBLE)
        return mw_real_as_decimal(value->real);
    if (value->type != MW_STRING)
        return mw_numeral_of(value);
    mw_numeral numeral;
    mw_str text = value->text;
    mw_numeral_take(&text, (mw_number_syntax){.exponent = exponent}, &numeral);
    return numeral;
}

static mw_status too_large(const mw_call *call, const char *type)
{
    return mw_row_error(&call->eval->error, "overflow: %s is too large for %s", mw_quote_value(&call->args[0]).text,
                        type);
}

static bool to_whole(const mw_call *call, int64_t *whole)
{
    mw_value value = call->args[0];
    bool truncates = call->count > TRUNCATE && mw_is_true(&call->args[TRUNCATE]), rounded;
    if (value.type == MW_DOUBLE && truncates)
        value.real = trunc(value.real);
    if (value.type == MW_DOUBLE || value.type == MW_INTEGER)
        return mw_to_integer(&value, whole, &call->eval->error) == MW_OK;
    mw_numeral numeral = numeral_of(&value, false);
    return mw_numeral_to_integer(&numeral, truncates ? MW_TOWARDS_ZERO : MW_HALF_AWAY, whole, &rounded);
}

static mw_status fn_to_integer(const mw_call *call, mw_value *result)
{
    int64_t whole;
    if (!to_whole(call, &whole) || whole != (int32_t)whole)
        return too_large(call, "TO_INTEGER's 32 bits; use TO_BIGINT");
    *result = mw_integer(whole);
    return MW_OK;
}

static mw_status fn_to_bigint(const mw_call *call, mw_value *result)
{
    int64_t whole;
    if (!to_whole(call, &whole))
        return too_large(call, "a 64-bit integer; use TO_DECIMAL");
    *result = mw_integer(whole);
    return MW_OK;
}

static mw_status fn_to_float(const mw_call *call, mw_value *result)
{
    double real;
    if (call->args[0].type == MW_STRING) {
        mw_numeral numeral = numeral_of(&call->args[0], true);
        real = mw_numeral_to_real(&numeral);
    } else {
        real = mw_to_double(&call->args[0]);
    }
    if (!isfinite(real))
        return too_large(call, "a double");
    *result = mw_double(real);
    return MW_OK;
}

static mw_status give_decimal(const mw_call *call, const mw_numeral *numeral, mw_value *result)
{
    bool has_scale = call->count > SCALE, rounded;
    int places = has_scale ? (int)call->args[SCALE].integer : MW_DECIMAL_DIGITS;
    mw_value decimal;
    if (!mw_numeral_to_decimal(numeral, places, MW_HALF_AWAY, &decimal, &rounded))
        return too_large(call, "a decimal of 38 digits");
    if (has_scale && call->type == MW_DECIMAL && !mw_decimal_rescale(&decimal, places, &rounded))
        return too_large(call, "a decimal of 38 digits with this scale");
    *result = mw_widen(&decimal, call->type);
    return MW_OK;
}

static mw_status fn_to_decimal(const mw_call *call, mw_value *result)
{
    mw_numeral numeral = numeral_of(&call->args[0], false);
    if (call->type == MW_DOUBLE && numeral.digits &&
        mw_digit_count(numeral.digits) + numeral.exponent > POWERCENTER_DIGITS)
        return too_large(call, "the 28 digits that TO_DECIMAL allows under double arithmetic");
    return give_decimal(call, &numeral, result);
}

static mw_status fn_to_decimal38(const mw_call *call, mw_value *result)
{
    const mw_value *value = &call->args[0];
    mw_numeral numeral;
    if (value->type != MW_STRING)
        numeral = numeral_of(value, false);
    else if (!mw_numeral_read(value->text, (mw_number_syntax){.exponent = true}, &numeral))
        return mw_row_error(&call->eval->error, "%s is not a number", mw_quote(value->text).text);
    return give_decimal(call, &numeral, result);
}

static mw_status prepare_number(mw_preparation *preparation)
{
    if (mw_type_is_date(mw_argument_type(preparation, 0)))
        return mw_refuse(preparation, 0,
                         "a date is not a number; make text of it first, as in TO_CHAR(date, 'YYYYMMDD')");
    return MW_OK;
}

static mw_status prepare_scale(mw_preparation *preparation, int highest)
{
    const mw_value *scale = mw_argument_constant(preparation, SCALE);
    if (scale && !mw_is_null(scale) && (scale->integer < 0 || scale->integer > highest))
        return mw_refuse(preparation, SCALE, "the scale is %s, but must be from 0 to %d", mw_quote_value(scale).text,
                         highest);
    return prepare_number(preparation);
}

static mw_status prepare_decimal(mw_preparation *preparation)
{
    return prepare_scale(preparation, POWERCENTER_DIGITS);
}

static mw_status prepare_decimal38(mw_preparation *preparation)
{
    return prepare_scale(preparation, MW_DECIMAL_DIGITS);
}

#define LEADING_NUMBER                                                                                                 \
    " Text is read up to the first character that is no part of a number, and is 0 if it starts with one."

static const mw_function functions[] = {
    {.name = "IS_DATE",
     .params = {{"text", MW_TAKES_TEXT, 0}, {"format", MW_TAKES_STRING, MW_OPTIONAL}},
     .result = MW_INTEGER,
     .flags = MW_FN_STRICT,
     .call = fn_is_date,
     .prepare = prepare_reading,
     .help = "Whether TO_DATE would read the text: it fits the format, and is a real date.",
     .examples = {{"IS_DATE('2024-02-29', 'YYYY-MM-DD')", "1", NULL},
                  {"IS_DATE('2023-02-29', 'YYYY-MM-DD')", "0", NULL}}},
    {.name = "IS_NUMBER",
     .params = {{"text", MW_TAKES_TEXT, 0}},
     .result = MW_INTEGER,
     .flags = MW_FN_STRICT,
     .call = fn_is_number,
     .help = "Whether the whole text is a number. It may have blanks around it, a sign, a point and an exponent.",
     .examples = {{"IS_NUMBER(' -3.45e+3')", "1", NULL},
                  {"IS_NUMBER('1,000')", "0", NULL},
                  {"IS_NUMBER('')", "0", NULL}}},
    {.name = "TO_BIGINT",
     .params = {{"value", MW_TAKES_SCALAR, 0}, {"truncate", MW_TAKES_NUMBER, MW_OPTIONAL | MW_CONSTANT}},
     .result = MW_INTEGER,
     .flags = MW_FN_STRICT,
     .call = fn_to_bigint,
     .prepare = prepare_number,
     .help = "A number or text as a 64-bit integer. It rounds, unless truncate is true." LEADING_NUMBER,
     .examples = {{"TO_BIGINT('9223372036854775807')", "9223372036854775807", NULL}}},
    {.name = "TO_CHAR",
     .params = {{"date", MW_TAKES_DATE, 0}, {"format", MW_TAKES_STRING, MW_OPTIONAL}},
     .result = MW_STRING,
     .flags = MW_FN_STRICT,
     .call = fn_date_to_char,
     .prepare = prepare_writing,
     .help = "A date as text, in the format or else in the mapping's date-format.",
     .unconfirmed = "Names are not padded with blanks, and text in double quotes is copied.",
     .examples = {{"TO_CHAR(MAKE_DATE_TIME(2024, 3, 5), 'DY DD MONTH YYYY')", "'Tue 05 March 2024'", NULL},
                  {"TO_CHAR(MAKE_DATE_TIME(2024, 3, 5))", "'03/05/2024 00:00:00.000000'", NULL}}},
    {.name = "TO_CHAR",
     .params = {{"number", MW_TAKES_SCALAR, 0}},
     .result = MW_STRING,
     .flags = MW_FN_STRICT,
     .call = fn_to_char,
     .help = "A number as text. A decimal shows all its digits. A double shows 15, with an exponent below 1e-16 and "
             "from 1e16. Text stays as it is.",
     .examples = {{"TO_CHAR(12.50)", "'12.50'", NULL}, {"TO_CHAR(POWER(2, 64))", "'1.84467440737096e+019'", NULL}}},
    {.name = "TO_DATE",
     .params = {{"text", MW_TAKES_TEXT, 0}, {"format", MW_TAKES_STRING, MW_OPTIONAL}},
     .result = MW_DATETIME,
     .flags = MW_FN_STRICT,
     .call = fn_to_date,
     .prepare = prepare_to_date,
     .help = "The date that text spells, in the format or else in the mapping's date-format. Text that does not fit is "
             "a row error. A constant format with no time gives a date, and any other a datetime.",
     .unconfirmed = "With no format, the text may leave out the time or its fraction.",
     .examples = {{"TO_CHAR(TO_DATE('18-nov-1998', 'DD-MON-YYYY'), 'YYYYMMDD')", "'19981118'", NULL},
                  {"TO_CHAR(TO_DATE('1/2/2014', 'DD-MM-YYYY'), 'YYYYMMDD')", "'20140201'", NULL}}},
    {.name = "TO_DECIMAL",
     .params = {{"value", MW_TAKES_SCALAR, 0}, {"scale", MW_TAKES_INTEGER, MW_OPTIONAL | MW_CONSTANT}},
     .result = MW_DECIMAL,
     .flags = MW_FN_STRICT,
     .call = fn_to_decimal,
     .prepare = prepare_decimal,
     .help = "A number or text as a decimal, rounded or filled to a scale from 0 to 28." LEADING_NUMBER
             " An exponent is not read. Under double arithmetic the result is a double, and more than 28 whole digits "
             "are a row error.",
     .unconfirmed = "A decimal is rounded as text is, where PowerCenter 10.5 is said to cut it.",
     .examples = {{"TO_DECIMAL('15.6789', 3)", "15.679", NULL}, {"TO_DECIMAL('12.5kg', 2)", "12.50", NULL}}},
    {.name = "TO_DECIMAL38",
     .params = {{"value", MW_TAKES_SCALAR, 0}, {"scale", MW_TAKES_INTEGER, MW_OPTIONAL | MW_CONSTANT}},
     .result = MW_DECIMAL,
     .flags = MW_FN_STRICT,
     .call = fn_to_decimal38,
     .prepare = prepare_decimal38,
     .help = "A number or text as a decimal, where text that is not wholly a number is a row error. The scale runs "
             "from 0 to 38.",
     .unconfirmed = "An exponent is read.",
     .examples = {{"TO_DECIMAL38('1.5e3', 2)", "1500.00", NULL}}},
    {.name = "TO_FLOAT",
     .params = {{"value", MW_TAKES_SCALAR, 0}},
     .result = MW_DOUBLE,
     .flags = MW_FN_STRICT,
     .call = fn_to_float,
     .prepare = prepare_number,
     .help = "A number or text as a double." LEADING_NUMBER " An exponent is read.",
     .unconfirmed = "Text that is no number gives 0.",
     .examples = {{"TO_FLOAT('-3.45e+3')", "-3450", NULL}}},
    {.name = "TO_INTEGER",
     .params = {{"value", MW_TAKES_SCALAR, 0}, {"truncate", MW_TAKES_NUMBER, MW_OPTIONAL | MW_CONSTANT}},
     .result = MW_INTEGER,
     .flags = MW_FN_STRICT,
     .call = fn_to_integer,
     .prepare = prepare_number,
     .help = "A number or text as an integer of 32 bits; a larger one is a row error. It rounds, unless truncate is "
             "true." LEADING_NUMBER,
     .unconfirmed = "'123abc' gives 123, and an empty string 0.",
     .examples = {{"TO_INTEGER('3.7')", "4", NULL},
                  {"TO_INTEGER(3.7, TRUE)", "3", NULL},
                  {"TO_INTEGER('abc')", "0", NULL}}},
};

const mw_family mw_conversion_functions = {"Conversions", functions, MW_COUNT(functions)};
