/* Starts and stops Debian's PostgreSQL, and talks to it through libpq. */
#include "tests/support/postgresql.h"

#include "engine/base/buffer.h"
#include "tests/support/server.h"
#include "tests/support/test.h"

#include <glob.h>
#include <libpq-fe.h>
#include <signal.h>
#include <stdlib.h>

static test_server server = {.user = "postgres", .kill_signal = SIGQUIT};
static const char *programs, *address;
static PGconn *client;

static bool answers(void)
{
    return PQping(address) == PQPING_OK;
}

void start_postgresql(void)
{
    start_server(&server,
                 (const char *[]){text_of("%s/postgres", programs), "-D", "data", "-F", "-k", server.folder, "-c",
                                  "listen_addresses=", NULL},
                 answers);
    client = PQconnectdb(address);
    assert_int_equal(PQstatus(client), CONNECTION_OK);
    postgresql_sql("SET client_min_messages = error; SET timezone = 'UTC'; SET datestyle = ISO");
}

const char *create_postgresql(void)
{
    /* These would send a connection elsewhere. */
    const char *const variables[] = {"PGHOST", "PGHOSTADDR", "PGPORT", "PGSERVICE", "PGOPTIONS", "PGPASSWORD"};
    for (size_t i = 0; i < MW_COUNT(variables); i++)
        unsetenv(variables[i]);
    glob_t found;
    if (glob("/usr/lib/postgresql/*/bin", 0, NULL, &found) != 0)
        fail_msg("install Debian's postgresql package");
    programs = text_of("%s", found.gl_pathv[found.gl_pathc - 1]);
    globfree(&found);

    make_server_folder(&server);
    address = text_of("host=%s dbname=postgres user=tester", server.folder);
    run_server_tool(&server,
                    (const char *[]){text_of("%s/initdb", programs), "-D", "data", "-U", "tester", "-A", "trust", "-E",
                                     "UTF8", "--no-locale", "--no-sync", "--wal-segsize=1", NULL});
    write_file(text_of("%s/data/pg_hba.conf", server.folder), "local all guarded scram-sha-256\nlocal all all trust\n");
    start_postgresql();
    return server.folder;
}

void stop_postgresql(void)
{
    PQfinish(client);
    client = NULL;
    kill_server(&server);
}

void remove_postgresql(void)
{
    stop_postgresql();
    remove_server_folder(&server);
}

const char *postgresql_connection(void)
{
    return text_of("postgresql:%s", address);
}

const char *postgresql_odbc_connection(void)
{
    return text_of("odbc:Driver={PostgreSQL Unicode};Servername=%s;Database=postgres;UID=tester", server.folder);
}

const char *postgresql_sql(const char *statements)
{
    PGresult *result = PQexec(client, statements);
    if (PQresultStatus(result) == PGRES_FATAL_ERROR)
        fail_msg("%s: %s", statements, PQerrorMessage(client));
    mw_buf rows = {0};
    for (int row = 0; row < PQntuples(result); row++) {
        for (int column = 0; column < PQnfields(result); column++) {
            mw_buf_repeat(&rows, column ? ',' : ';', column || row);
            mw_buf_add_text(&rows, PQgetisnull(result, row, column) ? "-" : PQgetvalue(result, row, column));
        }
    }
    PQclear(result);
    const char *text = text_of("%s", mw_buf_text(&rows));
    mw_buf_free(&rows);
    return text;
}

const char *postgresql_folder(void)
{
    return server.folder;
}
