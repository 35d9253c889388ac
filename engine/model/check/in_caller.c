/* The outermost caller is checked as usual, so its rows are exactly a run's. Its plan is then turned inside out. */
#include "engine/model/check/in_caller.h"

#include "engine/base/file.h"
#include "engine/model/check/graph.h"
#include "engine/model/parameters/namesakes.h"

static void release_document(void *document)
{
    mw_document_release(document);
}

static bool is_inside(const mw_node *node, const mw_node *call)
{
    while (node && node->owner != call)
        node = node->owner;
    return node != NULL;
}

/* NULL when the name is not of something inside the call. */
static const char *inner_name(const char *name, const char *call)
{
    size_t size = strlen(call);
    return strncmp(name, call, size) == 0 && name[size] == '/' ? name + size + 1 : NULL;
}

/* An Input then depends on the caller's nodes as a Mapplet does on its own, and shows no link to edit. */
static void hide_links_to_caller(mw_plan *plan, mw_node *node)
{
    if (node->kind->input_group_count || node->kind->takes_any_groups)
        return;
    MW_EACH (input, &node->inputs)
        MW_EACH (link, &(*input)->links)
            MW_PUSH(&plan->arena, &node->callees, (*link)->node);
    node->inputs.count = 0;
    node->input_names = (mw_name_index){0};
}

static void turn_nodes(mw_plan *plan, const mw_node *call, const mw_node *first, const char *caller_file)
{
    mw_arena *arena = &plan->arena;
    const char *call_name = call->name;
    mw_node *outside = MW_NEW(arena, mw_node);
    *outside = *first;
    outside->name = caller_file;
    outside->location = caller_file;
    outside->owner = NULL;
    MW_EACH (node, &plan->nodes)
        (*node)->name = is_inside(*node, call) ? inner_name((*node)->name, call_name)
                                               : mw_printf(arena, "%s/%s", caller_file, (*node)->name);
    plan->node_names = (mw_name_index){0};
    plan->nodes_by_id = MW_NEW_ARRAY(arena, const mw_node *, (size_t)plan->document->next_id + 1);
    MW_EACH (each, &plan->nodes) {
        mw_node *node = *each;
        mw_name_index_add(arena, &plan->node_names, node->name, node->index);
        if (node->owner != call) {
            node->owner = node->owner ?: outside;
            continue;
        }
        node->owner = NULL;
        plan->nodes_by_id[node->element->id] = node;
        hide_links_to_caller(plan, node);
    }
}

static void keep_own_state_keys(mw_plan *plan, const char *call)
{
    size_t kept = 0;
    MW_EACH (key, &plan->state_keys)
        if (inner_name(key->name, call))
            plan->state_keys.items[kept++] = (mw_state_key){key->kind, inner_name(key->name, call)};
    plan->state_keys.count = kept;
}

static bool is_among(const mw_diags *diags, const mw_diag *wanted)
{
    MW_EACH (diag, &diags->list)
        if ((*diag)->message == wanted->message)
            return true;
    return false;
}

static void turn_problems(mw_plan *plan, const mw_diags *own, const mw_node *first, const char *caller_file)
{
    mw_diags of_caller = plan->diags;
    plan->diags = (mw_diags){.arena = &plan->arena, .errors = own->errors, .warnings = own->warnings};
    MW_EACH (diag, &own->list) {
        mw_diag *copy = MW_NEW(&plan->arena, mw_diag);
        *copy = **diag;
        MW_PUSH(&plan->arena, &plan->diags.list, copy);
    }
    if (own->errors) /* the caller's are then likely to be mere consequences */
        return;
    MW_EACH (diag, &of_caller.list)
        if ((*diag)->level == MW_ERROR && !is_among(own, *diag))
            mw_diags_warning(&plan->diags, (*diag)->code, mw_place_of(&plan->arena, first->element, NULL),
                             "%s has an error%s%s: %s", caller_file, (*diag)->place.path ? " at " : "",
                             (*diag)->place.path ?: "", (*diag)->message);
}

