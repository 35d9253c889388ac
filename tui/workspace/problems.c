#include "tui/workspace/problems.h"

#include "tui/workspace/source_checks.h"
#include "tui/workspace/table_checks.h"
#include "tui/workspace/text.h"
#include "tui/workspace/unseen_values.h"

static bool holds(const mw_element *element, uint32_t id)
{
    if (element->id == id)
        return true;
    MW_EACH (child, &element->children)
        if (holds(*child, id))
            return true;
    return false;
}

static bool is_at(const mw_place *place, const mw_element *element, const char *key)
{
    if (key)
        return place->element == element->id && place->property && strcmp(place->property, key) == 0;
    const mw_element *top = mw_element_top(element);
    return top && place->node == top->id && (top == element || holds(element, place->element));
}

static const mw_diag *gravest_at(const mw_diags *diags, const mw_element *element, const char *key)
{
    const mw_diag *gravest = NULL;
    MW_EACH (diag, &diags->list)
        if ((!gravest || (*diag)->level > gravest->level) && is_at(&(*diag)->place, element, key))
            gravest = *diag;
    return gravest;
}

const mw_diag *problem_at(const checked_plan *checked, const mw_element *element, const char *key)
{
    if (key)
        return gravest_at(&checked->plan->diags, element, key);
    return element->id <= checked->plan->document->next_id ? checked->gravest[element->id] : NULL;
}

const mw_diag *problem_marked_at(const designer *app, const mw_element *element, const char *key)
{
    const mw_diags found[] = {source_checks_problems(app), table_checks_problems(app)};
    const mw_diag *gravest = problem_at(designer_shown(app), element, key);
    for (size_t i = 0; i < MW_COUNT(found); i++) {
        const mw_diag *own = gravest_at(&found[i], element, key);
        gravest = own && (!gravest || own->level > gravest->level) ? own : gravest;
    }
    return gravest;
}

const mw_diag *problem_shown_at(const designer *app, const mw_element *element, const char *key)
{
    mw_diags notes = unseen_notes(app);
    const mw_diag *known = problem_marked_at(app, element, key), *unseen = gravest_at(&notes, element, key);
    return unseen && (!known || known->level == MW_NOTE) ? unseen : known;
}

/* DEFAULT has no element, so only the path tells its problems from its node's. */
bool problem_is_of_default(designer *app, const mw_diag *problem, const mw_output *output)
{
    return output->is_default && !output->element && problem->place.node == output->node->element->id &&
           problem->place.path && strcmp(problem->place.path, mw_output_link(&app->scratch, output)) == 0;
}

const mw_diag *problem_of_default(designer *app, const mw_output *output)
{
    const mw_diag *found = NULL;
    MW_EACH (diag, &designer_plan(app)->diags.list)
        if (problem_is_of_default(app, *diag, output) && (!found || strcmp(found->code, "unconnected") == 0))
            found = *diag;
    return found;
}

const mw_diag *problem_caused_elsewhere(const designer *app)
{
    MW_EACH (each, &designer_plan(app)->diags.list) {
        const mw_diag *problem = *each;
        if (strcmp(problem->code, "shadowed") != 0 && strcmp(problem->code, "never-true") != 0)
            continue;
        const mw_element *before = mw_document_find(app->current->plan->document, problem->place.element);
        const mw_diag *known = before ? problem_at(app->current, before, NULL) : NULL;
        if (!known || known->level == MW_NOTE || strcmp(known->code, "unconnected") == 0)
            return problem;
    }
    return NULL;
}

const mw_diags *problems_all(designer *app)
{
    const mw_diags parts[] = {designer_plan(app)->diags, source_checks_problems(app), table_checks_problems(app),
                              unseen_notes(app)},
                   *of_tables = &parts[2];
    mw_diags *all = MW_NEW(&app->scratch, mw_diags);
    for (const mw_diags *part = parts; part < parts + MW_COUNT(parts); part++)
        MW_EACH (diag, &part->list) {
            if (part == of_tables && source_checks_supersede(app, *diag))
                continue;
            all->errors += (*diag)->level == MW_ERROR;
            all->warnings += (*diag)->level == MW_WARNING;
            MW_PUSH(&app->scratch, &all->list, *diag);
        }
    return all;
}

const mw_diag *problem_of_password(const mw_plan *plan, const mw_element *element, const char *key)
{
    MW_EACH (diag, &plan->diags.list)
        if (is_at(&(*diag)->place, element, key) && strcmp((*diag)->code, "password") == 0)
            return *diag;
    return NULL;
}

const char *problem_sign(const mw_diag *problem)
{
    return !problem || problem->level == MW_NOTE ? "" : problem->level == MW_ERROR ? "✗" : "!";
}

wg_style problem_style(const mw_diag *problem)
{
    return !problem || problem->level == MW_NOTE ? WG_PLAIN : problem->level == MW_ERROR ? WG_BAD : WG_WARNING;
}

const char *problem_text(designer *app, const mw_diag *problem)
{
    return scratch_text(app, "%s: %s%s%s%s%s", mw_level_name(problem->level),
                        problem->place.path ? problem->place.path : "", problem->place.path ? ": " : "",
                        problem->message, problem->hint ? ". " : "", problem->plain_hint ?: problem->hint ?: "");
}

bool is_testable(designer *app)
{
    if (app->bindings->caller) {
        say(app, WG_WARNING, "A mapplet is tested with the mapping that uses it. b goes back there.");
        return false;
    }
    if (app->current->plan->diags.errors)
        say(app, WG_WARNING, "Only a valid mapping can be tested. e goes to its first problem.");
    return !app->current->plan->diags.errors;
}
