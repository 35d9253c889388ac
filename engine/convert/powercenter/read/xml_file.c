#include "engine/convert/powercenter/read/xml_file.h"

#include "engine/base/file.h"
#include "engine/model/xml/safe_parser.h"

enum { MOST_BYTES = 256 << 20, MOST_ELEMENTS = 4000000 };

typedef struct reader {
    mw_arena *arena;
    mw_pc_item *root, *open; /* the innermost that is not closed yet */
    mw_pc_item *closed;      /* the last of its children so far, or NULL */
    mw_buf value;
} reader;

static void take_attributes(reader *r, mw_pc_item *item, const mw_xml_tag *tag)
{
    size_t count = 0;
    for (size_t i = 0; i < tag->attribute_count; i++)
        count += tag->attributes[i].value != tag->attributes[i].value_end;
    mw_attribute *kept = MW_NEW_ARRAY(r->arena, mw_attribute, count);
    for (size_t i = 0; i < tag->attribute_count; i++) {
        r->value.size = 0;
        mw_xml_add_value(&tag->attributes[i], &r->value);
        if (r->value.size)
            kept[item->attribute_count++] = (mw_attribute){mw_strdup(r->arena, tag->attributes[i].local),
                                                           mw_str_copy(r->arena, mw_buf_str(&r->value))};
    }
    item->attributes = kept;
}

static void on_open(void *context, const mw_xml_tag *tag)
{
    reader *r = context;
    mw_pc_item *item = MW_NEW(r->arena, mw_pc_item), *parent = r->open;
    *item = (mw_pc_item){.tag = mw_strdup(r->arena, tag->local), .parent = parent, .line = tag->line};
    take_attributes(r, item, tag);
    if (!parent) {
        r->root = item;
    } else if (r->closed) {
        r->closed->next = item;
        parent->indexes->child_count++;
    } else {
        parent->first = item;
        parent->indexes = MW_NEW(r->arena, mw_pc_indexes);
        *parent->indexes = (mw_pc_indexes){.arena = r->arena, .child_count = 1};
    }
    r->open = item;
    r->closed = NULL;
}

static void on_close(void *context)
{
    reader *r = context;
    r->closed = r->open;
    r->open = r->open->parent;
}

static const mw_pc_item *parse(mw_arena *arena, mw_str text, mw_xml_parsing *parsing)
{
    static const mw_xml_handlers handlers = {.open = on_open, .close = on_close};
    reader r = {.arena = arena};
    mw_xml_parser *parser = mw_xml_parser_new(parsing, &handlers, &r);
    mw_xml_push(parser, text, true);
    mw_xml_parser_free(parser);
    mw_buf_free(&r.value);
    return parsing->fault ? NULL : r.root;
}

const mw_pc_item *mw_pc_read(mw_arena *arena, const char *path, mw_diags *diags)
{
    mw_buf text = {0};
    mw_xml_parsing parsing = {.allows_doctype = true, .most_elements = MOST_ELEMENTS};
    bool is_read = mw_file_read(path, MOST_BYTES, &text, &parsing.error) == MW_OK;
    const mw_pc_item *root = is_read ? parse(arena, mw_buf_str(&text), &parsing) : NULL;
    mw_buf_free(&text);
    mw_place place = {.file = mw_strdup(diags->arena, path), .line = parsing.line};
    if (!root) {
        mw_diags_error(diags, is_read ? "xml" : "unreadable", place, "%s", parsing.error.text)->hint = parsing.hint;
        return NULL;
    }
    if (strcmp(root->tag, "POWERMART") == 0)
        return root;
    mw_diags_error(diags, "not-an-export", place,
                   "this is not a PowerCenter export: it starts with <%.80s>, not <POWERMART>", root->tag);
    return NULL;
}
