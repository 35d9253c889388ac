/* A real MariaDB for one test program. It listens only on a socket in a temporary folder, and dies with the program. */
#pragma once

/* Makes and starts it, with the database "shop" and the superuser "root", and gives its socket. */
const char *create_mariadb(void);
void remove_mariadb(void);
/* At once, as a crash would. */
void stop_mariadb(void);
void start_mariadb(void);
/* For mappings. */
const char *mariadb_odbc_connection(void);
/* As test_database's `sql`. It works in "shop" and in UTC, and reads "name" as a name and a backslash as itself. */
const char *mariadb_sql(const char *statements);
