/* Reads any text as a field of each type, converts it, and reads it with its first line as a date format. Whatever is
 * read must be written as text that gives the same value. */
#include "engine/base/utf8.h"
#include "engine/value/fields/field.h"
#include "engine/value/order/compare.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_and_write(const mw_field *field, const mw_settings *settings, mw_str text, mw_arena *arena)
{
    mw_value value, back;
    mw_loss loss;
    mw_error error;
    bool is_plain;
    if (mw_field_read(field, settings, text, arena, &value, &is_plain, &loss, &error) != MW_OK || mw_is_null(&value))
        return;
    const mw_field plain = {.datatype = field->datatype};
    mw_buf out = {0};
    mw_field_write(&plain, &value, &out);
    if (is_plain && !mw_str_equal(mw_buf_str(&out), text))
        abort();
    if (out.size && (mw_field_read(&plain, settings, mw_buf_str(&out), arena, &back, NULL, &loss, &error) != MW_OK ||
                     !mw_value_same(&value, &back)))
        abort();
    mw_field_write(field, &value, &out);
    mw_buf_free(&out);
    mw_convert(&value, &(mw_datatype){.type = MW_STRING, .precision = 6}, settings, arena, &loss, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_str text = {(const char *)data, size};
    text.size = mw_utf8_valid_size(text);
    mw_arena arena = {0};
    mw_error error;
    mw_loss loss;
    mw_settings settings = mw_settings_default(&arena, &(mw_date){.day = 739000});
    for (mw_type type = MW_STRING; type <= MW_BINARY; type++) {
        mw_datatype sized = {.type = type, .precision = 9, .has_scale = type == MW_DECIMAL, .scale = 2};
        read_and_write(&(mw_field){.datatype.type = type}, &settings, text, &arena);
        read_and_write(&(mw_field){.datatype = sized, .decimal_mark = ',', .thousands = '.'}, &settings, text, &arena);
        mw_value value = mw_string(text);
        mw_convert(&value, &sized, &settings, &arena, &loss, &error);
    }
    const char *line_end = text.size ? memchr(text.data, '\n', text.size) : NULL;
    if (line_end) {
        mw_str first = {text.data, line_end - text.data}, rest = {line_end + 1, text.size - first.size - 1};
        mw_field field = {.datatype.type = MW_DATETIME, .format = mw_date_format_compile(&arena, first, &error)};
        read_and_write(&field, &settings, rest, &arena);
    }
    mw_arena_free(&arena);
    return 0;
}
