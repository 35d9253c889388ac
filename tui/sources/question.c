/* Questions about how a file is read. They come from the faults of errors and rejections, and from doubts. */
#include "tui/sources/question.h"

#include "tui/sources/database_question.h"
#include "tui/sources/notes.h"
#include "tui/sources/state.h"
#include "tui/workspace/counts.h"
#include "tui/workspace/identity.h"
#include "tui/workspace/problems.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/shell_calls.h"
#include "tui/workspace/source_checks.h"
#include "tui/workspace/text.h"
#include "tui/workspace/unread_source.h"

static reading_question about_fault(const char *text, const mw_fault *fault, const mw_element *source,
                                    const mw_document *document)
{
    const mw_element *element = fault->element ? mw_document_find(document, fault->element) : source;
    bool is_own = element && fault->property && mw_element_top(element) == source;
    const mw_prop *prop = is_own ? mw_prop_of(element, fault->property) : NULL;
    return (reading_question){.text = text,
                              .source = mw_name(source),
                              .element = prop ? element : NULL,
                              .prop = prop,
                              .style = WG_BAD,
                              .fault = fault};
}

reading_question reading_about_error(const mw_error *error, const mw_element *source, const mw_document *document)
{
    return about_fault(error->text, &error->fault, source, document);
}

reading_question reading_about_stand_in(designer *app, const char *reason, const mw_node *source)
{
    return (reading_question){
        .text = scratch_text(app, "%s%sA file can stand in for %s.", reason, *reason ? ". " : "", source->name),
        .element = source->element,
        .replaceable = source,
        .style = *reason ? WG_BAD : WG_WARNING};
}

static reading_question about_failure(designer *app, const dry_run *failed)
{
    const char *failure = failed->failure;
    const mw_node *culprit = failed->report ? failed->report->failed_node : NULL;
    if (culprit && culprit->kind->role == MW_SOURCE && !culprit->owner && !node_is_invented(culprit) &&
        mw_given(culprit->element, "connection"))
        return database_question_of_failure(app, culprit, failed == app->shell->previewed_rows(app) ? "" : failure);
    if (!culprit || !sources_is_file(culprit))
        return (reading_question){.text = failure, .source = culprit ? culprit->name : NULL, .style = WG_BAD};
    return reading_about_error(&failed->report->error, culprit->element, culprit->plan->document);
}

/* Only one about a port. A row of another shape is more often a fault of that row than of a setting. */
static reading_question about_rejection(const dry_run *sample)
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
                              .source = mw_name(port->parent),
                              .element = prop ? element : NULL,
                              .prop = prop,
                              .style = WG_WARNING,
                              .doubt = doubt};
}

/* Only while the source is selected in the diagram, since it may leave them unread on purpose. */
static reading_question about_new_columns(designer *app)
{
    mw_diags found = source_checks_problems(app);
    MW_EACH (diag, &found.list)
        if ((*diag)->level == MW_NOTE && (*diag)->place.node == app->node && app->focus == PANE_DIAGRAM)
            return (reading_question){.text = problem_text(app, *diag), .style = WG_PLAIN};
    return (reading_question){0};
}

const char *reading_why_unread(designer *app, const mw_node *node)
{
    bool is_unread = node && node->element->id == app->sources->unread_source && !mw_child(node->element, "port");
    return is_unread && app->sources->unread_reason.text[0] ? app->sources->unread_reason.text : NULL;
}

void reading_note_unread(designer *app, uint32_t source, const mw_error *reason)
{
    app->sources->unread_source = source;
    app->sources->unread_reason = *reason;
}

reading_question reading_ask(designer *app)
{
    const mw_node *stream = first_stream(app);
    if (stream)
        return reading_about_stand_in(app, "", stream);
    const mw_node *unread = mw_plan_node_of(app->current->plan, app->sources->unread_source);
    if (reading_why_unread(app, unread))
        return reading_about_error(&app->sources->unread_reason, unread->element, unread->plan->document);
    const dry_run *runs[] = {app->shell->previewed_rows(app), counts_sample(app), counts_whole(app)},
                  *sample = counts_sample(app);
    for (size_t i = 0; i < MW_COUNT(runs); i++)
        if (runs[i] && runs[i]->checked == app->current && runs[i]->failure)
            return about_failure(app, runs[i]);
    reading_question question = database_question_of_shift(app);
    if (!question.text && sample && sample->checked == app->current && sample->first_reason)
        question = about_rejection(sample);
    if (question.text)
        return question;
    const mw_element *port = sources_is_file(selected_node(app)) ? app->shell->port_under_cursor(app).element : NULL;
    const mw_doubt *doubt = (port ? doubts_of_port(app, port) : NULL) ?: doubts_first(app);
    return doubt ? about_doubt(app, doubt) : about_new_columns(app);
}

const char *reading_describe(designer *app, const reading_question *question)
{
    mw_diags found = source_checks_problems(app);
    MW_EACH (diag, &found.list)
        if (!question->doubt && (*diag)->level == MW_ERROR && strcmp((*diag)->code, "missing-column") == 0)
            return problem_text(app, *diag);
    const char *text = question->source
                           ? scratch_text(app, "%s%s%s", question->source, question->doubt ? "." : ": ", question->text)
                           : question->text;
    bool offers = !question->doubt && invention_is_offered(app);
    if (!question->element && !offers)
        return text;
    const char *keys = !offers             ? "F to choose"
                       : question->element ? "F to choose, or N to invent rows"
                                           : "N to invent rows";
    return scratch_text(app, "%s%s Press %s.", text, strchr(".?", text[strlen(text) - 1]) ? "" : ".", keys);
}

void sources_ask_for_setting(designer *app, uint32_t id, const mw_error *reason)
{
    const mw_prop *prop =
        reading_about_error(reason, mw_document_find(designer_document(app), id), designer_document(app)).prop;
    select_element(app, id, prop ? prop->key : "file");
    app->focus = PANE_TABS;
    reading_note_unread(app, id, reason);
    if (prop)
        say(app, WG_WARNING, "Enter sets \"%s\", beside a preview of the rows.", prop->label);
    else
        say(app, WG_WARNING, "Once the properties suit the file, its ports are read.");
}

void sources_mention_doubt(designer *app)
{
    reading_question question = reading_ask(app);
    app->sources->is_doubt_mention_due = false;
    if (source_notes_are_new(app)) {
        say(app, WG_WARNING, "%s", source_notes_summary(app));
    } else if (question.doubt) {
        say(app, question.style, "%s", reading_describe(app, &question));
    } else if (!question.text) {
        app->sources->is_doubt_mention_due = doubts_are_pending(app) || doubts_first(app);
        if (app->sources->is_doubt_mention_due)
            wg_string_set(&app->message, "");
    }
}

void sources_mention_doubt_if_due(designer *app)
{
    if (!app->sources->is_doubt_mention_due || doubts_are_pending(app))
        return;
    app->sources->is_doubt_mention_due = false;
    if (!app->message.size)
        sources_mention_doubt(app);
}
