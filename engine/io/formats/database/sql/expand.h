/* Puts the parameters that are declared as SQL into SQL, as they are written. */
#pragma once

#include "engine/io/formats/database/sql/lexer.h"

/* The rest of the lexer's text, with those and with the fallbacks of empty ones put in. Faults are reported at `place`.
 */
const char *mw_db_sql_expand(mw_builder *builder, mw_db_sql_lexer lexer, mw_place place);
bool mw_db_sql_is_declared(const mw_reference *reference);
