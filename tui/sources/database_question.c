#include "tui/sources/database_question.h"

#include "engine/io/formats/database/database.h"
#include "tui/workspace/table_checks.h"
#include "tui/workspace/text.h"

static reading_question mended_by(reading_question question, const mw_element *element, const char *key,
                                  const char *mend)
{
    question.element = element;
    question.prop = mw_prop_of(element, key);
    question.mend = mend;
    return question;
}

static reading_question mended_by_name(reading_question question, const mw_element *source)
{
    return mended_by(question, source, "columns", "Find its columns by name");
}

/* An import leaves each connection as a parameter with no value, which all the nodes of that database share. */
static reading_question about_unset_connection(designer *app, const mw_node *source, reading_question question)
{
    const char *name = mw_db_endpoint_of(source)->address.unset;
    const mw_element *parameter = mw_child_named(source->element->parent, mw_schema_parameter.tag, name);
    question.text = scratch_text(app, "%s has no connection yet. Give it one, or a file that stands in.", source->name);
    question.style = WG_WARNING;
    return parameter && strchr(mw_given(source->element, "connection"), '$')
               ? mended_by(question, parameter, "value", scratch_text(app, "Give $$%s a connection", name))
               : mended_by(question, source->element, "connection", "Give it a connection");
}

reading_question database_question_of_failure(designer *app, const mw_node *source, const char *reason)
{
    reading_question question = reading_about_stand_in(app, reason, source);
    const mw_db_endpoint *endpoint = mw_db_endpoint_of(source);
    if (!endpoint)
        return question;
    if (endpoint->address.unset)
        return about_unset_connection(app, source, question);
    mw_diags found = table_checks_problems(app);
    MW_EACH (each, &found.list) {
        const mw_diag *diag = *each;
        const char *key = diag->place.property;
        const mw_element *sql = key ? mw_child(source->element, key) : NULL;
        if (diag->place.node != source->element->id)
            continue;
        if (strcmp(diag->code, "bad-query") == 0 && sql)
            question = mended_by(question, sql, "sql", "Edit its SQL");
        else if (strcmp(diag->code, "missing-table") == 0 && !mw_db_is_absent(&endpoint->address))
            question = mended_by(question, source->element, "table", "Choose another table");
        else if (strcmp(diag->code, "missing-column") == 0 && endpoint->is_by_position)
            question = mended_by_name(question, source->element);
        if (question.mend) {
            question.text = scratch_text(app, "%s: %s", source->name, diag->message);
            question.style = WG_BAD;
            break;
        }
    }
    return question;
}

reading_question database_question_of_shift(designer *app)
{
    mw_diags found = table_checks_problems(app);
    MW_EACH (diag, &found.list) {
        const mw_element *source = mw_document_find(app->current->plan->document, (*diag)->place.node);
        if (strcmp((*diag)->code, "shifted-column") == 0 && source && mw_prop_of(source, "columns"))
            return mended_by_name(
                (reading_question){.text = scratch_text(app, "%s: %s", (*diag)->place.path, (*diag)->message),
                                   .style = WG_WARNING},
                source);
    }
    return (reading_question){0};
}
