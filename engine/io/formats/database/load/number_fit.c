/* Fits a value to a column of numbers. */
#include "engine/io/formats/database/load/column_fit.h"

#include "engine/model/document/schema.h"
#include "engine/value/numbers/real.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define DIGITS "0123456789"

enum { DECIMAL_BASE = 10, INTEGER_DIGITS = 19, FIRST_YEAR = 100 };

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
    if (digits && !isnormal(real))
        return false;
    char spelt[sizeof "-1.23456789e+38"];
    for (int precision = FLT_DIG; digits > FLT_DIG && precision <= FLT_DECIMAL_DIG; precision++) {
        snprintf(spelt, sizeof spelt, "%.*e", precision - 1, (double)real);
        if (strtof(spelt, NULL) == real)
            return precision == digits && strtod(spelt, NULL) == strtod(text, NULL);
    }
    return digits <= FLT_DIG;
}

/* Whether a string that is a number comes back with all its characters. It may gain zeros after the point. */
static bool keeps_spelling(const mw_db_storage *storage, const char *text, const mw_numeral *numeral)
{
    const char *whole = text + (text[0] == '-'), *end = whole + strspn(whole, DIGITS);
    size_t places = *end == '.' ? strspn(end + 1, DIGITS) : 0;
    if (end == whole || (*whole == '0' && end > whole + 1) || end[places ? places + 1 : 0] ||
        (whole != text && !numeral->digits))
        return false;
    if (!places || end[places] != '0')
        return true;
    return (storage->form == MW_DB_DECIMAL || storage->form == MW_DB_MONEY) &&
           (!storage->is_limited || (int)places <= storage->limit);
}

static size_t count_places(const mw_db_cell *cell)
{
    const char *point = memchr(cell->text.data, '.', cell->text.size);
    return point ? (size_t)(cell->text.data + cell->text.size - point - 1) : 0;
}

static void respell(mw_db_fitting *self, const mw_numeral *numeral)
{
    if (numeral->has_more || abs(numeral->exponent) > DBL_MAX_10_EXP)
        return;
    char text[MW_FIXED_TEXT_SIZE];
    mw_str spelt = {text, (size_t)(mw_put_fixed(text, numeral, '.', 0) - text)};
    self->cell->text = (mw_str){mw_str_copy(self->arena, spelt), spelt.size};
}

static bool becomes_integer(mw_db_fitting *self, mw_numeral numeral)
{
    int64_t integer;
    bool is_rounded = false;
    if (!mw_numeral_to_integer(&numeral, MW_HALF_AWAY, &integer, &is_rounded) || is_rounded)
        return false;
    drop_trailing_zeros(&numeral);
    numeral.exponent = numeral.digits ? numeral.exponent : 0;
    respell(self, &numeral);
    self->cell->type = MW_INTEGER;
    return true;
}

/* A lenient port lets a column of reals round the places of a number, but never its whole part. */
static bool may_round(mw_db_fitting *self, int digits)
{
    const mw_db_cell *cell = self->cell;
    bool has_short_whole =
        cell->type == MW_DECIMAL && (int)strcspn(cell->text.data + (*cell->text.data == '-'), ".") <= digits;
    if (!self->fit->is_lenient || (cell->type != MW_DOUBLE && !has_short_whole))
        return false;
    self->loss = MW_LOSS_ROUNDED;
    return true;
}

/* SQLite reads only 15 digits of text as a double. */
static const char *fit_sqlite(mw_db_fitting *self, mw_numeral numeral)
{
    mw_db_cell *cell = self->cell;
    mw_numeral bare = numeral;
    bool is_kept = cell->type == MW_DOUBLE ||
                   (self->fit->column->storage.form == MW_DB_SQLITE_NUMBER && becomes_integer(self, numeral));
    if (!is_kept && cell->type == MW_INTEGER)
        is_kept = mw_real_keeps(mw_numeral_to_real(&numeral), &numeral);
    else if (!is_kept)
        is_kept = !numeral.has_more && drop_trailing_zeros(&bare) <= DBL_DIG;
    return is_kept || may_round(self, DBL_DIG)
               ? NULL
               : mw_printf(self->arena,
                           "SQLite would round %s to %d digits; give the port a scale, or keep it as a string in a "
                           "TEXT column",
                           cell->text.data, DBL_DIG);
}

static const char *fit_integer(mw_db_fitting *self, mw_numeral numeral)
{
    if (mw_numeral_round(&numeral, 0, MW_HALF_AWAY)) {
        if (!self->fit->is_lenient)
            return mw_db_misfit(self, "holds whole numbers", "use ROUND or TRUNC to drop the rest");
        self->loss = MW_LOSS_ROUNDED;
    }
    bool is_zero = !numeral.digits && self->cell->type != MW_STRING; /* the year 0000 */
    bool is_integer = becomes_integer(self, numeral);
    int form = self->fit->column->storage.form;
    if (self->fit->column->storage.is_unsigned && numeral.negative && numeral.digits)
        return mw_db_misfit(self, "holds no negative numbers", "make that a signed column");
    if (form == MW_DB_BITS && !is_integer)
        return mw_db_misfit(self, "holds bits", "give the port the type binary");
    if (form == MW_DB_FLAG && strcmp(self->cell->text.data, "0") != 0 && strcmp(self->cell->text.data, "1") != 0)
        return mw_db_misfit(self, "holds only 0 and 1", "compare the value with 0");
    if (form == MW_DB_YEAR && !is_zero && mw_numeral_to_real(&numeral) < FIRST_YEAR && !self->fit->is_lenient)
        return mw_db_misfit(self, "would add a century", "give the year in full");
    if (!is_integer) {
        respell(self, &numeral);
        self->cell->type = MW_DECIMAL;
    }
    return NULL;
}

