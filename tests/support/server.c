#include "tests/support/server.h"

#include "tests/support/test.h"

#include <fcntl.h>
#include <pwd.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 10000, MOST_POLLS = 6000, CANNOT_START = 127 };

static const struct passwd *owner(const test_server *server)
{
    return geteuid() == 0 ? getpwnam(server->user) : NULL;
}

void make_server_folder(test_server *server)
{
    /* Not under $TMPDIR, since a socket's path must be short. */
    char folder[] = "/tmp/mapwright-server-XXXXXX";
    assert_non_null(mkdtemp(folder));
    server->folder = text_of("%s", folder);
    const struct passwd *user = owner(server);
    if (user)
        assert_int_equal(chown(folder, user->pw_uid, user->pw_gid), 0);
}

static pid_t spawn(const test_server *server, const char *const *command)
{
    if (access(command[0], X_OK) != 0)
        fail_msg("%s is missing: `make test` installs it", command[0]);
    const struct passwd *user = owner(server);
    pid_t child = fork();
    if (child)
        return child;
    if (chdir(server->folder) != 0 || (user && (setgid(user->pw_gid) != 0 || setuid(user->pw_uid) != 0)))
        _exit(CANNOT_START);
    int log = open("log", O_WRONLY | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    setenv("TMPDIR", server->folder, 1);
    prctl(PR_SET_PDEATHSIG, server->kill_signal); /* last, since a change of user clears it */
    execv(command[0], (char *const *)command);
    _exit(CANNOT_START);
}

static const char *log_of(const test_server *server)
{
    return read_file(text_of("%s/log", server->folder));
}

void run_server_tool(const test_server *server, const char *const *command)
{
    int status = 0;
    waitpid(spawn(server, command), &status, 0);
    if (status != 0)
        fail_msg("%s failed: %s", command[0], log_of(server));
}

void start_server(test_server *server, const char *const *command, bool (*answers)(void))
{
    server->process = spawn(server, command);
    for (int polls = 0; !answers(); polls++) {
        if (polls == MOST_POLLS || waitpid(server->process, NULL, WNOHANG) != 0)
            fail_msg("%s did not start: %s", command[0], log_of(server));
        usleep(POLL_MICROSECONDS);
    }
}

void kill_server(test_server *server)
{
    if (!server->process)
        return;
    kill(server->process, server->kill_signal);
    waitpid(server->process, NULL, 0);
    server->process = 0;
}

void remove_server_folder(const test_server *server)
{
    assert_exits(0, "rm -r %s", server->folder);
}
