/* What a server does to a value on its way into a column, silently or not. */
#include "tests/stand_in/stand_in.h"
#include "tests/stand_in/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#define NANOS_A_SECOND INT64_C(1000000000)

static const char *number_in(const struct session *self, mw_arena *arena, const struct value *value)
{
    if (value->kind == IS_REAL)
        return plain_number(arena, mw_printf(arena, "%.17g", value->real));
    if (value->kind == IS_TEXT && self->base.vendor == &oracle && self->decimal_mark != '.' &&
        strchr(value->text.data, '.'))
        return NULL;
    if (value->kind == IS_TEXT && self->base.vendor == &sql_server && !value->text.size)
        return "0";
    return plain_number(arena, value->text.data);
}

/* The places at which a floating decimal has used up its digits. */
static int places_left(const char *number, int digits)
{
    int whole = whole_digits(number);
    return whole ? MW_MAX(digits - whole, 0) : digits + MW_MAX((int)strspn(number + (*number == '-'), "0.") - 2, 0);
}

static enum fault assign_number(const struct session *self, mw_arena *arena, const struct column *column,
                                bool is_stored, struct value *value)
{
    const column_type *type = column->type;
    const char *number = number_in(self, arena, value);
    if (!number)
        return NOT_A_NUMBER;
    if (type->family == SINGLE || type->family == DOUBLE) {
        double real = value->kind == IS_REAL ? value->real : strtod(number, NULL);
        *value = (struct value){IS_REAL, .real = type->family == SINGLE && is_stored ? (float)real : real};
        return isfinite(value->real) ? NO_FAULT : TOO_LARGE;
    }
    if (is_stored && type->family == TRUTH)
        number = strcmp(number, "0") == 0 ? "0" : "1";
    else if (is_stored && type->family == FLOATING)
        number = plain_number(arena, rescaled(arena, number, places_left(number, column->size), false));
    else if (is_stored)
        number = rescaled(arena, number, column->scale, type->family == WHOLE || self->base.vendor->cuts_digits);
    *value = (struct value){IS_NUMBER, .text = mw_str_of(number)};
    errno = 0;
    int64_t whole = strtoll(number, NULL, 10);
    bool overflows = type->family == WHOLE
                         ? errno || whole < type->least || whole > type->most
                         : type->family == FIXED && whole_digits(number) > column->size - column->scale;
    return is_stored && overflows ? TOO_LARGE : NO_FAULT;
}

static size_t length_in(const struct column *column, mw_arena *arena, mw_str text, const char *code_page)
{
    if (column->type->family == BYTES)
        return text.size;
    if (column->type->family == WIDE_TEXT)
        return recoded(arena, text, "UTF-8", "UTF-16LE").size / 2;
    return column->counts_characters ? recoded(arena, text, "UTF-8", "UTF-32LE").size / 4
                                     : recoded(arena, text, "UTF-8", code_page).size;
}

static enum fault assign_text(const struct session *self, mw_arena *arena, const struct column *column,
                              struct value *value)
{
    const column_type *type = column->type;
    const char *code_page = column->code_page ? column->code_page : self->code_page;
    mw_str text = value->kind == IS_REAL ? mw_str_of(mw_printf(arena, "%.6g", value->real)) : value->text;
    if (value->kind == IS_NUMBER && self->base.vendor == &oracle)
        text = mw_str_of(replaced(arena, plain_number(arena, text.data), "^(-?)0\\.", "$1."));
    if (value->kind == IS_MOMENT && self->base.vendor == &oracle)
        text = mw_str_of("a date in NLS_DATE_FORMAT");
    if (type->family == TEXT)
        text = recoded(arena, recoded(arena, text, "UTF-8", code_page), code_page, "UTF-8");
    long excess = column->size ? (long)length_in(column, arena, text, code_page) - column->size : 0;
    bool cuts_anything = self->base.vendor == &sql_server && !self->ansi_warnings;
    for (; excess > 0 && (cuts_anything || (self->base.vendor->cuts_blanks && text.data[text.size - 1] == ' '));
         excess--)
        text.size--;
    if (excess > 0 || (type->family == TEXT && !type->is_large && strcmp(code_page, "UTF-8") == 0 &&
                       text.size > (size_t)type->most_size))
        return TOO_LONG;
    mw_buf padded = {0};
    mw_buf_add_str(&padded, text);
    mw_buf_repeat(&padded, type->family == BYTES ? '\0' : ' ', type->is_padded ? -excess : 0);
    *value = (struct value){type->family == BYTES ? IS_BYTES : IS_TEXT, .text.size = padded.size};
    value->text.data = mw_buf_finish(&padded, arena);
    return NO_FAULT;
}

static void round_moment(const struct vendor *vendor, const struct column *column, struct moment *moment)
{
    int64_t unit = (int64_t)pow(10, MW_MAX(9 - column->scale, 0)), ticks = column->type->ticks_a_minute;
    int64_t seconds = (moment->seconds % 60 + 60) % 60, nanos = seconds * NANOS_A_SECOND + moment->nanos;
    if (ticks)
        nanos = (nanos * ticks + 30 * NANOS_A_SECOND) / (60 * NANOS_A_SECOND) * 60 * NANOS_A_SECOND / ticks;
    bool cuts = vendor->cuts_digits || strcmp(column->type->name, "DATE") == 0;
    nanos = (nanos + (cuts ? 0 : unit / 2)) / unit * unit;
    moment->seconds += nanos / NANOS_A_SECOND - seconds;
    moment->nanos = nanos % NANOS_A_SECOND;
}

static enum fault assign_moment(const struct session *self, mw_arena *arena, const struct column *column,
                                bool is_stored, struct value *value)
{
    const column_type *type = column->type;
    struct moment moment;
    bool follows_nls = value->kind == IS_TEXT && self->base.vendor == &oracle;
    if (value->kind == IS_REAL || follows_nls || !read_moment(arena, value->text.data, &moment))
        return NOT_A_DATE;
    if (!type->is_zoned || !moment.offset)
        moment.offset = type->is_zoned ? mw_printf(arena, "%+03d:00", self->zone_hours) : NULL;
    if (is_stored && type->family == MOMENT)
        round_moment(self->base.vendor, column, &moment);
    if (!is_stored && type->ticks_a_minute > 1 && moment.nanos % (NANOS_A_SECOND / 100))
        moment.nanos++; /* .003 is not quite the column's 1/300 */
    const char *text = moment_text(arena, moment, -1);
    long year = strtol(text, NULL, 10);
    bool is_day = type->family == DAY && (is_stored || holds(text, " 00:00:00$"));
    *value = (struct value){IS_MOMENT, .text = mw_str_of(is_day ? replaced(arena, text, " .*", "") : text)};
    return type->most && (year < type->least || year > type->most) ? TOO_LARGE : NO_FAULT;
}

enum fault assign(const struct session *self, mw_arena *arena, const struct column *column, bool is_stored,
                  struct value *value)
{
    if (self->base.vendor->empty_is_null && value->kind != IS_REAL && !value->text.size)
        value->kind = IS_NULL;
    if (!column->type)
        return NO_FAULT;
    if (is_stored && column->is_generated)
        return GENERATED;
    if (value->kind == IS_NULL)
        return NO_FAULT;
    if ((value->kind == IS_BYTES) != (column->type->family == BYTES))
        return BAD_STATEMENT;
    if (column->type->family <= DOUBLE)
        return assign_number(self, arena, column, is_stored, value);
    if (column->type->family >= DAY)
        return assign_moment(self, arena, column, is_stored, value);
    return is_stored ? assign_text(self, arena, column, value) : NO_FAULT;
}
