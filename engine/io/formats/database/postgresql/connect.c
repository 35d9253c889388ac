/* Connects to PostgreSQL. Only libpq's blocking call heeds connect_timeout, and so moves on to the next host. It is
 * made on a thread of its own, which a cancellation leaves behind. */
#include "engine/io/formats/database/postgresql/wire.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { NANOS_A_MILLISECOND = 1000000, NANOS_A_SECOND = 1000000000 };

typedef struct attempt {
    PGconn *handle;
    atomic_bool is_half_done; /* the second of the two threads to finish frees it */
    char timeout[sizeof "2147483647"];
    char address[];
} attempt;

/* Also in a service file or the environment, which a value of ours would override. The bad setting makes libpq stop
 * once it has read them. */
static bool has_own_timeout(const char *address)
{
    PGconn *unopened = PQconnectStartParams((const char *const[]){"dbname", "sslmode", NULL},
                                            (const char *const[]){address, "none", NULL}, true);
    PQconninfoOption *options = PQconninfo(unopened);
    bool has_timeout = false;
    for (const PQconninfoOption *option = options; option && option->keyword; option++)
        has_timeout |= strcmp(option->keyword, "connect_timeout") == 0 && option->val && *option->val;
    PQconninfoFree(options);
    PQfinish(unopened);
    return has_timeout;
}

static void let_go(attempt *self)
{
    if (!atomic_exchange(&self->is_half_done, true))
        return;
    PQfinish(self->handle);
    free(self);
}

static void *dial(void *context)
{
    attempt *self = context;
    const char *const keys[] = {"fallback_application_name", "connect_timeout", "dbname", "client_encoding", NULL};
    const char *const values[] = {"mapwright", self->timeout, self->address, "UTF8", NULL};
    self->handle = PQconnectdbParams(keys, values, true);
    let_go(self);
    return NULL;
}

static bool joins_soon(pthread_t thread)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += (long)MW_DB_POLL_MILLISECONDS * NANOS_A_MILLISECOND;
    until.tv_sec += until.tv_nsec / NANOS_A_SECOND;
    until.tv_nsec %= NANOS_A_SECOND;
    return pthread_timedjoin_np(thread, NULL, &until) == 0;
}

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

mw_status mw_pg_connect(mw_pg *self, const char *address, mw_error *error)
{
    attempt *own = mw_calloc(1, sizeof *own + strlen(address) + 1);
    memcpy(own->address, address, strlen(address) + 1);
    if (!has_own_timeout(address))
        snprintf(own->timeout, sizeof own->timeout, "%d", MW_DB_WAIT_SECONDS);
    pthread_t thread;
    if (pthread_create(&thread, NULL, dial, own) != 0) {
        free(own);
        return mw_fail(error, "cannot connect to PostgreSQL: no thread could be started");
    }
    while (!joins_soon(thread)) {
        if (mw_db_is_cancelled(&self->db)) {
            pthread_detach(thread);
            let_go(own);
            return mw_db_report(&self->db, MW_CANCELLED, "", error);
        }
    }
    self->handle = own->handle;
    free(own);
    if (PQstatus(self->handle) != CONNECTION_OK) {
        mw_status status = mw_db_report(&self->db, MW_FAILED, PQerrorMessage(self->handle), error);
        mw_error_prefix(error, "cannot connect to PostgreSQL");
        return status;
    }
    PQsetNoticeProcessor(self->handle, ignore_notice, NULL);
    return PQsetnonblocking(self->handle, true) == 0 ? MW_OK : mw_pg_failure(self, error);
}
