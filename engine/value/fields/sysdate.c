#include "engine/value/fields/sysdate.h"

#include "engine/value/fields/field.h"

bool mw_sysdate_read(const char *text, mw_date *now)
{
    mw_arena arena = {0};
    mw_settings settings = mw_settings_default(&arena, NULL);
    mw_field field = {.datatype.type = MW_DATETIME};
    mw_value value;
    mw_loss loss;
    mw_error ignored;
    bool is_read = mw_field_read(&field, &settings, mw_str_of(text), &arena, &value, NULL, &loss, &ignored) == MW_OK &&
                   !mw_is_null(&value);
    if (is_read)
        *now = value.date;
    mw_arena_free(&arena);
    return is_read;
}
