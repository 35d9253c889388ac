/* The PostgreSQL driver, through libpq. Values travel as text, so that decimals keep every digit. */
#include "engine/io/database/postgresql/wire.h"

#include <stdlib.h>

typedef struct statement {
    mw_db_statement base;
    const char *name, *sql;
    Oid *types; /* of its cells; 0 lets the server decide */
    Oid *column_types;
    const char **texts;
    int *sizes, *formats;
    PGresult *row;
    MW_VEC(unsigned char *) decoded; /* the row's binary values */
    bool is_reading;
} statement;

/* From the server's pg_type, where they never change. */
enum {
    BOOL_OID = 16,
    BYTEA_OID = 17,
    BYTE_OID = 18,
    NAME_OID = 19,
    INT8_OID = 20,
    INT2_OID = 21,
    INT4_OID = 23,
    TEXT_OID = 25,
    FLOAT4_OID = 700,
    FLOAT8_OID = 701,
    MONEY_OID = 790,
    CHAR_OID = 1042,
    VARCHAR_OID = 1043,
    DATE_OID = 1082,
    TIME_OID = 1083,
    TIMESTAMP_OID = 1114,
    TIMESTAMPTZ_OID = 1184,
    TIMETZ_OID = 1266,
    NUMERIC_OID = 1700
};
enum { MODIFIER_BIAS = 4, SCALE_BITS = 16, SCALE_MASK = 0xffff, DECIMAL_BASE = 10 };

static mw_status run(mw_db *db, const char *sql, mw_error *error)
{
    mw_pg *self = (mw_pg *)db;
    mw_status status = mw_pg_complete(self, PQsendQuery(self->handle, sql), NULL, error);
    return status == MW_ROW_ERROR ? MW_FAILED : status;
}

static mw_status connect_server(mw_db *db, const char *address, mw_db_access access, mw_error *error)
{
    db->is_postgresql = db->needs_savepoints = true;
    db->most_cells = SIZE_MAX;
    MW_TRY(mw_pg_connect((mw_pg *)db, address, error));
    PGconn *handle = ((mw_pg *)db)->handle;
    db->name =
        mw_printf(&db->arena, "the PostgreSQL database %s at %s:%s", PQdb(handle), PQhost(handle), PQport(handle));
    MW_TRY(run(db, "SET DateStyle = ISO; SET extra_float_digits = 3; SET standard_conforming_strings = on", error));
    return access == MW_DB_READ ? run(db, "SET default_transaction_read_only = on", error) : MW_OK;
}

static void disconnect(mw_db *db)
{
    mw_pg *self = (mw_pg *)db;
    PQfinish(self->handle);
    mw_buf_free(&self->copied);
}

static mw_status begin(mw_db *db, mw_error *error)
{
    return run(db, "BEGIN", error);
}

static mw_status commit(mw_db *db, mw_error *error)
{
    /* The server would answer COMMIT with a rollback, and call that a success. */
    PGconn *handle = ((mw_pg *)db)->handle;
    if ((db->refused_commit = PQtransactionStatus(handle) == PQTRANS_INERROR))
        return mw_fail(error, "an earlier error spoilt the transaction");
    mw_status status = run(db, "COMMIT", error);
    db->refused_commit = status == MW_FAILED && PQtransactionStatus(handle) == PQTRANS_IDLE;
    return status;
}

static mw_status prepare(mw_db *db, const char *sql, const mw_db_cell *typed, size_t cell_count,
                         mw_db_statement **prepared, mw_error *error)
{
    static const Oid oids[] = {[MW_INTEGER] = INT8_OID, [MW_DECIMAL] = NUMERIC_OID,    [MW_DOUBLE] = FLOAT8_OID,
                               [MW_DATE] = DATE_OID,    [MW_DATETIME] = TIMESTAMP_OID, [MW_BINARY] = BYTEA_OID};
    (void)error;
    *prepared = mw_db_new_statement(db, sizeof(statement), cell_count);
    statement *self = (statement *)*prepared;
    self->sql = mw_strdup(&db->arena, sql);
    self->types = MW_NEW_ARRAY(&db->arena, Oid, cell_count);
    self->texts = MW_NEW_ARRAY(&db->arena, const char *, cell_count);
    self->sizes = MW_NEW_ARRAY(&db->arena, int, cell_count);
    self->formats = MW_NEW_ARRAY(&db->arena, int, cell_count);
    for (size_t i = 0; typed && i < cell_count; i++)
        self->types[i] = oids[typed[i].type];
    return MW_OK;
}

/* The server sees a statement only when it is used: a role that may only insert never prepares a DELETE. */
static mw_status send_text(statement *self, mw_error *error)
{
    mw_pg *pg = (mw_pg *)self->base.db;
    if (self->name)
        return MW_OK;
    const char *name = mw_printf(&pg->db.arena, "mw_%p", (void *)self);
    MW_TRY(mw_pg_complete(pg, PQsendPrepare(pg->handle, name, self->sql, (int)self->base.cell_count, self->types), NULL,
                          error));
    self->name = name;
    return MW_OK;
}

