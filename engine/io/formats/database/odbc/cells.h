/* Values on their way through an ODBC driver. Decimals travel as text, so that they keep every digit. */
#pragma once

#include "engine/io/formats/database/odbc/statement.h"

/* UTF-16 spells a character from FIRST_PAIRED on as two halves. */
enum { FIRST_PAIRED = 0x10000, HIGH_HALF = 0xd800, LOW_HALF = 0xdc00, HALF_BITS = 10, HALF_MASK = 0x3ff };

/* Binds `rows` sets of cells. For several, `outcomes` is where the driver will say how each went. */
mw_status mw_odbc_bind(mw_odbc_statement *self, const mw_db_cell *cells, size_t rows, const SQLUSMALLINT **outcomes,
                       mw_error *error);
/* Describes a column of the result, and chooses how to fetch it. `number` counts from 1. */
mw_status mw_odbc_add_column(mw_odbc_statement *self, SQLUSMALLINT number, mw_error *error);
mw_status mw_odbc_take_row(mw_odbc_statement *self, mw_value *values, mw_error *error);
