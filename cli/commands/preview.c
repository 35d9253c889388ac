#include "cli/inputs/points.h"
#include "cli/reports/rows.h"

#include <inttypes.h>

enum { DEFAULT_ROWS = 20 };

static const cli_flag rows_flag = {.name = "rows",
                                   .value = "N",
                                   .help = "Print this many rows. By default, 20.",
                                   .form = {.type = MW_PROP_INT, .most = INT64_MAX}};
static const cli_flag format = {.name = "format",
                                .value = "table|csv|json",
                                .help = "Print for people, or for programs.",
                                .form = {MW_CHOICES("table", "csv", "json")}};

typedef struct shown {
    cli_rows rows;
    bool has_more;
} shown;

struct preview {
    mw_arena *arena;
    cli_points outputs;
    shown *shown; /* for each output */
    size_t limit, full_count;
};

static mw_status keep_row(void *context, const mw_output *output, const mw_row *row)
{
    struct preview *preview = context;
    size_t index = 0;
    while (preview->outputs.items[index] != output)
        index++;
    shown *place = &preview->shown[index];
    if (place->rows.values.count < preview->limit) {
        cli_rows_add(&place->rows, row);
    } else if (!place->has_more) {
        place->has_more = true;
        preview->full_count++;
    }
    return preview->full_count == preview->outputs.count ? MW_END : MW_OK;
}

static void add_json(const struct preview *preview, const mw_bindings *bindings, mw_buf *out)
{
    mw_json json = {.out = out};
    mw_json_open(&json, NULL, '{');
    cli_invented_json(bindings, &json);
    mw_json_open(&json, "outputs", '[');
    for (size_t i = 0; i < preview->outputs.count; i++) {
        mw_json_open(&json, NULL, '{');
        mw_json_text(&json, "at", mw_output_link(preview->arena, preview->outputs.items[i]));
        cli_rows_json(&preview->shown[i].rows, &json, "rows");
        mw_json_bool(&json, "more", preview->shown[i].has_more);
        mw_json_close(&json, '}');
    }
    mw_json_close(&json, ']');
    mw_json_close(&json, '}');
    mw_buf_add_byte(out, '\n');
}

static void add_tables(const struct preview *preview, bool is_csv, mw_buf *out)
{
    for (size_t i = 0; i < preview->outputs.count; i++) {
        const shown *each = &preview->shown[i];
        size_t count = each->rows.values.count;
        mw_buf_repeat(out, '\n', i > 0);
        if (!is_csv || preview->outputs.count > 1)
            mw_buf_printf(out, "%s: %s%zu row%s\n", mw_output_link(preview->arena, preview->outputs.items[i]),
                          each->has_more ? "the first " : "", count, count == 1 ? "" : "s");
        (is_csv ? cli_rows_csv : cli_rows_table)(&each->rows, out);
    }
}

static void print(const cli_arguments *arguments, const struct preview *preview, const mw_bindings *bindings)
{
    mw_buf text = {0};
    bool is_csv = cli_chose(arguments, &format, "csv");
    if (cli_chose(arguments, &format, "json")) {
        add_json(preview, bindings, &text);
    } else {
        cli_add_invented_notice(bindings, &text);
        if (is_csv)
            cli_say(&text);
        add_tables(preview, is_csv, &text);
    }
    cli_print(&text);
}

static int show(const cli_arguments *arguments, const cli_points *points)
{
    struct preview preview = {.arena = arguments->arena,
                              .outputs = *points,
                              .limit = (size_t)cli_number(arguments, &rows_flag, DEFAULT_ROWS)};
    preview.shown = MW_NEW_ARRAY(preview.arena, shown, preview.outputs.count);
    for (size_t i = 0; i < preview.outputs.count; i++)
        preview.shown[i].rows = (cli_rows){.arena = preview.arena, .ports = &preview.outputs.items[i]->ports};

    mw_run_options options = cli_run_options(arguments);
    options.observer = &(mw_observer){.context = &preview,
                                      .outputs = preview.outputs.items,
                                      .output_count = preview.outputs.count,
                                      .row = keep_row,
                                      .only_these = true};
    const mw_plan *plan = points->items[0]->node->plan;
    mw_report *report = mw_execute(plan, &options);
    int status = report->status == MW_OK ? CLI_DONE : cli_report_failure(report);
    if (status == CLI_DONE)
        print(arguments, &preview, &plan->bindings);
    cli_suggest_inventing(arguments, NULL, report->failed_node);
    cli_say_unread_source(report);
    if (status == CLI_DONE && report->rejected)
        cli_fail("a run would reject %" PRIu64 " of the rows read; the first at %s", report->rejected,
                 report->first_reject.text);
    mw_report_free(report);
    return status;
}

static int preview_mapping(const cli_arguments *arguments)
{
    return cli_look_at_points(arguments, MW_TARGET, show);
}

const cli_command cli_command_preview = {
    .name = "preview",
    .operands = "MAPPING [NODE[.GROUP]]",
    .summary = "Print the rows at a point of a mapping, or at every target. Writes nothing.",
    .least_operands = 1,
    .most_operands = 2,
    .data = CLI_DATA_OF_FIRST_OPERAND,
    CLI_FLAGS(&rows_flag, &cli_flag_invent, &cli_flag_mapping, CLI_BINDING_FLAGS, CLI_RESOURCE_FLAGS, &format),
    .run = preview_mapping,
};
