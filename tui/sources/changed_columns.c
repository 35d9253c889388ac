#include "tui/sources/changed_columns.h"

#include "engine/io/guess/port_type.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

#include <stdio.h>

enum { LABEL_WIDTH = sizeof "Rename  " - 1, TOUCH_WIDTH = sizeof "        expressions  " - 1 };

typedef struct mending {
    designer *app;
    const searched_source *source;
    mw_lost_columns lost; /* with the user's choices */
    mw_elements added;
} mending;

static const mw_element *port_of(const mending *self, const mw_lost_column *lost)
{
    return mw_document_find(self->source->node->plan->document, lost->port);
}

/* Without one of its ports, such a source gives fewer rows. */
static bool must_stay(const mending *self, const mw_lost_column *lost)
{
    return !lost->successor && mw_get_bool(self->source->node->element, "distinct");
}

static void add_touches(wg_page *page, const char *label, const mw_strings *names)
{
    if (!names->count)
        return;
    char indented[TOUCH_WIDTH + 1];
    snprintf(indented, sizeof indented, "%*s%s", LABEL_WIDTH, "", label);
    wg_page_label(page, WG_FAINT, TOUCH_WIDTH, indented);
    MW_EACH (name, names)
        wg_page_add(page, WG_PLAIN, "%s%s", name == names->items ? "" : ", ", *name);
    wg_page_add(page, WG_PLAIN, "\n");
}

static void add_lost(const mending *self, wg_page *page, size_t index)
{
    const mw_lost_column *lost = &self->lost.items[index], *guess = &self->source->found->changes.lost.items[index];
    const touches *found = &self->source->touches[index];
    const char *name = mw_name(port_of(self, lost)), *title = mw_column_title(port_of(self, lost));
    wg_page_label(page, lost->successor ? WG_WARNING : WG_BAD, LABEL_WIDTH,
                  lost->successor         ? "Rename"
                  : must_stay(self, lost) ? "Keep"
                                          : "Drop");
    if (lost->successor)
        wg_page_add(page, WG_PLAIN, "%s reads \"%s\"%s, and keeps its name and links\n", name,
                    mw_column_title(lost->successor),
                    lost->successor != guess->successor ? ""
                    : guess->is_alike                   ? ", which is spelt much like it"
                                      : scratch_text(self->app, ", which stands where \"%s\" stood", title));
    else
        wg_page_add(page, WG_PLAIN, "%s, whose column is gone%s\n", name,
                    must_stay(self, lost) ? ": without it the source would select fewer distinct rows" : "");
    add_touches(page, "columns", &found->columns);
    add_touches(page, "expressions", &found->expressions);
    add_touches(page, "conditions", &found->conditions);
    add_touches(page, "rows of", &found->rows);
    add_touches(page, "nodes", &found->nodes);
}

/* The list may run off the screen, so what could do most harm comes first. */
typedef enum lost_rank { RENAMED_BY_PLACE, DROPPED, RENAMED, RANK_COUNT } lost_rank;

static lost_rank rank_of(const mending *self, size_t index)
{
    const mw_lost_column *lost = &self->lost.items[index], *guess = &self->source->found->changes.lost.items[index];
    return !lost->successor                                          ? DROPPED
           : lost->successor == guess->successor && !guess->is_alike ? RENAMED_BY_PLACE
                                                                     : RENAMED;
}

static void write_page(const mending *self, wg_page *page)
{
    size_t drops = 0, renames = 0;
    MW_EACH (lost, &self->lost) {
        renames += lost->successor != NULL;
        drops += !lost->successor && !must_stay(self, lost);
    }
    if (self->lost.count && self->lost.count + self->added.count > 1)
        wg_page_add(page, WG_PLAIN, "%zu to drop, %zu to rename and %zu to add.\n\n", drops, renames,
                    self->added.count);
    for (lost_rank rank = 0; rank < RANK_COUNT; rank++)
        for (size_t i = 0; i < self->lost.count; i++)
            if (rank_of(self, i) == rank)
                add_lost(self, page, i);
    MW_EACH (column, &self->added) {
        wg_page_label(page, WG_GOOD, LABEL_WIDTH, "Add");
        wg_page_add(page, WG_PLAIN, "%s: %s\n", mw_name(*column), mw_describe_port_type(&self->app->scratch, *column));
    }
    if (drops)
        wg_page_add(page, WG_FAINT,
                    "\nA target column that only copies a dropped port goes, or is left unfed where the target lists "
                    "its columns. Whatever else needs the port is left as an error.\n");
    if (self->added.count)
        wg_page_add(page, WG_FAINT, "\nNo target gets an added port until C carries it there.\n");
}

