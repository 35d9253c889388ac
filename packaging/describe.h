/* What is generated from the commands' descriptors when Mapwright is built. */
#pragma once

#include "cli/command_line/command.h"

void describe_man_page(mw_buf *out);
void describe_commands_page(mw_buf *out);
void describe_bash_completion(mw_buf *out);
void describe_zsh_completion(mw_buf *out);

/* The designer, then every named command; NULL past the last. */
const cli_command *describe_command_at(size_t index);
/* Every flag once, in the order that commands first use them. */
typedef MW_VEC(const cli_flag *) describe_flags;
describe_flags describe_all_flags(mw_arena *arena);
bool describe_takes(const cli_command *command, const cli_flag *flag);
