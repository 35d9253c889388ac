/* Where the user's own files lie, by the XDG Base Directory rules. None of these folders need exist. */
#pragma once

#include "engine/base/arena.h"

const char *mw_home_folder(mw_arena *arena);
/* The program's folder under $XDG_CONFIG_HOME, and under $XDG_STATE_HOME. */
const char *mw_config_folder(mw_arena *arena);
const char *mw_state_folder(mw_arena *arena);
