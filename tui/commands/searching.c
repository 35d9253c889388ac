#include "tui/commands/searching.h"

#include "engine/analysis/text_search.h"
#include "engine/base/utf8.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/shell_calls.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"
#include "widgets/editor.h"
#include "widgets/grid.h"
#include "widgets/layer.h"

enum { PLACE, PROPERTY, PIECE, COLUMN_COUNT };
enum { MOST_HITS = 5000, WIDEST = 160, FRAME = 4, GAPS = 6, LONGEST_PIECE = 200 };

typedef struct finder {
    designer *app;
    mw_arena arena, hit_arena;
    mw_searched_texts texts;
    mw_text_hits hits;
    wg_editor sought;
    wg_grid grid;
    int widest[PIECE], widths[COLUMN_COUNT];
} finder;

static void search(finder *self)
{
    mw_arena_free(&self->hit_arena);
    const char *text = wg_editor_refusal(&self->sought) ? "" : wg_editor_text(&self->sought);
    self->hits = mw_find_text(&self->hit_arena, &self->texts, text, MOST_HITS);
    self->grid.rows.cursor = 0;
    self->grid.rows.count = self->hits.list.count;
    self->widest[PLACE] = self->widest[PROPERTY] = 1;
    MW_EACH (hit, &self->hits.list) {
        self->widest[PLACE] = MW_MAX(self->widest[PLACE], wg_width(hit->in->place));
        self->widest[PROPERTY] = MW_MAX(self->widest[PROPERTY], wg_width(hit->in->property));
    }
}

/* The match with what stands around it. It starts late only where the match would otherwise be out of view. */
static wg_cell piece_of(const finder *self, const mw_text_hit *hit)
{
    const char *text = hit->in->text;
    size_t room = (size_t)self->widths[PIECE], start = 0;
    size_t before = mw_utf8_length((mw_str){text, hit->start});
    if (before > room / 4 && (size_t)wg_measure(text, hit->end, WG_PROSE, (int)room) >= room)
        start = mw_utf8_prefix((mw_str){text, hit->start}, before - room / 4).size;
    const char *mark = start ? "…" : "";
    mw_str rest = mw_utf8_prefix(mw_str_of(text + start), LONGEST_PIECE);
    const char *piece = scratch_text(self->app, "%s%.*s", mark, MW_STR_ARG(rest));
    wg_style *styles = MW_NEW_ARRAY(&self->app->scratch, wg_style, strlen(piece) + 1);
    for (size_t at = hit->start; at < MW_MIN(hit->end, start + rest.size); at++)
        styles[strlen(mark) + at - start] = WG_ACCENT | WG_BOLD | WG_UNDERLINE;
    return (wg_cell){.text = piece, .styles = styles};
}

static wg_column column_of(void *context, size_t column)
{
    const finder *self = context;
    return (wg_column){.stretch = column == PIECE, .width = column == PIECE ? 0 : self->widths[column]};
}

static wg_cell cell_of(void *context, size_t row, size_t column)
{
    const finder *self = context;
    const mw_text_hit *hit = &self->hits.list.items[row];
    return column == PLACE      ? (wg_cell){.text = hit->in->place}
           : column == PROPERTY ? (wg_cell){.text = hit->in->property, .style = WG_FAINT}
                                : piece_of(self, hit);
}

static const char *title_of(const finder *self)
{
    const mw_text_hits *hits = &self->hits;
    if (!hits->total)
        return "Search everything";
    const char *total = plural_text(self->app, hits->total, "hit");
    return hits->total > hits->list.count
               ? scratch_text(self->app, "Search: the first %s of %s", count_text(self->app, MOST_HITS), total)
               : scratch_text(self->app, "Search: %s", total);
}

