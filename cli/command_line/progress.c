#include "cli/command_line/progress.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, REDRAW_NANOS = 200000000, NANOS_PER_SECOND = 1000000000 };

struct cli_progress_bar {
    const mw_progress *progress;
    const char *things; /* NULL for rows */
    sem_t stop;
    pthread_t thread;
};

/* Returns the columns used. */
static int draw(const mw_progress *progress, const char *things)
{
    unsigned long long done = progress->bytes_done, expected = progress->bytes_expected, rows = progress->rows_read;
    if (!expected || done > expected)
        return fprintf(stderr, "\r%llu %s", things ? done : rows, things ?: "rows read");
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', done * BAR_WIDTH / expected);
    if (things)
        return fprintf(stderr, "\r[%s] %llu of %llu %s", bar, done, expected, things);
    return fprintf(stderr, "\r[%s] %3llu%%  %llu rows read", bar, done * 100 / expected, rows);
}

static bool is_stopped_soon(cli_progress_bar *bar)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += REDRAW_NANOS;
    until.tv_sec += until.tv_nsec / NANOS_PER_SECOND;
    until.tv_nsec %= NANOS_PER_SECOND;
    return sem_clockwait(&bar->stop, CLOCK_MONOTONIC, &until) == 0;
}

static void *keep_drawing(void *argument)
{
    cli_progress_bar *bar = argument;
    int widest = 0;
    while (!is_stopped_soon(bar)) {
        int used = draw(bar->progress, bar->things);
        widest = MW_MAX(widest, used);
    }
    if (widest) /* the terminal shows Ctrl-C after the bar */
        fprintf(stderr, "\r%*s\r", widest + (int)strlen("^C"), "");
    return NULL;
}

cli_progress_bar *cli_progress_start(const mw_progress *progress)
{
    return cli_progress_start_counting(progress, NULL);
}

cli_progress_bar *cli_progress_start_counting(const mw_progress *progress, const char *things)
{
    if (!isatty(STDERR_FILENO))
        return NULL;
    cli_progress_bar *bar = mw_calloc(1, sizeof *bar);
    bar->progress = progress;
    bar->things = things;
    sem_init(&bar->stop, 0, 0);
    if (pthread_create(&bar->thread, NULL, keep_drawing, bar) == 0)
        return bar;
    free(bar);
    return NULL;
}

void cli_progress_stop(cli_progress_bar *bar)
{
    if (!bar)
        return;
    sem_post(&bar->stop);
    pthread_join(bar->thread, NULL);
    sem_destroy(&bar->stop);
    free(bar);
}
