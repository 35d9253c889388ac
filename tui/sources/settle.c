#include "tui/sources/settle.h"

#include "tui/sources/changed_columns.h"
#include "tui/sources/doubts.h"
#include "tui/sources/notes.h"
#include "tui/sources/question.h"
#include "tui/sources/settings.h"
#include "tui/sources/sources.h"
#include "tui/sources/stand_in.h"
#include "tui/sources/state.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/shell_calls.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

enum { OFFERED_SETTINGS = 3 };

bool reading_can_settle(designer *app)
{
    return doubts_are_pending(app) || source_checks_are_pending(app) || source_checks_changed(app) ||
           reading_ask(app).element || source_notes_exist(app);
}

/* Asks for a parameter's value, or for a setting of a source or its part, beside that source's preview. */
static void edit_setting(designer *app, const mw_element *element, const mw_prop *prop)
{
    uint32_t selected = app->node;
    if (mw_kind_of(mw_element_top(element)))
        select_node(app, mw_element_top(element)->id);
    notify_shell(app, (notice){.kind = NOTICE_SHOW_ACCEPTED});
    mw_document *copy = edit_begin(app);
    if (edit_property(app, copy, mw_document_find(copy, element->id), prop) && plan_await(app) &&
        !mw_child(selected_element(app), "port"))
        sources_follow(app, prop);
    select_node(app, selected);
}

static void mend_or_replace(designer *app, const reading_question *question)
{
    enum { MEND, REPLACE };
    wg_choice choices[] = {[MEND] = {.label = question->mend}, [REPLACE] = {.label = "Let a file stand in"}};
    wg_menu menu = {.title = scratch_text(app, "%s cannot be read", question->replaceable->name),
                    .help = "A file that stands in is remembered, and leaves the mapping as it is.",
                    .choices = choices,
                    .count = MW_COUNT(choices),
                    .cursor = question->mend ? MEND : REPLACE};
    if (question->mend && !wg_choose(&menu))
        return;
    if (menu.cursor == MEND)
        edit_setting(app, question->element, question->prop);
    else
        stand_in_choose(app, question->replaceable);
}

/* Lists them, and offers the settings that they name. */
static void show_notes(designer *app)
{
    const mw_element *source = mw_document_find(designer_document(app), app->sources->noted.id);
    const mw_prop *props[OFFERED_SETTINGS] = {0};
    wg_button buttons[OFFERED_SETTINGS + 2] = {{"Close", 'q'}};
    wg_page page = {0};
    size_t offered = 0;
    MW_EACH (note, &app->sources->noted.notes) {
        const mw_prop *prop = note->setting ? mw_prop_of(source, note->setting) : NULL;
        size_t at = 0;
        while (at < offered && props[at] != prop)
            at++;
        if (prop && at == offered && offered < OFFERED_SETTINGS) {
            props[offered++] = prop;
            buttons[offered] = (wg_button){scratch_text(app, "%zu %s", offered, prop->key), (wg_key)('0' + offered)};
        }
        wg_page_label(&page, WG_WARNING, 2, "·");
        wg_page_add(&page, WG_PLAIN, "%s\n", note->text);
    }
    app->sources->noted.is_new = false;
    size_t chosen = (size_t)(wg_ask(scratch_text(app, "How %s is read", mw_name(source)), &page, buttons) - '1');
    wg_page_free(&page);
    if (chosen < offered)
        edit_setting(app, source, props[chosen]);
}

/* A column that is gone comes first, as it is what keeps its source from being read. Other changes give way to whatever
 * else is in doubt, but for those of the selected source. */
static bool comes_first(designer *app, const searched_source *changed, const reading_question *question)
{
    const mw_column_changes *changes = &changed->found->changes;
    if (changes->lost.count && !changes->loses_silently)
        return true;
    if (source_notes_are_new(app) || (question->element && !question->doubt))
        return false;
    const mw_element *port = app->focus == PANE_TABS ? app->shell->port_under_cursor(app).element : NULL;
    return !question->element || (changed->found->source == app->node && !(port && doubts_of_port(app, port)));
}

void reading_settle(designer *app)
{
    source_checks_await(app);
    reading_question question = reading_ask(app);
    const searched_source *changed = source_checks_changed(app);
    if (changed && comes_first(app, changed, &question)) {
        changed_columns_mend(app, changed);
        return;
    }
    if ((!question.text || question.doubt) && !source_notes_are_new(app) && !doubts_await(app))
        return;
    question = reading_ask(app);
    if (!question.element && !source_notes_exist(app))
        say(app, WG_PLAIN, "No setting is in doubt.");
    else if (!question.element || (question.doubt && source_notes_are_new(app)))
        show_notes(app);
    else if (question.replaceable)
        mend_or_replace(app, &question);
    else
        edit_setting(app, question.element, question.prop);
}