static mw_status bind_cells(statement *self, const mw_db_cell *cells, mw_error *error)
{
    for (size_t i = 0; i < self->base.cell_count; i++) {
        self->texts[i] = cells[i].text.data;
        self->sizes[i] = (int)cells[i].text.size;
        self->formats[i] = cells[i].type == MW_BINARY;
    }
    MW_TRY(mw_db_refuse_nul(cells, self->base.cell_count, error));
    return send_text(self, error);
}

static int send_cells(statement *self)
{
    return PQsendQueryPrepared(((mw_pg *)self->base.db)->handle, self->name, (int)self->base.cell_count, self->texts,
                               self->sizes, self->formats, 0);
}

static mw_status execute(mw_db_statement *base, const mw_db_cell *cells, uint64_t *changed, mw_error *error)
{
    statement *self = (statement *)base;
    PGresult *result = NULL;
    MW_TRY(bind_cells(self, cells, error));
    MW_TRY(mw_pg_complete((mw_pg *)base->db, send_cells(self), &result, error));
    *changed = strtoull(PQcmdTuples(result), NULL, DECIMAL_BASE);
    PQclear(result);
    return MW_OK;
}

static mw_datatype numeric_datatype(int modifier)
{
    mw_datatype datatype = {.type = MW_DECIMAL};
    int precision = modifier >> SCALE_BITS, scale = modifier & SCALE_MASK;
    if (modifier >= 0 && precision <= MW_DECIMAL_DIGITS && scale <= precision)
        datatype = (mw_datatype){.type = MW_DECIMAL, .precision = precision, .has_scale = true, .scale = scale};
    return datatype;
}

static mw_datatype datatype_of(Oid type, int modifier)
{
    switch (type) {
    case BOOL_OID:
    case INT2_OID:
    case INT4_OID:
    case INT8_OID:
        return (mw_datatype){.type = MW_INTEGER};
    case FLOAT4_OID:
    case FLOAT8_OID:
        return (mw_datatype){.type = MW_DOUBLE};
    case NUMERIC_OID:
        return numeric_datatype(modifier - MODIFIER_BIAS);
    case DATE_OID:
        return (mw_datatype){.type = MW_DATE};
    case TIMESTAMP_OID:
    case TIMESTAMPTZ_OID:
        return (mw_datatype){.type = MW_DATETIME};
    case BYTEA_OID:
        return (mw_datatype){.type = MW_BINARY};
    case CHAR_OID:
    case VARCHAR_OID:
        return (mw_datatype){.type = MW_STRING, .precision = MW_MAX(modifier - MODIFIER_BIAS, 0)};
    default:
        return (mw_datatype){.type = MW_STRING};
    }
}

static mw_db_storage storage_of(Oid type, int modifier)
{
    enum { NAME_BYTES = 63, MONEY_SCALE = 2, SECOND_DIGITS = 6, SCALE_SIGN = 0x400 };
    int scale = (modifier - MODIFIER_BIAS) & (2 * SCALE_SIGN - 1);
    switch (type) {
    case TEXT_OID:
    case CHAR_OID:
    case VARCHAR_OID:
        return (mw_db_storage){.form = MW_DB_TEXT, .limit = modifier - MODIFIER_BIAS, .is_limited = modifier >= 0};
    case BYTE_OID:
    case NAME_OID:
        return (mw_db_storage){
            .form = MW_DB_SHORT_NAME, .limit = type == NAME_OID ? NAME_BYTES : 1, .is_limited = true};
    case BYTEA_OID:
        return (mw_db_storage){.form = MW_DB_BYTES};
    case INT2_OID:
    case INT4_OID:
    case INT8_OID: /* the server refuses a fraction */
        return (mw_db_storage){.form = MW_DB_DECIMAL};
    case NUMERIC_OID:
        return (mw_db_storage){
            .form = MW_DB_DECIMAL, .limit = (scale ^ SCALE_SIGN) - SCALE_SIGN, .is_limited = modifier >= 0};
    case MONEY_OID:
        return (mw_db_storage){.form = MW_DB_DECIMAL, .limit = MONEY_SCALE, .is_limited = true};
    case FLOAT4_OID:
        return (mw_db_storage){.form = MW_DB_FLOAT};
    case FLOAT8_OID:
        return (mw_db_storage){.form = MW_DB_DOUBLE};
    case DATE_OID:
        return (mw_db_storage){.form = MW_DB_DATE};
    case TIME_OID:
    case TIMETZ_OID:
    case TIMESTAMP_OID:
    case TIMESTAMPTZ_OID:
        return (mw_db_storage){.form = type == TIME_OID || type == TIMETZ_OID ? MW_DB_TIME : MW_DB_TIMESTAMP,
                               .limit = modifier >= 0 ? modifier : SECOND_DIGITS,
                               .has_zone = type == TIMETZ_OID || type == TIMESTAMPTZ_OID};
    default:
        return (mw_db_storage){.form = MW_DB_AS_GIVEN};
    }
}

