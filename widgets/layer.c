/* What is on screen, as a stack. */
#include "widgets/layer.h"

#include "widgets/terminal.h"

#include <time.h>

/* Half of the 16 ms in which a key should be echoed. */
enum { KEY_PATIENCE_MS = 8, MILLIS_PER_SECOND = 1000, NANOS_PER_MILLI = 1000000 };
enum { SMALLEST_WIDTH = 40, SMALLEST_HEIGHT = 12 };

static wg_layer *top;
static int64_t last_key_ms; /* 0 before the first */

int64_t wg_clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * MILLIS_PER_SECOND + now.tv_nsec / NANOS_PER_MILLI;
}

int wg_patience_ms(void)
{
    int64_t left = last_key_ms ? last_key_ms + KEY_PATIENCE_MS - wg_clock_ms() : KEY_PATIENCE_MS;
    return left > 0 ? (int)left : 0;
}

void wg_push_layer(wg_layer *layer)
{
    layer->below = top;
    top = layer;
}

void wg_pop_layer(void)
{
    top = top->below;
}

static void draw_up_to(const wg_layer *layer, wg_rect screen)
{
    if (layer->below && !layer->opaque)
        draw_up_to(layer->below, screen);
    wg_cover();
    layer->draw(layer->context, screen);
}

void wg_redraw(void)
{
    if (!top)
        return;
    wg_rect screen = wg_begin_frame();
    if (screen.width < SMALLEST_WIDTH || screen.height < SMALLEST_HEIGHT)
        wg_paragraph(screen, WG_PLAIN, "Too small: enlarge the window.");
    else
        draw_up_to(top, screen);
    wg_end_frame();
}

static void wake_up_to(const wg_layer *layer)
{
    if (layer->below)
        wake_up_to(layer->below);
    if (layer->wake)
        layer->wake(layer->context);
}

wg_event wg_next_event(void)
{
    wg_event event;
    bool ahead = wg_terminal_typed_ahead(&event);
    if (!ahead || event.type == WG_CLICK || event.type == WG_WHEEL) /* a click needs today's spots */
        wg_redraw();
    if (!ahead)
        event = wg_terminal_wait();
    if (event.type == WG_WAKE)
        wake_up_to(top);
    else
        last_key_ms = wg_clock_ms();
    if (event.type == WG_CLICK || event.type == WG_WHEEL)
        event.spot = wg_spot_at(event.x, event.y);
    if (event.type == WG_CLICK && event.spot.key)
        return (wg_event){.type = WG_KEY, .key = event.spot.key, .spot = event.spot};
    return event;
}

bool wg_cancels(const wg_event *event)
{
    return event->type == WG_HANGUP || event->key == WG_ESCAPE || event->key == WG_CTRL('C');
}
