/* Reads XML files into their outline, in one pass that also guesses types. */
#include "engine/io/formats/xml/outline.h"

#include "engine/base/file.h"
#include "engine/base/name.h"
#include "engine/io/bytes/paths.h"
#include "engine/io/bytes/peek.h"
#include "engine/io/formats/xml/format.h"
#include "engine/model/xml/markup.h"

#include <inttypes.h>

enum { LONGEST_GUESSED = 4096 };

typedef struct name {
    const char *local, *prefix, *uri;
    bool is_attribute;
} name;

static int compare_to(const mw_outline *child, const name *wanted)
{
    int order = child->is_attribute - wanted->is_attribute;
    order = order ? order : strcmp(child->local, wanted->local);
    return order ? order : strcmp(child->uri, wanted->uri);
}

static mw_outline *add_child(mw_outliner *o, const name *wanted, size_t sorted_at)
{
    mw_outline *parent = o->at, *added = MW_NEW(o->arena, mw_outline);
    *added = (mw_outline){.local = mw_strdup(o->arena, wanted->local),
                          .prefix = mw_strdup(o->arena, wanted->prefix),
                          .uri = mw_strdup(o->arena, wanted->uri),
                          .parent = parent,
                          .position = parent->children.count,
                          .is_attribute = wanted->is_attribute};
    for (size_t i = sorted_at ? sorted_at - 1 : 0; i <= sorted_at && i < parent->by_name.count; i++) {
        mw_outline *beside = parent->by_name.items[i];
        if (!added->is_attribute && !beside->is_attribute && strcmp(beside->local, added->local) == 0)
            o->has_namesakes = added->has_namesake = beside->has_namesake = true;
    }
    MW_PUSH(o->arena, &parent->children, added);
    MW_INSERT(o->arena, &parent->by_name, sorted_at, added);
    parent->has_elements |= !added->is_attribute;
    o->kinds++;
    return added;
}

static mw_outline *find_child(mw_outliner *o, const name *wanted)
{
    const mw_outline *parent = o->at;
    if (parent->next_child < parent->children.count && !compare_to(parent->children.items[parent->next_child], wanted))
        return parent->children.items[parent->next_child];
    size_t low = 0, high = parent->by_name.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = compare_to(parent->by_name.items[middle], wanted);
        if (!order)
            return parent->by_name.items[middle];
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return add_child(o, wanted, low);
}

static mw_outline *count_child(mw_outliner *o, const char *local, const char *prefix, const char *uri,
                               bool is_attribute)
{
    mw_outline *found = find_child(o, &(name){local, prefix, uri ? uri : "", is_attribute});
    o->at->next_child = found->position + 1;
    found->in_parent = found->last_parent == o->at->count ? found->in_parent + 1 : 1;
    found->parents += found->in_parent == 1;
    found->most_in_parent = MW_MAX(found->most_in_parent, found->in_parent);
    found->last_parent = o->at->count;
    found->count++;
    return found;
}

static void guess_from_text(mw_outliner *o, mw_outline *holder)
{
    if (o->text_size > LONGEST_GUESSED)
        holder->guess.is_text = true;
    else if (o->guesser)
        mw_guess_from(o->guesser, &holder->guess, mw_buf_str(&o->text));
}

static void count_attribute(mw_outliner *o, const mw_xml_attribute *attribute)
{
    if (attribute->uri && strcmp(attribute->uri, MW_XML_INSTANCE_NAMESPACE) == 0) {
        o->has_instance_types |= strcmp(attribute->local, "type") == 0;
        return;
    }
    mw_outline *found = count_child(o, attribute->local, attribute->prefix, attribute->uri, true);
    o->text.size = 0;
    mw_xml_add_value(attribute, &o->text);
    o->text_size = o->text.size;
    found->text_size += o->text_size;
    guess_from_text(o, found);
}

