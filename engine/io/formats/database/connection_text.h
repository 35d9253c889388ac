/* Fills parameters into a connection. Inside a setting a value is text, and can neither end it nor start another. */
#pragma once

#include "engine/model/check/builder.h"

/* Without space at its ends. NULL after reporting at `place`. */
const char *mw_db_fill_connection(mw_builder *builder, const char *typed, mw_place place);
