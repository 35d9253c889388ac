#include "engine/io/formats/database/load/column_fit.h"

#include "engine/base/utf8.h"

#include <float.h>

const char *mw_db_misfit(const mw_db_fitting *self, const char *change, const char *remedy)
{
    enum { SHOWN = 40 };
    const mw_db_cell *cell = self->cell;
    mw_value value = {.type = cell->type, .text = cell->text};
    const char *shown = mw_type_has_bytes(cell->type) ? mw_value_describe(self->arena, &value, SHOWN) : cell->text.data;
    return mw_printf(self->arena, "the database would change %s: its column %s; %s", shown, change, remedy);
}

/* Sets `size` to the bytes that the text takes there. */
static const char *fit_code_page(const mw_db_fitting *self, size_t *size)
{
    const mw_db_storage *storage = &self->fit->column->storage;
    mw_error why;
    if (!storage->has_code_page || mw_utf8_is_ascii(self->cell->text))
        return NULL;
    if (!storage->encoding)
        return self->fit->is_lenient ? NULL
                                     : "the value is not ASCII, and its column has a code page that is not known; use "
                                       "a column for Unicode, or set convert=\"lenient\" to send it anyway";
    if (mw_try_encoding(self->fit->encoding_check, storage->encoding, self->cell->text, &why) != MW_OK)
        return mw_db_misfit(self, mw_printf(self->arena, "holds only the characters of %s", storage->encoding),
                            "use a column for Unicode");
    *size = self->fit->encoding_check->encoded.size;
    return NULL;
}

static size_t count_utf16_units(mw_str text)
{
    enum { LONGEST_LEAD = 0xf0 };
    size_t count = mw_utf8_length(text);
    for (size_t i = 0; i < text.size; i++)
        count += (unsigned char)text.data[i] >= LONGEST_LEAD;
    return count;
}

/* As text whatever the port's type: compared with a number, a key of '007' would be taken for 7. */
static const char *fit_text(const mw_db_fitting *self)
{
    const mw_db_storage *storage = &self->fit->column->storage;
    mw_db_cell *cell = self->cell;
    size_t limit = (size_t)storage->limit;
    if (cell->type == MW_BINARY && mw_utf8_valid_size(cell->text) != cell->text.size)
        return "the value is not UTF-8, and its column holds text";
    cell->type = MW_STRING;
    size_t size = cell->text.size;
    const char *misfit = fit_code_page(self, &size);
    if (misfit || !storage->is_limited || self->fit->may_cut || size <= limit)
        return misfit;
    bool is_in_bytes = storage->form == MW_DB_SHORT_NAME || storage->unit == MW_DB_ENCODED_BYTES;
    if (!is_in_bytes && (storage->unit == MW_DB_UTF16_UNITS ? count_utf16_units : mw_utf8_length)(cell->text) <= limit)
        return NULL;
    return mw_printf(self->arena, "the value is too long for its column, which holds %zu %s", limit,
                     is_in_bytes ? "bytes" : "characters");
}

/* The database would also take a choice in other letters, by its number, or in another order. */
static const char *fit_choice(const mw_db_fitting *self)
{
    const mw_db_column *column = self->fit->column;
    bool takes_several = column->storage.form == MW_DB_CHOICES;
    mw_str rest = self->cell->text;
    self->cell->type = MW_STRING;
    bool is_unlisted = strchr(column->declared, '?') && !mw_utf8_is_ascii(rest); /* the catalogue shows an emoji so */
    if (self->fit->is_lenient || is_unlisted || (takes_several && !rest.size))
        return NULL;
    MW_EACH (choice, &column->choices) {
        if (mw_str_equal(rest, mw_str_of(*choice)))
            return NULL;
        const char *after = takes_several ? mw_text_after(rest.data, *choice) : NULL;
        if (after && *after == ',')
            rest = (mw_str){after + 1, rest.size - strlen(*choice) - 1};
    }
    return mw_db_misfit(self, mw_printf(self->arena, "is %s", column->declared), "give the value as it stands there");
}

static const char *fit_bytes(const mw_db_fitting *self)
{
    const mw_db_storage *storage = &self->fit->column->storage;
    bool is_filled = storage->form == MW_DB_FILLED_BYTES && self->cell->text.size < (size_t)storage->limit;
    if (is_filled && self->cell->text.data && !self->fit->is_lenient)
        return mw_db_misfit(self, mw_printf(self->arena, "fills it with zeros to %d bytes", storage->limit),
                            "make that a VARBINARY column");
    self->cell->type = MW_BINARY; /* text would be searched for escapes */
    return NULL;
}

const char *mw_db_fit_cell(mw_db_fitting *self)
{
    mw_db_cell *cell = self->cell;
    int form = self->fit->column->storage.form;
    if (!cell->text.data && self->fit->refuses_null)
        return "the value is NULL, and its column is NOT NULL";
    if (cell->text.data && !cell->text.size && self->fit->column->storage.empty_is_null && !self->fit->is_lenient)
        return "the value is empty, and its column would keep NULL; make it NULL, or set convert=\"lenient\"";
    if (form == MW_DB_BYTES || form == MW_DB_FILLED_BYTES)
        return fit_bytes(self);
    switch (cell->text.data ? form : MW_DB_AS_GIVEN) {
    case MW_DB_AS_GIVEN:
        return NULL;
    case MW_DB_TEXT:
    case MW_DB_SHORT_NAME:
        return fit_text(self);
    case MW_DB_CHOICE:
    case MW_DB_CHOICES:
        return fit_choice(self);
    case MW_DB_SQLITE_TEXT: /* it would spell a double with 15 digits */
        if (cell->type == MW_DOUBLE && cell->text.size > DBL_DIG)
            cell->type = MW_STRING;
        return NULL;
    case MW_DB_DATE:
    case MW_DB_TIMESTAMP:
        return mw_db_fit_date(self);
    case MW_DB_TIME:
        return mw_db_fit_time(self);
    default:
        return mw_db_fit_number(self);
    }
}
