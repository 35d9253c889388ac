/* A column's values and counts, and the groups that can be made of them. */
#include "tui/preview/preview.h"

#include "engine/base/name.h"
#include "engine/model/edit/edit.h"
#include "engine/value/bytes/codec.h"
#include "engine/value/fields/field.h"
#include "engine/value/order/key.h"
#include "tui/diagram/layout.h"
#include "tui/files/default_outputs.h"
#include "tui/tabs/rows.h"
#include "tui/workspace/syntax.h"
#include "tui/workspace/waiting.h"
#include "widgets/dialog.h"

#include <stdlib.h>
#include <xxhash.h>

enum { DISTINCT_MAX = 50000, BUCKETS = 1 << 17, LISTED_MAX = 2000, GROUPS_MAX = 200 };

typedef struct tally {
    mw_str key;
    mw_value value;
    uint64_t count;
} tally;

typedef struct census {
    uint32_t slot;
    uint32_t *buckets; /* 0, or an index from 1 */
    MW_VEC(tally) tallies;
    bool overflowed;
} census;

static mw_status count_value(survey *own, const mw_row *row, uint64_t number)
{
    (void)number;
    census *all = own->context;
    const mw_value *value = &row->values[all->slot];
    own->scratch.size = 0;
    mw_key_pack(&own->scratch, value, (mw_key_order){0});
    mw_str key = mw_buf_str(&own->scratch);
    size_t at = XXH3_64bits(key.data, key.size) % BUCKETS;
    while (all->buckets[at] && !mw_str_equal(all->tallies.items[all->buckets[at] - 1].key, key))
        at = (at + 1) % BUCKETS;
    if (all->buckets[at]) {
        all->tallies.items[all->buckets[at] - 1].count++;
    } else if (all->tallies.count < DISTINCT_MAX) {
        MW_PUSH(&own->arena, &all->tallies,
                {{mw_str_copy(&own->arena, key), key.size}, mw_value_copy(&own->arena, value), 1});
        all->buckets[at] = (uint32_t)all->tallies.count;
    } else {
        all->overflowed = true;
    }
    return MW_OK;
}

static survey *start_census(designer *app, const mw_output *output, const mw_port *port, uint64_t sample)
{
    survey *made = survey_new(app->current, output, sample);
    census *all = made->context = MW_NEW(&made->arena, census);
    all->slot = port->slot;
    all->buckets = MW_NEW_ARRAY(&made->arena, uint32_t, BUCKETS);
    made->visit = count_value;
    survey_start(made);
    return made;
}

static int commonest_first(const void *first, const void *second)
{
    const tally *a = first, *b = second;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count) : mw_str_compare(a->key, b->key);
}

typedef struct listing {
    designer *app;
    survey *shown, *counting;
} listing;

static const tally *tally_of(const survey *done, const wg_menu *menu, const wg_choice *choice)
{
    return &((census *)done->context)->tallies.items[choice - menu->choices];
}

static void fill_menu(designer *app, const survey *done, wg_menu *menu)
{
    census *all = done->context;
    if (all->tallies.count)
        qsort(all->tallies.items, all->tallies.count, sizeof(tally), commonest_first);
    menu->count = MW_MIN(all->tallies.count, LISTED_MAX);
    menu->choices = MW_NEW_ARRAY(&app->scratch, wg_choice, menu->count);
    for (size_t i = 0; i < menu->count; i++) {
        const tally *one = &all->tallies.items[i];
        mw_buf text = {0};
        mw_value_write(&one->value, &text);
        bool is_null = mw_is_null(&one->value);
        mw_buf_add_text(&text, is_null ? "NULL" : "");
        menu->choices[i] = (wg_choice){.label = mw_buf_finish(&text, &app->scratch),
                                       .note = count_text(app, one->count),
                                       .style = is_null ? WG_SPECIAL : WG_PLAIN,
                                       .share = (double)one->count / (double)all->tallies.items[0].count,
                                       .is_value = true};
    }
    menu->help = scratch_text(app, "%s%s in %s%s%s. Each marked value gets a group and a target.",
                              all->overflowed ? "More than " : "", plural_text(app, all->tallies.count, "value"),
                              survey_is_partial(done) ? "a sample of " : "", plural_text(app, done->seen, "row"),
                              all->overflowed                    ? "; only the first to occur are counted"
                              : menu->count < all->tallies.count ? "; the commonest are listed"
                                                                 : "");
}

