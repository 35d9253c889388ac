/* A server's programs, run in a temporary folder. They die with the test program. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

typedef struct test_server {
    const char *user; /* whom it runs as when the tests run as root */
    int kill_signal;  /* ends it at once, as a crash would */
    const char *folder;
    pid_t process;
} test_server;

void make_server_folder(test_server *server);
/* Each takes a program's path and its arguments, ended by NULL. What it prints goes to the folder's "log". */
void run_server_tool(const test_server *server, const char *const *command);
void start_server(test_server *server, const char *const *command, bool (*answers)(void));
void kill_server(test_server *server);
void remove_server_folder(const test_server *server);
