#include "engine/convert/powercenter/read/xml_file.h"

#include "engine/base/file.h"
#include "engine/model/xml/tree.h"

enum { MOST_BYTES = 256 << 20 };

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
