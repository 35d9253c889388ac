/* The one terminal: taking it over, waiting for events, and giving it back however the program ends. */
#pragma once

#include "widgets/input.h"

/* Returns NULL, or why this terminal cannot be used. It draws in ASCII unless the caller has set a UTF-8 LC_CTYPE. */
const char *wg_terminal_open(bool ascii);
void wg_terminal_close(void);
/* Gives the terminal back, if it was taken, when the program must end at once. From any thread, and with no memory. */
void wg_terminal_abandon(void);

/* Sleeps until something happens. Ctrl-Z, Ctrl-L and a resize are dealt with here, and give WG_NOTHING. */
wg_event wg_terminal_wait(void);
/* A key that has arrived already, if there is one; drawing can wait until there is none. */
bool wg_terminal_typed_ahead(wg_event *event);
/* For work that leaves the keys unread: whether the terminal is gone, or Ctrl-C is among them. That key and those
 * before it are then discarded. */
bool wg_terminal_interrupted(void);
/* Makes wg_terminal_wait return WG_WAKE. Any thread may call it. */
void wg_terminal_wake(void);
/* Makes the next wait, and only that, end in WG_WAKE after this long: for showing progress. */
void wg_terminal_wake_in(int milliseconds);