/* Whoever edits such a parameter would otherwise see nothing change. */
static void report_overruled_parameters(mw_plan *plan)
{
    MW_EACH_CHILD (parameter, plan->document->root, mw_schema_parameter.tag) {
        const mw_document *first = NULL;
        for (const mw_caller *caller = plan->bindings.caller; caller; caller = caller->bindings->caller)
            if (mw_child_named(caller->document->root, parameter->tag, mw_name(parameter)))
                first = caller->document;
        if (first && mw_differing_namesake(first->root, parameter))
            mw_diags_warning(&plan->diags, "overruled-parameter", mw_place_of(&plan->arena, parameter, NULL),
                             "%s declares $$%s otherwise, and that counts for its rows", mw_path_base(first->path),
                             mw_name(parameter));
    }
}

/* False, and no change, when the plan has none of the mapplet's nodes. */
static bool turn_inside_out(mw_plan *plan, const mw_edited_mapplet *mapplet, const mw_bindings *bindings)
{
    const mw_node *call = mw_plan_node(plan, mapplet->call), *first = NULL;
    MW_EACH (node, &plan->nodes)
        if (call && !first && (*node)->owner == call)
            first = *node;
    if (!first)
        return false;
    const char *caller_file = mw_strdup(&plan->arena, mw_path_base(plan->document->path));
    const mw_document *owner_of_histories = mw_saved_document(plan);
    mw_builder builder = {.plan = plan, .arena = &plan->arena, .diags = &plan->diags};
    mw_on_plan_free(&builder, release_document, (mw_document *)plan->document);
    plan->document = mw_document_retain(mapplet->document);
    plan->name = mw_document_name(&plan->arena, plan->document);
    plan->bindings = *bindings;
    plan->bindings.saved = owner_of_histories;
    keep_own_state_keys(plan, call->name);
    turn_nodes(plan, call, first, caller_file);
    turn_problems(plan, mapplet->problems, first, caller_file);
    report_overruled_parameters(plan);
    if (!plan->diags.errors)
        mw_report_dead_ends(&builder);
    mw_diags_sort(&plan->diags);
    return true;
}

mw_outermost mw_find_outermost(mw_arena *arena, const mw_document *document, const mw_bindings *bindings)
{
    const mw_caller *caller = bindings->caller;
    if (!caller)
        return (mw_outermost){document, *bindings};
    mw_outermost found = mw_find_outermost(arena, caller->document, caller->bindings);
    mw_edited_mapplet *outer = found.bindings.edited_mapplets, *own = MW_NEW(arena, mw_edited_mapplet);
    *own = (mw_edited_mapplet){.call = outer ? mw_printf(arena, "%s/%s", outer->call, caller->node) : caller->node,
                               .document = document,
                               .next = outer};
    found.bindings.edited_mapplets = own;
    mw_binding_list sources = {0};
    MW_EACH (source, &found.bindings.sources)
        MW_PUSH(arena, &sources, *source);
    MW_EACH (source, &bindings->sources)
        MW_PUSH(arena, &sources, {mw_printf(arena, "%s/%s", own->call, source->name), source->value});
    found.bindings.sources = sources;
    return found;
}

mw_plan *mw_check_in_caller(const mw_document *document, const mw_bindings *bindings)
{
    if (!bindings || !bindings->caller)
        return mw_check(document, bindings, MW_TO_DESIGN);
    mw_arena scratch = {0};
    mw_outermost caller = mw_find_outermost(&scratch, document, bindings);
    caller.bindings.edited_mapplets->problems = &(mw_diags){.arena = &scratch};
    mw_plan *plan = mw_check(caller.document, &caller.bindings, MW_TO_DESIGN);
    if (!turn_inside_out(plan, caller.bindings.edited_mapplets, bindings)) {
        mw_plan_free(plan);
        plan = mw_check(document, bindings, MW_TO_DESIGN);
    }
    mw_arena_free(&scratch);
    return plan;
}
