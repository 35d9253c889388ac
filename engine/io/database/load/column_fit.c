#include "engine/io/database/load/column_fit.h"

#include "engine/base/utf8.h"
#include "engine/model/schema.h"
#include "engine/value/real.h"

#include <ctype.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#define DIGITS "0123456789"

enum { DECIMAL_BASE = 10, INTEGER_DIGITS = 19 };

typedef struct fitting {
    mw_arena *arena;
    const mw_db_storage *storage;
    mw_db_cell *cell;
    const char *text;
    bool is_lenient;
} fitting;

static const char *refuse(const fitting *self, const char *change, const char *remedy)
{
    enum { SHOWN = 40 };
    mw_value value = mw_string(self->cell->text);
    const char *shown = self->cell->type == MW_STRING ? mw_value_describe(self->arena, &value, SHOWN) : self->text;
    return mw_printf(self->arena, "the database would change %s: its column %s; %s", shown, change, remedy);
}

static bool read_numeral(mw_str text, mw_numeral *numeral)
{
    return mw_numeral_read(text, (mw_number_syntax){.exponent = true}, numeral);
}

static int drop_trailing_zeros(mw_numeral *numeral)
{
    int digits = 0;
    for (; numeral->digits && numeral->digits % DECIMAL_BASE == 0; numeral->exponent++)
        numeral->digits /= DECIMAL_BASE;
    for (mw_uint128 rest = numeral->digits; rest; rest /= DECIMAL_BASE)
        digits++;
    return digits;
}

/* Whether the fewest digits that tell the nearest float from all others are these. */
static bool float_keeps(const char *text, mw_numeral numeral)
{
    int digits = drop_trailing_zeros(&numeral);
    float real = strtof(text, NULL);
    char spelt[sizeof "-1.23456789e+38"];
    for (int precision = FLT_DIG; digits > FLT_DIG && precision <= FLT_DECIMAL_DIG; precision++) {
        snprintf(spelt, sizeof spelt, "%.*e", precision - 1, (double)real);
        if (strtof(spelt, NULL) == real)
            return precision == digits && strtod(spelt, NULL) == strtod(text, NULL);
    }
    return digits <= FLT_DIG;
}

/* SQLite reads only 15 digits of text as a double, and then turns a whole one into an integer with all its noise. */
static bool sqlite_keeps(const fitting *self, mw_numeral numeral)
{
    bool keeps_integers = self->storage->form == MW_DB_SQLITE_NUMBER;
    int64_t integer;
    if (self->cell->type == MW_DOUBLE || (keeps_integers && mw_parse_int(self->text, &integer)))
        return true;
    if (self->cell->type == MW_INTEGER)
        return mw_real_keeps(mw_numeral_to_real(&numeral), &numeral);
    int digits = drop_trailing_zeros(&numeral), whole_digits = digits + numeral.exponent;
    return digits <= DBL_DIG && !(keeps_integers && whole_digits > DBL_DIG && whole_digits <= INTEGER_DIGITS);
}

/* Whether a string that is a number comes back with all its characters. It may gain zeros after the point. */
static bool keeps_spelling(const fitting *self, const mw_numeral *numeral)
{
    const char *whole = self->text + (self->text[0] == '-'), *end = whole + strspn(whole, DIGITS);
    size_t places = *end == '.' ? strspn(end + 1, DIGITS) : 0;
    if (end == whole || (*whole == '0' && end > whole + 1) || end[places ? places + 1 : 0] ||
        (whole != self->text && !numeral->digits))
        return false;
    if (!places || end[places] != '0')
        return true;
    return self->storage->form == MW_DB_DECIMAL && (!self->storage->is_limited || (int)places <= self->storage->limit);
}

static const char *fit_number(const fitting *self)
{
    const mw_db_storage *storage = self->storage;
    mw_numeral numeral;
    if (self->cell->type == MW_BINARY || !read_numeral(self->cell->text, &numeral))
        return NULL; /* it is kept as text, or refused */
    if (self->cell->type == MW_STRING && !self->is_lenient && !keeps_spelling(self, &numeral))
        return refuse(self, "holds numbers", "make that a text column, or give the port a number's type");
    if (storage->form == MW_DB_DECIMAL) {
        bool is_rounded = storage->is_limited && mw_numeral_round(&numeral, storage->limit, MW_HALF_AWAY);
        return is_rounded && !self->is_lenient
                   ? refuse(self, mw_printf(self->arena, "has a scale of %d", storage->limit),
                            "give the port that scale to round it")
                   : NULL;
    }
    if (storage->form == MW_DB_FLOAT && !float_keeps(self->text, numeral) &&
        !(self->is_lenient && self->cell->type == MW_DOUBLE))
        return refuse(self, "keeps about 6 digits", "round it, or widen the column");
    if (storage->form == MW_DB_DOUBLE && !mw_real_keeps(mw_numeral_to_real(&numeral), &numeral))
        return refuse(self, "keeps about 15 digits", "round it, or make the column NUMERIC");
    if ((storage->form == MW_DB_SQLITE_NUMBER || storage->form == MW_DB_SQLITE_REAL) && !sqlite_keeps(self, numeral))
        return mw_printf(self->arena,
                         "SQLite would round %s to %d digits; give the port a scale, or make the column TEXT",
                         self->text, DBL_DIG);
    return NULL;
}