/* False when the user backs out. */
static bool choose_successor(const mending *self, mw_lost_column *lost)
{
    designer *app = self->app;
    const mw_elements *unread = &self->source->found->changes.unread;
    wg_menu menu = {.title =
                        scratch_text(app, "Column of %s.%s", self->source->node->name, mw_name(port_of(self, lost))),
                    .choices = MW_NEW_ARRAY(&app->scratch, wg_choice, unread->count + 1),
                    .count = unread->count + 1};
    menu.choices[0] = (wg_choice){.label = "None", .detail = "drop the port"};
    for (size_t i = 0; i < unread->count; i++) {
        menu.choices[i + 1] = (wg_choice){.label = mw_column_title(unread->items[i]),
                                          .detail = mw_describe_port_type(&app->scratch, unread->items[i]),
                                          .is_value = true};
        menu.cursor = unread->items[i] == lost->successor ? i + 1 : menu.cursor;
    }
    if (!wg_choose(&menu))
        return false;
    lost->successor = menu.cursor ? unread->items[menu.cursor - 1] : NULL;
    return true;
}

static wg_key ask(const mending *self)
{
    wg_button buttons[5] = {{"Mend", 'm'}}, *next = buttons + 1;
    if (self->lost.count && self->source->found->changes.unread.count)
        *next++ = (wg_button){"Pair by hand", 'p'};
    if (self->added.count)
        *next++ = (wg_button){"Add nothing", 'n'};
    *next = (wg_button){"Cancel", 'c'};
    wg_page page = {0};
    write_page(self, &page);
    wg_key key =
        wg_ask(scratch_text(self->app, "The columns of %s have changed", self->source->node->name), &page, buttons);
    wg_page_free(&page);
    return key;
}

static void mend(const mending *self)
{
    designer *app = self->app;
    const mw_node *node = self->source->node;
    const char *name = mw_strdup(&app->scratch, node->name);
    size_t errors = node->plan->diags.errors;
    mw_lost_columns lost = {0};
    MW_EACH (each, &self->lost)
        if (!must_stay(self, each))
            MW_PUSH(&app->scratch, &lost, *each);
    mw_document *copy = edit_begin(app);
    mw_elements ports = mw_mend_columns(copy, node, &lost, &self->added);
    uint32_t first = ports.count ? ports.items[0]->id : 0;
    const char *carrying =
        first ? scratch_text(app, " C carries %s.%s to a target.", name, mw_name(ports.items[0])) : "";
    if (!edit_commit(app, copy, "mend the columns of %s", name) || !plan_await(app))
        return;
    if (first) {
        select_element(app, first, NULL);
        app->focus = PANE_TABS;
    }
    app->problem = 0;
    size_t left = app->current->plan->diags.errors;
    if (left > errors)
        say(app, WG_WARNING, "Mended %s. What needed a dropped port leaves %s, which e goes to.%s u undoes it.", name,
            plural_text(app, left - errors, "error"), carrying);
    else
        say(app, WG_GOOD, "Mended %s.%s u undoes it.", name, carrying);
}

void changed_columns_mend(designer *app, const searched_source *source)
{
    mending self = {.app = app, .source = source};
    MW_EACH (lost, &source->found->changes.lost)
        MW_PUSH(&app->scratch, &self.lost, *lost);
    for (wg_key key = 'p'; key == 'p' || (key == 'n' && self.lost.count);) {
        self.added = source_checks_new_columns(app, source, &self.lost);
        key = ask(&self);
        for (size_t i = 0; key == 'p' && i < self.lost.count; i++)
            if (!choose_successor(&self, &self.lost.items[i]))
                break;
        if (key == 'n')
            source_checks_leave_unread(app, source, &self.added);
        if (key == 'm')
            mend(&self);
    }
}
