#include "tui/adding/dimension.h"

#include "engine/io/formats/database/dimension_table.h"
#include "engine/model/edit/edit.h"
#include "engine/model/plan/kind.h"
#include "tui/adding/dimension_roles.h"
#include "tui/adding/feeder.h"
#include "tui/sources/question.h"
#include "tui/sources/tables.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"
#include "tui/workspace/waiting.h"
#include "widgets/dialog.h"

typedef mw_status table_reader(const mw_node *target, const atomic_bool *cancel, mw_arena *arena,
                               mw_dimension *dimension, mw_error *error);

/* It has a dimension of its own, since a cancelled one outlasts the action. */
typedef struct table_reading {
    job job;
    table_reader *read;
    checked_plan *checked;
    uint32_t target;
    mw_arena arena;
    mw_dimension dimension;
    mw_status status;
    mw_error error;
} table_reading;

static void copy_columns(mw_arena *arena, mw_dimension *to, const mw_dimension *from)
{
    *to = *from;
    to->columns = (__typeof__(to->columns)){0};
    MW_EACH (column, &from->columns) {
        mw_dimension_column own = *column;
        own.name = mw_strdup(arena, column->name);
        own.values = (mw_strings){0};
        MW_EACH (value, &column->values)
            MW_PUSH(arena, &own.values, mw_strdup(arena, *value));
        MW_PUSH(arena, &to->columns, own);
    }
}

static void work(job *base)
{
    table_reading *own = (table_reading *)base;
    own->status = own->read(mw_plan_node_of(own->checked->plan, own->target), &base->cancel, &own->arena,
                            &own->dimension, &own->error);
}

static void release(job *base)
{
    table_reading *own = (table_reading *)base;
    checked_release(own->checked);
    mw_arena_free(&own->arena);
}

/* The plan of the edit so far, with a target that only names the table. */
typedef struct sketch {
    checked_plan *checked;
    uint32_t target;
} sketch;

static bool read_table(designer *app, const sketch *drawn, table_reader *read, mw_dimension *dimension)
{
    table_reading *own = mw_calloc(1, sizeof *own);
    *own = (table_reading){.job = {.work = work, .release = release},
                           .read = read,
                           .checked = checked_retain(drawn->checked),
                           .target = drawn->target};
    copy_columns(&own->arena, &own->dimension, dimension);
    job_start(&own->job);
    bool is_done =
        wait_for(app, &own->job, scratch_text(app, "Reading %s", dimension->table), NULL, false) == WAIT_DONE;
    bool is_read = is_done && own->status == MW_OK;
    if (is_read)
        copy_columns(&app->scratch, dimension, &own->dimension);
    else if (is_done)
        say(app, WG_BAD, "A dimension is built from its table, and %s cannot be read: %s", dimension->table,
            own->error.text);
    job_drop(&own->job);
    return is_read;
}

static bool ask_type(mw_dimension *dimension)
{
    wg_choice choices[] = {{.label = "Type 2", .detail = "A change closes the old version and adds a new one."},
                           {.label = "Type 1", .detail = "A change overwrites the row."}};
    wg_menu menu = {.title = "Slowly changing dimension", .choices = choices, .count = MW_COUNT(choices)};
    bool is_chosen = wg_choose(&menu);
    dimension->keeps_history = menu.cursor == 0;
    return is_chosen;
}

static bool ask_table(designer *app, const mw_document *copy, mw_dimension *dimension, sketch *drawn)
{
    mw_document *with_target = mw_document_copy(copy);
    mw_element *target = mw_edit_add_node(with_target, mw_kind_named("target"), "dimension", NULL);
    if (tables_ask(app, with_target, target) && mw_given(target, "table")) {
        dimension->connection = mw_strdup(&app->scratch, mw_given(target, "connection"));
        dimension->table = mw_strdup(&app->scratch, mw_given(target, "table"));
        *drawn = (sketch){plan_of_copy(app, with_target), target->id};
    }
    mw_document_release(with_target);
    return drawn->checked;
}

