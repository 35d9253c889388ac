/* Guesses an XML source's row path and ports from the outline of its files: each kind of element, where it stands. */
#include "engine/io/xml/format.h"

#include "engine/io/file_list.h"
#include "engine/io/records/survey.h"
#include "engine/io/xml/stream.h"

#include <inttypes.h>

/* A sample of so many rows is taken to be so many elements for each. */
enum { ELEMENTS_IN_A_ROW = 100 };

/* An element or attribute, and all others with the same names from the root down. */
typedef struct outline {
    const char *local, *prefix, *uri;
    struct outline *parent;
    MW_VEC(struct outline *) children;
    size_t next_child; /* they mostly come in order, so a search starts at the last one found */
    uint64_t count, in_parent, most_in_parent;
    uint64_t last_parent; /* the parent's count when it was last seen */
    bool is_attribute, has_text;
} outline;

typedef struct outliner {
    mw_xml_stream stream; /* first, as the handlers know only this */
    mw_arena arena;
    outline document, *at;
    size_t kinds;
    uint64_t elements_left;
    bool has_encoding;

    mw_document *mapping;
    mw_element *source;
    mw_name_index taken;
} outliner;

static outline *note(outliner *o, const char *local, const char *prefix, const char *uri, bool is_attribute)
{
    outline *found = NULL;
    uri = uri ? uri : "";
    for (size_t left = o->at->children.count; left-- && !found; o->at->next_child++) {
        outline *child = o->at->children.items[o->at->next_child % o->at->children.count];
        if (child->is_attribute == is_attribute && strcmp(child->local, local) == 0 && strcmp(child->uri, uri) == 0)
            found = child;
    }
    o->at->next_child -= found != NULL;
    if (!found) {
        found = MW_NEW(&o->arena, outline);
        *found = (outline){.local = mw_strdup(&o->arena, local),
                           .prefix = mw_strdup(&o->arena, prefix),
                           .uri = mw_strdup(&o->arena, uri),
                           .parent = o->at,
                           .is_attribute = is_attribute};
        MW_PUSH(&o->arena, &o->at->children, found);
        o->kinds++;
    }
    found->in_parent = found->last_parent == o->at->count ? found->in_parent + 1 : 1;
    found->most_in_parent = MW_MAX(found->most_in_parent, found->in_parent);
    found->last_parent = o->at->count;
    found->count++;
    return found;
}

static mw_status on_open(mw_xml_stream *stream, const mw_xml_tag *tag)
{
    outliner *o = (outliner *)stream;
    if (!o->elements_left--)
        return MW_END;
    o->at = note(o, tag->local, tag->prefix, tag->uri, false);
    for (const mw_xml_attribute *each = tag->attributes; each && each != tag->attributes + tag->attribute_count; each++)
        if (!each->uri || strcmp(each->uri, MW_XML_INSTANCE_NAMESPACE) != 0)
            note(o, each->local, each->prefix, each->uri, true);
    if (o->kinds > MW_MAX_COLUMNS)
        return mw_fail(&stream->error, "there are more kinds of element than the limit of %d", MW_MAX_COLUMNS);
    return MW_OK;
}

static mw_status on_text(mw_xml_stream *stream, mw_str text)
{
    ((outliner *)stream)->at->has_text |= mw_str_trim(text).size > 0;
    return MW_OK;
}

static mw_status on_close(mw_xml_stream *stream)
{
    outliner *o = (outliner *)stream;
    o->at = o->at->parent;
    return MW_OK;
}

/* MW_END when the sample is full. */
static mw_status outline_file(outliner *o, const mw_inflow_options *options, mw_error *error)
{
    mw_inflow *inflow;
    MW_TRY(mw_inflow_open(options, &inflow, error));
    mw_buf text = {0};
    mw_status status = MW_OK;
    o->document.count++;
    for (bool is_last = false; status == MW_OK && !is_last; text.size = 0) {
        status = mw_inflow_read(inflow, NULL, MW_RECORD_BLOCK_SIZE, &text, error);
        is_last = status == MW_END;
        o->stream.is_utf8 = o->has_encoding || mw_inflow_marked_encoding(inflow);
        if (status == MW_OK || is_last)
            status = mw_xml_stream_feed(&o->stream, mw_buf_str(&text), is_last, error);
    }
    if (status == MW_FAILED)
        mw_error_prefix(error, "%s:%" PRIu64, options->path, mw_xml_stream_line(&o->stream));
    mw_xml_stream_end(&o->stream);
    mw_buf_free(&text);
    mw_inflow_close(inflow);
    return status;
}

