#include "cli/inputs/engine.h"

#include "cli/command_line/progress.h"
#include "engine/convert/spark/spark.h"

const cli_flag cli_flag_run_engine = {.name = "engine",
                                      .value = "local|spark",
                                      .help =
                                          "Run here, which is the default, or on Spark. What follows -- goes to Spark.",
                                      .form = {MW_CHOICES("local", "spark")}};
const cli_flag cli_flag_master = {
    .name = "master", .value = "URL", .help = "Spark's master, such as yarn or local[4]."};
const cli_flag cli_flag_conf = {.name = "conf", .value = "KEY=VALUE", .help = "Set one of Spark's properties."};
const cli_flag cli_flag_check_engine = {.name = "engine",
                                        .value = "local|spark|duckdb",
                                        .help = "Also list what cannot be translated for this engine.",
                                        .form = {MW_CHOICES("local", MW_SQL_DIALECTS)}};

static bool is_for_spark(const cli_flag *flag)
{
    return flag == &cli_flag_master || flag == &cli_flag_conf;
}

bool cli_engine_usage_is_right(const cli_arguments *arguments)
{
    bool is_spark = cli_chose(arguments, &cli_flag_run_engine, "spark");
    const char *extra = arguments->operands.count > 1 ? arguments->operands.items[1] : NULL;
    if (extra && (!is_spark || extra[0] != '-')) {
        cli_wrong_usage(arguments, "unexpected \"%s\"", extra);
        return false;
    }
    MW_EACH (given, &arguments->flags)
        if (!is_spark && is_for_spark(given->flag)) {
            cli_wrong_usage(arguments, "--%s needs --engine spark", given->flag->name);
            return false;
        }
    return true;
}

static mw_strings spark_arguments(const cli_arguments *arguments)
{
    mw_strings words = {0};
    MW_EACH (given, &arguments->flags)
        if (is_for_spark(given->flag)) {
            MW_PUSH(arguments->arena, &words, mw_printf(arguments->arena, "--%s", given->flag->name));
            MW_PUSH(arguments->arena, &words, given->value);
        }
    for (size_t i = 1; i < arguments->operands.count; i++)
        MW_PUSH(arguments->arena, &words, arguments->operands.items[i]);
    return words;
}

mw_report *cli_execute(void *command_line, mw_plan *plan, const mw_run_options *options)
{
    const cli_arguments *arguments = command_line;
    if (cli_chose(arguments, &cli_flag_run_engine, "spark")) {
        mw_strings words = spark_arguments(arguments);
        return mw_spark_execute(plan, &words, options, &plan->diags);
    }
    mw_progress progress = {0};
    mw_run_options watched = *options;
    watched.progress = &progress;
    cli_progress_bar *bar = cli_progress_start(&progress);
    mw_report *report = mw_execute(plan, &watched);
    cli_progress_stop(bar);
    return report;
}

void cli_check_for_engine(const cli_arguments *arguments, cli_mapping *mapping)
{
    const char *engine = cli_value(arguments, &cli_flag_check_engine);
    mw_sql_options options = {.dialect = engine ? mw_sql_dialect_named(engine) : NULL, .only_checks = true};
    if (options.dialect && !cli_problems(mapping)->errors)
        mw_sql_translate(mapping->plan, &options, cli_problems(mapping));
}
