/* Lays out a copybook's items, and makes a port of every occurrence of every field. */
#include "engine/base/text_file.h"
#include "engine/io/formats/mainframe/copybook.h"
#include "engine/io/formats/mainframe/mainframe.h"
#include "engine/io/records/layout.h"
#include "engine/io/records/survey.h"
#include "engine/value/numbers/digits.h"

#include <strings.h>

enum { LONGEST_COPYBOOK = 4 << 20, MOST_ITEMS = 10 * MW_MAX_COLUMNS };

typedef struct maker {
    mw_arena arena;
    mw_document *document;
    mw_element *source;
    mw_name_index taken;
    mw_copybook book;
    mw_strings newly_signed, texts_with_point; /* names, for notes */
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

/* Compilers refuse SIGN on a picture with no S, but layouts written by hand have it, and mean the sign. A group's SIGN
 * passes such a field by. */
static mw_status read_picture(maker *m, mw_cobol_item *item)
{
    mw_picture picture = item->picture;
    MW_TRY(mw_picture_parse(item->picture_text, &picture, m->error));
    if (item->has_sign_clause && picture.is_number && !picture.is_signed && !picture.edited &&
        picture.usage == MW_USAGE_DISPLAY) {
        MW_PUSH(&m->arena, &m->newly_signed, item->name ? item->name : "FILLER");
        item->picture_text = mw_printf(&m->arena, "S%s", item->picture_text);
        return mw_picture_parse(item->picture_text, &item->picture, m->error);
    }
    if (item->name && !picture.is_number && strpbrk(item->picture_text, "Vv"))
        MW_PUSH(&m->arena, &m->texts_with_point, item->name);
    item->picture = picture;
    return MW_OK;
}

static mw_status lay_out(maker *m, mw_cobol_item *item)
{
    m->line = item->line;
    if (!item->children.count) {
        MW_TRY(read_picture(m, item));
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
    mw_set(m->document, port, key, mw_prop_choice(mw_prop_of(port, key), choice));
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
    m->next_offset = offset + item->width;
    return MW_OK;
}

static bool is_called(const mw_cobol_item *item, const char *name)
{
    return item->name && strcasecmp(item->name, name) == 0;
}

/* `names` are its own, and then those of any groups around it, from the inside out. */
static bool answers_to(const mw_cobol_item *item, const mw_strings *names)
{
    if (!is_called(item, names->items[0]))
        return false;
    size_t matched = 1;
    for (item = item->parent; item && matched < names->count; item = item->parent)
        matched += is_called(item, names->items[matched]);
    return matched == names->count;
}

/* Keeps the first two. */
static void find_items(const mw_cobol_item *item, const mw_strings *names, const mw_cobol_item *found[2])
{
    if (!found[1] && answers_to(item, names))
        found[found[0] != NULL] = item;
    MW_EACH (child, &item->children)
        find_items(*child, names, found);
}

static bool is_inside(const mw_cobol_item *item, const mw_cobol_item *group)
{
    while (item && item->parent != group)
        item = item->parent;
    return item != NULL;
}

static mw_status find_counter(maker *m, const mw_cobol_item *table, const char **port)
{
    const mw_cobol_item *found[2] = {0};
    find_items(m->book.root, &table->depending_on, found);
    const mw_cobol_item *counter = found[0];
    if (found[1])
        return mw_fail(m->error, "could mean the field of line %d or that of line %d; add OF and the name of its group",
                       counter->line, found[1]->line);
    if (!counter || (!counter->last_port && !counter->children.count))
        return mw_fail(m->error, "does not name a field of the record before the table");
    if (!counter->picture.is_number || counter->picture.scale)
        return mw_fail(m->error, "does not name a whole number");
    for (const mw_cobol_item *around = counter; around; around = around->parent)
        if (around->occurs && !is_inside(table, around))
            return mw_fail(m->error, "could mean any occurrence in the table of line %d", around->line);
    *port = counter->last_port;
    return MW_OK;
}

static const char *listed(maker *m, const mw_strings *names, const char *between)
{
    enum { MOST_LISTED = 8 };
    mw_buf text = {0};
    for (size_t i = 0; i < MW_MIN(names->count, (size_t)MOST_LISTED); i++)
        mw_buf_printf(&text, "%s%s", i ? between : "", names->items[i]);
    if (names->count > MOST_LISTED)
        mw_buf_printf(&text, " and %zu more", names->count - MOST_LISTED);
    return mw_buf_finish(&text, &m->arena);
}

static mw_status add_table(maker *m, const mw_cobol_item *item, size_t offset, bool is_redefined)
{
    if (is_redefined)
        return mw_fail(m->error, "a table of varying length cannot share its bytes with another layout; give its "
                                 "record a copybook of its own");
    if (++m->tables > MW_MOST_TABLES)
        return mw_fail(m->error, "the record has more tables of varying length than the limit of %d", MW_MOST_TABLES);
    const char *counter = NULL;
    if (find_counter(m, item, &counter) != MW_OK) {
        mw_error_prefix(m->error, "DEPENDING ON %s", listed(m, &item->depending_on, " OF "));
        return MW_FAILED;
    }
    mw_element *table = mw_add_child(m->document, m->source, "occurs");
    mw_set(m->document, table, "depending-on", counter);
    mw_set_number(m->document, table, "offset", offset);
    mw_set_number(m->document, table, "width", item->width);
    mw_set_number(m->document, table, "most", item->occurs);
    return MW_OK;
}

static mw_status add_item(maker *m, mw_cobol_item *item, size_t offset, const char *suffix, bool is_redefined)
{
    m->line = item->line;
    is_redefined |= item->is_redefined;
    if (item->depending_on.count)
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
    MW_TRY(mw_copybook_parse(&m->arena, text, &m->book, &m->line, m->error));
    mw_cobol_item *root = m->book.root;
    MW_TRY(lay_out(m, root));
    MW_TRY(add_item(m, root, 0, "", false));
    if (!m->taken.count)
        return mw_fail(m->error, "the copybook has only FILLER");
    if (mw_get_int(m->source, "record-length") < (int64_t)root->width)
        mw_set_number(m->document, m->source, "record-length", root->width);
    return MW_OK;
}

static void add_notes(maker *m, mw_inference *inference)
{
    if (m->book.lone_items.count)
        mw_inference_note(inference, NULL, "level 77 is no part of a record, so there is no port for %s.",
                          listed(m, &m->book.lone_items, ", "));
    if (m->newly_signed.count)
        mw_inference_note(
            inference, NULL,
            "SIGN stands on a picture with no S in %s. It is read as if it had one, so a SEPARATE sign takes a byte.",
            listed(m, &m->newly_signed, ", "));
    if (m->texts_with_point.count)
        mw_inference_note(inference, NULL,
                          "the point that V implies is not in the text of %s, whose picture is read as a string.",
                          listed(m, &m->texts_with_point, ", "));
}

mw_status mw_add_copybook_ports(const char *path, mw_document *document, mw_element *source, mw_inference *inference,
                                mw_error *error)
{
    maker m = {.document = document, .source = source, .error = error};
    uint32_t first_new_id = document->next_id + 1;
    mw_buf text = {0};
    mw_status status = mw_text_file_read(path, LONGEST_COPYBOOK, &text, error);
    if (status == MW_OK && (status = add_ports(&m, mw_buf_str(&text))) != MW_OK)
        mw_error_prefix(error, "%s:%d", path, m.line);
    if (status == MW_OK)
        add_notes(&m, inference);
    for (size_t i = source->children.count; i--;) {
        mw_element *child = source->children.items[i];
        if (mw_element_is(child, "occurs") && (child->id < first_new_id) == (status == MW_OK))
            mw_remove(child);
    }
    mw_buf_free(&text);
    mw_arena_free(&m.arena);
    return status;
}
