/* A real PgBouncer in transaction mode, with one connection to the test's PostgreSQL. It listens only on a socket in a
 * temporary folder, and dies with the program. */
#pragma once

/* Gives its folder. `settings` are further lines of its configuration. */
const char *create_pgbouncer(const char *settings);
void remove_pgbouncer(void);
