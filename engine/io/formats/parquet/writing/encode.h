/* Has DuckDB make a Parquet file of spooled rows, which it pulls through a table function. */
#pragma once

#include "engine/io/endpoint/endpoint.h"
#include "engine/io/formats/parquet/duckdb/session.h"
#include "engine/io/formats/parquet/writing/columns.h"
#include "engine/run/spill/spool.h"

typedef struct mw_parquet_table {
    const mw_ports *ports;
    const mw_column_type *types; /* by port */
    mw_spool *rows;              /* each record is whole rows, as mw_value_pack has them */
    uint64_t row_count;
    const char *compression;
} mw_parquet_table;

static inline const char *mw_parquet_column_name(const mw_port *port)
{
    return port->column && *port->column ? port->column : port->name;
}

/* `fd` is an empty file. `op`, whose run may cancel it, may be NULL. */
mw_status mw_parquet_encode(const mw_duck *duck, const mw_parquet_table *table, int fd, mw_op *op, mw_error *error);