bool mw_is_xml_data(const char *path)
{
    outliner o = {.stream = {.open = on_open, .text = on_text, .close = on_close}, .elements_left = 1};
    o.at = &o.document;
    mw_error ignored;
    if (!mw_path_is_stream(path))
        outline_file(&o, &(mw_inflow_options){.path = path}, &ignored);
    bool is_data = o.document.children.count && !mw_name_equal(o.document.children.items[0]->local, "mapping");
    mw_arena_free(&o.arena);
    return is_data;
}

static size_t count_elements(const outline *parent, outline **last)
{
    size_t count = 0;
    MW_EACH (child, &parent->children)
        if (!(*child)->is_attribute) {
            *last = *child;
            count++;
        }
    return count;
}

/* Of the elements that repeat and stand inside none that does, the commonest; one with parts before one without. */
static outline *commonest_repeat(const outline *parent)
{
    outline *best = NULL;
    MW_EACH (child, &parent->children) {
        outline *found = (*child)->most_in_parent > 1 ? *child : commonest_repeat(*child);
        if (found && (!best || (!found->children.count == !best->children.count ? found->count > best->count
                                                                                : found->children.count > 0)))
            best = found;
    }
    return best;
}

/* With nothing that repeats, the file has one row: the first element that is more than a wrapper. */
static outline *guess_row(const outliner *o)
{
    outline *row = commonest_repeat(&o->document), *only = NULL;
    if (row)
        return row;
    for (row = o->document.children.items[0]; count_elements(row, &only) == 1 && only->children.count;)
        row = only;
    return row;
}

static outline *follow_row_path(const mw_xml_match *match, const mw_xml_match *row, outline *at)
{
    if (match == row)
        return at;
    const mw_xml_match *next = match->children.items[0];
    outline *found = NULL;
    MW_EACH (child, &at->children)
        if (!found && !(*child)->is_attribute && mw_xml_is_named(&next->name, (*child)->local, (*child)->uri))
            found = follow_row_path(next, row, *child);
    return found;
}

static const char *prefix_for(outliner *o, const outline *named)
{
    if (strcmp(named->uri, (const char *)XML_XML_NAMESPACE) == 0)
        return "xml";
    mw_strings taken = {0};
    MW_EACH_CHILD (declared, o->source, "namespace") {
        const char *prefix = mw_given(declared, "prefix"), *uri = mw_given(declared, "uri");
        if (prefix && uri && strcmp(uri, named->uri) == 0)
            return prefix;
        MW_PUSH(&o->arena, &taken, prefix ? prefix : "");
    }
    mw_element *added = mw_add_child(o->mapping, o->source, "namespace");
    mw_set(o->mapping, added, "prefix", mw_name_unique(&o->arena, named->prefix ? named->prefix : "ns", &taken));
    mw_set(o->mapping, added, "uri", named->uri);
    return mw_given(added, "prefix");
}

/* A name with no prefix matches any namespace, so one is needed only to tell namesakes apart. */
static const char *step_to(outliner *o, const outline *named)
{
    bool needs_prefix = named->is_attribute;
    MW_EACH (sibling, &named->parent->children)
        needs_prefix |= *sibling != named && !(*sibling)->is_attribute && strcmp((*sibling)->local, named->local) == 0;
    const char *prefix = needs_prefix && *named->uri ? prefix_for(o, named) : "";
    return mw_printf(&o->arena, "%s%s%s%s", named->is_attribute ? "@" : "", prefix, *prefix ? ":" : "", named->local);
}

static const char *path_to(outliner *o, const outline *element)
{
    return element->parent ? mw_printf(&o->arena, "%s/%s", path_to(o, element->parent), step_to(o, element)) : "";
}

static const char *joined(outliner *o, const char *before, const char *between, const char *after)
{
    return *before ? mw_printf(&o->arena, "%s%s%s", before, between, after) : after;
}

