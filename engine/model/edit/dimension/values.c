#include "engine/model/edit/dimension/values.h"

#include "engine/value/dates/spelling.h"

#define DAY_FORMAT "YYYY-MM-DD"
#define TIME_FORMAT DAY_FORMAT " HH24:MI:SS"
/* Tables mark an open end by a year such as 2099, 2999 or 9999. As text, "infinity" comes after those too. */
#define FAR_FUTURE "2099"

enum { DAY_SIZE = sizeof "2024-12-31" - 1, TIME_SIZE = sizeof "2024-12-31 23:59:59" - 1, MILLI = 3, MICRO = 6 };

const char *mw_string_literal(mw_arena *arena, const char *text)
{
    mw_buf literal = {0};
    mw_buf_add_byte(&literal, '\'');
    for (; *text; text++)
        if (*text == '\'')
            mw_buf_add_text(&literal, "' || CHR(39) || '");
        else
            mw_buf_add_byte(&literal, *text);
    mw_buf_add_byte(&literal, '\'');
    return mw_buf_finish(&literal, arena);
}

/* SQLite keeps a day or a time in any column, so there the values tell. */
static mw_type type_of_times(const mw_dimension_column *column)
{
    const char *value = column->values.count ? column->values.items[0] : "";
    if (mw_type_is_date(column->datatype.type))
        return column->role == MW_COLUMN_START && strlen(value) > DAY_SIZE ? MW_DATETIME : column->datatype.type;
    bool is_short = column->datatype.precision && column->datatype.precision < TIME_SIZE;
    return is_short || (column->role == MW_COLUMN_START && strlen(value) == DAY_SIZE) ? MW_DATE : MW_DATETIME;
}

mw_datatype mw_stored_datatype(const mw_dimension_column *column)
{
    mw_datatype own = column->datatype;
    if (column->role == MW_COLUMN_LOAD_TIME || column->role == MW_COLUMN_START || column->role == MW_COLUMN_END)
        return (mw_datatype){.type = type_of_times(column)};
    if (!column->port)
        return own.type ? own : (mw_datatype){.type = MW_INTEGER};
    mw_type given = column->port->datatype.type;
    if (column->spelling == MW_SPELT_MONEY)
        return (mw_datatype){.type = MW_DECIMAL, .has_scale = true, .scale = 2};
    /* A table keeps a date in a text column as ISO 8601, whereas a link would use the mapping's format. */
    if (!own.type || (own.type == MW_STRING && mw_type_is_date(given) && column->spelling != MW_SPELT_TIME))
        return (mw_datatype){.type = given ?: MW_STRING};
    return own;
}

static const char *date_from_text(mw_arena *arena, mw_type type, const char *name)
{
    if (type == MW_DATE)
        return mw_printf(arena, "IIF(LTRIM(%s) <> '', TO_DATE(%s, '" DAY_FORMAT "'), NULL)", name, name);
    return mw_printf(arena,
                     "IIF(LTRIM(%s) <> '', TO_DATE(REPLACECHR(1, %s, 'T', ' '), DECODE(TRUE, LENGTH(%s) <= %d, "
                     "'" DAY_FORMAT "', LENGTH(%s) <= %d, '" TIME_FORMAT "', '" TIME_FORMAT ".NS')), NULL)",
                     name, name, name, DAY_SIZE, name, TIME_SIZE);
}

static const char *respelt(mw_arena *arena, const mw_dimension_column *column, const char *name)
{
    mw_type given = column->port->datatype.type, stored = mw_stored_datatype(column).type;
    if (column->spelling == MW_SPELT_TIME && mw_type_is_date(given))
        return mw_printf(arena, "TO_CHAR(%s, 'HH24:MI:SS')", name);
    if (given != MW_STRING)
        return name;
    switch (column->spelling) {
    case MW_SPELT_PADDED:
        return mw_printf(arena, "RTRIM(%s)", name);
    case MW_SPELT_BOOLEAN:
        return mw_printf(arena,
                         "DECODE(TRUE, IN(LOWER(%s), 'true', 't', 'yes', 'y', 'on', '1'), 1, IN(LOWER(%s), 'false', "
                         "'f', 'no', 'n', 'off', '0'), 0, LTRIM(%s) <> '', ERROR('it is neither true nor false'))",
                         name, name, name);
    case MW_SPELT_UUID:
        return mw_printf(arena,
                         "REG_REPLACE(LOWER(%s), '^\\{?(\\w{8})-?(\\w{4})-?(\\w{4})-?(\\w{4})-?(\\w{12})\\}?$', "
                         "'$1-$2-$3-$4-$5')",
                         name);
    case MW_SPELT_TIME:
        return mw_printf(arena, "REG_REPLACE(REG_REPLACE(%s, '^(\\d):', '0$1:'), '^(\\d\\d:\\d\\d)$', '$1:00')", name);
    default:
        return mw_type_is_date(stored) ? date_from_text(arena, stored, name) : name;
    }
}

