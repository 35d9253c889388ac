#include "tui/preview/values.h"

#include "engine/base/utf8.h"
#include "engine/model/edit/edit.h"
#include "engine/value/fields/field.h"
#include "engine/value/order/compare.h"
#include "engine/value/order/key.h"
#include "tui/files/default_outputs.h"
#include "tui/preview/rows.h"
#include "tui/preview/view.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/syntax.h"
#include "tui/workspace/text.h"
#include "tui/workspace/waiting.h"
#include "widgets/dialog.h"

#include <stdlib.h>
#include <xxhash.h>

enum { DISTINCT_MAX = 50000, BUCKETS = 1 << 17, LISTED_MAX = 2000, GROUPS_MAX = 200 };
/* Values are kept whole until they take this much. After that, a long one keeps only enough to be listed. */
enum { WHOLE_BYTES_MAX = 16 << 20, CUT_SIZE = 128 };

typedef struct tally {
    XXH128_hash_t hash; /* of the whole value, which it stands for */
    mw_value value;
    uint64_t count;
    bool is_cut;
} tally;

typedef struct value_counts {
    uint32_t slot;
    uint32_t *buckets; /* 0, or an index from 1 */
    MW_VEC(tally) tallies;
    size_t whole_bytes;
    bool overflowed;
} value_counts;

static void add_tally(mw_arena *arena, value_counts *all, XXH128_hash_t hash, mw_value value)
{
    size_t size = mw_type_has_bytes(value.type) ? value.text.size : 0;
    bool is_cut = size > CUT_SIZE && all->whole_bytes + size > WHOLE_BYTES_MAX;
    if (is_cut)
        value.text.size = value.type == MW_STRING ? mw_utf8_valid_size((mw_str){value.text.data, CUT_SIZE}) : CUT_SIZE;
    else
        all->whole_bytes += size;
    MW_PUSH(arena, &all->tallies, {hash, mw_value_copy(arena, &value), 1, is_cut});
}

static mw_status count_value(dry_run *own, const mw_row *row, uint64_t number)
{
    (void)number;
    value_counts *all = own->context;
    const mw_value *value = &row->values[all->slot];
    own->scratch.size = 0;
    mw_key_pack(&own->scratch, value, (mw_key_order){0});
    XXH128_hash_t hash = XXH3_128bits(own->scratch.data, own->scratch.size);
    size_t at = hash.low64 % BUCKETS;
    while (all->buckets[at] && !XXH128_isEqual(all->tallies.items[all->buckets[at] - 1].hash, hash))
        at = (at + 1) % BUCKETS;
    if (all->buckets[at]) {
        all->tallies.items[all->buckets[at] - 1].count++;
    } else if (all->tallies.count < DISTINCT_MAX) {
        add_tally(&own->arena, all, hash, *value);
        all->buckets[at] = (uint32_t)all->tallies.count;
    } else {
        all->overflowed = true;
    }
    return MW_OK;
}

static dry_run *start_counting(designer *app, const mw_output *output, const mw_port *port, uint64_t sample)
{
    dry_run *made = dry_run_new(app->current, output, sample);
    value_counts *all = made->context = MW_NEW(&made->arena, value_counts);
    all->slot = port->slot;
    all->buckets = MW_NEW_ARRAY(&made->arena, uint32_t, BUCKETS);
    made->visit = count_value;
    view_lend_filter(app, made);
    dry_run_start(made);
    return made;
}

static int commonest_first(const void *first, const void *second)
{
    const tally *a = first, *b = second;
    if (a->count != b->count)
        return a->count < b->count ? 1 : -1;
    if (mw_is_null(&a->value) || mw_is_null(&b->value))
        return mw_is_null(&a->value) - mw_is_null(&b->value);
    return mw_value_compare(&a->value, &b->value);
}

typedef struct listing {
    designer *app;
    dry_run *shown, *counting;
} listing;

static const tally *tally_of(const dry_run *done, const wg_menu *menu, const wg_choice *choice)
{
    return &((value_counts *)done->context)->tallies.items[choice - menu->choices];
}

static void fill_menu(designer *app, const dry_run *done, wg_menu *menu)
{
    value_counts *all = done->context;
    if (all->tallies.count)
        qsort(all->tallies.items, all->tallies.count, sizeof(tally), commonest_first);
    menu->count = MW_MIN(all->tallies.count, LISTED_MAX);
    menu->choices = MW_NEW_ARRAY(&app->scratch, wg_choice, menu->count);
    for (size_t i = 0; i < menu->count; i++) {
        const tally *one = &all->tallies.items[i];
        mw_buf text = {0};
        mw_value_write(&one->value, &text);
        bool is_null = mw_is_null(&one->value);
        mw_buf_add_text(&text, is_null ? "NULL" : one->is_cut ? "…" : "");
        menu->choices[i] = (wg_choice){.label = mw_buf_finish(&text, &app->scratch),
                                       .note = count_text(app, one->count),
                                       .style = is_null ? WG_SPECIAL : WG_PLAIN,
                                       .share = (double)one->count / (double)all->tallies.items[0].count,
                                       .is_value = true};
    }
    menu->help = scratch_text(app, "%s%s in %s%s%s. Each marked value gets a group and a target.",
                              all->overflowed ? "More than " : "", plural_text(app, all->tallies.count, "value"),
                              dry_run_is_partial(done) ? "a sample of " : "",
                              plural_text(app, done->seen, done->filter ? "filtered row" : "row"),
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
            if (XXH128_isEqual(tally_of(state->shown, &before, old)->hash,
                               tally_of(state->counting, menu, &menu->choices[i])->hash)) {
                menu->choices[i].mark = old->mark;
                menu->cursor = had_cursor ? i : menu->cursor;
            }
    }
    return dry_run_collect(&state->counting, &state->shown, 0);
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
        const tally *chosen = tally_of(state->shown, menu, choice);
        const mw_value *value = &chosen->value;
        const char *condition = mw_is_null(value)
                                    ? scratch_text(app, "ISNULL(%s)", port->name)
                                    : scratch_text(app, "%s = %s", port->name, syntax_literal(&app->scratch, value));
        mw_error error;
        const mw_element *group = NULL;
        if (count == GROUPS_MAX)
            mw_fail(&error, "at most %d groups can be made at once", GROUPS_MAX);
        else if (chosen->is_cut)
            mw_fail(&error, "the values are too long to keep, so only the start of this one is known");
        else
            group =
                mw_edit_add_group(copy, router, group_name(app, router, port, choice->label, value), condition, &error);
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
    preview_update(app); /* keys typed ahead may have changed the place since it was drawn */
    const mw_output *output = preview_output(app);
    const mw_port *port = preview_port(app);
    listing state = {.app = app, .shown = start_counting(app, output, port, SAMPLE_ROWS)};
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
        if (dry_run_is_partial(state.shown))
            state.counting = start_counting(app, output, port, 0);
        if (wg_choose(&menu))
            make_groups(&state, &menu, port);
    }
    dry_run_drop(&state.shown);
    dry_run_drop(&state.counting);
}
