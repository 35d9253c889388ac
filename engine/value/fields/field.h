/* Values as the fields of files, databases and parameters spell them. Unlike mw_convert, reading drops nothing: text
 * that is not wholly a value of the type is an error. */
#pragma once

#include "engine/value/fields/convert.h"
#include "engine/value/quote.h"

/* How one column is spelt. With only `datatype` set it is the plain spelling, which reads back as the same value. */
typedef struct mw_field {
    mw_datatype datatype;
    const mw_date_format *format; /* NULL: writes ISO 8601, and reads that and spellings with one possible meaning */
    const char *currency;         /* read and dropped if it stands beside a number, but never written; or NULL */
    char decimal_mark;            /* 0: a point */
    char thousands;               /* 0: none */
    bool is_guessed;              /* it reads only what mw_guess_admits; never set for a string */
} mw_field;

/* `text` is valid UTF-8 and not the NULL marker. Strings borrow it; other types may be padded, and are NULL when blank.
 * Binary is hexadecimal, decoded into `arena`. Applies precision and scale, and sets `loss` only when there is one.
 * MW_ROW_ERROR quotes the text but names no port. `is_plain`, if given, says whether writing the value to a field of
 * the same datatype with no other setting is sure to give exactly `text`. */
mw_status mw_field_read(const mw_field *field, const mw_settings *settings, mw_str text, mw_arena *arena,
                        mw_value *value, bool *is_plain, mw_loss *loss, mw_error *error);
/* Without the padding that may surround a value of any type but string. */
mw_str mw_field_trim(mw_str text);
/* Appends a value that is not NULL. A double in a decimal field has 15 significant digits, or all those of a longer
 * whole part, and is rounded and filled to the scale. */
void mw_field_write(const mw_field *field, const mw_value *value, mw_buf *out);

/* The same, but a datetime with no format has a T before its time, as JSON and XML spell it. */
void mw_field_write_joined(const mw_field *field, const mw_value *value, mw_buf *out);

/* The plain spelling; nothing for NULL. */
void mw_value_write(const mw_value *value, mw_buf *out);
/* For people: NULL, 12.50, 'text', 2024-02-29. Text beyond `limit` characters is shortened; 0 keeps it all. */
const char *mw_value_describe(mw_arena *arena, const mw_value *value, size_t limit);
/* The same, short enough for a message. */
mw_quoted mw_quote_value(const mw_value *value);
