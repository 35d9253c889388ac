#include "tui/preview/profile.h"

#include "engine/analysis/profile/report.h"
#include "engine/value/quote.h"
#include "tui/preview/profile_page.h"
#include "tui/preview/rows.h"
#include "tui/preview/state.h"
#include "tui/preview/view.h"
#include "tui/sources/widening.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/text.h"
#include "tui/workspace/waiting.h"
#include "widgets/layer.h"
#include "widgets/terminal.h"

enum { TICK_MS = 200, PERCENT = 100, WIDEST_NAME = 30, WIDE_SCREEN = 120, NOTE_LINES_MAX = 3, CELL_GAP = 2 };

/* A narrow screen has the first of these, and the others under the table. */
enum { NAME, NULLS, DISTINCT, LEAST, GREATEST, HISTOGRAM, LENGTH, TYPE, PATTERNS, CELLS };

typedef struct profile_screen {
    designer *app;
    dry_run *shown, *reading;
    wg_grid grid;
    int widths[CELLS]; /* 0: as wide as its cells */
    bool is_detailed;
    wg_page page; /* only its scrolling lasts from frame to frame */
} profile_screen;

static mw_status add_row(dry_run *own, const mw_row *row, uint64_t number)
{
    (void)number;
    mw_profile_add(own->context, row);
    return MW_OK;
}

static void note_rejection(dry_run *own, const mw_rejection *rejection)
{
    mw_profile_note_rejection(own->context, rejection);
}

static void finish(dry_run *own)
{
    mw_profile_finish(own->context);
}

static void free_profile(void *profile)
{
    mw_profile_free(profile);
}

static void start_reading(profile_screen *screen, uint64_t sample)
{
    const mw_output *output = preview_output(screen->app);
    dry_run_drop(&screen->reading);
    dry_run *made = screen->reading = dry_run_new(screen->app->current, output, sample);
    made->context = mw_profile_new(output, MW_PROFILE_MEMORY);
    made->free_context = free_profile;
    made->visit = add_row;
    made->visit_rejection = note_rejection;
    made->finish = finish;
    view_lend_filter(screen->app, made);
    dry_run_start(made);
}

/* The plan changes meanwhile when a late value widens a guessed type. */
static void update(profile_screen *screen, int patience)
{
    const dry_run *newest = screen->reading ?: screen->shown;
    if (!preview_output(screen->app))
        return;
    if (!newest || newest->checked != screen->app->current)
        start_reading(screen, SAMPLE_ROWS);
    if (dry_run_collect(&screen->reading, &screen->shown, patience) && !screen->shown->failure &&
        dry_run_is_partial(screen->shown))
        start_reading(screen, 0);
    if (screen->reading)
        wg_terminal_wake_in(TICK_MS);
}

static const mw_profile *profile_of(const profile_screen *screen)
{
    return screen->shown && !screen->shown->failure && screen->shown->output->ports.count ? screen->shown->context
                                                                                          : NULL;
}

static wg_column table_column(void *context, size_t cell)
{
    static const char *const titles[CELLS] = {"Column",    "NULLs",  "Distinct", "Least",   "Greatest",
                                              "Histogram", "Length", "Type",     "Patterns"};
    return (wg_column){.title = titles[cell],
                       .right = cell == NULLS || cell == DISTINCT,
                       .stretch = cell == PATTERNS,
                       .width = ((profile_screen *)context)->widths[cell]};
}

static const char *cell_text(designer *app, const mw_column_profile *column, size_t cell)
{
    switch (cell) {
    case NAME:
        return column->port->name;
    case NULLS:
        return count_text(app, column->nulls);
    case DISTINCT:
        return profile_distinct_text(app, column);
    case LEAST:
    case GREATEST:
        return mw_excerpt_text(&app->scratch, cell == LEAST ? &column->least : &column->greatest, 0);
    case HISTOGRAM:
        return mw_histogram_text(&app->scratch, column);
    case LENGTH:
        return mw_lengths_text(&app->scratch, column);
    case TYPE:
        return mw_datatype_describe(&app->scratch, column->port->datatype);
    default:
        return mw_patterns_text(&app->scratch, column);
    }
}

static wg_cell table_cell(void *context, size_t row, size_t cell)
{
    profile_screen *screen = context;
    const mw_column_profile *column = &profile_of(screen)->columns[row];
    bool is_faint = cell == TYPE || (cell == NULLS && !column->nulls);
    return (wg_cell){.text = cell_text(screen->app, column, cell),
                     .style = cell == NAME        ? WG_BOLD
                              : cell == HISTOGRAM ? WG_ACCENT
                              : is_faint          ? WG_FAINT
                                                  : WG_PLAIN};
}

