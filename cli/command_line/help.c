/* --help, from the commands' descriptors. */
#include "cli/command_line/command.h"

enum { WIDTH = 79, COMMAND_COLUMN = 12, FLAG_COLUMN = 26 };

/* Appends words from `column` on, wrapped with `indent` spaces, and ends the line. */
static void add_wrapped(mw_buf *out, const char *text, size_t column, size_t indent)
{
    for (bool is_first = true; *text; is_first = false) {
        size_t size = strcspn(text, " ");
        if (!is_first && column + 1 + size > WIDTH) {
            mw_buf_add_byte(out, '\n');
            mw_buf_repeat(out, ' ', column = indent);
        } else if (!is_first) {
            mw_buf_add_byte(out, ' ');
            column++;
        }
        mw_buf_add(out, text, size);
        column += size;
        text += size + strspn(text + size, " ");
    }
    mw_buf_add_byte(out, '\n');
}

/* Ends a term that began at `start` with its meaning, at `column`. */
static void add_meaning(mw_buf *out, size_t start, const char *meaning, size_t column)
{
    size_t used = out->size - start;
    if (used + 2 > column) {
        mw_buf_add_byte(out, '\n');
        used = 0;
    }
    mw_buf_repeat(out, ' ', column - used);
    add_wrapped(out, meaning, column, column);
}

static void add_flags(const cli_command *command, mw_buf *out)
{
    mw_buf_add_text(out, "\nOptions:\n");
    for (const cli_flag *const *each = command->flags; each && *each; each++) {
        const cli_flag *flag = *each;
        size_t start = out->size;
        mw_buf_printf(out, flag->letter ? "  -%c, " : "  ", flag->letter);
        mw_buf_printf(out, "--%s%s%s", flag->name, flag->value ? " " : "", flag->value ? flag->value : "");
        add_meaning(out, start, flag->help, FLAG_COLUMN);
    }
    mw_buf_printf(out, "%-*s%s\n", FLAG_COLUMN, "  -h, --help", "Print this help.");
}

void cli_describe_command(const cli_command *command, mw_buf *out)
{
    mw_buf_printf(out, "Usage: mapwright %s %s [OPTION...]\n\n", command->name, command->operands);
    add_wrapped(out, command->summary, 0, 0);
    if (command->details) {
        mw_buf_add_byte(out, '\n');
        add_wrapped(out, command->details, 0, 0);
    }
    add_flags(command, out);
}

void cli_describe_program(mw_buf *out)
{
    mw_buf_printf(out, "Usage: mapwright %s [OPTION...]\n       mapwright COMMAND ...\n\n",
                  cli_command_design.operands);
    add_wrapped(out, cli_command_design.summary, 0, 0);
    mw_buf_add_text(out, "\nCommands:\n");
    const cli_command *command;
    for (size_t i = 0; (command = cli_command_at(i)); i++) {
        size_t start = out->size;
        mw_buf_printf(out, "  %s", command->name);
        add_meaning(out, start, command->summary, COMMAND_COLUMN);
    }
    add_flags(&cli_command_design, out);
    mw_buf_printf(out, "%-*s%s\n\n", FLAG_COLUMN, "  --version", "Print the version.");
    add_wrapped(out,
                "\"mapwright COMMAND --help\" describes a command. Exit status: 0 done; 1 invalid or failed; 2 wrong "
                "usage; 3 done, but with rejected rows or parts not imported; 4 diff found a difference.",
                0, 0);
}
