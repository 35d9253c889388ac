/* Reads one export into items, and looks into them. */
#include "engine/convert/powercenter/read/items.h"
#include "engine/base/file.h"
#include "engine/model/xml/tree.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_BYTES = 256 << 20, SNIFFED_BYTES = 4096, DECIMAL = 10 };

bool mw_is_powercenter_file(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    char start[SNIFFED_BYTES + 1];
    size_t size = fread(start, 1, SNIFFED_BYTES, file), kept = 0;
    fclose(file);
    for (size_t i = 0; i < size; i++) /* UTF-16 has a zero beside each letter */
        if (start[i])
            start[kept++] = start[i];
    start[kept] = '\0';
    const char *root = strstr(start, "<POWERMART"), *mapping = strstr(start, "<mapping");
    return root && (!mapping || root < mapping);
}

static mw_pc_item *copy_item(mw_arena *arena, const xmlNode *node, mw_pc_item *parent)
{
    mw_pc_item *item = MW_NEW(arena, mw_pc_item), **last = &item->first;
    *item =
        (mw_pc_item){.tag = mw_strdup(arena, (const char *)node->name), .parent = parent, .line = mw_xml_line(node)};
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next) {
        xmlChar *value = xmlNodeListGetString(node->doc, attribute->children, 1);
        if (value && *value)
            MW_PUSH(arena, &item->attributes,
                    {mw_strdup(arena, (const char *)attribute->name), mw_strdup(arena, (const char *)value)});
        xmlFree(value);
    }
    for (const xmlNode *child = node->children; child; child = child->next)
        if (child->type == XML_ELEMENT_NODE) {
            *last = copy_item(arena, child, item);
            last = &(*last)->next;
        }
    return item;
}

const mw_pc_item *mw_pc_read(mw_arena *arena, const char *path, mw_diags *diags)
{
    mw_buf text = {0};
    mw_xml_parsing parsing = {.allows_doctype = true};
    xmlDoc *tree = NULL;
    bool is_read = mw_file_read(path, MOST_BYTES, &text, &parsing.error) == MW_OK;
    if (is_read)
        tree = mw_xml_read(mw_buf_str(&text), &parsing);
    mw_buf_free(&text);
    mw_place place = {.file = mw_strdup(diags->arena, path), .line = parsing.line};
    if (!tree) {
        mw_diags_error(diags, is_read ? "xml" : "unreadable", place, "%s", parsing.error.text)->hint = parsing.hint;
        return NULL;
    }
    const mw_pc_item *root = copy_item(arena, xmlDocGetRootElement(tree), NULL);
    xmlFreeDoc(tree);
    if (strcmp(root->tag, "POWERMART") == 0)
        return root;
    mw_diags_error(diags, "not-an-export", place,
                   "this is not a PowerCenter export: it starts with <%.80s>, not <POWERMART>", root->tag);
    return NULL;
}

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
    MW_PC_EACH(child, parent, tag)
    if (mw_pc_is(child, key, value))
        return child;
    return NULL;
}

mw_pc_items mw_pc_ordered(mw_arena *arena, const mw_pc_item *parent, const char *tag, const char *key)
{
    mw_pc_items list = {0};
    MW_PC_EACH(child, parent, tag)
    {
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
