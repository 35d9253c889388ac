#include "tests/support/pgbouncer.h"

#include "tests/support/postgresql.h"
#include "tests/support/server.h"
#include "tests/support/test.h"

#include <libpq-fe.h>
#include <signal.h>
#include <sys/stat.h>

static test_server server = {.user = "postgres", .kill_signal = SIGKILL};

static bool answers(void)
{
    return PQping(text_of("host=%s dbname=postgres user=tester", server.folder)) == PQPING_OK;
}

const char *create_pgbouncer(const char *settings)
{
    make_server_folder(&server);
    const char *path = text_of("%s/pgbouncer.ini", server.folder);
    write_file(path, text_of("[databases]\npostgres = host=%s user=tester\n"
                             "[pgbouncer]\nunix_socket_dir = %s\nlisten_port = 5432\nauth_type = any\n"
                             "pool_mode = transaction\ndefault_pool_size = 1\nquery_wait_timeout = 20\n%s",
                             postgresql_folder(), server.folder, settings));
    assert_int_equal(chmod(path, S_IRUSR | S_IRGRP | S_IROTH), 0); /* for its own user, whatever the umask */
    start_server(&server, (const char *[]){"/usr/sbin/pgbouncer", path, NULL}, answers);
    return server.folder;
}

void remove_pgbouncer(void)
{
    kill_server(&server);
    remove_server_folder(&server);
}
