/* Parquet: its properties and its descriptor. DuckDB, which is found at run time, decodes and encodes the data. */
#include "engine/io/endpoint/shared_props.h"
#include "engine/io/formats/delimited/table_props.h"
#include "engine/io/formats/parquet/reading/reading.h"
#include "engine/io/formats/parquet/source_file.h"
#include "engine/io/formats/parquet/writing/writing.h"

static const mw_prop source_port_props[] = {MW_COLUMN_PLACE_PROPS, MW_NUMBER_PROPS};

static const mw_prop target_props[] = {
    {.key = "compression",
     .label = "Compression",
     MW_CHOICES("snappy", "zstd", "gzip", "none"),
     .initial = "snappy",
     .help = "How the file's pages are compressed. Every reader knows snappy, and zstd makes smaller files."},
};

static const mw_prop target_port_props[] = {
    {.key = "parquet-type",
     .label = "Parquet type",
     MW_CHOICES("auto", "string", "boolean", "timestamp-us", "timestamp-ns"),
     .initial = "auto",
     .help = "Auto goes by the port's type and its values. Any other holds for every file, and a value that it cannot "
             "hold rejects its row. Boolean takes true, yes, 1 and their opposites."},
};

/* Text could start with the magic number too, but not with the control character that starts a page or a footer. */
static bool recognises(const char *path, mw_str start)
{
    (void)path;
    mw_str sign = mw_str_of(MW_PARQUET_MAGIC "\x15");
    return start.size > sign.size && memcmp(start.data, sign.data, sign.size) == 0;
}

const mw_format mw_format_parquet = {
    .name = "parquet",
    .extensions = MW_LIST(".parquet", ".parq", ".pqt"),
    .recognises = recognises,
    .source_port = {MW_PROPS(source_port_props)},
    .target = {MW_PROPS(target_props)},
    .target_port = {MW_PROPS(target_port_props)},
    .needs_seek = true,
    .has_file_name_port = true,
    .holds_true_dates = true,
    .writes_raw_json = true,
    .loads_duckdb = true,
    .check_source = mw_parquet_check_source,
    .check_target = mw_parquet_check_target,
    .reader = &mw_parquet_reader,
    .writer = &mw_parquet_writer,
    .source_file = &mw_parquet_source_file,
    .infer_ports = mw_parquet_infer_ports,
    .pairing = {.way = MW_PAIR_BY_HEADING},
};
