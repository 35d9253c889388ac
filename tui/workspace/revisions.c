#include "tui/workspace/revisions.h"

#include "engine/model/parameters/passwords.h"
#include "tui/workspace/shell_calls.h"
#include "tui/workspace/source_checks.h"
#include "tui/workspace/stand_ins.h"
#include "tui/workspace/table_checks.h"
#include "tui/workspace/waiting.h"
#include "widgets/layer.h"

static bool is_same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool has_attributes_of(const mw_element *a, const mw_element *b, const char *ignored)
{
    MW_EACH (attribute, &b->attributes)
        if (!is_same_text(attribute->key, ignored) &&
            !is_same_text(attribute->value, mw_attribute_of(a, attribute->key)))
            return false;
    return true;
}

/* An expression or a description adds no node, port or row. Nearly any other property can, as can a parameter. */
static bool has_same_shape(const mw_element *a, const mw_element *b)
{
    return has_attributes_of(a, b, "description") && has_attributes_of(b, a, "description") &&
           (a->schema != &mw_schema_parameter || is_same_text(a->text, b->text));
}

static bool has_same_settings(const mw_element *a, const mw_element *b)
{
    return a->attributes.count == b->attributes.count && has_attributes_of(a, b, NULL) &&
           is_same_text(a->text, b->text);
}

/* Whether both have the same elements in the same places, and each pair passes the test. */
static bool trees_agree(const mw_element *a, const mw_element *b, bool (*test)(const mw_element *, const mw_element *))
{
    if (a->id != b->id || a->children.count != b->children.count || !test(a, b))
        return false;
    for (size_t i = 0; i < a->children.count; i++)
        if (!trees_agree(a->children.items[i], b->children.items[i], test))
            return false;
    return true;
}

bool plan_is_behind(const designer *app)
{
    return checker_is_busy(&app->checker);
}

void plan_replace(designer *app, checked_plan *fresh)
{
    checked_release(app->current);
    app->current = fresh;
    app->is_reshaped = app->has_given_up_check = app->has_stopped_reading = false;
    notify_shell(app, (notice){.kind = NOTICE_NEW_PLAN});
}

void plan_collect(designer *app)
{
    checked_plan *fresh = checker_take(&app->checker, wg_patience_ms());
    if (fresh)
        plan_replace(app, fresh);
}

bool plan_await(designer *app)
{
    if (!wait_for_check(app, &app->checker)) {
        say(app, WG_WARNING, "Cancelled the keys that waited for the check. u undoes the edit.");
        app->has_given_up_check = true;
        return false;
    }
    plan_collect(app);
    return true;
}

checked_plan *plan_of_copy(designer *app, const mw_document *copy)
{
    if (app->current && !plan_is_behind(app) &&
        trees_agree(copy->root, app->current->plan->document->root, has_same_settings))
        return checked_retain(app->current);
    checker own = {0};
    mw_document *snapshot = mw_document_copy(copy);
    checker_ask(&own, designer_request(app, snapshot, PROVE_NOTHING));
    mw_document_release(snapshot);
    checked_plan *result = wait_for_check(app, &own) ? checker_take(&own, 0) : NULL;
    checker_clear(&own);
    return result;
}

void designer_revised(designer *app)
{
    const mw_document *document = mw_undo_current(app->undo);
    app->is_reshaped = !trees_agree(document->root, app->current->plan->document->root, has_same_shape);
    notify_shell(app, (notice){.kind = NOTICE_EDITED});
    stand_ins_bind(app);
    checker_ask(&app->checker, designer_request(app, document, PROVE_ALL));
}

void designer_read_again(designer *app)
{
    table_checks_retry(app);
    source_checks_retry(app);
    designer_revised(app);
}

mw_bindings *designer_rebind(designer *app)
{
    mw_bindings *bindings = MW_NEW(&app->arena, mw_bindings);
    *bindings = *app->bindings;
    app->bindings = bindings;
    return bindings;
}

mw_document *edit_begin(const designer *app)
{
    return mw_document_copy(mw_undo_current(app->undo));
}

bool edit_commit(designer *app, mw_document *edited, const char *label, ...)
{
    va_list arguments;
    va_start(arguments, label);
    const char *text = mw_vprintf(&app->scratch, label, arguments);
    va_end(arguments);
    mw_hide_passwords(edited);
    table_checks_keep_columns(app, edited);
    if (!mw_undo_commit(app->undo, edited, text))
        return false;
    designer_revised(app);
    return true;
}

void edit_refuse(designer *app, mw_document *edited, const mw_error *error)
{
    say(app, WG_BAD, "%s", error->text);
    mw_document_release(edited);
}
