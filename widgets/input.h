/* Bytes from a terminal into keys, clicks and pastes. It reads every dialect at once (xterm, tmux, PuTTY, rxvt, the
 * Linux console), because over SSH, TERM seldom names the terminal that is really there. */
#pragma once

#include "widgets/text.h"

/* A Unicode character, a control character, or one of these. */
typedef int32_t wg_key;

#define WG_CTRL(letter) ((letter)&0x1f)
#define WG_F(number) (WG_F1 + (number)-1)

enum {
    WG_TAB = '\t',
    WG_ENTER = '\r',
    WG_ESCAPE = 0x1b,
    WG_BACKSPACE = 0x7f,
    WG_UP = 0x110000,
    WG_DOWN,
    WG_LEFT,
    WG_RIGHT,
    WG_HOME,
    WG_END,
    WG_PAGE_UP,
    WG_PAGE_DOWN,
    WG_INSERT,
    WG_DELETE,
    WG_BACKTAB,
    WG_WORD_LEFT,
    WG_WORD_RIGHT,
    WG_DELETE_WORD_LEFT,
    WG_DELETE_WORD_RIGHT,
    WG_F1,
    WG_F12 = WG_F1 + 11,
};

typedef enum wg_event_type {
    WG_NOTHING, /* draw again and go on */
    WG_KEY,
    WG_PASTE,
    WG_CLICK,
    WG_WHEEL,  /* `key` is WG_UP or WG_DOWN */
    WG_WAKE,   /* another thread has news */
    WG_HANGUP, /* the terminal is gone or the program was told to end; every later event is the same */
} wg_event_type;

/* What a place on the screen stands for: a key, or a cell of the widget `owner`. */
typedef struct wg_spot {
    wg_key key;
    const void *owner;
    size_t row, column;
} wg_spot;

typedef struct wg_event {
    wg_event_type type;
    wg_key key;       /* 0 for a paste or a click */
    const char *text; /* a paste, or a printable key; valid until the next event */
    int x, y;
    wg_spot spot; /* under the mouse */
} wg_event;

/* A zeroed decoder is ready. */
typedef struct wg_decoder {
    wg_string bytes, text;
    size_t used;
} wg_decoder;

void wg_decoder_feed(wg_decoder *decoder, const char *bytes, size_t size);
/* False when more bytes are needed. With `timed_out`, none are coming, and what is held is taken as it is. */
bool wg_decoder_next(wg_decoder *decoder, bool timed_out, wg_event *event);
/* If the byte is held, discards all up to it and the byte itself. Returns whether it was. */
bool wg_decoder_skip_past(wg_decoder *decoder, char byte);
/* How many milliseconds to wait for the rest of what is held, or -1 when nothing is. */
int wg_decoder_patience(const wg_decoder *decoder);
void wg_decoder_free(wg_decoder *decoder);

typedef struct wg_key_name {
    char text[16];
} wg_key_name;

wg_key_name wg_name_of_key(wg_key key);
