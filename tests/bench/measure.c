#include "tests/bench/measure.h"

#include "engine/base/basics.h"
#include "tests/bench/timing.h"
#include "tests/support/test.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_RUNS = 99 };

int enter_folder(void **state)
{
    (void)state;
    const char *folder = getenv("FOLDER");
    return folder ? chdir(folder) : -1;
}

unsigned setting(const char *name, unsigned most)
{
    const char *text = getenv(name);
    unsigned long number = text ? strtoul(text, NULL, 10) : 0;
    if (!number || number > most)
        fail_msg("%s must be a number from 1 to %u", name, most);
    return (unsigned)number;
}

bool is_chosen(const char *name)
{
    const char *only = getenv("ONLY");
    return !only || !*only || strstr(text_of(" %s ", only), text_of(" %s ", name));
}

cost run_once(const command *what)
{
    assert_exits(0, "rm -rf out && mkdir out");
    if (what->before)
        assert_exits(0, "%s", what->before);
    double start = now_ms();
    pid_t child = fork();
    if (child == 0) {
        int log = open("said.txt", O_WRONLY | O_CREAT | O_TRUNC, 0600);
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        execvp(what->words[0], (char *const *)what->words);
        _exit(EXIT_FAILURE);
    }
    int status;
    struct rusage usage;
    assert_int_equal(wait4(child, &status, 0, &usage), child);
    if (status)
        fail_msg("%s failed:\n%s", what->words[0], read_file("said.txt"));
    struct timeval cpu;
    timeradd(&usage.ru_utime, &usage.ru_stime, &cpu);
    return (cost){.seconds = (now_ms() - start) / 1e3,
                  .megabytes = (double)usage.ru_maxrss / 1024,
                  .cpu_seconds = (double)cpu.tv_sec + (double)cpu.tv_usec / 1e6};
}

void measure(const command *commands, size_t count, cost *costs)
{
    double seconds[MOST_COMMANDS][MOST_RUNS] = {0};
    size_t runs = setting("RUNS", MOST_RUNS);
    memset(costs, 0, count * sizeof *costs);
    for (size_t run = 0; run < runs; run++)
        for (size_t i = 0; i < count; i++) {
            cost one = commands[i].words[0] ? run_once(&commands[i]) : (cost){0};
            seconds[i][run] = one.seconds;
            costs[i].megabytes = MW_MAX(costs[i].megabytes, one.megabytes);
        }
    for (size_t i = 0; i < count; i++)
        costs[i].seconds = percentile(seconds[i], runs, 50);
}
