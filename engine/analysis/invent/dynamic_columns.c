/* With those sources closed, a check reports each name that they lack. Types are then tried for as long as they make
 * the errors fewer. */
#include "engine/analysis/invent/dynamic_columns.h"

#include "engine/analysis/coverage/deadline.h"
#include "engine/analysis/invent/sources.h"
#include "engine/expr/lexer.h"
#include "engine/model/check/check.h"
#include "engine/model/check/port_rules.h"
#include "engine/model/plan/kind.h"

#include <ctype.h>

enum { MOST_SECONDS = 2 };

typedef struct column {
    mw_element *port;
    const char *used_as; /* its name where it was missed */
} column;

typedef MW_VEC(column) columns;

typedef struct completion {
    mw_arena arena;
    const mw_invent_options *options;
    const mw_plan *open; /* of the mapping as it is */
    mw_document *document;
    mw_bindings bindings;
    mw_elements sources;
    columns added;
    mw_name_index asked; /* each node, with a name that was wanted of it */
    mw_deadline deadline;
} completion;

static bool must_stop(const completion *self)
{
    return mw_is_raised(self->options->cancel) || mw_is_past(&self->deadline);
}

static mw_element *add_port(completion *self, mw_element *source, const char *name)
{
    mw_element *port = mw_add_child(self->document, source, "port");
    mw_set(self->document, port, "name", name);
    return port;
}

typedef struct want {
    const char *name, *used_as;
    const char *type; /* or NULL */
} want;

static const mw_node *open_node_behind(const completion *self, const mw_element *link)
{
    mw_error ignored;
    const char *from = mw_given(link, "from");
    const mw_output *output = from ? mw_plan_output(self->open, from, &ignored) : NULL;
    return output && output->is_open && !output->node->owner ? output->node : NULL;
}

static size_t prefix_size(const mw_element *link)
{
    return strlen(mw_given(link, "prefix") ?: "");
}

static bool may_bring(const completion *self, const mw_element *link, const char *name)
{
    size_t size = prefix_size(link);
    return (!mw_child(link, "port") || mw_get_bool(link, "rest")) && open_node_behind(self, link) &&
           (!size || (strlen(name) > size && strncasecmp(name, mw_given(link, "prefix"), size) == 0));
}

static void ask_of(completion *self, const mw_node *node, want wanted)
{
    if (!node || !mw_name_is_valid(wanted.name) ||
        !mw_name_index_add(&self->arena, &self->asked, mw_printf(&self->arena, "%s %s", node->name, wanted.name), 0))
        return;
    MW_EACH (source, &self->sources)
        if ((*source)->id == node->element->id && !mw_child_named(*source, "port", wanted.name)) {
            mw_element *port = add_port(self, *source, wanted.name);
            mw_set(self->document, port, "type", wanted.type ?: "string");
            MW_PUSH(&self->arena, &self->added, {port, mw_strdup(&self->arena, wanted.used_as)});
        }
    const mw_element *best = NULL;
    MW_EACH_CHILD (link, node->element, "input")
        if (may_bring(self, link, wanted.name) && (!best || prefix_size(link) > prefix_size(best)))
            best = link;
    MW_EACH_CHILD (link, node->element, "input")
        if (link == best || (node->kind->takes_any_groups && may_bring(self, link, wanted.name)))
            ask_of(self, open_node_behind(self, link),
                   (want){wanted.name + prefix_size(link), wanted.used_as, wanted.type});
}

/* A name that the rules of a dynamic port take, made from the letters of its pattern; or NULL. */
static const char *member_name(mw_arena *arena, const mw_element *dynamic)
{
    mw_buf letters = {0};
    const char *pattern = mw_given(dynamic, "match") ?: mw_printf(arena, "%s_1", mw_name(dynamic));
    for (const char *at = pattern; *at && *at != '|'; at++)
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '[')
            at += strcspn(at, "]") - 1;
        else if (isalnum((unsigned char)*at) || *at == '_')
            mw_buf_add_byte(&letters, *at);
    const char *stem = mw_buf_finish(&letters, arena);
    const char *names[] = {mw_printf(arena, "%s1", stem), mw_printf(arena, "a%s", stem), mw_printf(arena, "%sa", stem),
                           stem};
    for (size_t i = 0; i < MW_COUNT(names); i++)
        if (mw_name_is_valid(names[i]) && mw_dynamic_port_takes(dynamic, names[i], mw_declared_type(dynamic)))
            return names[i];
    return NULL;
}

