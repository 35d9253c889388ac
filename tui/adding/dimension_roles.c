#include "tui/adding/dimension_roles.h"

#include "tui/workspace/text.h"
#include "widgets/dialog.h"

typedef MW_VEC(wg_choice) choices;

static const char *const role_names[MW_COLUMN_ROLES] = {
    [MW_COLUMN_UNUSED] = "not written",
    [MW_COLUMN_KEY] = "key",
    [MW_COLUMN_TRACKED] = "compared",
    [MW_COLUMN_COPIED] = "written, but not compared",
    [MW_COLUMN_SURROGATE] = "surrogate key, after the greatest",
    [MW_COLUMN_NUMBERED] = "surrogate key, from the database",
    [MW_COLUMN_LOAD_TIME] = "time of the load",
    [MW_COLUMN_START] = "start of the version",
    [MW_COLUMN_END] = "end of the version",
    [MW_COLUMN_FLAG] = "current flag",
    [MW_COLUMN_VERSION] = "version number",
};

static const char *role_text(designer *app, const mw_dimension_column *column)
{
    bool is_refused =
        (column->role == MW_COLUMN_KEY || column->role == MW_COLUMN_TRACKED) && !mw_dimension_can_compare(column);
    const char *role = is_refused ? "✗ choose its role" : role_names[column->role];
    return column->port ? scratch_text(app, "%s, from %s", role, column->port->name) : role;
}

typedef struct role_offers {
    MW_VEC(mw_dimension_column) outcomes;
    choices list;
} role_offers;

static void offer(designer *app, role_offers *offers, mw_column_role role, const mw_port *port)
{
    mw_dimension_column outcome = {.role = role, .port = port};
    MW_PUSH(&app->scratch, &offers->outcomes, outcome);
    MW_PUSH(&app->scratch, &offers->list, {.label = role_text(app, &outcome)});
}

static void ask_role(designer *app, mw_dimension *dimension, mw_dimension_column *column)
{
    role_offers offers = {0};
    offer(app, &offers, MW_COLUMN_UNUSED, NULL);
    for (mw_column_role role = MW_COLUMN_SURROGATE; role < MW_COLUMN_ROLES; role++)
        if (mw_dimension_allows(dimension, column, role))
            offer(app, &offers, role, NULL);
    bool can_compare = mw_dimension_can_compare(column);
    if (can_compare && column->port && column->role != MW_COLUMN_KEY)
        offer(app, &offers, MW_COLUMN_COPIED, column->port);
    MW_EACH (port, &dimension->source->ports) {
        mw_column_role compared = mw_ports_find(&dimension->keys, (*port)->name) ? MW_COLUMN_KEY : MW_COLUMN_TRACKED;
        offer(app, &offers, can_compare ? compared : MW_COLUMN_COPIED, *port);
    }
    wg_menu menu = {.title = scratch_text(app, "The column %s", column->name),
                    .choices = offers.list.items,
                    .count = offers.list.count};
    if (!can_compare)
        menu.help = "The database may respell it, so it cannot be compared. To notice its changes, give its port a "
                    "text column too.";
    mw_column_role offered = !can_compare && column->port ? MW_COLUMN_COPIED : column->role;
    for (size_t i = 0; i < menu.count; i++)
        if (offers.outcomes.items[i].role == offered && offers.outcomes.items[i].port == column->port)
            menu.cursor = i;
    if (!wg_choose(&menu))
        return;
    mw_dimension_assign(dimension, column, offers.outcomes.items[menu.cursor].role,
                        offers.outcomes.items[menu.cursor].port);
    column->values.count = 0;
}

static void add_unloaded_ports(const mw_dimension *dimension, mw_buf *notes)
{
    enum { MOST_NAMED = 5 };
    size_t count = 0;
    MW_EACH (port, &dimension->source->ports)
        if (!mw_dimension_loads(dimension, *port) && count++ < MOST_NAMED)
            mw_buf_printf(notes, "%s%s", count == 1 ? "No column takes " : ", ", (*port)->name);
    if (count > MOST_NAMED)
        mw_buf_printf(notes, " and %zu more", count - MOST_NAMED);
    mw_buf_add_text(notes, count ? ". " : "");
}

static const char *notes_on(designer *app, const mw_dimension *dimension)
{
    mw_buf notes = {0};
    add_unloaded_ports(dimension, &notes);
    mw_buf_add_text(&notes, "Of several rows with one key, only the last is loaded. ");
    mw_buf_add_text(&notes, "Enter on a column changes its role.");
    return mw_buf_finish(&notes, &app->scratch);
}

bool dimension_ask_roles(designer *app, mw_dimension *dimension)
{
    wg_menu menu = {.title = scratch_text(app, "%s %s, type %d", dimension->is_new ? "The new table" : "The table",
                                          dimension->table, dimension->keeps_history ? 2 : 1)};
    for (;;) {
        mw_error unsound;
        bool is_sound = mw_dimension_check(dimension, &unsound) == MW_OK;
        choices list = {0};
        MW_PUSH(
            &app->scratch, &list,
            {.label = is_sound ? "✓ Add the nodes" : "✗ Not yet", .style = WG_BOLD | (is_sound ? WG_GOOD : WG_BAD)});
        MW_EACH (column, &dimension->columns)
            MW_PUSH(&app->scratch, &list, {.label = column->name, .detail = role_text(app, column)});
        menu.help = is_sound ? notes_on(app, dimension)
                             : scratch_text(app, "As yet, %s. Enter on a column changes its role.", unsound.text);
        menu.choices = list.items;
        menu.count = list.count;
        if (!wg_choose(&menu))
            return false;
        if (menu.cursor)
            ask_role(app, dimension, &dimension->columns.items[menu.cursor - 1]);
        else if (is_sound)
            return true;
    }
}

/* NULL when cancelled. */
static const char *ask_flag_value(designer *app, const mw_dimension_column *flag, const char *version,
                                  const char *taken)
{
    choices list = {0};
    MW_EACH (value, &flag->values)
        if (!taken || strcmp(*value, taken) != 0)
            MW_PUSH(&app->scratch, &list, {.label = *value, .is_value = true});
    wg_string typed = {0};
    wg_menu menu = {.title = scratch_text(app, "%s of a %s version", flag->name, version),
                    .help = "Choose one of the table's values, or type another.",
                    .choices = list.items,
                    .count = list.count,
                    .typed = &typed};
    const char *value = NULL;
    while (!value && wg_choose(&menu)) {
        value = menu.cursor < list.count ? list.items[menu.cursor].label : mw_strdup(&app->scratch, typed.data);
        if (taken && strcmp(value, taken) == 0) {
            menu.help = "That is a current version's value; a closed one needs another.";
            value = NULL;
        }
    }
    wg_string_free(&typed);
    return value;
}

bool dimension_ask_flag(designer *app, mw_dimension *dimension)
{
    const mw_dimension_column *flag = mw_dimension_column_as(dimension, MW_COLUMN_FLAG);
    if (!flag || mw_dimension_recognise_flag(dimension))
        return true;
    dimension->current = ask_flag_value(app, flag, "current", NULL);
    dimension->closed = dimension->current ? ask_flag_value(app, flag, "closed", dimension->current) : NULL;
    return dimension->closed;
}
