/* Questions about how a file is read. The engine's messages name their settings, and are the only source of them. */
#include "tui/reading.h"

#include "engine/io/port_type.h"
#include "tui/counts.h"
#include "tui/preview.h"
#include "tui/property.h"
#include "tui/rows.h"
#include "tui/source_notes.h"
#include "tui/sources.h"
#include "tui/stand_in.h"

static bool is_file_source(const mw_node *node)
{
    return node && node->kind->role == MW_SOURCE && !node->owner && mw_given(node->element, "file");
}

const mw_prop *reading_setting_named(designer *app, const mw_element *element, const char *message)
{
    const mw_schema *schema = element->schema;
    for (const mw_prop *prop = schema->props; prop < schema->props + schema->prop_count; prop++)
        if (strstr(message, scratch_text(app, " %s=", prop->key)) ||
            strstr(message, scratch_text(app, "set %s", prop->key)))
            return prop;
    return NULL;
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
    reading_question question = {.text = failure, .style = WG_BAD};
    MW_EACH (node, &app->current->plan->nodes) {
        if (!is_file_source(*node) || !(*node)->location || !strstr(failure, (*node)->location))
            continue;
        const mw_element *source = (*node)->element;
        question.prop = strstr(failure, "cannot open") ? mw_schema_prop(source->schema, "file")
                                                       : reading_setting_named(app, source, failure);
        question.element = question.prop ? source : NULL;
    }
    return question;
}

/* A source's reason starts with the port's name. */
static reading_question about_rejection(designer *app, const survey *sample)
{
    const mw_node *node = sample->first_rejecter;
    const char *reason = sample->first_reason;
    const char *name = scratch_text(app, "%.*s", (int)strcspn(reason, ":"), reason);
    const mw_element *port = is_file_source(node) ? mw_child_named(node->element, "port", name) : NULL;
    const mw_prop *prop = port ? reading_setting_named(app, port, reason) : NULL;
    return prop ? (reading_question){.text = reason, .element = port, .prop = prop, .style = WG_WARNING}
                : (reading_question){0};
}

static reading_question about_doubt(designer *app, const mw_element *port)
{
    const char *key = mw_port_doubt(port);
    const mw_element *element = mw_schema_prop(port->schema, key) ? port : port->parent;
    const mw_prop *prop = mw_schema_prop(element->schema, key);
    return (reading_question){.text = scratch_text(app, "%s: %s", mw_name(port), mw_given(port, "description")),
                              .element = prop ? element : NULL,
                              .prop = prop,
                              .style = WG_WARNING,
                              .is_doubt = true};
}

const char *reading_why_unread(designer *app, const mw_node *node)
{
    bool is_unread = node && node->element->id == app->unread_source && !mw_child(node->element, "port");
    return is_unread && app->unread_reason.size ? app->unread_reason.data : NULL;
}

void reading_note_unread(designer *app, uint32_t source, const char *reason)
{
    app->unread_source = source;
    wg_string_set(&app->unread_reason, reason);
}

reading_question reading_ask(designer *app)
{
    const mw_node *stream = first_stream(app);
    if (stream)
        return about_stand_in(app, "", stream);
    const mw_node *unread = mw_plan_node_of(app->current->plan, app->unread_source);
    const char *reason = reading_why_unread(app, unread);
    if (reason) {
        const mw_prop *prop = reading_setting_named(app, unread->element, reason);
        return (reading_question){
            .text = reason, .element = prop ? unread->element : NULL, .prop = prop, .style = WG_BAD};
    }
    const survey *surveys[] = {preview_survey(app), app->counts.sample, app->counts.whole},
                 *sample = app->counts.sample;
    for (size_t i = 0; i < MW_COUNT(surveys); i++)
        if (surveys[i] && surveys[i]->checked == app->current && surveys[i]->failure)
            return about_failure(app, surveys[i]);
    reading_question question = {0};
    if (sample && sample->checked == app->current && sample->first_reason)
        question = about_rejection(app, sample);
    const tab_row *row = app->tab == MW_TAB_PORTS && is_file_source(selected_node(app)) ? rows_current(app) : NULL;
    if (!question.text && row && row->element && mw_port_doubt(row->element))
        return about_doubt(app, row->element);
    MW_EACH (node, &app->current->plan->nodes)
        MW_EACH_CHILD (port, (*node)->element, "port")
            if (!question.text && is_file_source(*node) && mw_port_doubt(port))
                question = about_doubt(app, port);
    return question;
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
    return reading_ask(app).element || source_notes_exist(app);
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
    if (!question.element || (question.is_doubt && source_notes_are_new(app)))
        source_notes_show(app);
    else if (question.wants_file)
        stand_in_choose(app, mw_plan_node_of(app->current->plan, question.element->id));
    else
        reading_edit(app, question.element, question.prop);
}
