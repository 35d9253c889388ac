#include "engine/io/endpoint/typed_value.h"

#include "engine/base/name.h"
#include "engine/base/utf8.h"
#include "engine/run/replay/note.h"
#include "engine/value/fields/guessed.h"
#include "engine/value/numbers/real.h"
#include "engine/value/order/compare.h"

#include <math.h>

/* The shortest spelling of a large double is another whole number than the double is: 2^60 would end in 7000. */
static void spell(const mw_field *field, const mw_value *value, mw_buf *out)
{
    mw_type wanted = mw_runtime_type(&field->datatype);
    bool is_exact = wanted == MW_INTEGER || wanted == MW_DECIMAL;
    if (value->type == MW_DOUBLE && is_exact && mw_real_is_coarse(value->real) && value->real == trunc(value->real))
        mw_buf_printf(out, "%.0f", value->real);
    else
        mw_value_write(value, out);
}

mw_status mw_fit_typed_value(const mw_field *field, mw_op *op, mw_buf *spelling, mw_value *value, mw_loss *loss)
{
    mw_type type = field->datatype.type;
    bool is_plain = !field->datatype.precision && !field->datatype.has_scale;
    if (mw_is_null(value) || (value->type == type && type != MW_STRING && is_plain))
        return MW_OK;
    mw_type common;
    if (field->is_guessed && !mw_type_common(type, value->type, &common)) {
        mw_row_error(op->error, "%s would change as %s", mw_quote_value(value).text, mw_type_name(type));
        return mw_explain_guessed_type(op->error);
    }
    mw_arena *scratch = op->eval->scratch;
    if (type == MW_BINARY && mw_type_has_bytes(value->type)) {
        value->type = MW_BINARY;
        return mw_convert(value, &field->datatype, op->eval->settings, scratch, loss, op->error);
    }
    mw_str text = value->text;
    mw_field plain;
    if (!mw_type_has_bytes(value->type)) {
        plain = mw_without_number_settings(*field);
        field = &plain;
        spelling->size = 0;
        spell(field, value, spelling);
        text = (mw_str){mw_str_copy(scratch, mw_buf_str(spelling)), spelling->size};
    } else if (mw_utf8_valid_size(text) != text.size) {
        return mw_row_error(op->error, "the value is not UTF-8; read it with a binary port");
    }
    return mw_field_read(field, op->eval->settings, text, scratch, value, NULL, loss, op->error);
}

mw_status mw_make_boolean(mw_value *value, const char *setting, mw_error *error)
{
    static const char *const words[][2] = {{"false", "true"}, {"0", "1"}, {"no", "yes"}, {"n", "y"}, {"f", "t"}};
    for (int truth = 0; truth <= 1; truth++) {
        mw_value number = mw_integer(truth);
        bool is_it = value->type != MW_STRING && mw_value_compare(value, &number) == 0;
        for (size_t i = 0; value->type == MW_STRING && !is_it && i < MW_COUNT(words); i++)
            is_it = mw_name_equal_str(mw_field_trim(value->text), mw_str_of(words[i][truth]));
        if (is_it) {
            *value = mw_raw_json(mw_str_of(words[0][truth]));
            return MW_OK;
        }
    }
    return mw_row_error_with(error, &(mw_fault){.code = MW_UNWRITABLE, .property = setting},
                             "%s is not a boolean such as true, false, yes, no, 1 or 0", mw_quote_value(value).text);
}

void mw_add_unfitted_value(mw_buf *record, bool is_first, const mw_port *port, const mw_value *value, mw_row *row)
{
    mw_buf_repeat(record, ',', !is_first);
    if (value->type == MW_STRING)
        mw_csv_add_string(record, value->text);
    else
        mw_value_write(value, record);
    if (!mw_is_null(value) && (value->type == MW_BINARY) != (port->datatype.type == MW_BINARY))
        row->tag.file = MW_PARTIAL_RECORD; /* bytes are spelt in hexadecimal, and text is not */
}