/* When the whole count comes in, marks and cursor stay with their values. */
static bool refresh(wg_menu *menu, void *context)
{
    listing *state = context;
    if (!state->counting || !state->counting->job.done || state->counting->failure)
        return false;
    wg_menu before = *menu;
    fill_menu(state->app, state->counting, menu);
    menu->cursor = 0;
    for (const wg_choice *old = before.choices; old < before.choices + before.count; old++) {
        bool had_cursor = old == before.choices + before.cursor;
        for (size_t i = 0; (old->mark || had_cursor) && i < menu->count; i++)
            if (mw_str_equal(tally_of(state->shown, &before, old)->key,
                             tally_of(state->counting, menu, &menu->choices[i])->key)) {
                menu->choices[i].mark = old->mark;
                menu->cursor = had_cursor ? i : menu->cursor;
            }
    }
    return survey_collect(&state->counting, &state->shown, 0);
}

/* The selected node if it has groups and can test this port; otherwise a new Router on the previewed rows. */
static mw_element *router_for(designer *app, mw_document *copy, const mw_output *output, const mw_port *port)
{
    const mw_node *node = selected_node(app);
    bool takes_groups = schema_lists_on(node->element->schema, MW_TAB_GROUPS);
    MW_EACH (input, &node->inputs)
        if (takes_groups && mw_ports_find(&(*input)->ports, port->name))
            return mw_document_find(copy, node->element->id);
    if (output->node->kind->role == MW_TARGET && main_link(output->node))
        output = link_source(app, main_link(output->node), &node);
    return mw_edit_add_node(copy, router_kind(), mw_free_node_name(copy, scratch_text(app, "by_%s", port->name)),
                            mw_output_link(&app->scratch, output));
}

static const char *group_name(designer *app, const mw_element *router, const mw_port *port, const char *label,
                              const mw_value *value)
{
    mw_strings taken = {0};
    MW_PUSH(&app->scratch, &taken, "DEFAULT");
    MW_EACH_CHILD (group, router, "group")
        MW_PUSH(&app->scratch, &taken, mw_name(group));
    const char *name = mw_name_from_text(&app->scratch, mw_str_trim(mw_str_of(label)));
    if (value->type != MW_STRING || *name == '_')
        name = mw_name_from_text(&app->scratch, mw_str_of(scratch_text(app, "%s_%s", port->name, label)));
    return mw_name_unique(&app->scratch, name, &taken);
}

static void make_groups(const listing *state, wg_menu *menu, const mw_port *port)
{
    designer *app = state->app;
    if (!wg_next_marked(menu, NULL))
        menu->choices[menu->cursor].mark = 1;
    mw_document *copy = edit_begin(app);
    mw_element *router = router_for(app, copy, state->shown->output, port);
    uint32_t last = 0;
    size_t count = 0;
    for (const wg_choice *choice = NULL; (choice = wg_next_marked(menu, choice)); count++) {
        const mw_value *value = &tally_of(state->shown, menu, choice)->value;
        const char *condition = mw_is_null(value)
                                    ? scratch_text(app, "ISNULL(%s)", port->name)
                                    : scratch_text(app, "%s = %s", port->name, syntax_literal(&app->scratch, value));
        mw_error error;
        mw_fail(&error, "at most %d groups can be made at once", GROUPS_MAX);
        const mw_element *group =
            count < GROUPS_MAX ? mw_edit_add_group(copy, router, group_name(app, router, port, choice->label, value),
                                                   condition, &error)
                               : NULL;
        if (!group) {
            edit_refuse(app, copy, &error);
            return;
        }
        last = group->id;
    }
    outputs_settle(app, copy);
    edit_commit(app, copy, "add %s by %s", plural_text(app, count, "group"), port->name);
    select_element(app, last, NULL);
    app->focus = PANE_TABS;
    say(app, WG_GOOD, "Added %s, with targets in out/.", plural_text(app, count, "group"));
}

void values_show(designer *app)
{
    const mw_output *output = preview_output(app);
    size_t column = app->preview.grid.column ? app->preview.grid.column - 1 : 0;
    const mw_port *port = output->ports.items[MW_MIN(column, output->ports.count - 1)];
    listing state = {.app = app, .shown = start_census(app, output, port, SAMPLE_ROWS)};
    const char *title = scratch_text(app, "Values of %s", port->name);
    if (wait_for(app, &state.shown->job, title, &state.shown->progress, false) != WAIT_DONE) {
        say(app, WG_PLAIN, "Cancelled.");
    } else if (state.shown->failure) {
        say(app, WG_BAD, "%s", state.shown->failure);
    } else {
        wg_menu menu = {.title = title,
                        .accept = "Make groups",
                        .marks = true,
                        .bars = true,
                        .refresh = refresh,
                        .context = &state};
        fill_menu(app, state.shown, &menu);
        if (survey_is_partial(state.shown))
            state.counting = start_census(app, output, port, 0);
        if (wg_choose(&menu))
            make_groups(&state, &menu, port);
    }
    survey_drop(&state.shown);
    survey_drop(&state.counting);
}
