/* Actions as table rows. The same rows drive the keys, the key bar, the help and the list of actions by name. */
#pragma once

#include "widgets/page.h"

/* Whatever the program passes to its actions; only the program defines it. */
struct wg_app;

enum { WG_ACTION_KEYS = 3 };

typedef struct wg_action {
    const char *name; /* NULL ends a table */
    wg_key keys[WG_ACTION_KEYS];
    const char *footer; /* its word in the key bar, or NULL. Neighbours with the same word share it */
    const char *help;
    bool (*enabled)(struct wg_app *app); /* optional */
    unsigned flags;                      /* the program's own */
    void (*run)(struct wg_app *app);
} wg_action;

typedef struct wg_scope {
    const char *title;
    const wg_action *actions; /* NULL ends a list of scopes, in which the earlier takes a key first */
} wg_scope;

bool wg_action_enabled(const wg_action *action, struct wg_app *app);
/* The enabled action that the key runs, or NULL. */
const wg_action *wg_action_for_key(const wg_scope *scopes, wg_key key, struct wg_app *app);

/* When the line is short, entries go from the middle: the last two always stay, and that of `needed`, which may be 0,
 * goes last. */
void wg_draw_footer(wg_rect area, const wg_scope *scopes, wg_key needed, struct wg_app *app);
void wg_add_help(wg_page *page, const wg_scope *scope);
void wg_add_key_help(wg_page *page, const char *keys, const char *help);

/* One entry of a key bar, for dialogs that have no table. */
void wg_put_hint(wg_pen *pen, wg_key key, const char *word);
