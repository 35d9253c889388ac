/* The parameters in SQL and in tables' names. PowerCenter pastes any parameter in as text. Here one is a value unless
 * it is declared as SQL, so the place where it stands decides which it is. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* Declares the parameters that SQL and tables' names use, as values or as SQL. */
void mw_pc_declare_sql_parameters(mw_pc_conversion *c);
