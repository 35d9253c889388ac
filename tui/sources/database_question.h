/* What keeps a database source from being read as declared, and the setting that would mend it. */
#pragma once

#include "tui/sources/question.h"

/* After its reading has failed. `reason` is empty where the screen shows it already. */
reading_question database_question_of_failure(designer *app, const mw_node *source, const char *reason);
/* For a source that can be read, but whose ports have slipped along its columns. */
reading_question database_question_of_shift(designer *app);
