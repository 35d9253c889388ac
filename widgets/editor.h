/* Editing text of one or many lines, with readline's keys. Long lines wrap. */
#pragma once

#include "widgets/draw.h"

/* A zeroed editor is empty and ready. */
typedef struct wg_editor {
    wg_string text;
    size_t cursor;
    bool multiline;
    bool selected;     /* the whole text is, so typing replaces it */
    unsigned revision; /* grows with each change */
    wg_string killed, before;
    bool typing; /* a run of typed characters is undone as one */
    int width, top;
    wg_rect area;
} wg_editor;

/* Tells every editor which text is secret. That is drawn as stars and cannot be yanked, and no dialog accepts it. */
typedef struct wg_secret_mask {
    /* Puts * for each secret byte. Unfinished text may also hide what could still become one. */
    void (*mask)(void *context, char *text, bool is_finished);
    void *context;
    const char *refusal;
} wg_secret_mask;

/* Returns the one that it replaces. */
wg_secret_mask wg_set_secret_mask(wg_secret_mask next);
/* The mask's refusal when the text holds a secret, or NULL. */
const char *wg_editor_refusal(const wg_editor *editor);
/* Overwrites any secret with stars, for text that is used while it is typed. */
void wg_editor_drop_secrets(wg_editor *editor);

/* Leaves the cursor at the end. */
void wg_editor_set(wg_editor *editor, const char *text);
/* Leaves the cursor after the new text. */
void wg_editor_replace(wg_editor *editor, size_t start, size_t end, const char *text);
const char *wg_editor_text(const wg_editor *editor);
/* False for an event that means nothing here, such as Enter, or Up on the first line. */
bool wg_editor_handle(wg_editor *editor, const wg_event *event);
/* Up, when `lines` is below 0. False when the cursor can go no further. */
bool wg_editor_move_lines(wg_editor *editor, int lines);

int wg_editor_height(const wg_editor *editor, int width);
/* `styles` is NULL, or holds a style for each byte. */
void wg_editor_draw(wg_editor *editor, wg_rect area, const wg_style *styles, bool focused);

typedef struct wg_position {
    int line, column;
} wg_position;

/* Where a byte was last drawn, from the start of the text. */
wg_position wg_editor_position(const wg_editor *editor, size_t offset);
void wg_editor_free(wg_editor *editor);
