#include "engine/model/edit/reuse/make_mapplet.h"

#include "engine/base/file.h"
#include "engine/model/check/graph.h"
#include "engine/model/check/in_caller.h"
#include "engine/model/edit/parts.h"
#include "engine/model/edit/reuse/boundary.h"
#include "engine/model/edit/reuse/excerpt.h"
#include "engine/model/edit/reuse/same_flow.h"
#include "engine/model/plan/outermost.h"
#include "engine/model/xml/xml.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct making {
    mw_arena arena;
    const mw_plan *plan;
    bool *is_marked; /* by index */
    mw_boundary boundary;
    mw_document *caller, *mapplet;
    mw_element *call;
    mw_strings inner_names;
    mw_error *error;
} making;

static const char *take_inner_name(making *self, const char *wanted)
{
    const char *name = mw_name_unique(&self->arena, wanted, &self->inner_names);
    MW_PUSH(&self->arena, &self->inner_names, name);
    return name;
}

static mw_element *add_link(making *self, mw_document *document, mw_element *node, const char *group,
                            const mw_output *output)
{
    mw_element *input = mw_add_child(document, node, mw_schema_input.tag);
    mw_set(document, input, "group", group);
    mw_set(document, input, "from", mw_output_link(&self->arena, output));
    return input;
}

static void list_ports(mw_document *document, mw_element *input, const mw_crossing *crossing)
{
    for (size_t i = 0; !crossing->takes_all && i < crossing->ports.count; i++)
        mw_set(document, mw_add_child(document, input, "port"), "name", crossing->ports.items[i]->name);
}

static void add_entrance(making *self, mw_crossing *entrance)
{
    const mw_output *output = entrance->output;
    entrance->name = take_inner_name(self, output->name && !output->is_default ? output->name : output->node->name);
    mw_element *edge = mw_add_child(self->mapplet, self->mapplet->root, "mapplet-input");
    mw_set(self->mapplet, edge, "name", entrance->name);
    mw_set(self->mapplet, edge, "ports", "fed");
    MW_EACH (port, &entrance->ports)
        mw_add_typed_port(self->mapplet, edge, *port);
    if (entrance->rows) {
        mw_element *rows = add_link(self, self->caller, self->call, entrance->name, entrance->rows->output);
        mw_element *port = mw_add_child(self->caller, rows, "port");
        mw_set(self->caller, port, "name", entrance->rows->ports.items[0]->name);
        mw_set(self->caller, port, "pass", "false");
    }
    list_ports(self->caller, add_link(self, self->caller, self->call, entrance->name, output), entrance);
    MW_EACH (link, &entrance->links)
        mw_set(self->caller, mw_document_find(self->caller, (*link)->id), "from", entrance->name);
}

static void add_exit(making *self, mw_crossing *exit)
{
    const mw_output *output = exit->output;
    bool is_only = self->boundary.exits.count == 1;
    exit->name = take_inner_name(self, is_only ? "out" : output->name ?: mw_printf(&self->arena, "%s_out", output->node->name));
    mw_element *edge = mw_add_child(self->mapplet, self->mapplet->root, "mapplet-output");
    mw_set(self->mapplet, edge, "name", exit->name);
    list_ports(self->mapplet, add_link(self, self->mapplet, edge, NULL, output), exit);
    const char *call = mw_name(self->call), *from = is_only ? call : mw_printf(&self->arena, "%s.%s", call, exit->name);
    MW_EACH (link, &exit->links)
        mw_set(self->caller, mw_document_find(self->caller, (*link)->id), "from", from);
}

/* In the plan's order, which decides that of their steps. The call takes the place of the first. */
static void move_nodes(making *self)
{
    size_t place = SIZE_MAX;
    MW_EACH (node, &self->plan->nodes) {
        if (!self->is_marked[(*node)->index])
            continue;
        mw_element *element = mw_document_find(self->caller, (*node)->element->id);
        mw_add_copy(self->mapplet, self->mapplet->root, element);
        place = MW_MIN(place, mw_position(element));
        mw_remove(element);
    }
    mw_move(self->call, place);
}

static mw_status follow_in_tests(making *self)
{
    MW_EACH_CHILD (test, self->caller->root, mw_schema_test.tag) {
        mw_setting_list settings = mw_settings_below(&self->arena, test);
        MW_EACH (setting, &settings) {
            const mw_node *node =
                setting->type != MW_PROP_LINK
                    ? NULL
                    : mw_plan_node(self->plan, mw_str_copy(&self->arena, mw_link_node(setting->value)));
            if (!node || !self->is_marked[mw_outermost_node(node)->index])
                continue;
            if (strcmp(setting->prop->key, "source") == 0 && node->kind->role != MW_SOURCE)
                return mw_fail(self->error, "the test \"%s\" gives rows to %s; make it name the table's source",
                               mw_name(test), node->name);
            const char *call = mw_name(self->call);
            bool is_of_rejects = mw_element_is(setting->element, "rejects"); /* which count as the mapplet's own */
            mw_update_setting(self->caller, setting,
                              is_of_rejects ? call : mw_printf(&self->arena, "%s/%s", call, setting->value));
        }
    }
    return MW_OK;
}

