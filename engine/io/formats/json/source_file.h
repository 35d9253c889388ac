/* Makes files for the sources of both formats to read. */
#pragma once

#include "engine/io/endpoint/source_file.h"
#include "engine/io/formats/json/reading/rows.h"

extern const mw_source_file_type mw_json_source_file, mw_json_lines_source_file;

/* Fills `document`, which is empty, with one line in which the pattern finds this row. */
void mw_json_spell_row(mw_arena *arena, const mw_json_pattern *pattern, mw_field *fields, mw_value *row,
                       mw_buf *document);