static void draw(void *context, wg_rect screen)
{
    finder *self = context;
    wg_rect inside = wg_dialog_frame(screen, title_of(self), MW_MIN(screen.width - FRAME, WIDEST), screen.height);
    wg_pen pen = wg_dialog_hints(inside);
    wg_put_hint(&pen, WG_ENTER, "Go there");
    wg_put_hint(&pen, WG_ESCAPE, "Cancel");

    wg_rect line = wg_take_top(&inside, 1);
    pen = wg_pen_at(wg_take_left(&line, 2), 0);
    wg_put(&pen, WG_ACCENT, "›");
    wg_editor_draw(&self->sought, line, NULL, true);
    if (!self->hits.total) {
        wg_paragraph(wg_inset(inside, 2, 0), WG_FAINT,
                     wg_editor_refusal(&self->sought)
                         ?: self->sought.text.size
                            ? "Nothing matches."
                            : "Type to find text in names, expressions, SQL, descriptions and every other property.");
        return;
    }
    wg_rect last_line = wg_take_bottom(&inside, 1);
    self->widths[PLACE] = MW_MIN(self->widest[PLACE], inside.width * 2 / 5);
    self->widths[PROPERTY] = MW_MIN(self->widest[PROPERTY], inside.width / 6);
    self->widths[PIECE] = MW_MAX(inside.width - self->widths[PLACE] - self->widths[PROPERTY] - GAPS, 1);
    wg_table table = {.rows = self->hits.list.count,
                      .columns = COLUMN_COUNT,
                      .column = column_of,
                      .cell = cell_of,
                      .context = self,
                      .headless = true};
    wg_grid_remeasure(&self->grid);
    wg_grid_draw(&self->grid, &table, inside, true);
    const mw_searched_text *current = self->hits.list.items[self->grid.rows.cursor].in;
    pen = wg_pen_at(last_line, 0);
    if (wg_width(current->place) > self->widths[PLACE])
        wg_put(&pen, WG_FAINT, current->place);
}

/* True when the event chooses a hit. */
static bool chooses(finder *self, const wg_event *event)
{
    unsigned revision = self->sought.revision;
    if (event->type == WG_CLICK && event->spot.owner == &self->grid) {
        self->grid.rows.cursor = event->spot.row;
        return event->spot.row < self->hits.list.count;
    }
    if (event->key == WG_ENTER)
        return self->hits.total;
    if (!wg_list_handle(&self->grid.rows, event, false))
        wg_editor_handle(&self->sought, event);
    if (revision != self->sought.revision)
        search(self);
    return false;
}

static void go_to(designer *app, const mw_text_hits *hits, size_t number)
{
    const mw_searched_text *hit = hits->list.items[number].in;
    app->focus = PANE_TABS;
    select_element(app, hit->element, hit->key);
    if (hit->port)
        notify_shell(app, (notice){.kind = NOTICE_SHOW_ELEMENT, .element = hit->element, .port = hit->port});
    say(app, WG_PLAIN, "%zu of %s · %s%s · %s: %s", number + 1, count_text(app, hits->total),
        hit->is_in_mapplet ? "M steps in to " : "", hit->place, hit->property, hit->text);
}

void search_everything(designer *app, last_search *last)
{
    checked_plan *searched = checked_retain(designer_shown(app));
    finder self = {.app = app};
    self.texts = mw_texts_of_mapping(&self.arena, searched->plan);
    wg_editor_set(&self.sought, wg_string_text(&last->text));
    self.sought.selected = last->text.size > 0;
    search(&self);
    self.grid.rows.cursor = last->hit < self.hits.list.count ? last->hit : 0;

    wg_layer layer = {.draw = draw, .context = &self};
    wg_push_layer(&layer);
    wg_event event;
    do
        event = wg_next_event();
    while (!wg_cancels(&event) && !chooses(&self, &event));
    wg_pop_layer();

    wg_string_set(&last->text, wg_editor_refusal(&self.sought) ? "" : wg_editor_text(&self.sought));
    last->hit = self.grid.rows.cursor;
    if (!wg_cancels(&event))
        go_to(app, &self.hits, last->hit);
    wg_grid_free(&self.grid);
    wg_editor_free(&self.sought);
    mw_arena_free(&self.hit_arena);
    mw_arena_free(&self.arena);
    checked_release(searched);
}