/* A parameter is a variable only if the file that declares it also sets it. Its saved value goes by its name alone. */
static mw_status move_variables(making *self)
{
    mw_name_index set_inside = {0}, set_outside = {0};
    mw_find_variables(&self->arena, self->mapplet->root, &set_inside);
    mw_find_variables(&self->arena, self->caller->root, &set_outside);
    mw_setting_list settings = mw_settings_below(&self->arena, self->caller->root);
    MW_EACH_CHILD (parameter, self->mapplet->root, mw_schema_parameter.tag) {
        const char *name = mw_name(parameter);
        if (!mw_name_index_find(&set_inside, mw_str_of(name), &(size_t){0}) ||
            mw_name_index_find(&set_outside, mw_str_of(name), &(size_t){0}))
            continue;
        MW_EACH (setting, &settings)
            if (mw_mentions_parameter(&self->arena, setting, name))
                return mw_fail(self->error, "the marked nodes set $$%s, which %s uses too; leave them unmarked", name,
                               mw_name(mw_element_top(setting->element)));
        mw_remove(mw_child_named(self->caller->root, parameter->tag, name));
    }
    return MW_OK;
}

static mw_status rearrange(making *self, const char *name)
{
    MW_TRY(mw_find_boundary(&self->arena, self->plan, self->is_marked, &self->boundary, self->error));
    const char *call = mw_free_node_name(self->caller, name);
    self->call = mw_add_child(self->caller, self->caller->root, "mapplet");
    mw_set(self->caller, self->call, "name", call);
    mw_set(self->caller, self->call, "file", mw_spell_path(&self->arena, mw_path_base(self->mapplet->path)));
    MW_EACH (node, &self->plan->nodes)
        if (self->is_marked[(*node)->index])
            MW_PUSH(&self->arena, &self->inner_names, (*node)->name);
    MW_EACH (entrance, &self->boundary.entrances)
        add_entrance(self, *entrance);
    move_nodes(self);
    MW_EACH (exit, &self->boundary.exits)
        add_exit(self, *exit);
    mw_excerpt_add_parameters(self->mapplet, self->plan->document);
    MW_TRY(follow_in_tests(self));
    return move_variables(self);
}

static const mw_diag *first_new_error(const mw_plan *before, const mw_plan *after)
{
    MW_EACH (diag, &after->diags.list) {
        bool is_new = (*diag)->level == MW_ERROR;
        MW_EACH (old, &before->diags.list)
            is_new = is_new && strcmp((*old)->message, (*diag)->message) != 0;
        if (is_new)
            return *diag;
    }
    return NULL;
}

static mw_status verify(making *self)
{
    mw_bindings bindings = self->plan->bindings;
    bindings.edited_mapplets = &(mw_edited_mapplet){.call = mw_name(self->call), .document = self->mapplet};
    mw_plan *after = mw_check(self->caller, &bindings, MW_TO_DESIGN);
    const mw_diag *problem = first_new_error(self->plan, after);
    mw_status status = problem ? mw_fail(self->error, "it would cause an error: %s", problem->message)
                               : mw_check_same_flow(self->plan, after, mw_name(self->call), self->error);
    mw_plan_free(after);
    return status;
}

mw_status mw_make_mapplet(const mw_document *document, const mw_bindings *bindings, const mw_id_list *nodes,
                          const char *name, mw_made_mapplet *made, mw_error *error)
{
    mw_plan *plan = mw_check(document, bindings, MW_TO_DESIGN);
    making self = {.plan = plan, .caller = mw_document_copy(document), .error = error};
    self.mapplet = mw_excerpt_new(document, mw_path_join(&self.arena, mw_document_folder(&self.arena, document),
                                                         mw_printf(&self.arena, "%s.xml", name)));
    self.is_marked = MW_NEW_ARRAY(&self.arena, bool, plan->nodes.count);
    MW_EACH (id, nodes)
        if (mw_plan_node_of(plan, *id))
            self.is_marked[mw_plan_node_of(plan, *id)->index] = true;
    mw_status status = rearrange(&self, name);
    if (status == MW_OK)
        status = verify(&self);
    *made = (mw_made_mapplet){0};
    if (status == MW_OK)
        *made = (mw_made_mapplet){mw_document_retain(self.caller), mw_document_retain(self.mapplet), self.call->id};
    mw_document_release(self.caller);
    mw_document_release(self.mapplet);
    mw_plan_free(plan);
    mw_arena_free(&self.arena);
    return status;
}

mw_status mw_save_new_mapplet(const mw_document *mapplet, mw_error *error)
{
    int claimed = open(mapplet->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (claimed < 0)
        return mw_fail_errno(error, "cannot create %s", mapplet->path);
    close(claimed);
    mw_status status = mw_document_save(mapplet, mapplet->path, error);
    if (status != MW_OK)
        unlink(mapplet->path);
    return status;
}
