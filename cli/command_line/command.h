/* A command is a descriptor and a function. Its flags are read, and checked against its descriptor, before it runs. */
#pragma once

#include "engine/base/buffer.h"
#include "engine/model/document/schema.h"

#define CLI_VERSION "0.1.0"

enum cli_exit {
    CLI_DONE = 0,
    CLI_FAILED = 1,
    CLI_WRONG_USAGE = 2,
    CLI_INCOMPLETE = 3, /* rows were rejected, or parts not imported */
    CLI_DIFFERENT = 4,
};

typedef struct cli_flag {
    const char *name; /* after -- */
    char letter;      /* after -, or 0 */
    const char
        *value; /* what the help calls its value, or NULL when it takes none. With = in it, the value needs one */
    const char *help;
    mw_prop form; /* its type, choices and range, where the value has them */
} cli_flag;

typedef struct cli_given {
    const cli_flag *flag;
    const char *value;
} cli_given;

typedef struct cli_arguments {
    const struct cli_command *command;
    mw_arena *arena; /* lasts as long as the command */
    mw_strings operands;
    MW_VEC(cli_given) flags; /* in the order given */
} cli_arguments;

enum { CLI_ANY_NUMBER = 1 << 20 };

/* The data that a command may read or write. */
typedef enum cli_data {
    CLI_ANY_DATA,
    CLI_DATA_OF_FIRST_OPERAND, /* which is a mapping */
    CLI_DATA_OF_ALL_OPERANDS,
    CLI_NO_DATA,
} cli_data;

typedef struct cli_command {
    const char *name;
    const char *operands; /* as the help shows them */
    const char *summary;
    const char *details; /* full sentences, or NULL */
    size_t least_operands, most_operands;
    bool operand_may_start_with_dash;
    cli_data data;
    const cli_flag *const *flags; /* ends in NULL */
    int (*run)(const cli_arguments *arguments);
} cli_command;

#define CLI_FLAGS(...) .flags = ((const cli_flag *const[]){__VA_ARGS__, NULL})

/* Every named command; NULL past the last. */
const cli_command *cli_command_at(size_t index);
/* What runs when no command is named. */
extern const cli_command cli_command_design;

/* False after saying what is wrong. */
bool cli_parse(cli_arguments *arguments, int count, char *const *words);
/* The flag's last value, "" for one that takes none, or NULL when it was not given. */
const char *cli_value(const cli_arguments *arguments, const cli_flag *flag);
/* Of a flag whose form is MW_PROP_INT. */
int64_t cli_number(const cli_arguments *arguments, const cli_flag *flag, int64_t otherwise);
/* Whether a flag with choices was given this one. */
bool cli_chose(const cli_arguments *arguments, const cli_flag *flag, const char *choice);

void cli_describe_command(const cli_command *command, mw_buf *out);
void cli_describe_program(mw_buf *out);

/* Each prints "mapwright: ..." on standard error, safe for a terminal, and returns the exit status. */
int cli_fail(const char *format, ...) MW_PRINTF(1);
int cli_wrong_usage(const cli_arguments *arguments, const char *format, ...) MW_PRINTF(2);
/* Each writes the text, to standard output or standard error, and frees it. A failed write fails the command. */
void cli_print(mw_buf *text);
void cli_say(mw_buf *text);
/* Whether standard output is closed, or is a pipe that nobody reads. */
bool cli_output_is_closed(void);
/* The program's exit status: the command's, unless what it printed could not be written. */
int cli_finish_output(int status);
