/* What is on screen, as a stack. A dialog pushes a layer and runs its own loop, so asking a question is a plain call;
 * the layers below go on being drawn and woken. */
#pragma once

#include "widgets/draw.h"

typedef struct wg_layer {
    void (*draw)(void *context, wg_rect screen);
    void (*wake)(void *context); /* optional */
    void *context;
    bool opaque; /* it fills the screen */
    struct wg_layer *below;
} wg_layer;

void wg_push_layer(wg_layer *layer);
void wg_pop_layer(void);

/* Draws, unless keys are waiting, and returns the next event. A click on a key's spot comes as that key. */
wg_event wg_next_event(void);
/* Draws now, for work that is about to leave the keys unread for a while. */
void wg_redraw(void);
/* How long a result may still be waited for, so that it is drawn together with the last key's echo. */
int wg_patience_ms(void);
/* A clock that never goes back. */
int64_t wg_clock_ms(void);
/* Esc, Ctrl-C or a hang-up: what closes a dialog without an answer. */
bool wg_cancels(const wg_event *event);
