#include "engine/value/value.h"

static const char *const type_names[] = {
    [MW_NULL] = "null",     [MW_STRING] = "string", [MW_INTEGER] = "integer",   [MW_DECIMAL] = "decimal",
    [MW_DOUBLE] = "double", [MW_DATE] = "date",     [MW_DATETIME] = "datetime", [MW_BINARY] = "binary",
};

const char *mw_type_name(mw_type type)
{
    return type_names[type];
}

bool mw_type_common(mw_type a, mw_type b, mw_type *common)
{
    bool related = a == b || a == MW_NULL || b == MW_NULL || (mw_type_is_numeric(a) && mw_type_is_numeric(b)) ||
                   (mw_type_is_date(a) && mw_type_is_date(b));
    if (related)
        *common = MW_MAX(a, b);
    return related;
}

mw_value mw_value_copy(mw_arena *arena, const mw_value *value)
{
    mw_value copy = *value;
    if (mw_type_has_bytes(value->type))
        copy.text.data = mw_str_copy(arena, value->text);
    return copy;
}

mw_value mw_value_initial(mw_type type)
{
    mw_value value = mw_decimal(0, 0);
    value.type = type;
    if (mw_type_has_bytes(type))
        value.text = mw_str_of("");
    return value;
}

void mw_value_keep(mw_kept_value *kept, const mw_value *value)
{
    mw_value copy = *value;
    if (mw_type_has_bytes(copy.type)) {
        /* Text that points into the buffer already fits it, so the buffer does not move under it. */
        kept->bytes.size = 0;
        if (copy.text.size > kept->bytes.capacity)
            mw_buf_reserve(&kept->bytes, copy.text.size);
        if (copy.text.size)
            memmove(kept->bytes.data, copy.text.data, copy.text.size);
        kept->bytes.size = copy.text.size;
        copy.text = mw_buf_str(&kept->bytes);
    }
    kept->value = copy;
}

void mw_kept_value_free(mw_kept_value *kept)
{
    mw_buf_free(&kept->bytes);
    kept->value = mw_null();
}
