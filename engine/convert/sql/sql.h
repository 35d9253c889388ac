/* A checked mapping as a SQL script that reads its sources and writes its targets. The script gives the bytes that a
 * local run gives, or fails; what cannot be translated so is refused. Each folder uses only those before it:
 *
 *   script/       dialects, and the script's names, columns, checks and tables
 *   values/       how each type is held, converted, read and written
 *   expressions/  ports, constants and operators
 *   functions/    calls
 *   nodes/        a translator for each kind */
#pragma once

#include "engine/convert/sql/functions/support.h"

/* The plan must be valid. The script lives in diags->arena. NULL after reporting each part that is refused. */
const mw_sql_script *mw_sql_translate(const mw_plan *plan, const mw_sql_options *options, mw_diags *diags);

mw_sql_support mw_sql_kind_support(const mw_kind *kind);
