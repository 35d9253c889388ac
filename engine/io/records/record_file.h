/* What the formats of records share in making a source's file. */
#pragma once

#include "engine/io/endpoint/source_file.h"
#include "engine/io/records/records.h"

/* Puts the row's fields into a record in this order of their ports, so that a later one covers an earlier one. */
typedef mw_status mw_record_layer(mw_arena *arena, const mw_node *source, const mw_value *row, const size_t *order,
                                  mw_str *record, mw_error *error);

/* The record from which the source reads back the most of the row. */
mw_status mw_closest_record(mw_arena *arena, const mw_node *source, mw_record_layer *lay, const mw_value *row,
                            mw_str *record, mw_error *error);
/* For the `row_as_read` of a format whose fields may overlap. */
bool mw_overlapping_row_as_read(mw_arena *arena, const mw_node *source, mw_record_layer *lay, size_t changed,
                                mw_value *row);