/* Rounded here, since databases round in different ways. Two keys must not become one. */
static const char *fit_scale(mw_db_fitting *self, mw_numeral *numeral)
{
    const mw_db_storage *storage = &self->fit->column->storage;
    bool is_long = numeral->has_more;
    if (!storage->is_limited || (is_long && (int)count_places(self->cell) <= storage->limit) ||
        !mw_numeral_round(numeral, storage->limit, MW_HALF_AWAY))
        return NULL;
    if (!self->fit->is_lenient && (self->fit->is_key || is_long))
        return mw_db_misfit(self, mw_printf(self->arena, "has a scale of %d", storage->limit),
                            "give the port that scale to round it");
    self->loss = MW_LOSS_ROUNDED;
    respell(self, numeral);
    return NULL;
}

static const char *fit_digits(const mw_db_fitting *self, mw_numeral numeral)
{
    const mw_db_storage *storage = &self->fit->column->storage;
    int digits = drop_trailing_zeros(&numeral);
    bool fits = storage->is_limited ? digits + numeral.exponent <= storage->digits - storage->limit
                                    : digits <= storage->digits && !numeral.has_more;
    if (fits || !digits || !storage->digits)
        return NULL;
    return mw_printf(self->arena, "%s has too many digits for its column, which is %s", self->cell->text.data,
                     self->fit->column->declared);
}

static const char *fit_fraction(mw_db_fitting *self, mw_numeral numeral)
{
    mw_db_cell *cell = self->cell;
    int form = self->fit->column->storage.form;
    const char *misfit = fit_scale(self, &numeral) ?: fit_digits(self, numeral);
    if (misfit)
        return misfit;
    if (form == MW_DB_FLOAT && !float_keeps(cell->text.data, numeral) && !may_round(self, FLT_DIG))
        return mw_db_misfit(self, "keeps about 6 digits", "round it, or widen the column");
    if (form == MW_DB_DOUBLE && !mw_real_gives_back(mw_numeral_to_real(&numeral), &numeral) &&
        !may_round(self, DBL_DIG))
        return mw_db_misfit(self, "keeps about 15 digits", "round it, or make the column NUMERIC");
    bool is_real = form == MW_DB_FLOAT || form == MW_DB_DOUBLE;
    if (!is_real && cell->type != MW_DECIMAL)
        respell(self, &numeral);
    cell->type = is_real ? MW_DOUBLE : MW_DECIMAL;
    return NULL;
}

static bool fits_as_it_is(const mw_db_storage *storage, const mw_db_cell *cell)
{
    switch (storage->form) {
    case MW_DB_INTEGER:
        return cell->type == MW_INTEGER && !storage->is_unsigned;
    case MW_DB_BITS:
        return cell->type == MW_BINARY;
    case MW_DB_DECIMAL:
        return (cell->type == MW_DECIMAL || cell->type == MW_INTEGER) &&
               (storage->is_limited ? (int)count_places(cell) <= storage->limit
                                    : !storage->digits || (int)cell->text.size <= storage->digits);
    case MW_DB_DOUBLE:
        return cell->type == MW_DOUBLE && !storage->is_limited;
    case MW_DB_SQLITE_NUMBER:
    case MW_DB_SQLITE_REAL:
        return cell->type == MW_DOUBLE || cell->type == MW_BINARY || mw_type_is_date(cell->type) ||
               (cell->type != MW_STRING && cell->text.size <= DBL_DIG);
    default:
        return false;
    }
}

/* Some databases would take 12kg for 12, if only to find the row to change. SQLite keeps it as text. */
static const char *fit_word(const mw_db_fitting *self, bool is_sqlite)
{
    const char *word = self->cell->text.data + (self->cell->text.data[0] == '-');
    int form = self->fit->column->storage.form;
    bool is_special = self->fit->sends_odd_text && (strcasecmp(word, "NaN") == 0 || strcasecmp(word, "Infinity") == 0);
    const char *point = strrchr(word, '.');
    bool is_amount =
        form == MW_DB_MONEY && (!point || (int)strspn(point + 1, DIGITS) <= self->fit->column->storage.limit);
    if (is_sqlite || is_amount ||
        (is_special && (form == MW_DB_DECIMAL || form == MW_DB_FLOAT || form == MW_DB_DOUBLE)))
        return NULL;
    return mw_db_misfit(self, "holds numbers", "mend the value, or make that a text column");
}

const char *mw_db_fit_number(mw_db_fitting *self)
{
    const mw_db_storage *storage = &self->fit->column->storage;
    const mw_db_cell *cell = self->cell;
    if (fits_as_it_is(storage, cell))
        return NULL;
    bool is_sqlite = storage->form == MW_DB_SQLITE_NUMBER || storage->form == MW_DB_SQLITE_REAL;
    mw_numeral numeral;
    if (cell->type == MW_BINARY || !mw_numeral_read(cell->text, (mw_number_syntax){.exponent = true}, &numeral))
        return fit_word(self, is_sqlite);
    if (cell->type == MW_STRING && !self->fit->is_lenient && !keeps_spelling(storage, cell->text.data, &numeral))
        return mw_db_misfit(self, "holds numbers", "make that a text column, or give the port a number's type");
    if (is_sqlite)
        return fit_sqlite(self, numeral);
    bool is_whole = storage->form == MW_DB_INTEGER || storage->form == MW_DB_FLAG || storage->form == MW_DB_BITS ||
                    storage->form == MW_DB_YEAR;
    return is_whole ? fit_integer(self, numeral) : fit_fraction(self, numeral);
}