static void ask_for_missed(completion *self, const mw_diag *diag)
{
    const mw_node *node = mw_plan_node_of(self->open, diag->place.node);
    const mw_element *element = mw_document_find(self->document, diag->place.element);
    bool is_unknown = strcmp(diag->code, "unknown-port") == 0;
    if (!node || !element || diag->level != MW_ERROR)
        return;
    if (is_unknown && diag->expression) {
        const char *name = mw_str_copy(&self->arena, mw_span_text(diag->expression, diag->span));
        ask_of(self, node, (want){name, name, NULL});
    } else if (is_unknown && mw_element_is(element, "port") && mw_element_is(element->parent, "input")) {
        ask_of(self, open_node_behind(self, element->parent),
               (want){mw_given(element, "from") ?: mw_name(element), mw_name(element), mw_given(element, "type")});
    } else if (is_unknown && diag->place.property && mw_prop_of(element, diag->place.property)) {
        mw_strings names = mw_get_names(&self->arena, element, diag->place.property);
        MW_EACH (name, &names)
            if (!mw_ports_find(&node->own_ports, *name) &&
                !(node->inputs.count && mw_ports_find(&node->inputs.items[0]->ports, *name)))
                ask_of(self, node, (want){*name, *name, NULL});
    } else if (strcmp(diag->code, "dynamic-port") == 0 && mw_element_is(element, "dynamic")) {
        const char *name = member_name(&self->arena, element);
        ask_of(self, name ? node : NULL, (want){name, mw_name(element), mw_given(element, "type")});
    }
}

/* A target's column that nothing feeds is no error, so no check reports it. */
static void ask_for_written(completion *self)
{
    MW_EACH (node, &self->open->nodes)
        if ((*node)->kind->role == MW_TARGET && !(*node)->owner)
            MW_EACH (port, &(*node)->own_ports)
                if (!(*port)->from && (*port)->element)
                    ask_of(self, *node, (want){(*port)->name, (*port)->name, mw_given((*port)->element, "type")});
}

static mw_plan *check(const completion *self)
{
    mw_document *copy = mw_document_copy(self->document);
    mw_plan *plan = mw_check(copy, &self->bindings, MW_TO_DESIGN);
    mw_document_release(copy);
    return plan;
}

static bool names_column(const char *expression, const column *sought)
{
    mw_lexer lexer = {.text = mw_str_of(expression)};
    size_t size = strlen(sought->used_as);
    for (mw_token token; (token = mw_lexer_next(&lexer)).kind != MW_TOKEN_END;)
        if (token.kind == MW_TOKEN_NAME && token.span.end - token.span.start == size &&
            strncasecmp(expression + token.span.start, sought->used_as, size) == 0)
            return true;
    return false;
}

/* The strings among the added columns that this part of an expression names. */
static columns suspects_in(completion *self, const char *text)
{
    columns found = {0};
    MW_EACH (each, &self->added)
        if (mw_declared_type(each->port) == MW_STRING && names_column(text, each))
            MW_PUSH(&self->arena, &found, *each);
    return found;
}

/* Columns that are used under one name, as behind a Union, keep one type. */
static void set_types(completion *self, const column *first, size_t count, const char *type)
{
    bool is_decimal = strcmp(type, "decimal") == 0;
    for (size_t i = 0; i < count; i++)
        MW_EACH (each, &self->added)
            if (mw_name_equal(each->used_as, first[i].used_as)) {
                mw_set(self->document, each->port, "type", type);
                mw_set(self->document, each->port, "precision", is_decimal ? "18" : NULL);
                mw_set(self->document, each->port, "scale", is_decimal ? "2" : NULL);
            }
}

