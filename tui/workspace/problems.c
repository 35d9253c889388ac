/* The plan's problems. */
#include "tui/workspace/problems.h"

#include "tui/workspace/table_checks.h"
#include "tui/workspace/unseen_values.h"
#include "widgets/dialog.h"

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

const mw_diag *problem_at(const mw_plan *plan, const mw_element *element, const char *key)
{
    return gravest_at(&plan->diags, element, key);
}

const mw_diag *problem_marked_at(const designer *app, const mw_element *element, const char *key)
{
    mw_diags of_tables = table_checks_problems(app);
    const mw_diag *planned = problem_at(designer_plan(app), element, key),
                  *found = gravest_at(&of_tables, element, key);
    return found && (!planned || found->level > planned->level) ? found : planned;
}

const mw_diag *problem_shown_at(const designer *app, const mw_element *element, const char *key)
{
    mw_diags notes = unseen_notes(app);
    const mw_diag *known = problem_marked_at(app, element, key), *unseen = gravest_at(&notes, element, key);
    return unseen && (!known || known->level == MW_NOTE) ? unseen : known;
}

/* DEFAULT has no element, so only the path tells its problems from its node's. */
static bool is_of_default(designer *app, const mw_diag *problem, const mw_output *output)
{
    return output->is_default && !output->element && problem->place.node == output->node->element->id &&
           problem->place.path && strcmp(problem->place.path, mw_output_link(&app->scratch, output)) == 0;
}

const mw_diag *problem_of_default(designer *app, const mw_output *output)
{
    const mw_diag *found = NULL;
    MW_EACH (diag, &designer_plan(app)->diags.list)
        if (is_of_default(app, *diag, output) && (!found || strcmp(found->code, "unconnected") == 0))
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
        const mw_diag *known = before ? problem_at(app->current->plan, before, NULL) : NULL;
        if (!known || known->level == MW_NOTE || strcmp(known->code, "unconnected") == 0)
            return problem;
    }
    return NULL;
}

const mw_diags *problems_all(designer *app)
{
    const mw_diags parts[] = {designer_plan(app)->diags, table_checks_problems(app), unseen_notes(app)};
    mw_diags *all = MW_NEW(&app->scratch, mw_diags);
    for (const mw_diags *part = parts; part < parts + MW_COUNT(parts); part++) {
        all->errors += part->errors;
        all->warnings += part->warnings;
        MW_EACH (diag, &part->list)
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

/* Errors first, since they are what stops a run. */
static const mw_diag *problem_number(const mw_diags *diags, size_t number)
{
    for (int level = MW_ERROR; level >= MW_NOTE; level--)
        MW_EACH (diag, &diags->list)
            if ((int)(*diag)->level == level && --number == 0)
                return *diag;
    return NULL;
}

static void go_to(designer *app, size_t number)
{
    const mw_diags *diags = problems_all(app);
    const mw_diag *problem = problem_number(diags, number);
    if (!problem) {
        say(app, WG_GOOD, "✓ The mapping has no problems.");
        return;
    }
    app->problem = number;
    select_element(app, problem->place.element, problem->place.property);
    const mw_node *node = selected_node(app);
    for (size_t i = 0; node && i < node->outputs.count; i++)
        if (is_of_default(app, problem, node->outputs.items[i])) {
            select_tab(app, MW_TAB_GROUPS);
            select_output(app, i);
        }
    app->focus = PANE_TABS;
    say(app, problem_style(problem), "%zu of %zu · %s", number, diags->list.count, problem_text(app, problem));
}

void problems_next(designer *app)
{
    go_to(app, app->problem < problems_all(app)->list.count ? app->problem + 1 : 1);
}

void problems_previous(designer *app)
{
    size_t count = problems_all(app)->list.count;
    go_to(app, app->problem > 1 && app->problem <= count ? app->problem - 1 : count);
}

static void add_expression(wg_page *page, const mw_diag *problem)
{
    const char *text = problem->expression;
    int size = (int)strlen(text), start = MW_MIN((int)problem->span.start, size);
    int end = MW_MAX(MW_MIN((int)problem->span.end, size), start);
    const char *line = memrchr(text, '\n', (size_t)start);
    line = line ? line + 1 : text;
    wg_page_label(page, WG_PLAIN, 4, "");
    wg_page_add(page, WG_PLAIN, "%.*s", (int)(text + start - line), line);
    wg_page_add(page, problem_style(problem) | WG_UNDERLINE, "%.*s", end - start, text + start);
    wg_page_add(page, WG_PLAIN, "%.*s\n", (int)strcspn(text + end, "\n"), text + end);
}

void problems_show(designer *app)
{
    const mw_diags *diags = problems_all(app);
    if (!diags->list.count && !app->import_notes.size) {
        say(app, WG_GOOD, "✓ The mapping is valid.");
        return;
    }
    wg_page page = {0};
    for (size_t number = 1; number <= diags->list.count; number++) {
        const mw_diag *problem = problem_number(diags, number);
        wg_page_label(&page, problem_style(problem), 2, problem->level == MW_NOTE ? "·" : problem_sign(problem));
        wg_page_add(&page, WG_PLAIN, "%s\n", problem_text(app, problem));
        if (problem->expression && *problem->expression)
            add_expression(&page, problem);
    }
    if (app->import_notes.size) {
        wg_page_add(&page, WG_BOLD, "%sFrom the import\n", page.text.size ? "\n" : "");
        wg_page_add(&page, WG_PLAIN, "%s", app->import_notes.data);
    }
    const char *title = !diags->list.count ? "Valid"
                        : diags->errors
                            ? scratch_text(app, "Not valid: %s", plural_text(app, diags->errors, "error"))
                            : scratch_text(app, "Valid, with %s", plural_text(app, diags->list.count, "remark"));
    if (!diags->list.count)
        wg_tell(title, &page);
    else if (wg_ask(title, &page, (wg_button[]){{"Go to the first", 'e'}, {"Close", 'q'}, {0}}) == 'e')
        go_to(app, 1);
    wg_page_free(&page);
}
