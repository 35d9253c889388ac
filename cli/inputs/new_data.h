/* A source for the data that a command line names: a file, the files of a list, or a copy of a pipe. */
#pragma once

#include "cli/command_line/command.h"
#include "engine/io/bytes/pipe_copy.h"
#include "engine/io/endpoint/format.h"

extern const cli_flag cli_flag_set;

typedef struct cli_new_data {
    mw_element *source;
    const mw_format *format; /* that the list's files or the pipe's content show; NULL for other data */
    mw_bindings bindings;    /* which put a copy in place of a pipe */
    mw_pipe_copy *copy;      /* or NULL. The caller closes it */
} cli_new_data;

/* Adds the source, with its format and what --set gives, but no ports. Returns the exit status, after saying what is
 * wrong. */
int cli_open_new_data(const cli_arguments *arguments, mw_document *document, const char *path, cli_new_data *data);
/* Completes the bindings. `is_read_again` says that inference is not the last to read the data. */
mw_status cli_bind_new_data(mw_arena *arena, cli_new_data *data, bool is_read_again, mw_error *error);
/* Prints why the source's ports could not be inferred, and returns the exit status. */
int cli_fail_to_infer(const mw_error *error, const mw_element *source);