/* Mending an error can bring to light others that it hid, later in the mapping or around it in its expression. */
static bool is_better(const mw_plan *after, const mw_plan *before, const mw_diag *fault)
{
    size_t others = 0, earlier = 0;
    MW_EACH (diag, &after->diags.list) {
        bool is_there = (*diag)->level == MW_ERROR && (*diag)->place.element == fault->place.element;
        if (is_there && (*diag)->span.start >= fault->span.start && (*diag)->span.end <= fault->span.end)
            return false;
        others += (*diag)->level == MW_ERROR && (*diag)->place.line < fault->place.line;
    }
    MW_EACH (diag, &before->diags.list)
        earlier += (*diag)->level == MW_ERROR && (*diag)->place.line < fault->place.line;
    return others <= earlier;
}

static bool try_types(completion *self, const mw_plan *before, const mw_diag *fault, const column *first, size_t count)
{
    static const char *const types[] = {"decimal", "date"};
    for (size_t i = 0; count && i < MW_COUNT(types) && !must_stop(self); i++) {
        set_types(self, first, count, types[i]);
        mw_plan *after = check(self);
        bool is_mended = is_better(after, before, fault);
        mw_plan_free(after);
        if (is_mended)
            return true;
        set_types(self, first, count, "string");
    }
    return false;
}

/* A column may also be read through a port of another name, so all are tried last. */
static bool retype_for(completion *self, const mw_plan *plan, const mw_diag *fault)
{
    columns named = suspects_in(self, mw_str_copy(&self->arena, mw_span_text(fault->expression, fault->span)));
    for (size_t i = 0; i < named.count; i++)
        if (try_types(self, plan, fault, &named.items[i], 1))
            return true;
    if (named.count > 1 && try_types(self, plan, fault, named.items, named.count))
        return true;
    for (size_t i = 0; !named.count && i < self->added.count; i++)
        if (mw_declared_type(self->added.items[i].port) == MW_STRING &&
            try_types(self, plan, fault, &self->added.items[i], 1))
            return true;
    return false;
}

/* Returns whether it has changed anything. */
static bool improve(completion *self)
{
    mw_plan *plan = check(self);
    size_t known = self->added.count;
    MW_EACH (diag, &plan->diags.list)
        ask_for_missed(self, *diag);
    bool is_changed = self->added.count > known;
    MW_EACH (diag, &plan->diags.list)
        if (!is_changed && (*diag)->level == MW_ERROR && (*diag)->expression)
            is_changed = retype_for(self, plan, *diag);
    mw_plan_free(plan);
    return is_changed;
}

/* A source with no port would hide what is missed behind it, so each has a spare one meanwhile. */
static void complete(completion *self)
{
    static const char spare_name[] = "column_1";
    mw_elements spares = {0};
    MW_EACH (source, &self->sources) {
        mw_set(self->document, *source, "dynamic", "false");
        if (!mw_child(*source, "port"))
            MW_PUSH(&self->arena, &spares, add_port(self, *source, spare_name));
    }
    ask_for_written(self);
    while (!must_stop(self) && improve(self))
        continue;
    MW_EACH (column_added, &self->added)
        MW_EACH (spare, &spares)
            if (!(*spare)->is_removed && (*spare)->parent == column_added->port->parent)
                mw_remove(*spare);
    MW_EACH (source, &self->sources)
        mw_set(self->document, *source, "dynamic", "true");
}

mw_document *mw_with_dynamic_columns(const mw_invent_options *options, const mw_plan *declared)
{
    completion self = {
        .options = options, .open = declared, .bindings = declared->bindings, .deadline = mw_deadline_in(MOST_SECONDS)};
    self.bindings.source_texts = (mw_binding_list){0};
    MW_EACH (each, &declared->nodes) {
        const mw_node *node = *each;
        if (node->kind->role != MW_SOURCE || !mw_is_invented(options, node))
            continue;
        MW_PUSH(&self.arena, &self.bindings.source_texts, {node->name, ""});
        if (node->owner || !mw_endpoint_of(node)->is_open)
            continue;
        self.document = self.document ?: mw_document_copy(options->document);
        MW_PUSH(&self.arena, &self.sources, mw_document_find(self.document, node->element->id));
    }
    if (self.document)
        complete(&self);
    mw_arena_free(&self.arena);
    return self.document ?: mw_document_retain(options->document);
}
