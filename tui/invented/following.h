/* Keeps the invented rows up with the mapping, and with an expression that is being typed. The search and the check
 * that takes up its rows both go on behind, and no key waits for either. */
#pragma once

#include "tui/invented/search.h"
#include "tui/workspace/designer.h"

void following_start(designer *app);
void following_free(designer *app);

/* After any edit, or another choice of rows. */
void following_note_edit(designer *app);
/* Starts and collects the search, before each frame. */
void following_update(designer *app);
/* Brings new rows to the screen. Like plan_collect, it replaces app->current. */
void following_collect(designer *app);
/* Cancels the search, and says whether there was one. */
bool following_stop(designer *app);

/* Whether newer rows than those on screen are still to come. */
bool following_is_behind(const designer *app);
/* So that quick rows are drawn with the key that asked for them. */
void following_catch_up(designer *app);
/* For a key that needs the rows of the mapping as it is. NULL, after saying why, when there are none. The search lasts
 * until the next update. */
const row_search *following_await(designer *app);
/* The last search that ended, which may be of an earlier revision; or NULL. */
const row_search *following_last(const designer *app);
/* For the top line: "invented rows", with the progress of a slow search. NULL when no row on screen is invented. */
const char *following_describe(designer *app);