/* Only describes the query. The first `fetch` runs it. */
static mw_status start(mw_db_statement *base, const mw_db_cell *cells, mw_error *error)
{
    statement *self = (statement *)base;
    mw_pg *pg = (mw_pg *)base->db;
    mw_arena *arena = &pg->db.arena;
    PGresult *shape = NULL;
    MW_TRY(bind_cells(self, cells, error));
    MW_TRY(mw_pg_complete(pg, PQsendDescribePrepared(pg->handle, self->name), &shape, error));
    self->column_types = MW_NEW_ARRAY(arena, Oid, PQnfields(shape));
    for (int i = 0; i < PQnfields(shape); i++) {
        self->column_types[i] = PQftype(shape, i);
        MW_PUSH(arena, &base->columns,
                (mw_db_column){.name = mw_strdup(arena, PQfname(shape, i)),
                               .datatype = datatype_of(PQftype(shape, i), PQfmod(shape, i)),
                               .storage = storage_of(PQftype(shape, i), PQfmod(shape, i))});
    }
    PQclear(shape);
    return MW_OK;
}

static mw_value value_at(statement *self, int column)
{
    if (PQgetisnull(self->row, 0, column))
        return mw_null();
    mw_str text = {PQgetvalue(self->row, 0, column), PQgetlength(self->row, 0, column)};
    Oid type = self->column_types[column];
    if (type == BOOL_OID)
        return mw_integer(text.data[0] == 't');
    if (type == BYTEA_OID) {
        unsigned char *bytes = PQunescapeBytea((const unsigned char *)text.data, &text.size);
        MW_PUSH(&self->base.db->arena, &self->decoded, bytes);
        return (mw_value){.type = MW_BINARY, .text = {(const char *)bytes, text.size}};
    }
    if (type == TIMESTAMPTZ_OID && !strstr(text.data, " BC")) { /* as the connection's time zone sees it */
        const char *time = strchr(text.data, ' '), *zone = time ? strpbrk(time, "+-") : NULL;
        text.size = zone ? (size_t)(zone - text.data) : text.size;
    }
    return mw_string(text);
}

static void drop_row(statement *self)
{
    PQclear(self->row);
    self->row = NULL;
    while (self->decoded.count)
        PQfreemem(self->decoded.items[--self->decoded.count]);
}

static mw_status fetch(mw_db_statement *base, mw_value *values, mw_error *error)
{
    statement *self = (statement *)base;
    mw_pg *pg = (mw_pg *)base->db;
    drop_row(self);
    if (!self->is_reading && !(send_cells(self) && PQsetSingleRowMode(pg->handle)))
        return mw_pg_failure(pg, error);
    mw_status status = mw_pg_next_result(pg, &self->row, error);
    self->is_reading = status == MW_OK && PQresultStatus(self->row) == PGRES_SINGLE_TUPLE;
    if (self->is_reading) {
        for (size_t i = 0; i < base->columns.count; i++)
            values[i] = value_at(self, (int)i);
        return MW_OK;
    }
    if (status == MW_OK)
        status = mw_pg_complete(pg, 1, NULL, error);
    if (status == MW_OK)
        return MW_END;
    return status == MW_ROW_ERROR ? MW_FAILED : status;
}

/* A query left half read, as a sample's is, leaves the connection fit only to be closed. */
static void release(mw_db_statement *base)
{
    statement *self = (statement *)base;
    drop_row(self);
    if (self->is_reading)
        mw_pg_interrupt((mw_pg *)base->db);
}

static mw_status list_tables(mw_db *db, const char *schema, mw_db_statement **tables, mw_error *error)
{
    mw_db_cell *cell = MW_NEW(&db->arena, mw_db_cell);
    *cell = (mw_db_cell){MW_STRING, schema ? mw_str_of(schema) : (mw_str){0}};
    return mw_db_query(db,
                       "SELECT NULL, nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace "
                       "WHERE relkind IN ('r', 'p', 'v', 'm', 'f') "
                       "AND coalesce(lower(nspname) = lower($1), pg_table_is_visible(c.oid))",
                       cell, 1, tables, error);
}

static const char *column_type(mw_db *db, mw_datatype datatype, bool is_key)
{
    (void)is_key;
    return mw_db_standard_type(db, datatype, "TEXT", "BYTEA");
}

const mw_db_driver mw_db_postgresql = {
    .size = sizeof(mw_pg),
    .numbers_cells = true,
    .connect = connect_server,
    .disconnect = disconnect,
    .begin = begin,
    .commit = commit,
    .command = run,
    .prepare = prepare,
    .execute = execute,
    .start = start,
    .fetch = fetch,
    .release = release,
    .list_tables = list_tables,
    .column_type = column_type,
    .insert_many = mw_pg_copy,
};
