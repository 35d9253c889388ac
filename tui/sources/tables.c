#include "tui/sources/tables.h"

#include "engine/io/formats/database/catalogue.h"
#include "engine/io/formats/database/database.h"
#include "engine/io/infer/infer.h"
#include "engine/io/infer/source_format.h"
#include "engine/model/edit/edit.h"
#include "tui/editor/property.h"
#include "tui/sources/inference.h"
#include "tui/workspace/text.h"
#include "tui/workspace/waiting.h"
#include "widgets/dialog.h"

typedef struct listing {
    job job;
    mw_document *document;
    uint32_t node;
    const mw_bindings *bindings;
    mw_arena arena;
    mw_strings names;
    mw_status status;
    mw_error error;
} listing;

static mw_status list_at(listing *own, const mw_plan *plan)
{
    const mw_node *node = mw_plan_node_of(plan, own->node);
    const mw_db_endpoint *endpoint = node ? mw_db_endpoint_of(node) : NULL;
    if (!endpoint || (!endpoint->address.driver && !endpoint->unset))
        return mw_fail(&own->error, "the connection is not sound");
    if (node->kind->role == MW_TARGET && mw_db_is_absent(&endpoint->address))
        return MW_OK;
    mw_db *db = NULL;
    MW_TRY(mw_db_connect_node(node, MW_DB_READ, &own->job.cancel, &db, &own->error));
    mw_status status = mw_db_table_names(db, &own->arena, &own->names, &own->error);
    mw_db_disconnect(db);
    return status;
}

static void list(job *base)
{
    listing *own = (listing *)base;
    mw_plan *plan = mw_check(own->document, own->bindings, MW_TO_DESIGN);
    own->status = list_at(own, plan);
    mw_plan_free(plan);
}

static void release(job *base)
{
    listing *own = (listing *)base;
    mw_document_release(own->document);
    mw_arena_free(&own->arena);
}

/* Returns why there are none, or NULL. */
static const char *fetch_names(designer *app, const mw_document *document, uint32_t node, mw_strings *names)
{
    listing *own = mw_calloc(1, sizeof *own);
    own->job = (job){.work = list, .release = release};
    own->document = mw_document_copy(document);
    own->node = node;
    own->bindings = app->bindings;
    job_start(&own->job);
    const char *failure = "that was cancelled";
    if (wait_for(app, &own->job, "Listing the tables", NULL, false) == WAIT_DONE) {
        failure = own->status == MW_OK ? NULL : mw_strdup(&app->scratch, own->error.text);
        MW_EACH (name, &own->names)
            MW_PUSH(&app->scratch, names, mw_strdup(&app->scratch, *name));
    }
    job_drop(&own->job);
    return failure;
}

static bool write_query(designer *app, mw_document *copy, mw_element *source)
{
    mw_element *query = mw_child(source, "query");
    mw_set(copy, source, "table", NULL);
    return ask_essentials(app, copy, query ? query : mw_add_child(copy, source, "query"));
}

static void set_table(mw_document *copy, mw_element *element, const char *table, bool is_new)
{
    mw_set(copy, element, "table", table);
    if (mw_child(element, "query"))
        mw_remove(mw_child(element, "query"));
    if (is_new && mw_schema_prop(element->schema, "create"))
        mw_set(copy, element, "create", "true");
}

bool tables_choose(designer *app, mw_document *copy, mw_element *element)
{
    static const char by_name[] = "(type a name)", by_query[] = "(write a query)";
    bool is_source = mw_kind_of(element)->role == MW_SOURCE;
    mw_strings names = {0};
    const char *failure = fetch_names(app, copy, element->id, &names), *present = mw_given(element, "table");
    wg_string typed = {0};
    wg_menu menu = {.title = scratch_text(app, "Table to %s", is_source ? "read" : "write"),
                    .help = failure     ? scratch_text(app, "The tables cannot be listed: %s", failure)
                            : is_source ? NULL
                                        : "A table that is not there yet is created by the run.",
                    .typed = &typed};
    MW_VEC(wg_choice) choices = {0};
    if (!is_source) /* so that a hasty Enter writes into no table that is there */
        MW_PUSH(&app->scratch, &choices, {.label = by_name, .style = WG_FAINT});
    MW_EACH (name, &names) {
        menu.cursor = present && mw_name_equal(present, *name) ? choices.count : menu.cursor;
        MW_PUSH(&app->scratch, &choices, {.label = *name});
    }
    if (is_source && app->current) { /* these two dialogs consult the plan, and at the start there is none */
        MW_PUSH(&app->scratch, &choices, {.label = by_name, .style = WG_FAINT});
        MW_PUSH(&app->scratch, &choices, {.label = by_query, .style = WG_FAINT});
    }
    menu.choices = choices.items;
    menu.count = choices.count;
    bool chosen = wg_choose(&menu);
    const char *table = menu.cursor < choices.count ? choices.items[menu.cursor].label
                                                    : mw_strdup(&app->scratch, wg_string_text(&typed));
    wg_string_free(&typed);
    if (!chosen || table == by_query)
        return chosen && write_query(app, copy, element);
    if (table == by_name) {
        if (!ask_property(app, copy, element, mw_schema_prop(element->schema, "table")))
            return false;
        table = mw_given(element, "table");
    }
    bool is_new = table && !failure;
    MW_EACH (name, &names)
        is_new = is_new && !mw_name_equal(*name, table);
    if (table)
        set_table(copy, element, table, is_new);
    return true;
}

static void name_after_table(mw_document *copy, mw_element *element)
{
    const char *table = mw_given(element, "table");
    if (table && !mw_name_equal(table, mw_name(element)))
        mw_set(copy, element, "name", mw_free_node_name(copy, table));
}

bool tables_ask(designer *app, mw_document *copy, mw_element *element)
{
    mw_set(copy, element, "file", NULL);
    MW_EACH (other, &copy->root->children)
        if (mw_given(*other, "connection"))
            mw_set(copy, element, "connection", mw_given(*other, "connection"));
    if (!ask_property(app, copy, element, mw_schema_prop(element->schema, "connection")) ||
        !mw_given(element, "connection") || !tables_choose(app, copy, element))
        return false;
    name_after_table(copy, element);
    return true;
}

mw_element *tables_add_from_file(designer *app, mw_document *copy, const char *path, mw_error *error)
{
    mw_element *source = mw_add_source(copy, path, error);
    if (!source)
        return NULL;
    mw_connect_to_own_file(copy, source);
    if (!tables_choose(app, copy, source)) {
        mw_fail(error, "no table of \"%s\" was chosen", path);
        return NULL;
    }
    name_after_table(copy, source);
    mw_inference sample = {.bindings = app->bindings, .rows = GUESSING_ROWS};
    return mw_infer_ports(copy, source, &sample, error) == MW_OK ? source : NULL;
}