/* Counts are never cut. The name, the least and the greatest share what those leave. */
static void share_room(profile_screen *screen, int room)
{
    enum { NARROWEST = 5, VALUE_WIDTH = 19 };
    const mw_profile *profile = profile_of(screen);
    int *widths = screen->widths;
    mw_arena_mark mark = mw_arena_here(&screen->app->scratch);
    for (size_t cell = NAME; cell <= DISTINCT; cell++) {
        widths[cell] = wg_width(table_column(screen, cell).title);
        for (size_t i = 0; i < profile->output->ports.count; i++, mw_arena_rewind(&screen->app->scratch, mark)) {
            int width = wg_width(cell_text(screen->app, &profile->columns[i], cell));
            widths[cell] = MW_MAX(widths[cell], width);
        }
    }
    widths[HISTOGRAM] = MW_MOST_BUCKETS;
    room -= widths[NULLS] + widths[DISTINCT] + widths[HISTOGRAM] + CELL_GAP * (HISTOGRAM + 1);
    widths[NAME] = MW_MIN(widths[NAME], MW_MAX(MW_MIN(room * 2 / NARROWEST, WIDEST_NAME), 2 * NARROWEST));
    widths[LEAST] = widths[GREATEST] = MW_MAX(MW_MIN((room - widths[NAME]) / 2, VALUE_WIDTH), NARROWEST);
}

static const mw_column_profile *cursor_column(const profile_screen *screen)
{
    const mw_profile *profile = profile_of(screen);
    return &profile->columns[MW_MIN(screen->grid.rows.cursor, profile->output->ports.count - 1)];
}

static void add_note(wg_rect *area, wg_style style, const char *text)
{
    if (text)
        wg_paragraph(wg_take_bottom(area, MW_MIN(wg_paragraph_height(text, area->width),
                                                 MW_MIN(NOTE_LINES_MAX, area->height / 3))),
                     style, text);
}

static const char *left_out_text(const profile_screen *screen)
{
    designer *app = screen->app;
    const mw_profile *profile = profile_of(screen);
    if (profile->rejected)
        return scratch_text(app, "Not in these figures: %s rejected, the first at %s",
                            plural_text(app, profile->rejected, "row"), profile->first_reject);
    return screen->shown->filter_errors ? scratch_text(app, "Not in these figures: %s on which the filter fails.",
                                                       plural_text(app, screen->shown->filter_errors, "row"))
                                        : NULL;
}

static const char *summary_text(designer *app, const mw_column_profile *column)
{
    const char *patterns = cell_text(app, column, PATTERNS);
    return scratch_text(app, "%s · %s%s%s%s%s", column->port->name, cell_text(app, column, TYPE),
                        column->has_lengths ? " · length " : "", cell_text(app, column, LENGTH), *patterns ? " · " : "",
                        patterns);
}

static void draw_table(profile_screen *screen, wg_rect inside)
{
    enum { WIDE_SHARE = 60 };
    bool is_wide = wg_whole_screen().width >= WIDE_SCREEN;
    share_room(screen, is_wide ? inside.width * WIDE_SHARE / PERCENT : inside.width);
    wg_table table = {.rows = profile_of(screen)->output->ports.count,
                      .columns = is_wide ? CELLS : HISTOGRAM + 1,
                      .column = table_column,
                      .cell = table_cell,
                      .context = screen};
    wg_grid_draw(&screen->grid, &table, inside, true);
}

static void draw_detail(profile_screen *screen, wg_rect inside)
{
    wg_page *page = &screen->page;
    int top = page->top;
    wg_page_free(page);
    page->top = top;
    profile_page_fill(screen->app, cursor_column(screen), inside.width, page);
    wg_page_draw(page, inside);
}

static void draw_title(const profile_screen *screen, wg_rect box)
{
    designer *app = screen->app;
    const mw_profile *profile = profile_of(screen);
    const char *title =
        profile ? scratch_text(app, "Profile: %s", mw_output_link(&app->scratch, profile->output)) : "Profile";
    if (profile && screen->is_detailed)
        title = scratch_text(app, "%s.%s", title, cursor_column(screen)->port->name);
    wg_pen pen = wg_title(box, 0, pane_title_style(true), title);
    if (!profile)
        return;
    const char *rows = plural_text(app, profile->rows, screen->shown->filter ? "filtered row" : "row");
    double share = screen->reading ? progress_share(&screen->reading->progress) : -1;
    if (dry_run_is_partial(screen->shown))
        wg_putf(&pen, WG_WARNING, " %s from a sample; reading all… ", rows);
    else
        wg_putf(&pen, WG_PLAIN, " %s%s ", profile->rows > 1 ? "all " : "", rows);
    if (share >= 0)
        wg_putf(&pen, WG_WARNING, "%d%% ", (int)(share * PERCENT));
}

