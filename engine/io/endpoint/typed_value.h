/* A value that comes with a type of its own, as from a database, on its way into a source's port; and
 * one on its way out to a type that ports lack. */
#pragma once

#include "engine/run/op.h"
#include "engine/value/fields/field.h"

/* A port's number settings are for text. A true number is spelt plainly on its way in, whatever they say. */
static inline mw_field mw_without_number_settings(mw_field field)
{
    field.decimal_mark = field.thousands = '\0';
    field.currency = NULL;
    return field;
}

/* Holds it to the port's type as strictly as a file's field is. `spelling` is the lane's, to work in. */
mw_status mw_fit_typed_value(const mw_field *field, mw_op *op, mw_buf *spelling, mw_value *value, mw_loss *loss);
/* Makes a string or number that is not NULL the raw JSON true or false. `setting` is the port's, which asks for it. */
mw_status mw_make_boolean(mw_value *value, const char *setting, mw_error *error);

/* Appends a field of a rejected row's record, as its source had it. Notes in the row's tag if the text would not read
 * back as that value. */
void mw_add_unfitted_value(mw_buf *record, bool is_first, const mw_port *port, const mw_value *value, mw_row *row);
