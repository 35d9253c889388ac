/* Lays out a copybook's items, and makes a port of every occurrence of every field. */
#include "engine/base/text_file.h"
#include "engine/io/format_props.h"
#include "engine/io/mainframe/copybook.h"
#include "engine/io/mainframe/mainframe.h"
#include "engine/io/records/survey.h"
#include "engine/value/digits.h"

#include <strings.h>

enum { LONGEST_COPYBOOK = 4 << 20, MOST_ITEMS = 10 * MW_MAX_COLUMNS };

typedef struct maker {
    mw_arena arena;
    mw_document *document;
    mw_element *source;
    mw_name_index taken;
    MW_VEC(const mw_cobol_item *) fields; /* that have a port so far */
    size_t next_offset, items, tables;
    int line;
    mw_error *error;
} maker;

static size_t size_of(const mw_cobol_item *item)
{
    return item->width * MW_MAX(item->occurs, 1);
}

/* Several records of level 1 are layouts of the same bytes. */
static mw_status place_over_earlier(maker *m, mw_cobol_item *item, mw_cobol_item *before)
{
    bool is_named = item->level == 1 && !item->redefines;
    for (size_t i = 0; before && !is_named && item->parent->children.items[i] != item; i++) {
        const mw_cobol_item *sibling = item->parent->children.items[i];
        is_named =
            sibling->offset == before->offset && sibling->name && strcasecmp(sibling->name, item->redefines) == 0;
    }
    if (!before || !is_named)
        return mw_fail(m->error, "REDEFINES %s does not name the item just before it", item->redefines);
    item->offset = before->offset;
    item->is_redefined = before->is_redefined = true;
    return MW_OK;
}

static mw_status lay_out(maker *m, mw_cobol_item *item)
{
    m->line = item->line;
    if (!item->children.count) {
        MW_TRY(mw_picture_parse(item->picture_text, &item->picture, m->error));
        item->width = item->picture.width;
    }
    mw_cobol_item *before = NULL;
    MW_EACH (each, &item->children) {
        mw_cobol_item *child = *each;
        MW_TRY(lay_out(m, child));
        m->line = child->line;
        child->offset = item->width;
        if (child->redefines || (child->level == 1 && before))
            MW_TRY(place_over_earlier(m, child, before));
        item->width = MW_MAX(item->width, child->offset + size_of(child));
        if (item->width > MW_MAX_FIXED_RECORD)
            return mw_fail(m->error, "the record is longer than the limit of %d bytes", MW_MAX_FIXED_RECORD);
        before = child;
    }
    return MW_OK;
}

static void set_choice(maker *m, mw_element *port, const char *key, size_t choice)
{
    mw_set(m->document, port, key, mw_schema_prop(port->schema, key)->choices[choice]);
}

static const char *type_of(const mw_picture *picture)
{
    if (!picture->is_number)
        return "string";
    if (picture->usage >= MW_USAGE_FLOAT)
        return "double";
    return picture->scale <= 0 && (int)picture->digits - picture->scale <= MW_SHORT_DIGITS ? "integer" : "decimal";
}

static mw_status add_port(maker *m, mw_cobol_item *item, size_t offset, const char *suffix, bool is_redefined)
{
    if (m->taken.count == MW_MAX_COLUMNS)
        return mw_fail(m->error, "the record has more fields than the limit of %d", MW_MAX_COLUMNS);
    mw_str name = mw_str_of(mw_printf(&m->arena, "%s%s", item->name, suffix));
    mw_element *port = mw_add_named_port(m->document, m->source, &m->taken, name);
    mw_set(m->document, port, "type", type_of(&item->picture));
    if (offset != m->next_offset)
        mw_set_number(m->document, port, "offset", offset);
    mw_set(m->document, port, "picture", item->picture.usage < MW_USAGE_FLOAT ? item->picture_text : NULL);
    set_choice(m, port, "usage", item->picture.usage);
    if (item->picture.is_signed && item->picture.usage == MW_USAGE_DISPLAY)
        set_choice(m, port, "sign", item->picture.sign);
    mw_set(m->document, port, "redefined", is_redefined ? "true" : NULL);
    item->last_port = mw_name(port);
    MW_PUSH(&m->arena, &m->fields, item);
    m->next_offset = offset + item->width;
    return MW_OK;
}

