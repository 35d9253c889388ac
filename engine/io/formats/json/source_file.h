/* Makes files for the sources of both formats to read. */
#pragma once

#include "engine/io/endpoint/source_file.h"

extern const mw_source_file_type mw_json_source_file, mw_json_lines_source_file;
