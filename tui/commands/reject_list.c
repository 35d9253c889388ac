#include "tui/commands/reject_list.h"

#include "engine/model/plan/outermost.h"
#include "tui/commands/reject_reading.h"
#include "tui/commands/running.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"
#include "widgets/grid.h"
#include "widgets/layer.h"

enum { DETAIL_LINES = 3, GROUP_COLUMNS = 4, ROW_COLUMNS = 3 };

typedef enum ending { STAY, CLOSE, PREVIEW, REPLAY, REPLAY_GROUP, GO_TO_NODE } ending;

typedef struct reject_list {
    designer *app;
    mw_arena arena;
    const char *path;
    reject_reading *groups, *rows; /* `rows` is NULL unless a group is open */
    wg_grid group_grid, row_grid;
    wg_string news;
} reject_list;

static bool has_answer(const reject_reading *reading)
{
    return reading && reading->job.done && reading->status == MW_OK;
}

static size_t group_count(const reject_list *self)
{
    return has_answer(self->groups) ? self->groups->groups.list.count : 0;
}

static const mw_reject_group *chosen_group(const reject_list *self)
{
    size_t at = self->group_grid.rows.cursor;
    return at < group_count(self) ? &self->groups->groups.list.items[at] : NULL;
}

/* NULL while it is being read. */
static const mw_browsed_reject *row_at(const reject_list *self, size_t index)
{
    const reject_reading *window = self->rows;
    bool has_it = has_answer(window) && index >= window->first && index - window->first < window->rows.count;
    return has_it ? &window->rows.items[index - window->first] : NULL;
}

static wg_column group_column(void *context, size_t column)
{
    (void)context;
    static const wg_column columns[GROUP_COLUMNS] = {{.title = "Rows", .right = true},
                                                     {.title = "At"},
                                                     {.title = "Port"},
                                                     {.title = "First reason", .stretch = true}};
    return columns[column];
}

static wg_cell group_cell(void *context, size_t row, size_t column)
{
    const reject_list *self = context;
    const mw_reject_group *group = &self->groups->groups.list.items[row];
    const char *texts[GROUP_COLUMNS] = {count_text(self->app, group->rows), group->node, group->port, group->reason};
    return (wg_cell){.text = texts[column]};
}

static wg_column row_column(void *context, size_t column)
{
    (void)context;
    static const wg_column columns[ROW_COLUMNS] = {
        {.title = "Line", .right = true}, {.title = "Mended"}, {.title = "Row", .stretch = true}};
    return columns[column];
}

static wg_cell row_cell(void *context, size_t index, size_t column)
{
    const mw_browsed_reject *row = row_at(context, index);
    if (!row)
        return (wg_cell){.text = "…", .style = WG_FAINT};
    if (column == 1)
        return (wg_cell){.text = row->is_mended ? "yes" : NULL, .style = WG_GOOD};
    mw_str text = row->line.cells[!column ? MW_REJECT_LINE : row->has_mended_values ? MW_REJECT_VALUES : MW_REJECT_ROW];
    return (wg_cell){.type = text.size ? WG_VALUE_CELL : WG_TEXT_CELL, .text = text.data, .size = text.size};
}

static wg_table table_of(reject_list *self)
{
    if (self->rows)
        return (wg_table){.rows = chosen_group(self)->rows,
                          .columns = ROW_COLUMNS,
                          .column = row_column,
                          .cell = row_cell,
                          .context = self};
    return (wg_table){.rows = group_count(self),
                      .columns = GROUP_COLUMNS,
                      .column = group_column,
                      .cell = group_cell,
                      .context = self};
}

static wg_grid *grid_of(reject_list *self)
{
    return self->rows ? &self->row_grid : &self->group_grid;
}

static const char *title_of(const reject_list *self)
{
    designer *app = self->app;
    const mw_reject_group *group = chosen_group(self);
    if (self->rows)
        return scratch_text(app, "%s rejected at %s%s%s", plural_text(app, group->rows, "row"), group->node,
                            *group->port ? "." : "", group->port);
    return has_answer(self->groups)
               ? scratch_text(app, "The last run rejected %s", plural_text(app, self->groups->groups.rows, "row"))
               : "The last run's rejected rows";
}

