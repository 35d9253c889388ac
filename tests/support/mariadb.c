/* Starts and stops Debian's MariaDB, and talks to it through its own client library. */
#include "tests/support/mariadb.h"

#include "engine/base/buffer.h"
#include "tests/support/server.h"
#include "tests/support/test.h"

#include <mariadb/mysql.h>
#include <signal.h>

static test_server server = {.user = "mysql", .kill_signal = SIGKILL};
static const char *socket_path, *data_option;
static MYSQL *client;

static bool connect_client(void)
{
    client = mysql_init(NULL);
    mysql_options(client, MYSQL_SET_CHARSET_NAME, "utf8mb4");
    if (mysql_real_connect(client, "localhost", "root", NULL, NULL, 0, socket_path, CLIENT_MULTI_STATEMENTS))
        return true;
    mysql_close(client);
    return false;
}

void start_mariadb(void)
{
    start_server(&server,
                 (const char *[]){"/usr/sbin/mariadbd", "--no-defaults", data_option, "--skip-networking",
                                  text_of("--socket=%s", socket_path), "--character-set-server=utf8mb4",
                                  "--innodb-flush-method=nosync", "--innodb-flush-log-at-trx-commit=2",
                                  "--debug-no-sync", NULL},
                 connect_client);
    mariadb_sql("SET sql_mode = 'STRICT_ALL_TABLES,ANSI_QUOTES,NO_BACKSLASH_ESCAPES', time_zone = '+00:00';"
                "CREATE DATABASE IF NOT EXISTS shop; USE shop");
}

const char *create_mariadb(void)
{
    make_server_folder(&server);
    socket_path = text_of("%s/socket", server.folder);
    data_option = text_of("--datadir=%s/data", server.folder);
    run_server_tool(&server,
                    (const char *[]){"/usr/bin/mariadb-install-db", "--no-defaults", data_option,
                                     "--auth-root-authentication-method=normal", "--skip-name-resolve",
                                     "--skip-test-db", "--innodb-flush-method=nosync", "--debug-no-sync", NULL});
    start_mariadb();
    return socket_path;
}

void stop_mariadb(void)
{
    mysql_close(client);
    client = NULL;
    kill_server(&server);
}

void remove_mariadb(void)
{
    stop_mariadb();
    remove_server_folder(&server);
}

const char *mariadb_odbc_connection(void)
{
    return text_of("odbc:Driver={MariaDB Unicode};Socket=%s;Database=shop;UID=root", socket_path);
}

static void take_rows(MYSQL_RES *result, mw_buf *rows)
{
    bool is_first = true;
    for (MYSQL_ROW row; (row = mysql_fetch_row(result)); is_first = false) {
        for (unsigned column = 0; column < mysql_num_fields(result); column++) {
            mw_buf_repeat(rows, column ? ',' : ';', column || !is_first);
            mw_buf_add_text(rows, row[column] ? row[column] : "-");
        }
    }
    mysql_free_result(result);
}

const char *mariadb_sql(const char *statements)
{
    mw_buf rows = {0};
    int status = mysql_query(client, statements);
    for (; status == 0; status = mysql_next_result(client)) {
        MYSQL_RES *result = mysql_store_result(client);
        if (result)
            take_rows(result, &rows);
    }
    const char *text = text_of("%s", mw_buf_text(&rows));
    mw_buf_free(&rows);
    if (mysql_errno(client))
        fail_msg("%s: %s", statements, mysql_error(client));
    return text;
}