/* `name` itself where the column keeps every digit. */
static const char *rounded(mw_arena *arena, const mw_dimension_column *column, const char *name)
{
    mw_datatype stored = mw_stored_datatype(column), given = column->port->datatype;
    int digits = column->second_digits;
    if (stored.has_scale && given.type == MW_STRING)
        return mw_printf(
            arena, "DECODE(TRUE, IS_NUMBER(%s), ROUND(TO_DECIMAL(%s), %d), LTRIM(%s) <> '', ERROR('it is no number'))",
            name, name, stored.scale, name);
    if (stored.has_scale && given.type != MW_INTEGER)
        return mw_printf(arena, "ROUND(%s, %d)", name, stored.scale);
    if (stored.type != MW_DATETIME || given.type == MW_DATE || digits == MW_ALL_SECOND_DIGITS)
        return name;
    if (digits % MILLI == 0)
        return mw_printf(arena, "ROUND(%s, '%s')", name, digits == MICRO ? "US" : digits == MILLI ? "MS" : "SS");
    return mw_printf(arena, "ADD_TO_DATE(TRUNC(%s, 'SS'), 'NS', ROUND(GET_DATE_PART(%s, 'NS'), %d))", name, name,
                     digits - MW_ALL_SECOND_DIGITS);
}

const char *mw_fitted_value(mw_arena *arena, const mw_dimension_column *column, const char *name)
{
    name = respelt(arena, column, name);
    /* Under exact arithmetic a port's scale rounds. */
    bool is_exact = column->port->node->plan->environment.settings.arithmetic == MW_EXACT;
    return mw_stored_datatype(column).has_scale && is_exact ? name : rounded(arena, column, name);
}

static const char *rejection(mw_arena *arena, const char *test, const char *reason)
{
    return mw_printf(arena, "  %s, ERROR(%s),\n", test, mw_string_literal(arena, reason));
}

const char *mw_reasons_to_reject(mw_arena *arena, const mw_dimension_column *column, const char *name)
{
    bool is_key = column->role == MW_COLUMN_KEY;
    if (!is_key && !column->refuses_null)
        return "";
    bool blank_is_null = column->port->datatype.type == MW_STRING && mw_stored_datatype(column).type != MW_STRING;
    const char *is_null = mw_printf(arena, "ISNULL(%s)", name);
    const char *reasons = rejection(
        arena, blank_is_null ? mw_printf(arena, "%s OR LTRIM(%s) = ''", is_null, name) : is_null,
        mw_printf(arena, is_key ? "the key %s is NULL" : "%s is NULL, and its column is NOT NULL", column->port->name));
    const char *whole = respelt(arena, column, name), *kept = rounded(arena, column, whole);
    if (!is_key || kept == whole)
        return reasons;
    if (blank_is_null && mw_stored_datatype(column).has_scale)
        whole = mw_printf(arena, "TO_DECIMAL(%s)", whole);
    /* Rounding could make one key of two. */
    return mw_printf(arena, "%s%s", reasons,
                     rejection(arena, mw_printf(arena, "%s <> %s", kept, whole),
                               mw_printf(arena, "the key %s has more digits than its column", column->port->name)));
}

const char *mw_stored_value(mw_arena *arena, const mw_dimension_column *column, const char *name)
{
    if (mw_stored_datatype(column).type != MW_STRING)
        return name;
    return column->spelling == MW_SPELT_PADDED ? mw_printf(arena, "RTRIM(%s)", name)
           : column->spelling == MW_SPELT_UUID ? mw_printf(arena, "LOWER(%s)", name)
                                               : name;
}

const char *mw_values_differ(mw_arena *arena, const mw_dimension_column *column, const char *fitted, const char *stored)
{
    if (mw_stored_datatype(column).type == MW_BINARY)
        return mw_printf(arena, "DECODE(ENC_BASE64(%s), ENC_BASE64(%s), FALSE, TRUE)", fitted, stored);
    return mw_printf(arena, "DECODE(%s, %s, FALSE, TRUE)", fitted, mw_stored_value(arena, column, stored));
}

/* Below 0 for whole days. */
static int digits_kept(const mw_dimension_column *column)
{
    if (!column)
        return MICRO;
    if (type_of_times(column) == MW_DATE)
        return -1;
    bool is_short_text = column->datatype.precision && column->datatype.precision <= TIME_SIZE + MICRO;
    return is_short_text ? 0 : column->second_digits;
}

const char *mw_load_time(mw_arena *arena, const mw_dimension_column *one, const mw_dimension_column *other,
                         mw_type *type)
{
    int digits = MW_MIN(digits_kept(one), digits_kept(other));
    const char *now = (one && one->has_zone) || (other && other->has_zone) ? "TO_UTC(SYSDATE)" : "SYSDATE";
    *type = digits < 0 ? MW_DATE : MW_DATETIME;
    return digits >= MICRO ? now
                           : mw_printf(arena, "TRUNC(%s, '%s')", now,
                                       digits < 0       ? "DD"
                                       : digits < MILLI ? "SS"
                                                        : "MS");
}

const char *mw_open_end(mw_arena *arena, const mw_dimension_column *end, mw_type *type)
{
    const char *greatest = end->values.count ? end->values.items[0] : "";
    *type = MW_STRING; /* so that it is spelt as the table's others are */
    if (strcmp(greatest, FAR_FUTURE) >= 0)
        return mw_string_literal(arena, greatest);
    if (end->has_default)
        return NULL;
    *type = end->refuses_null ? MW_DATE : type_of_times(end);
    return end->refuses_null ? "MAKE_DATE_TIME(9999, 12, 31)" : "NULL";
}

const char *mw_end_is_open(mw_arena *arena, const mw_dimension_column *end, const char *name)
{
    const char *is_blank = mw_type_is_date(end->datatype.type) ? "" : mw_printf(arena, " OR %s = ''", name);
    return mw_printf(arena, "(ISNULL(%s)%s OR %s >= '" FAR_FUTURE "')", name, is_blank, name);
}
