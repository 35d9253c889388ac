#include "tui/editor/carrying.h"

#include "engine/analysis/display.h"
#include "engine/base/name.h"
#include "engine/model/edit/ports/carry.h"
#include "engine/model/plan/kind.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/table_checks.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

enum { MOST_NOTES_IN_A_MESSAGE = 2 };

/* Those that all the ports reach. One is refused if any is, and present if all are. */
static mw_carry_destinations common_destinations(designer *app, const mw_ports *ports)
{
    mw_carry_destinations common = mw_find_carry_destinations(&app->scratch, ports->items[0]);
    const mw_plan *plan = ports->items[0]->node->plan;
    for (size_t i = 1; i < ports->count; i++) {
        mw_carry_destinations own = mw_find_carry_destinations(&app->scratch, ports->items[i]);
        const mw_carry_destination **by_node =
            MW_NEW_ARRAY(&app->scratch, const mw_carry_destination *, plan->nodes.count);
        MW_EACH (each, &own)
            by_node[each->node->index] = each;
        size_t kept = 0;
        MW_EACH (each, &common) {
            const mw_carry_destination *same = by_node[each->node->index];
            if (same)
                common.items[kept++] = (mw_carry_destination){each->node, each->refusal ?: same->refusal,
                                                              same->present ? each->present : NULL};
        }
        common.count = kept;
    }
    return common;
}

static wg_choice choice_of(designer *app, const mw_carry_destination *to, const mw_ports *ports)
{
    const char *kind = to->node->kind->schema.label, *detail = kind;
    if (to->refusal)
        detail = scratch_text(app, "%s · cannot: %s", kind, to->refusal);
    else if (to->present && ports->count == 1 && !mw_name_equal(to->present, ports->items[0]->name))
        detail = scratch_text(app, "%s · has it, as %s", kind, to->present);
    else if (to->present)
        detail = scratch_text(app, "%s · has %s", kind, ports->count == 1 ? "it" : "them");
    else if (to->node->kind->role == MW_TARGET && to->node->location)
        detail = scratch_text(app, "%s · %s", kind, to->node->location);
    return (wg_choice){
        .label = to->node->name, .detail = detail, .style = to->refusal || to->present ? WG_FAINT : WG_PLAIN};
}

/* NULL after saying why there is none, or when the user would rather not choose. */
static const mw_node *choose_destination(designer *app, const mw_ports *ports, const char *what)
{
    mw_carry_destinations list = common_destinations(app, ports);
    if (!list.count) {
        const mw_element *element = ports->items[0]->element;
        say(app, WG_WARNING,
            element && element->schema == &mw_schema_variable
                ? "%s is a variable, which never leaves its node. Add an output that names it, and carry that."
                : "No node is downstream of %s.",
            what);
        return NULL;
    }
    wg_menu menu = {.title = scratch_text(app, "Carry %s to", what),
                    .accept = "Carry",
                    .choices = MW_NEW_ARRAY(&app->scratch, wg_choice, list.count),
                    .count = list.count};
    for (size_t i = list.count; i--;) {
        menu.choices[i] = choice_of(app, &list.items[i], ports);
        menu.cursor = list.items[i].refusal || list.items[i].present ? menu.cursor : i;
    }
    if (!wg_choose(&menu))
        return NULL;
    const mw_carry_destination *chosen = &list.items[menu.cursor];
    if (chosen->present && !chosen->refusal)
        say(app, WG_PLAIN, "%s has %s already.", chosen->node->name, ports->count == 1 ? chosen->present : what);
    return chosen->present && !chosen->refusal ? NULL : chosen->node;
}

static bool answer_question(designer *app, mw_carry *carry, const char *what)
{
    const mw_carry_question *question = &carry->question;
    wg_menu menu = {.title = scratch_text(app, "Carry %s to %s", what, carry->to->name),
                    .help = question->text,
                    .choices = MW_NEW_ARRAY(&app->scratch, wg_choice, question->choices.count),
                    .count = question->choices.count};
    for (size_t i = 0; i < menu.count; i++)
        menu.choices[i].label = question->choices.items[i].label;
    if (!wg_choose(&menu))
        return false;
    MW_PUSH(&app->scratch, &carry->answers, {question->subject, question->choices.items[menu.cursor].id});
    return true;
}