static mw_status add_table(maker *m, const mw_cobol_item *item, size_t offset, bool is_redefined)
{
    if (is_redefined)
        return mw_fail(m->error, "a table of varying length cannot share its bytes with another layout; give its "
                                 "record a copybook of its own");
    for (size_t i = m->fields.count; i--;) {
        if (strcasecmp(m->fields.items[i]->name, item->depending_on) != 0)
            continue;
        if (!m->fields.items[i]->picture.is_number || m->fields.items[i]->picture.scale)
            return mw_fail(m->error, "DEPENDING ON %s does not name a whole number", item->depending_on);
        if (++m->tables > MW_MOST_TABLES)
            return mw_fail(m->error, "the record has more tables of varying length than the limit of %d",
                           MW_MOST_TABLES);
        mw_element *table = mw_add_child(m->document, m->source, "occurs");
        mw_set(m->document, table, "depending-on", m->fields.items[i]->last_port);
        mw_set_number(m->document, table, "offset", offset);
        mw_set_number(m->document, table, "width", item->width);
        mw_set_number(m->document, table, "most", item->occurs);
        return MW_OK;
    }
    return mw_fail(m->error, "DEPENDING ON %s does not name a field before the table", item->depending_on);
}

static mw_status add_item(maker *m, mw_cobol_item *item, size_t offset, const char *suffix, bool is_redefined)
{
    m->line = item->line;
    is_redefined |= item->is_redefined;
    if (item->depending_on)
        MW_TRY(add_table(m, item, offset, is_redefined));
    if (!item->children.count && !item->name)
        return MW_OK;
    for (size_t i = 0; i < MW_MAX(item->occurs, 1); i++, offset += item->width) {
        if (++m->items > MOST_ITEMS)
            return mw_fail(m->error, "the record has more fields than the limit of %d", MW_MAX_COLUMNS);
        const char *numbered = item->occurs ? mw_printf(&m->arena, "%s_%zu", suffix, i + 1) : suffix;
        if (!item->children.count)
            MW_TRY(add_port(m, item, offset, numbered, is_redefined));
        MW_EACH (child, &item->children)
            MW_TRY(add_item(m, *child, offset + (*child)->offset, numbered, is_redefined));
    }
    return MW_OK;
}

static mw_status add_ports(maker *m, mw_str text)
{
    mw_cobol_item root = {0};
    MW_TRY(mw_copybook_parse(&m->arena, text, &root, &m->line, m->error));
    MW_TRY(lay_out(m, &root));
    MW_TRY(add_item(m, &root, 0, "", false));
    if (!m->taken.count)
        return mw_fail(m->error, "the copybook has only FILLER");
    if (mw_get_int(m->source, "record-length") < (int64_t)root.width)
        mw_set_number(m->document, m->source, "record-length", root.width);
    return MW_OK;
}

mw_status mw_add_copybook_ports(const char *path, mw_document *document, mw_element *source, mw_error *error)
{
    maker m = {.document = document, .source = source, .error = error};
    uint32_t first_new_id = document->next_id + 1;
    mw_buf text = {0};
    mw_status status = mw_text_file_read(path, LONGEST_COPYBOOK, &text, error);
    if (status == MW_OK && (status = add_ports(&m, mw_buf_str(&text))) != MW_OK)
        mw_error_prefix(error, "%s:%d", path, m.line);
    for (size_t i = source->children.count; i--;) {
        mw_element *child = source->children.items[i];
        if (mw_element_is(child, "occurs") && (child->id < first_new_id) == (status == MW_OK))
            mw_remove(child);
    }
    mw_buf_free(&text);
    mw_arena_free(&m.arena);
    return status;
}
