/* Every command, in the order that the help lists them. */
#include "cli/command_line/command.h"

/* clang-format off */
#define EACH_COMMAND(COMMAND) \
    COMMAND(new) \
    COMMAND(validate) \
    COMMAND(preview) \
    COMMAND(invent) \
    COMMAND(profile) \
    COMMAND(run) \
    COMMAND(trace) \
    COMMAND(lineage) \
    COMMAND(describe) \
    COMMAND(test) \
    COMMAND(diff) \
    COMMAND(eval) \
    COMMAND(import) \
    COMMAND(export) \
    /* end of the list */
/* clang-format on */

#define DECLARE(name) extern const cli_command cli_command_##name;
#define ADDRESS(name) &cli_command_##name,

EACH_COMMAND(DECLARE)

const cli_command *cli_command_at(size_t index)
{
    static const cli_command *const commands[] = {EACH_COMMAND(ADDRESS)};
    return index < MW_COUNT(commands) ? commands[index] : NULL;
}
