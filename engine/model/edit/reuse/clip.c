/* Copying. */
#include "engine/model/edit/reuse/clip.h"

#include "engine/base/file.h"
#include "engine/model/edit/parts.h"
#include "engine/model/edit/reuse/excerpt.h"
#include "engine/model/parameters/namesakes.h"
#include "engine/model/parameters/passwords.h"
#include "engine/model/plan/outermost.h"

const char *mw_clip_noun(mw_clip_kind kind)
{
    static const char *const nouns[] = {[MW_CLIP_NODES] = "node",
                                        [MW_CLIP_GROUPS] = "group",
                                        [MW_CLIP_PORTS] = "port",
                                        [MW_CLIP_SETTINGS] = "setting",
                                        [MW_CLIP_PARAMETERS] = "parameter"};
    return nouns[kind];
}

static mw_element *node_at(const mw_clip *clip, size_t index)
{
    MW_EACH (child, &clip->document->root->children)
        if (mw_is_node(*child) && index-- == 0)
            return *child;
    return NULL;
}

mw_element *mw_clip_holder(const mw_clip *clip)
{
    return node_at(clip, 0);
}

mw_element *mw_clip_port_list(const mw_clip *clip)
{
    return node_at(clip, 1);
}

static void find_parts(mw_arena *arena, const mw_element *parent, mw_tab tab, mw_elements *parts)
{
    MW_EACH (child, &parent->children)
        if ((*child)->schema && (*child)->schema->tab == tab)
            MW_PUSH(arena, parts, *child);
        else
            find_parts(arena, *child, tab, parts);
}

mw_elements mw_parts_on_tab(mw_arena *arena, const mw_element *parent, mw_tab tab)
{
    mw_elements parts = {0};
    find_parts(arena, parent, tab, &parts);
    return parts;
}

/* False for what no paste could place, such as a link or a test. */
static bool kind_of(const mw_copied *copied, mw_clip_kind *kind)
{
    const mw_schema *schema = copied->element ? copied->element->schema : NULL;
    mw_tab tab = copied->port ? MW_TAB_PORTS : schema ? schema->tab : MW_TAB_NONE;
    *kind = schema == &mw_schema_parameter ? MW_CLIP_PARAMETERS
            : tab == MW_TAB_PORTS          ? MW_CLIP_PORTS
            : tab == MW_TAB_GROUPS         ? MW_CLIP_GROUPS
            : tab == MW_TAB_PROPERTIES     ? MW_CLIP_SETTINGS
                                           : MW_CLIP_NODES;
    if (tab == MW_TAB_PORTS)
        return *(copied->port ? copied->port->name : mw_name(copied->element));
    return tab != MW_TAB_NONE || (schema && mw_is_node(copied->element));
}

/* What stands for the element in the clip: it has only its name and format, and is there to hold parts. */
static mw_element *shell_of(mw_document *clip, const mw_element *element)
{
    if (!element->parent)
        return clip->root;
    mw_element *parent = shell_of(clip, element->parent), *shell = mw_child(parent, element->tag);
    if (!shell) {
        shell = mw_add_child(clip, parent, element->tag);
        mw_set(clip, shell, "name", mw_given(element, "name"));
        mw_set(clip, shell, "format", mw_given(element, "format"));
    }
    return shell;
}

/* The later of two with one name counts, so a target's column outweighs the port that feeds it. */
static void list_port(mw_clip *clip, const mw_copied *copied)
{
    mw_document *document = clip->document;
    mw_element *list = mw_clip_port_list(clip) ?: mw_add_child(document, document->root, "source");
    const mw_port *port = copied->port ?: &(mw_port){.name = mw_name(copied->element)};
    mw_element *namesake = mw_child_named(list, "port", port->name);
    if (namesake)
        mw_remove(namesake);
    mw_element *entry = mw_add_typed_port(document, list, port);
    mw_set(document, entry, "column", port->column);
    mw_set(document, entry, "format", port->format ? mw_date_format_text(port->format) : NULL);
    clip->count = list->children.count;
}

/* Those that the mapping declares for the mapplets that were copied. */
static void add_mapplet_parameters(mw_document *clip, const mw_plan *plan)
{
    const mw_element *last = NULL;
    MW_EACH (node, &plan->nodes) {
        const mw_node *call = mw_outermost_node(*node);
        const mw_element *file = (*node)->element->parent;
        if (call == *node || file == last || !mw_document_node(clip, call->name))
            continue;
        last = file;
        MW_EACH_CHILD (inner, file, mw_schema_parameter.tag) {
            const mw_element *own = mw_differing_namesake(plan->document->root, inner);
            if (own && !mw_child_named(clip->root, own->tag, mw_name(own)))
                mw_place_parameter(mw_add_copy(clip, clip->root, own));
        }
    }
}

mw_status mw_clip_make(const mw_plan *plan, const mw_copied_list *chosen, mw_clip *clip, mw_error *error)
{
    const mw_document *document = plan->document;
    mw_arena scratch = {0};
    *clip = (mw_clip){.document = mw_excerpt_new(document, mw_real_path(&scratch, document->path ?: "mapping.xml"))};
    mw_arena_free(&scratch);
    MW_EACH (copied, chosen) {
        mw_clip_kind kind;
        if (!kind_of(copied, &kind))
            continue;
        clip->kind = kind;
        clip->count++;
        if (copied->element)
            mw_add_copy(clip->document, shell_of(clip->document, copied->element->parent), copied->element);
        else
            shell_of(clip->document, copied->port->node->element);
        if (kind == MW_CLIP_PORTS)
            list_port(clip, copied);
    }
    if (!clip->count) {
        mw_document_release(clip->document);
        return mw_fail(error, "only nodes, groups, ports, sort keys and parameters can be copied");
    }
    if (clip->kind == MW_CLIP_NODES)
        add_mapplet_parameters(clip->document, plan);
    mw_excerpt_add_parameters(clip->document, document);
    mw_hide_passwords(clip->document);
    return MW_OK;
}