static mw_status on_open(mw_xml_stream *stream, const mw_xml_tag *tag)
{
    mw_outliner *o = (mw_outliner *)stream;
    if (!o->elements_left--)
        return MW_END;
    o->at = count_child(o, tag->local, tag->prefix, tag->uri, false);
    o->at->next_child = 0;
    for (size_t i = 0; i < tag->attribute_count; i++)
        count_attribute(o, &tag->attributes[i]);
    o->text.size = o->text_size = 0;
    o->is_leaf = true;
    if (o->kinds > MW_MAX_COLUMNS)
        return mw_fail(&stream->error, "there are more kinds of element than the limit of %d", MW_MAX_COLUMNS);
    return MW_OK;
}

static mw_status on_text(mw_xml_stream *stream, mw_str text)
{
    mw_outliner *o = (mw_outliner *)stream;
    o->at->has_text = o->at->has_text || mw_str_trim(text).size;
    o->at->text_size += o->at->has_text ? text.size : 0;
    o->text_size += text.size;
    if (o->is_leaf && !o->at->guess.is_text && o->text_size <= LONGEST_GUESSED)
        mw_buf_add_str(&o->text, text);
    return MW_OK;
}

static mw_status on_close(mw_xml_stream *stream)
{
    mw_outliner *o = (mw_outliner *)stream;
    if (o->is_leaf)
        guess_from_text(o, o->at);
    o->is_leaf = false;
    o->at = o->at->parent;
    return MW_OK;
}

mw_status mw_outline_file(mw_outliner *o, const mw_inflow_options *options, mw_error *error)
{
    mw_inflow *inflow;
    MW_TRY(mw_inflow_open(options, &inflow, error));
    mw_buf text = {0};
    mw_status status = MW_OK;
    o->stream =
        (mw_xml_stream){.open = on_open, .text = on_text, .close = on_close, .encoding_hint = MW_XML_ENCODING_HINT};
    o->at = &o->document;
    o->document.count++;
    for (bool is_last = false; status == MW_OK && !is_last; text.size = 0) {
        status = mw_inflow_read(inflow, NULL, MW_RECORD_BLOCK_SIZE, &text, error);
        is_last = status == MW_END;
        o->stream.is_utf8 = o->has_encoding || mw_inflow_marked_encoding(inflow);
        if (status == MW_OK || is_last)
            status = mw_xml_stream_feed(&o->stream, mw_buf_str(&text), is_last, error);
    }
    if (status == MW_FAILED)
        mw_error_at_line(error, mw_inflow_name(inflow), mw_xml_stream_line(&o->stream));
    mw_xml_stream_end(&o->stream);
    mw_buf_free(&text);
    mw_buf_free(&o->text);
    mw_inflow_close(inflow);
    return status;
}

/* For a file whose encoding or DOCTYPE stops the parser before its root. Empty when it shows none. */
static const char *skim_root(mw_arena *arena, const char *path)
{
    mw_buf start = {0};
    mw_error ignored;
    mw_read_start(path, &start, &ignored);
    size_t kept = 0;
    for (size_t i = 0; i < start.size; i++) /* UTF-16 has a zero beside each letter */
        if (start.data[i])
            start.data[kept++] = start.data[i];
    start.size = kept;
    const char *root = mw_str_copy(arena, mw_skim_root_name(mw_buf_text(&start))), *colon = strchr(root, ':');
    mw_buf_free(&start);
    return colon ? colon + 1 : root;
}

/* "" when the file is no XML. */
static const char *root_name(mw_arena *arena, const char *path)
{
    mw_outliner o = {.arena = arena, .elements_left = 1};
    mw_error ignored;
    if (!mw_path_is_stream(path))
        mw_outline_file(&o, &(mw_inflow_options){.path = path}, &ignored);
    return o.document.children.count ? o.document.children.items[0]->local : skim_root(arena, path);
}

bool mw_is_xml_mapping(const char *path)
{
    mw_arena arena = {0};
    bool is_mapping = !mw_path_is_stream(path) && mw_name_equal(root_name(&arena, path), "mapping");
    mw_arena_free(&arena);
    return is_mapping;
}

bool mw_is_xml_data(const char *path)
{
    mw_arena arena = {0};
    const char *root = root_name(&arena, path);
    bool is_data = *root && !mw_name_equal(root, "mapping");
    mw_arena_free(&arena);
    return is_data;
}
