/* What commands print. */
#include "cli/command_line/command.h"

#include "engine/base/file.h"
#include "engine/base/utf8.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

static int output_fault; /* the errno of the first write to standard output that failed, or 0 */

/* Returns errno, or 0. */
static int write_and_free(mw_buf *text, FILE *stream)
{
    bool is_written = fwrite(mw_buf_str(text).data, 1, text->size, stream) == text->size && fflush(stream) == 0;
    int fault = is_written ? 0 : errno;
    mw_buf_free(text);
    return fault;
}

void cli_print(mw_buf *text)
{
    int fault = write_and_free(text, stdout);
    output_fault = output_fault ? output_fault : fault;
}

void cli_say(mw_buf *text)
{
    write_and_free(text, stderr);
}

bool cli_output_is_closed(void)
{
    struct pollfd output = {.fd = STDOUT_FILENO};
    return mw_descriptor_is_closed(STDOUT_FILENO) || (poll(&output, 1, 0) > 0 && output.revents & POLLERR);
}

int cli_finish_output(int status)
{
    if (!output_fault)
        return status;
    if (output_fault == EPIPE && status == CLI_FAILED)
        return status;
    return cli_fail("cannot write to standard output: %s%s",
                    output_fault == EBADF ? "it is closed" : strerror(output_fault),
                    status == CLI_FAILED ? "" : "; the command had done its work, and only its result is lost");
}

static __attribute__((format(printf, 1, 0))) void complain(const char *format, va_list arguments)
{
    mw_arena arena = {0};
    mw_buf text = {0};
    mw_buf_add_text(&text, "mapwright: ");
    mw_utf8_add_printable(&text, mw_str_of(mw_vprintf(&arena, format, arguments)));
    mw_buf_add_byte(&text, '\n');
    cli_say(&text);
    mw_arena_free(&arena);
}

int cli_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    return CLI_FAILED;
}

int cli_wrong_usage(const cli_arguments *arguments, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    complain(format, values);
    va_end(values);
    const char *name = arguments->command == &cli_command_design ? "" : arguments->command->name;
    fprintf(stderr, "Try \"mapwright %s%s--help\".\n", name, name[0] ? " " : "");
    return CLI_WRONG_USAGE;
}
