/* Makes a workbook for a source to read. */
#pragma once

#include "engine/io/endpoint/source_file.h"

extern const mw_source_file_type mw_xlsx_source_file;
