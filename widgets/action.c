/* Actions as table rows. */
#include "widgets/action.h"

#include <string.h>

enum { FOOTER_MAX = 48, ALWAYS_SHOWN = 2, ENTRY_GAP = 2, HELP_KEYS_WIDTH = 16 };

bool wg_action_enabled(const wg_action *action, struct wg_app *app)
{
    return !action->enabled || action->enabled(app);
}

const wg_action *wg_action_for_key(const wg_scope *scopes, wg_key key, struct wg_app *app)
{
    for (; key && scopes->actions; scopes++)
        for (const wg_action *action = scopes->actions; action->name; action++)
            for (size_t i = 0; i < WG_ACTION_KEYS; i++)
                if (action->keys[i] == key && wg_action_enabled(action, app))
                    return action;
    return NULL;
}

void wg_put_hint(wg_pen *pen, wg_key key, const char *word)
{
    wg_key_name name = wg_name_of_key(key);
    if (pen->right - pen->x < wg_width(name.text) + (word ? 1 + wg_width(word) : 0))
        return;
    wg_put_key(pen, WG_ACCENT | WG_BOLD, name.text, key);
    wg_put_key(pen, WG_PLAIN, " ", key);
    if (word) {
        wg_put_key(pen, WG_PLAIN, word, key);
        wg_pad_to(pen, pen->x + ENTRY_GAP);
    }
}

typedef struct entry {
    wg_key key;
    const char *word; /* NULL when it shares the next entry's */
} entry;

static int entries_width(const entry *entries, size_t count)
{
    int width = -ENTRY_GAP;
    for (const entry *one = entries; one < entries + count; one++)
        width += wg_width(wg_name_of_key(one->key).text) + 1 + (one->word ? wg_width(one->word) + ENTRY_GAP : 0);
    return width;
}

/* Takes out an entry, with those that share its word. Returns how many are left. */
static size_t drop_entry(entry *entries, size_t count, wg_key needed)
{
    size_t end = count - ALWAYS_SHOWN;
    if (end > 1 && entries[end - 1].key == needed)
        end--;
    size_t start = end - 1;
    while (start && !entries[start - 1].word)
        start--;
    memmove(&entries[start], &entries[end], (count - end) * sizeof *entries);
    return count - (end - start);
}

void wg_draw_footer(wg_rect area, const wg_scope *scopes, wg_key needed, struct wg_app *app)
{
    entry entries[FOOTER_MAX];
    size_t count = 0;
    for (const wg_scope *scope = scopes; scope->actions; scope++)
        for (const wg_action *action = scope->actions; action->name && count < FOOTER_MAX; action++) {
            if (!action->footer || wg_action_for_key(scopes, action->keys[0], app) != action)
                continue;
            if (count && strcmp(entries[count - 1].word, action->footer) == 0)
                entries[count - 1].word = NULL;
            entries[count++] = (entry){action->keys[0], action->footer};
        }
    while (count > ALWAYS_SHOWN && entries_width(entries, count) > area.width)
        count = drop_entry(entries, count, needed);
    wg_pen pen = wg_pen_at(area, 0);
    for (size_t i = 0; i < count; i++)
        wg_put_hint(&pen, entries[i].key, entries[i].word);
}

void wg_add_key_help(wg_page *page, const char *keys, const char *help)
{
    wg_page_label(page, WG_ACCENT, HELP_KEYS_WIDTH, keys);
    wg_page_add(page, WG_PLAIN, "%s\n", help);
}

void wg_add_help(wg_page *page, const wg_scope *scope)
{
    wg_page_add(page, WG_BOLD, "%s%s\n", page->text.size ? "\n" : "", scope->title);
    for (const wg_action *action = scope->actions; action->name; action++) {
        wg_string keys = {0};
        wg_string_set(&keys, " ");
        for (size_t i = 0; i < WG_ACTION_KEYS && action->keys[i]; i++) {
            wg_key_name name = wg_name_of_key(action->keys[i]);
            wg_string_add(&keys, " ", 1);
            wg_string_add(&keys, name.text, strlen(name.text));
        }
        wg_add_key_help(page, wg_string_text(&keys), action->help);
        wg_string_free(&keys);
    }
}
