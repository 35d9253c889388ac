#include "tui/tabs/form.h"

#include "tui/sources/settings.h"
#include "tui/tabs/cells.h"
#include "tui/tabs/rows.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"
#include "widgets/layer.h"

enum { FORM_WIDTH = 68, HELP_LINES = 3 };

typedef struct form {
    designer *app;
    mw_document *document; /* the current revision or, until the first change, the copy that gave a port an element */
    uint32_t id;
    wg_grid grid;
} form;

static tab_view view_of(const form *state)
{
    return (tab_view){state->app, rows_of_properties(state->app, mw_document_find(state->document, state->id)), NULL};
}

static void draw(void *context, wg_rect screen)
{
    form *state = context;
    designer *app = state->app;
    mw_arena_mark mark = mw_arena_here(&app->scratch);
    tab_view view = view_of(state);
    const mw_element *element = mw_document_find(state->document, state->id);
    wg_rect inside = wg_dialog_frame(
        screen, scratch_text(app, "%s%s%s", element->schema->label, *mw_name(element) ? " " : "", mw_name(element)),
        FORM_WIDTH, (int)view.rows.count + HELP_LINES);
    wg_pen hints = wg_dialog_hints(inside);
    wg_put_hint(&hints, WG_ENTER, "Edit");
    wg_put_hint(&hints, 'd', "Reset");
    wg_put_hint(&hints, WG_ESCAPE, "Done");

    wg_rect help = wg_take_bottom(&inside, HELP_LINES);
    wg_take_top(&help, 1);
    wg_table table = tabs_property_table(&view);
    wg_grid_draw(&state->grid, &table, inside, true);
    wg_style style = WG_FAINT;
    const char *text =
        view.rows.count ? tabs_explain_row(app, &view.rows.items[state->grid.rows.cursor], &style) : NULL;
    wg_paragraph(help, style, text ? text : "");
    mw_arena_rewind(&app->scratch, mark);
}

static void handle(form *state, const wg_event *event)
{
    designer *app = state->app;
    tab_view view = view_of(state);
    wg_table table = tabs_property_table(&view);
    wg_grid_fit(&state->grid, &table);
    if (!view.rows.count)
        return;
    const tab_row *row = &view.rows.items[state->grid.rows.cursor];
    bool edits = event->key == WG_ENTER || event->key == ' ' || wg_grid_clicked_cursor(&state->grid, event);
    bool resets = event->key == 'd' || event->key == WG_DELETE;
    if ((edits || resets) && !plan_await(app))
        return;
    if (edits) {
        mw_document *copy = mw_document_copy(state->document);
        edit_property(app, copy, mw_document_find(copy, state->id), row->prop);
    } else if (resets) {
        reset_property(app, row->element, row->prop);
    } else {
        wg_grid_handle(&state->grid, event);
    }
    if (mw_document_find(mw_undo_current(app->undo), state->id)) {
        mw_document_release(state->document);
        state->document = mw_document_retain(mw_undo_current(app->undo));
    }
}

void edit_in_form(designer *app, mw_document *copy, uint32_t id)
{
    form state = {.app = app, .document = copy, .id = id};
    wg_layer layer = {.draw = draw, .context = &state};
    wg_push_layer(&layer);
    for (wg_event event; event = wg_next_event(), !wg_cancels(&event) && event.key != 'q';) {
        handle(&state, &event);
        plan_collect(app);
    }
    wg_pop_layer();
    wg_grid_free(&state.grid);
    mw_document_release(state.document);
}
