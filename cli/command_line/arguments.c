/* Reads a command's flags and operands. Flags are never abbreviated, so that a later one cannot break a script. */
#include "cli/command_line/command.h"

#include "engine/base/name.h"
#include "engine/base/password.h"

static const cli_flag *find_flag(const cli_arguments *arguments, const char *word, const char **value)
{
    bool is_long = word[1] == '-';
    mw_str name = {word + 2, strcspn(word + 2, "=")};
    for (const cli_flag *const *flag = arguments->command->flags; flag && *flag; flag++) {
        if (is_long && mw_str_equal(name, mw_str_of((*flag)->name))) {
            *value = name.data[name.size] ? name.data + name.size + 1 : NULL;
            return *flag;
        }
        bool may_be_joined = !arguments->command->operand_may_start_with_dash;
        if (!is_long && word[1] == (*flag)->letter && (!word[2] || may_be_joined)) {
            *value = word[2] ? word + 2 : NULL;
            return *flag;
        }
    }
    return NULL;
}

static void report_unknown_flag(const cli_arguments *arguments, const char *word)
{
    mw_nearest nearest = {.wanted = mw_str_copy(arguments->arena, (mw_str){word, strcspn(word, "=")})};
    for (const cli_flag *const *flag = arguments->command->flags; flag && *flag; flag++)
        mw_nearest_offer(&nearest, mw_printf(arguments->arena, "--%s", (*flag)->name));
    cli_wrong_usage(arguments, "no option named \"%s\"%s", nearest.wanted,
                    mw_nearest_phrase(arguments->arena, &nearest));
}

static bool accepts(const cli_arguments *arguments, const cli_flag *flag, const char *value)
{
    mw_prop form = flag->form;
    mw_error error;
    form.key = mw_printf(arguments->arena, "--%s", flag->name);
    if (!flag->value && value)
        cli_wrong_usage(arguments, "%s takes no value", form.key);
    else if (flag->value && (!value || !value[0] || (strchr(flag->value, '=') && !strchr(value + 1, '='))))
        cli_wrong_usage(arguments, "%s needs %s", form.key, flag->value);
    else if (value && !mw_prop_accepts(&form, value, &error))
        cli_wrong_usage(arguments, "%s", error.text);
    else
        return true;
    return false;
}

static bool looks_like_flag(const cli_arguments *arguments, const char *word)
{
    const char *ignored;
    if (word[0] != '-' || !word[1])
        return false;
    if (!arguments->command->operand_may_start_with_dash)
        return true;
    return (word[1] == '-' && mw_name_starts_with(word[2])) || find_flag(arguments, word, &ignored);
}

static bool has_its_operands(const cli_arguments *arguments)
{
    const cli_command *command = arguments->command;
    if (arguments->operands.count < command->least_operands)
        cli_wrong_usage(arguments, "%s needs %s", command->name, command->operands);
    else if (arguments->operands.count > command->most_operands)
        cli_wrong_usage(arguments, "unexpected \"%s\"", arguments->operands.items[command->most_operands]);
    else
        return true;
    return false;
}

/* A message about a file that is not there would repeat it. A parameter's value is refused where it is checked. */
static bool refuses_password(const cli_arguments *arguments, const char *word)
{
    const char *sign = strchr(word, '='), *text = sign && !mw_has_connection_scheme(word) ? sign + 1 : word;
    if (!mw_has_connection_scheme(text) || !mw_find_passwords(arguments->arena, text).count)
        return false;
    cli_wrong_usage(arguments,
                    "an argument is a connection with a password; leave that out, and give the rest with -p");
    return true;
}

bool cli_parse(cli_arguments *arguments, int count, char *const *words)
{
    bool flags_are_over = false;
    for (int i = 0; i < count; i++) {
        if (!flags_are_over && strcmp(words[i], "--") == 0) {
            flags_are_over = true;
            continue;
        }
        if (flags_are_over || !looks_like_flag(arguments, words[i])) {
            if (refuses_password(arguments, words[i]))
                return false;
            MW_PUSH(arguments->arena, &arguments->operands, words[i]);
            continue;
        }
        const char *value = NULL;
        const cli_flag *flag = find_flag(arguments, words[i], &value);
        if (!flag) {
            report_unknown_flag(arguments, words[i]);
            return false;
        }
        if (flag->value && !value && i + 1 < count)
            value = words[++i];
        if ((value && flag->letter != 'p' && refuses_password(arguments, value)) || !accepts(arguments, flag, value))
            return false;
        MW_PUSH(arguments->arena, &arguments->flags, {flag, value ? value : ""});
    }
    return has_its_operands(arguments);
}

const char *cli_value(const cli_arguments *arguments, const cli_flag *flag)
{
    const char *value = NULL;
    MW_EACH (given, &arguments->flags)
        if (given->flag == flag)
            value = given->value;
    return value;
}

int64_t cli_number(const cli_arguments *arguments, const cli_flag *flag, int64_t otherwise)
{
    const char *value = cli_value(arguments, flag);
    int64_t number;
    return value && mw_parse_int(value, &number) ? number : otherwise;
}

bool cli_chose(const cli_arguments *arguments, const cli_flag *flag, const char *choice)
{
    const char *value = cli_value(arguments, flag);
    return value && mw_name_equal(value, choice);
}