static void add_port(outliner *o, const char *name, const char *path, const outline *repeated)
{
    mw_element *port = mw_add_named_port(o->mapping, o->source, &o->taken, mw_str_of(name));
    if (strcmp(mw_name(port), path) != 0)
        mw_set(o->mapping, port, "path", path);
    if (repeated)
        mw_set(o->mapping, port, "description",
               mw_printf(&o->arena, "Only the first of up to %" PRIu64 " <%s>. For them all, set row-path to %s.",
                         repeated->most_in_parent, repeated->local, path_to(o, repeated)));
}

/* `name` and `path` lead to the element. `except` is the child that leads to the rows; `repeated` is the nearest
 * element on the way of which only the first is read. */
static void add_ports(outliner *o, const outline *element, const char *name, const char *path, const outline *except,
                      const outline *repeated)
{
    outline *last;
    if (!except && (element->has_text || !element->children.count))
        add_port(o, *name ? name : element->local, *path ? path : ".", repeated);
    bool is_prose = !except && element->has_text && count_elements(element, &last);
    MW_EACH (each, &element->children) {
        const outline *child = *each;
        bool repeats = child->most_in_parent > 1;
        if (child == except || (is_prose && !child->is_attribute) || (except && repeats))
            continue;
        const char *step = repeats ? mw_printf(&o->arena, "%s[1]", step_to(o, child)) : step_to(o, child);
        add_ports(o, child, joined(o, name, "_", child->local), joined(o, path, "/", step), NULL,
                  repeats ? child : repeated);
    }
}

/* Of the root, only attributes: rows would have to wait for what stands at the end of the file. */
static void add_ancestor_ports(outliner *o, const outline *inner, const char *path)
{
    const outline *element = inner->parent;
    if (!element->parent)
        return;
    add_ancestor_ports(o, element, mw_printf(&o->arena, "%s/..", path));
    if (element->most_in_parent > 1) {
        add_ports(o, element, element->local, path, inner, NULL);
        return;
    }
    MW_EACH (child, &element->children)
        if ((*child)->is_attribute)
            add_port(o, joined(o, element->local, "_", (*child)->local), joined(o, path, "/", step_to(o, *child)),
                     NULL);
}

static mw_status infer(outliner *o, const mw_record_survey *survey)
{
    mw_strings paths;
    MW_TRY(mw_survey_paths(survey, &o->arena, &paths));
    const mw_xml_source *source = mw_endpoint_of(survey->node)->data;
    o->has_encoding = source->has_encoding;
    o->stream.encoding_hint = MW_XML_ENCODING_HINT;
    MW_EACH (path, &paths) {
        mw_inflow_options options = {.path = *path, .encoding = source->base.encoding, .cancel = survey->cancel};
        mw_status status = outline_file(o, &options, survey->error);
        if (status == MW_END)
            break;
        MW_TRY(status);
    }
    const mw_xml_pattern *pattern = &source->pattern;
    const outline *row = pattern->row ? follow_row_path(pattern->document, pattern->row, &o->document) : guess_row(o);
    if (!row)
        return mw_fail(survey->error, "%s has no element at row-path %s; its rows may be %s", paths.items[0],
                       pattern->row_path, path_to(o, guess_row(o)));
    if (!pattern->row)
        mw_set(o->mapping, o->source, "row-path", path_to(o, row));
    add_ancestor_ports(o, row, "..");
    add_ports(o, row, "", "", NULL, NULL);
    return mw_type_new_ports(survey, o->mapping, o->source, o->taken.count, NULL);
}

mw_status mw_xml_infer_ports(const mw_node *node, mw_document *document, mw_element *element, mw_inference *inference,
                             mw_error *error)
{
    outliner o = {.stream = {.open = on_open, .text = on_text, .close = on_close},
                  .elements_left = inference->rows ? inference->rows * ELEMENTS_IN_A_ROW : UINT64_MAX,
                  .mapping = document,
                  .source = element};
    o.at = &o.document;
    mw_status status = infer(
        &o, &(mw_record_survey){.node = node, .rows = inference->rows, .cancel = inference->cancel, .error = error});
    mw_arena_free(&o.arena);
    return status;
}
