#include "engine/analysis/display.h"

#include "engine/value/fields/field.h"

static mw_display_value finish(mw_arena *arena, const char *name, mw_type type, mw_buf *text)
{
    size_t size = text->size;
    return (mw_display_value){.name = name, .type = type, .text = {mw_buf_finish(text, arena), size}};
}

mw_display_value mw_display(mw_arena *arena, const char *name, const mw_value *value)
{
    mw_buf text = {0};
    mw_value_write(value, &text);
    return finish(arena, name, value->type, &text);
}

mw_display_value mw_display_port(mw_arena *arena, const mw_port *port, const mw_value *value)
{
    mw_buf text = {0};
    if (!mw_is_null(value))
        mw_field_write(&(mw_field){.datatype = port->datatype}, value, &text);
    return finish(arena, port->name, value->type, &text);
}

mw_display_row mw_display_ports(mw_arena *arena, const mw_ports *ports, const mw_value *slots)
{
    mw_display_row row = {0};
    MW_EACH (port, ports)
        MW_PUSH(arena, &row, mw_display_port(arena, *port, &slots[(*port)->slot]));
    return row;
}

const char *mw_display_text(mw_arena *arena, const mw_display_value *value, size_t limit)
{
    if (value->type == MW_NULL)
        return "NULL";
    mw_value text = mw_string(value->text);
    return mw_type_has_bytes(value->type) ? mw_value_describe(arena, &text, limit) : mw_str_copy(arena, value->text);
}

const char *mw_display_list(mw_arena *arena, const mw_display_row *row, size_t limit)
{
    mw_buf text = {0};
    MW_EACH (value, row)
        mw_buf_printf(&text, "%s%s = %s", text.size ? ", " : "", value->name, mw_display_text(arena, value, limit));
    return mw_buf_finish(&text, arena);
}

void mw_display_json(mw_json *json, const char *key, const mw_display_value *value)
{
    if (value->type == MW_NULL)
        mw_json_text(json, key, NULL);
    else if (mw_type_is_numeric(value->type))
        mw_json_raw(json, key, value->text);
    else
        mw_json_str(json, key, value->text);
}

void mw_display_row_json(mw_json *json, const char *key, const mw_display_row *row)
{
    mw_json_open(json, key, '{');
    MW_EACH (value, row)
        mw_display_json(json, value->name, value);
    mw_json_close(json, '}');
}

const char *mw_action_name(mw_row_flag flag)
{
    static const char *const names[] = {
        [MW_INSERT] = "insert", [MW_UPDATE] = "update", [MW_DELETE] = "delete", [MW_REJECT] = "reject"};
    return names[flag];
}

const char *mw_strings_list(mw_arena *arena, const mw_strings *strings)
{
    mw_buf list = {0};
    MW_EACH (text, strings)
        mw_buf_printf(&list, "%s%s", list.size ? ", " : "", *text);
    return mw_buf_finish(&list, arena);
}

void mw_strings_json(mw_json *json, const char *key, const mw_strings *strings)
{
    mw_json_open(json, key, '[');
    MW_EACH (text, strings)
        mw_json_text(json, NULL, *text);
    mw_json_close(json, ']');
}

const char *mw_list_phrase(mw_arena *arena, const mw_strings *items)
{
    enum { MAX_ITEMS_SHOWN = 4 };
    mw_buf text = {0};
    size_t shown = items->count > MAX_ITEMS_SHOWN ? MAX_ITEMS_SHOWN - 1 : items->count;
    for (size_t i = 0; i < shown; i++)
        mw_buf_printf(&text, "%s%s", !i ? "" : i + 1 == items->count ? " and " : ", ", items->items[i]);
    if (shown < items->count)
        mw_buf_printf(&text, " and %zu more", items->count - shown);
    return mw_buf_finish(&text, arena);
}
