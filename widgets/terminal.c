/* The one terminal. ncurses draws; input is read here, since ncurses loses bytes and knows only what TERM names. */
#include "widgets/terminal.h"

#include "widgets/draw.h"

#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <langinfo.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { READ_SIZE = 4096, SIGNAL_STACK_SIZE = 64 * 1024 };

/* Bracketed paste, then mouse buttons in the protocol that reaches past column 223. */
#define MODES_ON "\033[?2004h\033[?1000h\033[?1006h"
#define MODES_OFF "\033[?1006l\033[?1000l\033[?2004l"
/* For a crash, when ncurses cannot be called: plain text, a cursor, and the normal screen. */
#define RESET MODES_OFF "\033[0m\033[?25h\033[?1049l"

static const int noted_signals[] = {SIGWINCH, SIGHUP, SIGTERM, SIGINT, SIGQUIT, SIGTSTP, SIGCONT};
static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

static struct {
    SCREEN *screen;
    struct termios modes_before;
    struct sigaction actions_before[NSIG];
    int wake_pipe[2];
    wg_decoder decoder;
    int alarm_ms; /* 0: none */
    atomic_bool is_taken, woken, resized, ended, stopping, continued;
} terminal;

static void send_text(int fd, const char *text)
{
    while (write(fd, text, strlen(text)) < 0 && errno == EINTR)
        ;
}

static void note_signal(int number)
{
    int saved = errno;
    *(number == SIGWINCH  ? &terminal.resized
      : number == SIGTSTP ? &terminal.stopping
      : number == SIGCONT ? &terminal.continued
                          : &terminal.ended) = true;
    send_text(terminal.wake_pipe[1], ".");
    errno = saved;
}

void wg_terminal_abandon(void)
{
    if (!atomic_exchange(&terminal.is_taken, false))
        return;
    tcsetattr(STDIN_FILENO, TCSANOW, &terminal.modes_before);
    send_text(STDOUT_FILENO, RESET);
}

static void restore_and_crash(int number)
{
    wg_terminal_abandon();
    sigaction(number, &terminal.actions_before[number], NULL);
    raise(number);
}

static void catch_signals(void)
{
    static char spare_stack[SIGNAL_STACK_SIZE]; /* so that a stack overflow still restores the terminal */
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction note = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    struct sigaction crash = {.sa_handler = restore_and_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < WG_COUNT(noted_signals); i++)
        sigaction(noted_signals[i], &note, &terminal.actions_before[noted_signals[i]]);
    for (size_t i = 0; i < WG_COUNT(crash_signals); i++)
        sigaction(crash_signals[i], &crash, &terminal.actions_before[crash_signals[i]]);
}

static void release_signals(void)
{
    for (size_t i = 0; i < WG_COUNT(noted_signals); i++)
        sigaction(noted_signals[i], &terminal.actions_before[noted_signals[i]], NULL);
    for (size_t i = 0; i < WG_COUNT(crash_signals); i++)
        sigaction(crash_signals[i], &terminal.actions_before[crash_signals[i]], NULL);
}

static bool locale_is_utf8(void)
{
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

const char *wg_terminal_open(bool ascii)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &terminal.modes_before) != 0)
        return "input or output is not a terminal";
    const char *name = getenv("TERM");
    if (name && strcmp(name, "dumb") == 0)
        return "TERM is \"dumb\", a terminal that cannot move its cursor";
    /* The pipe is never closed, since a thread may still be about to write to it. */
    if (pipe2(terminal.wake_pipe, O_CLOEXEC | O_NONBLOCK) != 0)
        return strerror(errno);

    wg_set_ascii(ascii || !locale_is_utf8());

    catch_signals(); /* first, so that ncurses installs no handlers of its own */
    terminal.screen = newterm(NULL, stdout, stdin);
    if (!terminal.screen)
        terminal.screen = newterm("xterm-256color", stdout, stdin);
    if (!terminal.screen) {
        release_signals();
        return "no description of this terminal was found; install ncurses-base";
    }
    terminal.is_taken = true;
    raw();
    nonl();
    noecho();
    typeahead(-1);
    idlok(stdscr, TRUE);
    const char *no_color = getenv("NO_COLOR");
    wg_start_styles(!no_color || !*no_color);
    send_text(STDOUT_FILENO, MODES_ON);
    return NULL;
}

