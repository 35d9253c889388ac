/* Dialogs. Each is a call that returns the answer; Esc, Ctrl-C and a hang-up give none. */
#pragma once

#include "widgets/page.h"

/* Frames a box in the middle of the screen, with room for this much inside if the screen has it. Returns the inside. */
wg_rect wg_dialog_frame(wg_rect screen, const char *title, int width, int height);
/* The frame's bottom line, for hints. */
wg_pen wg_dialog_hints(wg_rect inside);

/* Shows the page over buttons, the first of which has the focus. Returns the chosen button's key, or WG_ESCAPE. */
wg_key wg_ask(const char *title, wg_page *page, const wg_button *buttons);
void wg_tell(const char *title, wg_page *page);

typedef struct wg_prompt {
    const char *title;
    const char *help;    /* optional */
    const char *initial; /* optional; typing replaces it */
    /* Optional: why the text cannot be accepted, or NULL. */
    const char *(*refuse)(void *context, const char *text);
    /* Optional: the text that Tab makes of it, or NULL. */
    const char *(*complete)(void *context, const char *text);
    void *context;
} wg_prompt;

/* The caller frees `answer`. */
bool wg_ask_text(const wg_prompt *prompt, wg_string *answer);

typedef struct wg_choice {
    const char *label;
    const char *note;   /* optional, aligned to the right: a count or a key */
    const char *detail; /* optional */
    wg_style style;
    double share;  /* its bar, in a menu that has them */
    bool is_value; /* the label is a user's data */
    unsigned mark; /* 0, or its place in the order of marking */
} wg_choice;

typedef struct wg_menu {
    const char *title;
    const char *help;   /* optional */
    const char *accept; /* the word beside Enter; "Choose" when NULL */
    wg_choice *choices;
    size_t count;
    size_t cursor; /* where it starts, and what was chosen */
    bool marks;    /* Space marks and / filters; otherwise typing filters */
    bool bars;
    /* Optional: Enter then accepts typed text that matches no choice. It goes here, and `cursor` becomes `count`. */
    wg_string *typed;
    /* Optional: called on a wake-up, with `cursor` up to date. Returns whether it changed the menu. */
    bool (*refresh)(struct wg_menu *menu, void *context);
    void *context;
} wg_menu;

bool wg_choose(wg_menu *menu);
/* The choice that was marked next after this one, or first when it is NULL. NULL after the last. */
const wg_choice *wg_next_marked(const wg_menu *menu, const wg_choice *after);
