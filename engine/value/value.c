/* The names of types, and comparing and keeping values. */
#include "engine/value/value.h"

#include "engine/value/dates/date.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/numbers/real.h"
#include "engine/value/quote.h"

#include <math.h>
#include <stdio.h>

static const char *const type_names[] = {
    [MW_NULL] = "null",     [MW_STRING] = "string", [MW_INTEGER] = "integer",   [MW_DECIMAL] = "decimal",
    [MW_DOUBLE] = "double", [MW_DATE] = "date",     [MW_DATETIME] = "datetime", [MW_BINARY] = "binary",
};

const char *mw_type_name(mw_type type)
{
    return type_names[type];
}

mw_quoted mw_quote_datatype(mw_datatype datatype)
{
    mw_quoted quoted;
    const char *name = mw_type_name(datatype.type);
    unsigned precision = datatype.precision ? datatype.precision : MW_DECIMAL_DIGITS;
    if (datatype.has_scale && (datatype.precision || datatype.type == MW_DECIMAL))
        snprintf(quoted.text, sizeof quoted.text, "%s(%u,%u)", name, precision, datatype.scale);
    else if (datatype.precision)
        snprintf(quoted.text, sizeof quoted.text, "%s(%u)", name, precision);
    else
        snprintf(quoted.text, sizeof quoted.text, "%s", name);
    return quoted;
}

const char *mw_datatype_describe(mw_arena *arena, mw_datatype datatype)
{
    return mw_strdup(arena, mw_quote_datatype(datatype).text);
}

bool mw_type_common(mw_type a, mw_type b, mw_type *common)
{
    bool related = a == b || a == MW_NULL || b == MW_NULL || (mw_type_is_numeric(a) && mw_type_is_numeric(b)) ||
                   (mw_type_is_date(a) && mw_type_is_date(b));
    if (related)
        *common = MW_MAX(a, b);
    return related;
}

/* A double with a fraction counts as the digits that it is written with, so that the double 0.1 equals the decimal 0.1.
 */
static int compare_with_double(const mw_value *exact, double real)
{
    double nearest = mw_to_double(exact);
    if (nearest != real)
        return nearest < real ? -1 : 1;
    mw_value left = mw_as_decimal(exact), right = mw_decimal((mw_int128)real, 0);
    if (real != trunc(real)) {
        mw_numeral written = mw_real_shortest(real);
        right = mw_decimal(real < 0 ? -(mw_int128)written.digits : (mw_int128)written.digits, -written.exponent);
    }
    return mw_decimal_compare(&left, &right);
}

static int compare_unlike_numbers(const mw_value *a, const mw_value *b)
{
    if (b->type == MW_DOUBLE)
        return compare_with_double(a, b->real);
    if (a->type == MW_DOUBLE)
        return -compare_with_double(b, a->real);
    mw_value left = mw_as_decimal(a), right = mw_as_decimal(b);
    return mw_decimal_compare(&left, &right);
}

int mw_value_compare(const mw_value *a, const mw_value *b)
{
    if (mw_type_has_bytes(a->type))
        return mw_str_compare(a->text, b->text);
    if (mw_type_is_date(a->type))
        return mw_date_compare(a->date, b->date);
    if (a->type != b->type)
        return compare_unlike_numbers(a, b);
    if (a->type == MW_INTEGER)
        return (a->integer > b->integer) - (a->integer < b->integer);
    return a->type == MW_DECIMAL ? mw_decimal_compare(a, b) : (a->real > b->real) - (a->real < b->real);
}

bool mw_value_same(const mw_value *a, const mw_value *b)
{
    if (mw_is_null(a) || mw_is_null(b))
        return a->type == b->type;
    return mw_type_has_bytes(a->type) ? mw_str_equal(a->text, b->text) : mw_value_compare(a, b) == 0;
}

mw_value mw_value_copy(mw_arena *arena, const mw_value *value)
{
    mw_value copy = *value;
    if (mw_type_has_bytes(value->type))
        copy.text.data = mw_str_copy(arena, value->text);
    return copy;
}

mw_value mw_value_initial(mw_type type)
{
    mw_value value = mw_decimal(0, 0);
    value.type = type;
    if (mw_type_has_bytes(type))
        value.text = mw_str_of("");
    return value;
}

void mw_value_keep(mw_kept_value *kept, const mw_value *value)
{
    mw_value copy = *value;
    if (mw_type_has_bytes(copy.type)) {
        /* Text that points into the buffer already fits it, so the buffer does not move under it. */
        kept->bytes.size = 0;
        if (copy.text.size > kept->bytes.capacity)
            mw_buf_reserve(&kept->bytes, copy.text.size);
        if (copy.text.size)
            memmove(kept->bytes.data, copy.text.data, copy.text.size);
        kept->bytes.size = copy.text.size;
        copy.text = mw_buf_str(&kept->bytes);
    }
    kept->value = copy;
}

void mw_kept_value_free(mw_kept_value *kept)
{
    mw_buf_free(&kept->bytes);
    kept->value = mw_null();
}
