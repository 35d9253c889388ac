/* Questions about how a file is read. They come from the faults of errors and rejections, and from doubts. */
#include "tui/sources/question.h"

#include "tui/editor/property.h"
#include "tui/preview/preview.h"
#include "tui/sources/doubts.h"
#include "tui/sources/notes.h"
#include "tui/sources/sources.h"
#include "tui/sources/stand_in.h"
#include "tui/tabs/rows.h"
#include "tui/workspace/counts.h"

static reading_question about_fault(const char *text, const mw_fault *fault, const mw_element *source,
                                    const mw_document *document)
{
    const mw_element *element = fault->element ? mw_document_find(document, fault->element) : source;
    bool is_own = element && fault->property && mw_element_top(element) == source;
    const mw_prop *prop = is_own ? mw_prop_of(element, fault->property) : NULL;
    return (reading_question){
        .text = text, .element = prop ? element : NULL, .prop = prop, .style = WG_BAD, .fault = fault};
}

reading_question reading_about_error(const mw_error *error, const mw_element *source, const mw_document *document)
{
    return about_fault(error->text, &error->fault, source, document);
}

static reading_question about_stand_in(designer *app, const char *reason, const mw_node *source)
{
    return (reading_question){
        .text = scratch_text(app, "%s%sA file can stand in for %s.", reason, *reason ? ". " : "", source->name),
        .element = source->element,
        .wants_file = true,
        .style = *reason ? WG_BAD : WG_WARNING};
}

static reading_question about_failure(designer *app, const survey *failed)
{
    const char *failure = failed->failure;
    const mw_node *culprit = failed->report ? failed->report->failed_node : NULL;
    if (culprit && culprit->kind->role == MW_SOURCE && !culprit->owner && mw_given(culprit->element, "connection"))
        return about_stand_in(app, failed == preview_survey(app) ? "" : failure, culprit);
    if (!sources_is_file(culprit))
        return (reading_question){.text = failure, .style = WG_BAD};
    return reading_about_error(&failed->report->error, culprit->element, culprit->plan->document);
}

/* Only one about a port. A row of another shape is more often a fault of that row than of a setting. */
static reading_question about_rejection(const survey *sample)
{
    const mw_node *node = sample->first_rejecter;
    if (!sources_is_file(node) || !sample->first_fault.element)
        return (reading_question){0};
    reading_question question =
        about_fault(sample->first_reason, &sample->first_fault, node->element, node->plan->document);
    question.style = WG_WARNING;
    return question.prop ? question : (reading_question){0};
}

static reading_question about_doubt(designer *app, const mw_doubt *doubt)
{
    const mw_element *port = mw_document_find(app->current->plan->document, doubt->port);
    const mw_element *element = doubt->is_for_source ? port->parent : port;
    const mw_prop *prop = mw_prop_of(element, doubt->property);
    return (reading_question){.text = scratch_text(app, "%s: %s", mw_name(port), doubt->text),
                              .element = prop ? element : NULL,
                              .prop = prop,
                              .style = WG_WARNING,
                              .doubt = doubt};
}

const char *reading_why_unread(designer *app, const mw_node *node)
{
    bool is_unread = node && node->element->id == app->unread_source && !mw_child(node->element, "port");
    return is_unread && app->unread_reason.text[0] ? app->unread_reason.text : NULL;
}

void reading_note_unread(designer *app, uint32_t source, const mw_error *reason)
{
    app->unread_source = source;
    app->unread_reason = *reason;
}

reading_question reading_ask(designer *app)
{
    const mw_node *stream = first_stream(app);
    if (stream)
        return about_stand_in(app, "", stream);
    const mw_node *unread = mw_plan_node_of(app->current->plan, app->unread_source);
    if (reading_why_unread(app, unread))
        return reading_about_error(&app->unread_reason, unread->element, unread->plan->document);
    const survey *surveys[] = {preview_survey(app), app->counts.sample, app->counts.whole},
                 *sample = app->counts.sample;
    for (size_t i = 0; i < MW_COUNT(surveys); i++)
        if (surveys[i] && surveys[i]->checked == app->current && surveys[i]->failure)
            return about_failure(app, surveys[i]);
    reading_question question = {0};
    if (sample && sample->checked == app->current && sample->first_reason)
        question = about_rejection(sample);
    if (question.text)
        return question;
    const tab_row *row = app->tab == MW_TAB_PORTS && sources_is_file(selected_node(app)) ? rows_current(app) : NULL;
    const mw_doubt *doubt = (row && row->element ? doubts_of_port(app, row->element) : NULL) ?: doubts_first(app);
    return doubt ? about_doubt(app, doubt) : question;
}

const char *reading_describe(designer *app, const reading_question *question)
{
    if (!question->element)
        return question->text;
    bool has_stop = question->text[strlen(question->text) - 1] == '.';
    return scratch_text(app, "%s%s Press F to choose.", question->text, has_stop ? "" : ".");
}

bool reading_can_settle(designer *app)
{
    return doubts_are_pending(app) || reading_ask(app).element || source_notes_exist(app);
}

void reading_edit(designer *app, const mw_element *element, const mw_prop *prop)
{
    uint32_t selected = app->node;
    select_node(app, mw_element_top(element)->id);
    app->preview.rejects = false;
    mw_document *copy = edit_begin(app);
    if (edit_property(app, copy, mw_document_find(copy, element->id), prop) && !mw_child(selected_element(app), "port"))
        sources_follow(app, prop);
    select_node(app, selected);
}

void reading_settle(designer *app)
{
    reading_question question = reading_ask(app);
    if ((!question.text || question.doubt) && !source_notes_are_new(app) && !doubts_await(app))
        return;
    question = reading_ask(app);
    if (!question.element && !source_notes_exist(app))
        say(app, WG_PLAIN, "No setting is in doubt.");
    else if (!question.element || (question.doubt && source_notes_are_new(app)))
        source_notes_show(app);
    else if (question.wants_file)
        stand_in_choose(app, mw_plan_node_of(app->current->plan, question.element->id));
    else
        reading_edit(app, question.element, question.prop);
}
