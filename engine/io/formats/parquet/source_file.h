/* Makes a Parquet file for a source to read. Each column has its port's type. */
#pragma once

#include "engine/io/endpoint/source_file.h"

extern const mw_source_file_type mw_parquet_source_file;
