#include "tests/support/stand_in.h"

#include <sql.h>
#include <sqlext.h>
#include <stdio.h>
#include <stdlib.h>

const played_product played_oracle = {"Oracle", "NUMBER(10)", "VARCHAR2(20)"};
const played_product played_sql_server = {"SQLServer", "int", "nvarchar(20)"};
const played_product played_db2 = {"Db2", "INTEGER", "VARCHAR(20)"};
const played_product played_unknown = {"Unknown", "INTEGER", "VARCHAR(20)"};

static const played_product *playing;
static void *folder;

void play(const played_product *product, const char *settings)
{
    const char *program = getenv("MAPWRIGHT") ?: "./";
    playing = product;
    remove("shop.db");
    database.sql = sqlite_sql;
    database.connection = text_of("odbc:Driver=%.*s/stand-in.so;Product=%s;Database=shop.db;%s",
                                  (int)(strrchr(program, '/') - program), program, product->keyword, settings);
}

int start_playing(void **state)
{
    if (enter_new_folder(&folder))
        return -1;
    play(*state, "");
    return 0;
}

int stop_playing(void **state)
{
    (void)state;
    return leave_folder(&folder);
}

void played_sql(const char *statement)
{
    SQLHANDLE environment = NULL, connection = NULL, handle = NULL;
    SQLAllocHandle(SQL_HANDLE_ENV, NULL, &environment);
    SQLSetEnvAttr(environment, SQL_ATTR_ODBC_VERSION, (SQLPOINTER)SQL_OV_ODBC3,
                  0); /* NOLINT(performance-no-int-to-ptr) */
    SQLAllocHandle(SQL_HANDLE_DBC, environment, &connection);
    assert_int_equal(SQLDriverConnect(connection, NULL, (SQLCHAR *)database.connection + strlen("odbc:"), SQL_NTS, NULL,
                                      0, NULL, SQL_DRIVER_NOPROMPT),
                     SQL_SUCCESS);
    SQLAllocHandle(SQL_HANDLE_STMT, connection, &handle);
    SQLCHAR state[SQL_SQLSTATE_SIZE + 1], problem[SQL_MAX_MESSAGE_LENGTH] = "";
    if (SQLExecDirect(handle, (SQLCHAR *)statement, SQL_NTS) == SQL_ERROR) {
        SQLGetDiagRec(SQL_HANDLE_STMT, handle, 1, state, &(SQLINTEGER){0}, problem, sizeof problem, &(SQLSMALLINT){0});
        fail_msg("%s: %s", statement, problem);
    }
    SQLFreeHandle(SQL_HANDLE_STMT, handle);
    SQLDisconnect(connection);
    SQLFreeHandle(SQL_HANDLE_DBC, connection);
    SQLFreeHandle(SQL_HANDLE_ENV, environment);
}

void create_played_items(void)
{
    played_sql(text_of("CREATE TABLE item (id %s NOT NULL PRIMARY KEY, label %s CHECK (label <> 'bad'))",
                       playing->integer, playing->text));
}

void create_played_procedure(const char *name, const char *body)
{
    sqlite_sql(text_of("CREATE TABLE IF NOT EXISTS procedures (name, body); INSERT INTO procedures VALUES ('%s', '%s')",
                       name, body));
}