static const char *detail_of(const reject_list *self)
{
    const reject_reading *reading = self->rows ?: self->groups;
    if (!reading->job.done)
        return "Reading…";
    if (reading->status != MW_OK)
        return reading->error.text;
    const mw_browsed_reject *row = self->rows ? row_at(self, self->row_grid.rows.cursor) : NULL;
    if (self->rows)
        return row ? row->line.cells[MW_REJECT_REASON].data : "";
    return chosen_group(self) ? chosen_group(self)->reason : "The file has no rows.";
}

static void draw_keys(const reject_list *self, wg_rect line)
{
    static const wg_button of_groups[] = {{"Rows", WG_ENTER},
                                          {"Node", 'n'},
                                          {"Replay these", 'r'},
                                          {"Replay all", 'R'},
                                          {"Rejected now", 'x'},
                                          {"Close", WG_ESCAPE},
                                          {0}};
    static const wg_button of_rows[] = {{"Mend", WG_ENTER},    {"Row", 'e'},        {"Values", 'v'},     {"Node", 'n'},
                                        {"Replay these", 'r'}, {"Replay all", 'R'}, {"Back", WG_ESCAPE}, {0}};
    wg_pen pen = wg_pen_at(line, 0);
    for (const wg_button *key = self->rows ? of_rows : of_groups; key->label; key++) {
        wg_put(&pen, WG_PLAIN, " ");
        wg_put_key(&pen, WG_ACCENT | WG_BOLD, wg_name_of_key(key->key).text, key->key);
        wg_put_key(&pen, WG_PLAIN, scratch_text(self->app, " %s ", key->label), key->key);
    }
}

static void draw(void *context, wg_rect screen)
{
    reject_list *self = context;
    mw_arena_mark mark = mw_arena_here(&self->app->scratch);
    draw_keys(self, wg_take_bottom(&screen, 1));
    wg_pen status = wg_pen_at(wg_take_bottom(&screen, 1), 0);
    uint64_t ungrouped = has_answer(self->groups) ? self->groups->groups.ungrouped : 0;
    bool is_long_news = self->news.size && wg_width(self->news.data) >= screen.width;
    if (self->news.size && !is_long_news)
        wg_putf(&status, WG_BOLD, " %s", self->news.data);
    else
        wg_putf(&status, WG_FAINT, " In %s%s", self->path,
                ungrouped
                    ? scratch_text(self->app, ", with %s of further kinds", plural_text(self->app, ungrouped, "row"))
                    : "");
    wg_box(screen, WG_ACCENT);
    wg_title(screen, 0, WG_BOLD, title_of(self));
    wg_rect inside = wg_inset(screen, 1, 1), detail = wg_take_bottom(&inside, DETAIL_LINES);
    wg_take_bottom(&inside, 1);
    wg_divide(screen, detail.y - 1 - screen.y, WG_ACCENT);
    wg_paragraph(wg_inset(detail, 1, 0), is_long_news ? WG_BOLD : WG_WARNING,
                 is_long_news ? self->news.data : detail_of(self));
    wg_table table = table_of(self);
    if (table.rows)
        wg_grid_draw(grid_of(self), &table, inside, true);
    mw_arena_rewind(&self->app->scratch, mark);
}

static void close_rows(reject_list *self)
{
    job_drop(self->rows ? &self->rows->job : NULL);
    self->rows = NULL;
}

static void read_around_cursor(reject_list *self)
{
    size_t cursor = self->row_grid.rows.cursor;
    close_rows(self);
    self->rows =
        rejects_read_rows(self->path, chosen_group(self), cursor - MW_MIN(cursor, (size_t)REJECT_WINDOW_ROWS / 2));
    job_wait(&self->rows->job, wg_patience_ms());
}

static void follow_cursor(reject_list *self)
{
    const wg_list *rows = &self->row_grid.rows;
    size_t page = MW_MIN((size_t)MW_MAX(rows->height, 0), (size_t)REJECT_WINDOW_ROWS / 4);
    if (rows->cursor - MW_MIN(rows->cursor, page) < self->rows->first ||
        MW_MIN(rows->cursor + page, rows->count - 1) >= self->rows->first + REJECT_WINDOW_ROWS)
        read_around_cursor(self);
}

