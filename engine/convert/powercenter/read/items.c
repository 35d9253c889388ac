#include "engine/convert/powercenter/read/items.h"

#include <stdlib.h>

enum { DECIMAL = 10 };

const char *mw_pc_get(const mw_pc_item *item, const char *key)
{
    if (item)
        MW_EACH (attribute, &item->attributes)
            if (strcmp(attribute->key, key) == 0)
                return attribute->value;
    return "";
}

bool mw_pc_is(const mw_pc_item *item, const char *key, const char *value)
{
    return mw_name_equal(mw_pc_get(item, key), value);
}

uint32_t mw_pc_number(const char *text)
{
    long long number = strtoll(text, NULL, DECIMAL);
    return number < 0 ? 0 : (uint32_t)MW_MIN(number, INT32_MAX);
}

const mw_pc_item *mw_pc_from(const mw_pc_item *item, const char *tag)
{
    while (item && strcmp(item->tag, tag) != 0)
        item = item->next;
    return item;
}

const mw_pc_item *mw_pc_child(const mw_pc_item *parent, const char *tag)
{
    return parent ? mw_pc_from(parent->first, tag) : NULL;
}

const mw_pc_item *mw_pc_child_with(const mw_pc_item *parent, const char *tag, const char *key, const char *value)
{
    MW_PC_EACH (child, parent, tag)
        if (mw_pc_is(child, key, value))
            return child;
    return NULL;
}

mw_pc_items mw_pc_ordered(mw_arena *arena, const mw_pc_item *parent, const char *tag, const char *key)
{
    mw_pc_items list = {0};
    MW_PC_EACH (child, parent, tag) {
        MW_PUSH(arena, &list, child);
        size_t at = list.count - 1;
        for (; at && mw_pc_number(mw_pc_get(list.items[at - 1], key)) > mw_pc_number(mw_pc_get(child, key)); at--)
            list.items[at] = list.items[at - 1];
        list.items[at] = child;
    }
    return list;
}

const char *mw_pc_own_setting(const mw_pc_item *item, const char *name)
{
    const mw_pc_item *setting =
        mw_pc_child_with(item, "TABLEATTRIBUTE", "NAME", name) ?: mw_pc_child_with(item, "ATTRIBUTE", "NAME", name);
    const char *value = mw_pc_get(setting, "VALUE");
    return mw_str_trim(mw_str_of(value)).size ? value : NULL;
}
