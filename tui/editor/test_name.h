/* Asking for the name of a new test. */
#pragma once

#include "tui/workspace/designer.h"

/* It offers `usual`, with a number if that is taken. NULL when the user gives none; otherwise it lasts for the action.
 */
const char *test_name_ask(designer *app, const char *usual, const char *help);