static bool ask_keys(designer *app, mw_dimension *dimension)
{
    const mw_ports *ports = &dimension->source->ports;
    MW_VEC(wg_choice) choices = {0};
    MW_EACH (port, ports)
        MW_PUSH(&app->scratch, &choices,
                {.label = (*port)->name, .detail = mw_datatype_describe(&app->scratch, (*port)->datatype)});
    wg_menu menu = {.title = scratch_text(app, "Keys of %s", dimension->table),
                    .help = "The ports that say which member a row is about, such as a customer's number.",
                    .accept = "OK",
                    .choices = choices.items,
                    .count = choices.count,
                    .marks = true};
    if (!wg_choose(&menu))
        return false;
    for (const wg_choice *choice = NULL; (choice = wg_next_marked(&menu, choice));)
        MW_PUSH(&app->scratch, &dimension->keys, ports->items[choice - choices.items]);
    if (!dimension->keys.count)
        MW_PUSH(&app->scratch, &dimension->keys, ports->items[menu.cursor]);
    return true;
}

static bool settle_columns(designer *app, const sketch *drawn, mw_dimension *dimension)
{
    mw_error unsound;
    mw_dimension_propose(&app->scratch, dimension);
    do {
        if (!dimension_ask_roles(app, dimension) || !read_table(app, drawn, mw_db_read_dimension_marks, dimension))
            return false;
    } while (mw_dimension_check(dimension, &unsound) != MW_OK);
    return dimension_ask_flag(app, dimension);
}

/* Returns the node to select, or 0. */
static uint32_t build(designer *app, mw_document *copy, const char *link, mw_dimension *dimension)
{
    sketch drawn = {0};
    if (!ask_table(app, copy, dimension, &drawn))
        return 0;
    mw_error error;
    uint32_t added = 0;
    dimension->source = mw_plan_output(drawn.checked->plan, link, &error);
    if (!dimension->source || dimension->source->is_broken || !dimension->source->ports.count ||
        !dimension->source->stream)
        say(app, WG_WARNING, "The rows and ports of %s are not known yet. e goes to the next problem.", link);
    else if (read_table(app, &drawn, mw_db_describe_dimension, dimension) && ask_keys(app, dimension) &&
             settle_columns(app, &drawn, dimension))
        added = mw_edit_add_dimension(copy, dimension)->id;
    checked_release(drawn.checked);
    return added;
}

/* A mapping that starts from a data file comes with an empty Router, whose place the dimension takes. */
static void drop_empty_router(designer *app, mw_document *copy)
{
    const mw_node *node = selected_node(app);
    const mw_output *output = selected_output(app);
    if (output && output->readers.count == 1)
        node = output->readers.items[0];
    if (node && node->kind == router_kind() && !node->outputs.count && node->element->children.count == 1)
        mw_edit_delete(copy, app->current->plan, mw_document_find(copy, node->element->id));
}

void dimension_add(designer *app, const char *link)
{
    mw_dimension dimension = {0};
    mw_document *copy = edit_begin(app);
    feeder rows = {.title = "The dimension's rows come from", .link = link};
    bool is_fed = ask_type(&dimension) && (link || feeder_choose(app, &copy, &rows) == FEEDER_CHOSEN);
    if (is_fed && rows.question.text[0]) {
        edit_commit(app, copy, "add source %s", rows.link);
        if (plan_await(app))
            sources_ask_for_setting(app, rows.source, &rows.question);
        return;
    }
    uint32_t added = is_fed ? build(app, copy, rows.link, &dimension) : 0;
    if (!added) {
        mw_document_release(copy);
        return;
    }
    drop_empty_router(app, copy);
    edit_commit(app, copy, "add the dimension %s", dimension.table);
    select_node(app, added);
    say(app, WG_GOOD, "Added the nodes that load %s, as type %d. R runs them.", dimension.table,
        dimension.keeps_history ? 2 : 1);
}
