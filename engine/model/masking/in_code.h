/* Finds the passwords that SQL or an expression spells out, by where they stand: IDENTIFIED BY x, PRAGMA key = 'x'. */
#pragma once

#include "engine/base/password.h"

/* In code `key = 5` is a comparison, so only its strings and comments are searched for connections. A parameter that
 * stands in a password's place is found too. */
mw_passwords mw_find_passwords_in_code(mw_arena *arena, const char *code);
/* For a note, a message or a shell command, which may quote a connection or a statement. */
mw_passwords mw_find_passwords_in_prose(mw_arena *arena, const char *text);