static void mend(reject_list *self, mw_mended_part part)
{
    job_wait(&self->rows->job, TYPED_AHEAD_PATIENCE_MS);
    const mw_browsed_reject *row = row_at(self, self->row_grid.rows.cursor);
    const char *news = row ? rejects_mend(self->app, self->path, row, part) : NULL;
    if (!news)
        return;
    wg_string_set(&self->news, news);
    read_around_cursor(self);
}

static void open_group(reject_list *self)
{
    wg_grid_free(&self->row_grid);
    if (chosen_group(self))
        read_around_cursor(self);
}

static ending handle(reject_list *self, const wg_event *event)
{
    wg_key key = event->key;
    wg_string_set(&self->news, "");
    if (event->type == WG_HANGUP || (!self->rows && (wg_cancels(event) || key == 'q')))
        return CLOSE;
    if (key == 'x' || key == 'R')
        return key == 'x' ? PREVIEW : REPLAY;
    if (key == WG_ENTER || key == 'n' || key == 'r')
        job_wait(&self->groups->job, TYPED_AHEAD_PATIENCE_MS);
    if (key == 'n' || key == 'r')
        return !chosen_group(self) ? STAY : key == 'n' ? GO_TO_NODE : REPLAY_GROUP;
    wg_table table = table_of(self);
    wg_grid_fit(grid_of(self), &table);
    bool opens = key == WG_ENTER || wg_grid_clicked_cursor(grid_of(self), event);
    if (wg_cancels(event) || key == 'q')
        close_rows(self);
    else if (opens && !self->rows)
        open_group(self);
    else if (self->rows && (opens || key == 'e' || key == 'v'))
        mend(self, opens ? MW_MEND_QUOTED_VALUE : key == 'e' ? MW_MEND_ROW : MW_MEND_VALUES);
    else if (wg_grid_handle(grid_of(self), event) && self->rows)
        follow_cursor(self);
    return STAY;
}

static void go_to_node(designer *app, const mw_reject_group *group)
{
    const mw_node *node = plan_await(app) ? mw_plan_node(app->current->plan, group->node) : NULL;
    if (!node) {
        say(app, WG_WARNING, "The mapping no longer has a node named %s.", group->node);
        return;
    }
    const mw_port *port = node->owner ? NULL : mw_ports_find(&node->own_ports, group->port);
    node = mw_outermost_node(node);
    const mw_element *own = port ? mw_own_element(node, port) : NULL;
    select_element(app, (own ?: node->element)->id, NULL);
    app->focus = PANE_TABS;
    say(app, WG_WARNING, "%s", group->reason);
}

bool reject_list_show(designer *app)
{
    reject_list self = {.app = app};
    self.path = mw_last_reject_file(&self.arena, app->current->plan);
    ending end = self.path ? STAY : PREVIEW;
    if (self.path) {
        self.groups = rejects_read_groups(self.path);
        job_wait(&self.groups->job, wg_patience_ms());
        wg_layer layer = {.draw = draw, .context = &self, .opaque = true};
        wg_push_layer(&layer);
        while (end == STAY) {
            wg_event event = wg_next_event();
            if (event.type != WG_WAKE && event.type != WG_NOTHING)
                end = handle(&self, &event);
        }
        wg_pop_layer();
    }
    if (end == GO_TO_NODE)
        go_to_node(app, chosen_group(&self));
    if (end == REPLAY)
        running_replay(app, &(mw_replay_request){.file = self.path});
    if (end == REPLAY_GROUP)
        running_replay(app, &(mw_replay_request){.file = self.path, .only = *chosen_group(&self)});
    close_rows(&self);
    job_drop(self.groups ? &self.groups->job : NULL);
    wg_grid_free(&self.group_grid);
    wg_grid_free(&self.row_grid);
    wg_string_free(&self.news);
    mw_arena_free(&self.arena);
    return end != PREVIEW;
}