/* NULL when it was refused or given up. */
static mw_document *carried_copy(designer *app, mw_carry *carry, const char *what)
{
    for (;;) {
        mw_document *copy = edit_begin(app);
        mw_error error;
        if (mw_edit_carry(copy, carry, &error) == MW_OK)
            return copy;
        mw_document_release(copy);
        if (!carry->question.subject)
            say(app, WG_WARNING, "Nothing was carried to %s: %s.", carry->to->name, error.text);
        if (!carry->question.subject || !answer_question(app, carry, what))
            return NULL;
    }
}

/* By what the last check of the table found, if there was one. */
static void note_table(designer *app, mw_carry *carry)
{
    const mw_element *target = carry->to->element;
    if (!mw_given(target, "connection") || !carry->new_columns.count)
        return;
    const mw_db_table_facts *facts = table_checks_facts(app, carry->to);
    mw_strings lacking = {0};
    MW_EACH (name, &carry->new_columns) {
        bool is_there = false;
        for (size_t i = 0; facts && i < facts->columns.count; i++)
            is_there |= mw_name_equal(mw_name_from_text(&app->scratch, mw_str_of(facts->columns.items[i].name)), *name);
        if (!is_there)
            MW_PUSH(&app->scratch, &lacking, *name);
    }
    if (lacking.count)
        MW_PUSH(&app->scratch, &carry->notes,
                scratch_text(app,
                             facts ? "Table %s lacks %s: add that to the table before a run."
                             : mw_get_bool(target, "create")
                                 ? "If table %s exists already, it must have %s before a run."
                                 : "Table %s must have %s before a run.",
                             mw_given(target, "table") ?: carry->to->name, mw_list_phrase(&app->scratch, &lacking)));
}

/* Such as the width that a fixed-width column needs. */
static void note_new_errors(designer *app, size_t before, mw_strings *notes)
{
    size_t now = plan_await(app) ? app->current->plan->diags.errors : 0;
    if (now > before)
        MW_PUSH(&app->scratch, notes,
                scratch_text(app, "That leaves %s to mend, which e goes to.", plural_text(app, now - before, "error")));
}

static void tell(designer *app, const char *outcome, const mw_strings *notes)
{
    mw_buf text = {0};
    wg_page page = {0};
    MW_EACH (note, notes) {
        mw_buf_printf(&text, " %s", *note);
        wg_page_label(&page, WG_WARNING, 2, "·");
        wg_page_add(&page, WG_PLAIN, "%s\n", *note);
    }
    bool fits = notes->count <= MOST_NOTES_IN_A_MESSAGE;
    if (!fits)
        wg_tell(outcome, &page);
    say(app, notes->count ? WG_WARNING : WG_GOOD, "%s.%s u undoes it.", outcome, fits ? mw_buf_text(&text) : "");
    wg_page_free(&page);
    mw_buf_free(&text);
}

static bool carry_ports(designer *app, mw_ports ports)
{
    const char *what = ports.count == 1 ? ports.items[0]->name : plural_text(app, ports.count, "port");
    mw_carry carry = {.arena = &app->scratch, .ports = ports, .to = choose_destination(app, &ports, what)};
    mw_document *copy = carry.to ? carried_copy(app, &carry, what) : NULL;
    if (!copy)
        return false;
    bool is_renamed = ports.count == 1 && !mw_name_equal(carry.names.items[0], what);
    const char *outcome = scratch_text(app, "Carried %s to %s%s%s", what, carry.to->name, is_renamed ? " as " : "",
                                       is_renamed ? carry.names.items[0] : "");
    note_table(app, &carry);
    edit_commit(app, copy, "carry %s to %s", what, carry.to->name);
    note_new_errors(app, carry.to->plan->diags.errors, &carry.notes);
    tell(app, outcome, &carry.notes);
    return true;
}

bool carrying_ask(designer *app, mw_ports ports)
{
    checked_plan *before = checked_retain(app->current); /* the ports outlast the edit */
    bool has_changed = carry_ports(app, ports);
    checked_release(before);
    return has_changed;
}
