#include "tui/tabs/adding.h"

#include "engine/model/edit/edit.h"
#include "engine/model/edit/ports/port_links.h"
#include "tui/editor/links.h"
#include "tui/editor/property.h"
#include "tui/files/default_outputs.h"
#include "tui/tabs/form.h"
#include "tui/tabs/rows.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

/* One thing that `a` can add. */
typedef struct addition {
    const mw_schema *schema;
    const mw_element *parent;
    bool copies; /* several at once, each the input port of its name */
} addition;

typedef MW_VEC(addition) additions;

static bool is_group_port(const addition *one)
{
    return one->schema == &mw_schema_output && !mw_kind_of(one->parent);
}

static void gather_additions(designer *app, const mw_element *parent, additions *list)
{
    const mw_schema *child;
    /* Computed ports first, as they are what is added most. */
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; (child = mw_own_child_schema_at(parent, i)); i++)
            if (child->tab == app->tab && (child == &mw_schema_output) == (pass == 0))
                MW_PUSH(&app->scratch, list, {child, parent, false});
    if (list->count && list->items[list->count - 1].parent == parent && is_group_port(&list->items[list->count - 1]))
        MW_PUSH(&app->scratch, list, {&mw_schema_output, parent, true});
}

static additions possible_additions(designer *app)
{
    additions list = {0};
    const mw_element *element = selected_element(app);
    const mw_output *output = selected_output(app);
    if (app->tab == MW_TAB_PORTS && output && output->element)
        gather_additions(app, output->element, &list);
    MW_EACH (child, &element->children)
        if (app->tab == MW_TAB_PORTS && (*child)->schema && (*child)->schema->tab == MW_TAB_GROUPS &&
            !(output && *child == output->element))
            gather_additions(app, *child, &list);
    gather_additions(app, element, &list);
    if (app->tab == MW_TAB_PORTS && has_node(app) && node_takes_input(selected_node(app)))
        MW_PUSH(&app->scratch, &list, {&mw_schema_input_port, element, false});
    return list;
}

bool adding_is_possible(designer *app)
{
    return possible_additions(app).count > 0;
}

static const addition *choose_addition(designer *app)
{
    additions list = possible_additions(app);
    wg_menu menu = {.title = "Add", .choices = MW_NEW_ARRAY(&app->scratch, wg_choice, list.count), .count = list.count};
    for (size_t i = 0; i < list.count; i++) {
        const addition *one = &list.items[i];
        bool nested = one->parent != selected_element(app);
        menu.choices[i] =
            (wg_choice){.label = nested ? scratch_text(app, "%s of %s", one->schema->label, mw_name(one->parent))
                                        : one->schema->label,
                        .detail = one->schema->summary};
        if (one->schema == &mw_schema_input_port && selected_node(app)->kind->role == MW_TARGET)
            menu.choices[i] =
                (wg_choice){.label = "Column from a port", .detail = "A new column, and the link that feeds it."};
        if (one->copies)
            menu.choices[i] = (wg_choice){.label = scratch_text(app, "Copies in %s", mw_name(one->parent)),
                                          .detail = "Input ports that the group passes on as they are."};
    }
    return list.count == 1 || wg_choose(&menu) ? &list.items[menu.cursor] : NULL;
}

static void add_copies(designer *app, const mw_element *group)
{
    MW_VEC(wg_choice) choices = {0};
    MW_EACH (input, &selected_node(app)->inputs)
        MW_EACH (port, &(*input)->ports)
            if (!mw_child_named(group, "output", (*port)->name))
                MW_PUSH(&app->scratch, &choices,
                        {.label = (*port)->name, .detail = mw_datatype_describe(&app->scratch, (*port)->datatype)});
    wg_menu menu = {.title = scratch_text(app, "Copy to %s", mw_name(group)),
                    .accept = "Copy",
                    .choices = choices.items,
                    .count = choices.count,
                    .marks = true};
    if (!wg_choose(&menu) || !choices.items)
        return;
    if (!wg_next_marked(&menu, NULL))
        choices.items[menu.cursor].mark = 1;
    mw_document *copy = edit_begin(app);
    mw_element *parent = mw_document_find(copy, group->id);
    for (const wg_choice *choice = NULL; (choice = wg_next_marked(&menu, choice));) {
        mw_element *port = mw_add_child(copy, parent, "output");
        mw_set(copy, port, "name", choice->label);
        mw_set(copy, port, schema_main_expression(port->schema)->key, choice->label);
    }
    edit_commit(app, copy, "copy ports to %s", mw_name(group));
}

void adding_ask(designer *app)
{
    const addition *chosen = choose_addition(app);
    if (!chosen)
        return;
    const mw_schema *schema = chosen->schema;
    if (chosen->copies) {
        add_copies(app, chosen->parent);
        return;
    }
    if (schema == &mw_schema_input_port) {
        links_add_port(app, rows_current(app) ? rows_current(app)->input : NULL);
        return;
    }
    const mw_prop *name_prop = mw_schema_prop(schema, "name");
    const char *name = NULL;
    if (name_prop && name_prop->type == MW_PROP_NAME && !(name = ask_new_name(app, chosen->parent, schema, NULL)))
        return;

    mw_document *copy = edit_begin(app);
    mw_element *parent = mw_document_find(copy, chosen->parent->id), *element = NULL;
    mw_error error;
    if (target_writes_input(app) && strcmp(schema->tag, "port") == 0) {
        mw_edit_list_columns(copy, app->current->plan, parent);
        element = mw_child_named(parent, schema->tag, name);
    }
    if (strcmp(schema->tag, "group") != 0) {
        element = element ? element : mw_add_child(copy, parent, schema->tag);
        mw_set(copy, element, "name", name);
    } else if (!(element = mw_edit_add_group(copy, parent, name, NULL, &error))) {
        edit_refuse(app, copy, &error);
        return;
    } else {
        outputs_settle(app, copy);
    }
    if (schema == &mw_schema_parameter)
        mw_place_parameter(element);
    uint32_t id = element->id;
    if (!ask_essentials(app, copy, element)) {
        mw_document_release(copy);
        rows_follow_cursor(app);
        return;
    }
    edit_commit(app, copy, "add %s %s", lower_text(app, schema->label), element_title(element));
    select_element(app, id, NULL);
    if (schema == &mw_schema_dynamic)
        edit_in_form(app, edit_begin(app), id);
    else if (is_group_port(chosen) && !mw_child(chosen->parent, schema->tag))
        say(app, WG_PLAIN, "%s now has only its own ports. a can also copy input ports to it.",
            mw_name(chosen->parent));
}
