#include "tui/invented/branches.h"

#include "tui/invented/following.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"
#include "widgets/grid.h"
#include "widgets/layer.h"

enum { DETAIL_LINES = 3 };
enum { STATUS, BRANCH, COLUMNS };

typedef struct listed_branch {
    uint32_t element;
    mw_line line;
} listed_branch;

typedef struct branch_list {
    designer *app;
    const char *title;
    MW_VEC(listed_branch) branches;
    wg_grid grid;
} branch_list;

/* Once rows are deleted, the search may well have found one. */
static const char *unreached_phrase(const designer *app)
{
    MW_EACH (source, &app->invented->sources)
        if (source->is_closed && source->use == USE_INVENTED)
            return "with no row";
    return "not found";
}

const char *branches_summary(designer *app)
{
    const row_search *search = following_last(app);
    if (!search)
        return app->has_stopped_reading ? "The search was stopped" : "Inventing rows…";
    if (search->failure)
        return scratch_text(app, "The search failed: %s", search->failure);
    return mw_coverage_summary(&app->scratch, &search->coverage, unreached_phrase(app));
}

static void list_branches(branch_list *self, const mw_coverage *coverage)
{
    mw_arena *arena = &self->app->scratch;
    for (mw_reach reach = 0; reach < MW_REACHES; reach++)
        MW_EACH (branch, &coverage->branches) {
            mw_outline outline = {.arena = arena};
            if (branch->reach == reach)
                mw_coverage_outline(&(mw_coverage){.branches = {.items = branch, .count = 1}},
                                    unreached_phrase(self->app), &outline);
            if (outline.lines.count)
                MW_PUSH(arena, &self->branches, {branch->element, outline.lines.items[0]});
        }
}

static wg_column column_at(void *context, size_t column)
{
    (void)context;
    return (wg_column){.stretch = column == BRANCH};
}

static wg_cell cell_at(void *context, size_t row, size_t column)
{
    branch_list *self = context;
    const mw_line *line = &self->branches.items[row].line;
    if (column == BRANCH)
        return (wg_cell){.text = line->text};
    return (wg_cell){.text = mw_str_copy(&self->app->scratch, mw_str_trim(mw_str_of(line->label))),
                     .style = line->tone == MW_TONE_PLAIN ? WG_FAINT : WG_WARNING};
}

static wg_table table_of(branch_list *self)
{
    return (wg_table){.rows = self->branches.count,
                      .columns = COLUMNS,
                      .column = column_at,
                      .cell = cell_at,
                      .context = self,
                      .headless = true};
}

static void draw(void *context, wg_rect screen)
{
    branch_list *self = context;
    mw_arena_mark mark = mw_arena_here(&self->app->scratch);
    wg_pen keys = wg_pen_at(wg_inset(wg_take_bottom(&screen, 1), 1, 0), 0);
    wg_put_hint(&keys, WG_ENTER, "Go there");
    wg_put_hint(&keys, WG_ESCAPE, "Close");
    wg_box(screen, WG_ACCENT);
    wg_title(screen, 0, WG_BOLD, self->title);
    wg_rect inside = wg_inset(screen, 1, 1), detail = wg_take_bottom(&inside, DETAIL_LINES);
    wg_divide(screen, wg_take_bottom(&inside, 1).y - screen.y, WG_ACCENT);
    wg_table table = table_of(self);
    wg_grid_draw(&self->grid, &table, inside, true);
    wg_paragraph(wg_inset(detail, 1, 0), WG_PLAIN, self->branches.items[self->grid.rows.cursor].line.text);
    mw_arena_rewind(&self->app->scratch, mark);
}

/* NULL when the user leaves instead. */
static const listed_branch *choose(branch_list *self)
{
    wg_layer layer = {.draw = draw, .context = self, .opaque = true};
    wg_table table = table_of(self);
    wg_push_layer(&layer);
    bool is_chosen = false;
    for (wg_event event = {0}; !is_chosen && !wg_cancels(&event) && event.key != 'q';) {
        event = wg_next_event();
        wg_grid_fit(&self->grid, &table);
        is_chosen = event.key == WG_ENTER || wg_grid_clicked_cursor(&self->grid, &event);
        wg_grid_handle(&self->grid, &event);
    }
    wg_pop_layer();
    return is_chosen ? &self->branches.items[self->grid.rows.cursor] : NULL;
}

void branches_show(designer *app)
{
    const row_search *search = following_await(app);
    if (!search)
        return;
    branch_list self = {.app = app, .title = branches_summary(app)};
    list_branches(&self, &search->coverage);
    if (!self.branches.count) {
        say(app, WG_GOOD, "✓ %s.", self.title);
        return;
    }
    const listed_branch *chosen = choose(&self);
    wg_grid_free(&self.grid);
    if (!chosen)
        return;
    select_element(app, chosen->element, NULL);
    app->focus = PANE_TABS;
    say(app, WG_WARNING, "%s · %s", mw_str_copy(&app->scratch, mw_str_trim(mw_str_of(chosen->line.label))),
        chosen->line.text);
}