static const char *fit_text(const fitting *self, bool may_cut)
{
    mw_db_cell *cell = self->cell;
    size_t limit = (size_t)self->storage->limit;
    if (cell->type == MW_BINARY && mw_utf8_valid_size(cell->text) != cell->text.size)
        return "the value is not UTF-8, and its column holds text";
    cell->type = cell->type == MW_BINARY ? MW_STRING : cell->type;
    if (!self->storage->is_limited || may_cut || cell->text.size <= limit ||
        (self->storage->form == MW_DB_TEXT && mw_utf8_length(cell->text) <= limit))
        return NULL;
    return mw_printf(self->arena, "the value is too long for its column, which holds %zu %s", limit,
                     self->storage->form == MW_DB_TEXT ? "characters" : "bytes");
}

/* As in 02/01/2024, which the server would read by a setting of its own. */
static bool could_be_either_way_round(const char *text)
{
    enum { MONTHS = 12 };
    char *end;
    long first = strtol(text, &end, DECIMAL_BASE);
    if (end == text || end > text + 2 || !*end || !strchr("/-.", *end) || !isdigit((unsigned char)end[1]))
        return false;
    long second = strtol(end + 1, NULL, DECIMAL_BASE);
    return first != second && first <= MONTHS && second <= MONTHS;
}

static bool has_other_than_zeros(const char *start, const char *end)
{
    return start < end && start + strcspn(start, "123456789") < end;
}

static const char *fit_moment(const fitting *self)
{
    const mw_db_storage *storage = self->storage;
    const char *time = strchr(self->text, ':');
    if (could_be_either_way_round(self->text))
        return refuse(self, "could take the day or the month first", "give the port a date's type");
    if (!time)
        return NULL;
    while (time > self->text && isdigit((unsigned char)time[-1]))
        time--;
    const char *point = time + strspn(time, DIGITS ":"), *end = point + strspn(point, DIGITS ".");
    const char *zone = strpbrk(end, "+-");
    if (storage->form == MW_DB_DATE)
        return has_other_than_zeros(time, end)
                   ? refuse(self, "keeps no time of day", "give the port the type date to drop it")
                   : NULL;
    if (storage->form == MW_DB_TIME && time != self->text)
        return refuse(self, "keeps no date", "write the time alone, with TO_CHAR");
    if (zone && !storage->has_zone && strpbrk(zone, "123456789"))
        return refuse(self, "keeps no time zone", "use a column that does");
    if (end - point > storage->limit + 1 && has_other_than_zeros(point + 1 + storage->limit, end))
        return refuse(self, mw_printf(self->arena, "keeps %d digits of a second", storage->limit),
                      "use TRUNC or ROUND to drop the rest");
    return NULL;
}

/* A port's format is for a table that keeps dates as text. A true date column would read it by its own rules. */
static void respell_date(fitting *self, const mw_field *field, const mw_settings *settings)
{
    mw_value date;
    mw_loss loss;
    mw_error ignored;
    if (!field->format ||
        mw_field_read(field, settings, self->cell->text, self->arena, &date, NULL, &loss, &ignored) != MW_OK)
        return;
    mw_buf text = {0};
    mw_value_write(&date, &text);
    self->text = mw_buf_finish(&text, self->arena);
    *self->cell = (mw_db_cell){date.type, mw_str_of(self->text)};
}

const char *mw_db_fit_cell(mw_arena *arena, const mw_db_storage *storage, const mw_field *field,
                           const mw_datatype *leniency, const mw_settings *settings, mw_db_cell *cell)
{
    fitting self = {arena, storage, cell, cell->text.data, leniency->strictness == MW_LENIENT};
    switch (storage->form) {
    case MW_DB_AS_GIVEN:
        return NULL;
    case MW_DB_TEXT:
    case MW_DB_SHORT_NAME:
        return fit_text(&self, leniency->cuts);
    case MW_DB_BYTES: /* text would be searched for escapes */
        cell->type = MW_BINARY;
        return NULL;
    case MW_DB_SQLITE_TEXT: /* it would spell a double with 15 digits */
        if (cell->type == MW_DOUBLE && cell->text.size > DBL_DIG)
            cell->type = MW_STRING;
        return NULL;
    case MW_DB_DATE:
    case MW_DB_TIMESTAMP:
        respell_date(&self, field, settings);
        return self.is_lenient ? NULL : fit_moment(&self);
    case MW_DB_TIME:
        return self.is_lenient ? NULL : fit_moment(&self);
    default:
        return fit_number(&self);
    }
}
