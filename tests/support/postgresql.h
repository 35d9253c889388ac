/* A real PostgreSQL for one test program. It listens only on a socket in a temporary folder, and dies with the program.
 */
#pragma once

/* Makes and starts it, with the superuser "tester", and gives its folder. */
const char *create_postgresql(void);
void remove_postgresql(void);
/* At once, as a crash would. */
void stop_postgresql(void);
void start_postgresql(void);
const char *postgresql_folder(void);
/* For mappings. */
const char *postgresql_connection(void);
const char *postgresql_odbc_connection(void);
/* As test_database's `sql`. It works in UTC. */
const char *postgresql_sql(const char *statements);
