#include "tui/commands/problem_list.h"

#include "tui/files/powercenter.h"
#include "tui/workspace/problems.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/source_checks.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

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
        if (problem_is_of_default(app, problem, node->outputs.items[i])) {
            select_tab(app, MW_TAB_GROUPS);
            select_output(app, i);
        }
    app->focus = PANE_TABS;
    say(app, problem_style(problem), "%zu of %zu · %s", number, diags->list.count, problem_text(app, problem));
}

void problems_next(designer *app)
{
    source_checks_catch_up(app);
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
    source_checks_catch_up(app);
    const mw_diags *diags = problems_all(app);
    const char *import_notes = powercenter_notes(app);
    if (!diags->list.count && !*import_notes) {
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
    if (*import_notes) {
        wg_page_add(&page, WG_BOLD, "%sFrom the import\n", page.text.size ? "\n" : "");
        wg_page_add(&page, WG_PLAIN, "%s", import_notes);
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