void wg_terminal_close(void)
{
    send_text(STDOUT_FILENO, MODES_OFF);
    endwin();
    terminal.is_taken = false;
    delscreen(terminal.screen);
    release_signals();
    wg_decoder_free(&terminal.decoder);
}

void wg_terminal_wake(void)
{
    if (!atomic_exchange(&terminal.woken, true))
        send_text(terminal.wake_pipe[1], ".");
}

void wg_terminal_wake_in(int milliseconds)
{
    terminal.alarm_ms = milliseconds;
}

static void follow_size(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, TRUE);
}

static void resume(void)
{
    reset_prog_mode();
    send_text(STDOUT_FILENO, MODES_ON);
    follow_size();
}

static void suspend(void)
{
    send_text(STDOUT_FILENO, MODES_OFF);
    endwin();
    struct sigaction ours;
    sigaction(SIGTSTP, &terminal.actions_before[SIGTSTP], &ours);
    kill(0, SIGTSTP); /* the whole job, as the terminal itself would, so that `make run` stops too */
    sigaction(SIGTSTP, &ours, NULL);
    resume();
}

static bool decode(bool timed_out, wg_event *event)
{
    if (!wg_decoder_next(&terminal.decoder, timed_out, event))
        return false;
    if (event->key == WG_CTRL('Z'))
        suspend();
    else if (event->key == WG_CTRL('L'))
        follow_size();
    else
        return true;
    *event = (wg_event){.type = WG_NOTHING};
    return true;
}

static bool take_news(wg_event *event)
{
    *event = (wg_event){.type = WG_NOTHING};
    if (terminal.ended)
        event->type = WG_HANGUP;
    else if (atomic_exchange(&terminal.stopping, false))
        suspend();
    else if (atomic_exchange(&terminal.continued, false))
        resume();
    else if (atomic_exchange(&terminal.resized, false))
        follow_size();
    else if (atomic_exchange(&terminal.woken, false))
        event->type = WG_WAKE;
    else
        return false;
    return true;
}

/* False when nothing happened in time. */
static bool read_input(int milliseconds)
{
    struct pollfd watched[] = {{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = terminal.wake_pipe[0], .events = POLLIN}};
    if (poll(watched, WG_COUNT(watched), milliseconds) == 0)
        return false;
    char bytes[READ_SIZE];
    while (watched[1].revents && read(watched[1].fd, bytes, sizeof bytes) > 0)
        ;
    if (watched[0].revents) {
        ssize_t size = read(STDIN_FILENO, bytes, sizeof bytes);
        if (size > 0)
            wg_decoder_feed(&terminal.decoder, bytes, (size_t)size);
        else if (size == 0 || (errno != EINTR && errno != EAGAIN))
            terminal.ended = true;
    }
    return true;
}

bool wg_terminal_typed_ahead(wg_event *event)
{
    return decode(false, event) || (read_input(0) && decode(false, event));
}

bool wg_terminal_interrupted(void)
{
    read_input(0);
    if (atomic_exchange(&terminal.resized, false))
        follow_size();
    return terminal.ended || wg_decoder_skip_past(&terminal.decoder, (char)WG_CTRL('C'));
}

wg_event wg_terminal_wait(void)
{
    wg_event event;
    bool timed_out = false;
    /* While half a key is held, news waits: a busy worker would otherwise put off Esc for ever. */
    while (!decode(timed_out, &event)) {
        int patience = wg_decoder_patience(&terminal.decoder);
        if ((patience < 0 || terminal.ended) && take_news(&event))
            break;
        timed_out = !read_input(patience < 0 && terminal.alarm_ms ? terminal.alarm_ms : patience);
        if (timed_out && patience < 0)
            terminal.woken = true;
    }
    terminal.alarm_ms = 0;
    return event;
}