static void draw_keys(const profile_screen *screen, wg_rect line)
{
    wg_pen pen = wg_pen_at(wg_inset(line, 1, 0), 0);
    if (screen->is_detailed) {
        wg_put_hint(&pen, WG_LEFT, "Before");
        wg_put_hint(&pen, WG_RIGHT, "Next");
    } else {
        wg_put_hint(&pen, WG_ENTER, "Detail");
    }
    wg_put_hint(&pen, WG_ESCAPE, "Back");
}

static void draw(void *context, wg_rect area)
{
    profile_screen *screen = context;
    designer *app = screen->app;
    mw_arena_mark mark = mw_arena_here(&app->scratch);
    app->shell->update(app);
    update(screen, 0);
    app->shell->draw_header(app, wg_take_top(&area, 1));
    draw_keys(screen, wg_take_bottom(&area, 1));
    wg_rect summary = wg_inset(wg_take_bottom(&area, 1), 1, 0), inside = wg_inset(area, 2, 1);
    wg_box(area, WG_FAINT);
    draw_title(screen, area);
    if (profile_of(screen)) {
        add_note(&inside, WG_WARNING, left_out_text(screen));
        add_note(&inside, WG_FAINT, mw_estimates_text(&app->scratch, profile_of(screen)));
        (screen->is_detailed ? draw_detail : draw_table)(screen, inside);
        wg_pen pen = wg_pen_at(summary, 0);
        if (app->message.size)
            wg_put(&pen, app->message_style, app->message.data);
        else
            wg_put(&pen, WG_PLAIN, summary_text(app, cursor_column(screen)));
    } else {
        const char *failure = screen->shown ? screen->shown->failure : NULL;
        wg_paragraph(inside, failure ? WG_BAD : WG_FAINT, failure ?: "Reading…");
    }
    mw_arena_rewind(&app->scratch, mark);
}

static void handle(profile_screen *screen, const wg_event *event)
{
    wg_key key = wg_arrow_for(event->key);
    wg_list_fit(&screen->grid.rows, profile_of(screen)->output->ports.count, screen->grid.rows.height);
    if (key == WG_ENTER || wg_grid_clicked_cursor(&screen->grid, event)) {
        screen->is_detailed = !screen->is_detailed;
        screen->page.top = 0;
    } else if (!screen->is_detailed) {
        wg_grid_handle(&screen->grid, event);
    } else if (key == WG_LEFT || key == WG_RIGHT) {
        wg_list_handle(&screen->grid.rows, &(wg_event){.type = WG_KEY, .key = key == WG_LEFT ? WG_UP : WG_DOWN}, false);
        screen->page.top = 0;
    } else {
        wg_page_handle(&screen->page, event);
    }
}

void profile_show(designer *app)
{
    preview_update(app); /* keys typed ahead may have changed the place since it was drawn */
    profile_screen screen = {.app = app};
    screen.grid.rows.cursor = mw_ports_position(&preview_output(app)->ports, preview_port(app)->name);
    update(&screen, wg_patience_ms());
    wg_layer layer = {.draw = draw, .context = &screen, .opaque = true};
    wg_push_layer(&layer);
    for (;;) {
        wg_event event = wg_next_event();
        if (event.type == WG_WAKE || event.type == WG_NOTHING) {
            plan_collect(app);
            widening_update(app); /* this screen holds nothing of the document, and must not lose a late misfit */
            continue;
        }
        wg_string_set(&app->message, "");
        if (event.key == WG_ESCAPE && screen.is_detailed) {
            screen.is_detailed = false;
            continue;
        }
        if (wg_cancels(&event) || event.key == 'q')
            break;
        update(&screen, screen.shown ? 0 : TYPED_AHEAD_PATIENCE_MS);
        if (profile_of(&screen))
            handle(&screen, &event);
    }
    wg_pop_layer();
    if (profile_of(&screen))
        wg_string_set(&preview_of(app)->wanted_port, cursor_column(&screen)->port->name);
    dry_run_drop(&screen.shown);
    dry_run_drop(&screen.reading);
    wg_grid_free(&screen.grid);
    wg_page_free(&screen.page);
}
