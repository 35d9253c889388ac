/* mapwright eval: works out an expression, or one for each line of standard input. */
#include "cli/inputs/mapping.h"

#include "engine/base/utf8.h"
#include "engine/value/fields/field.h"

#include <stdio.h>
#include <stdlib.h>

static const cli_flag flag_arithmetic = {.name = "arithmetic",
                                         .value = "exact|double",
                                         .help =
                                             "Compute with 38-digit decimals, which is the default, or with doubles.",
                                         .form = {MW_CHOICES("exact", "double")}};

/* No mapping declares the type, so it is the first that gives the same text back: 00731 stays a string. */
static const char *type_of_text(mw_arena *arena, const char *text)
{
    static const mw_type types[] = {MW_INTEGER, MW_DECIMAL, MW_DATE, MW_DATETIME};
    mw_settings settings = mw_settings_default(arena, NULL);
    mw_str given = mw_str_of(text);
    for (size_t i = 0; i < MW_COUNT(types) && mw_utf8_valid_size(given) == given.size; i++) {
        mw_value value;
        mw_loss loss;
        mw_error ignored;
        if (mw_field_read(&(mw_field){.datatype.type = types[i]}, &settings, given, arena, &value, NULL, &loss,
                          &ignored) == MW_OK &&
            !mw_is_null(&value) && strcmp(mw_value_describe(arena, &value, 0), text) == 0)
            return mw_type_name(types[i]);
    }
    return mw_type_name(MW_STRING);
}

/* An empty mapping supplies the parameters, built-in ones too, so that they mean here what they do in a run. */
static mw_document *new_mapping(const cli_arguments *arguments, const mw_bindings *bindings)
{
    mw_document *document = mw_document_new("eval");
    mw_set(document, document->root, "arithmetic", cli_value(arguments, &flag_arithmetic));
    MW_EACH (binding, &bindings->parameters) {
        const char *name = binding->name + strspn(binding->name, "$");
        mw_element *parameter = mw_child_named(document->root, "parameter", name);
        if (!parameter)
            parameter = mw_add_child(document, document->root, "parameter");
        mw_set(document, parameter, "name", name);
        mw_set(document, parameter, "type", type_of_text(arguments->arena, binding->value));
    }
    return document;
}

static void add_reason(mw_buf *out, const char *label, const char *reason)
{
    mw_buf_add_text(out, label);
    mw_utf8_add_printable(out, mw_str_of(reason));
}

/* Appends one line, and says whether it holds a value. */
static bool answer(const char *text, const mw_plan *plan, mw_diags *diags, mw_buf *out)
{
    mw_environment environment = {.settings = plan->environment.settings};
    environment.parameters = plan->environment.parameters;
    environment.parameter_names = plan->environment.parameter_names;
    mw_scope scope = {.environment = &environment};
    const mw_expr *expr = mw_expr_compile(diags->arena, text, &scope, (mw_place){0}, diags);
    mw_eval eval = {.scratch = diags->arena, .settings = &environment.settings};
    mw_value value;
    bool has_value = expr && mw_expr_eval(expr, &eval, &value) == MW_OK;
    if (has_value)
        mw_buf_add_text(out, mw_value_describe(diags->arena, &value, 0));
    else if (expr)
        add_reason(out, "ERROR: ", eval.error.text);
    for (size_t i = 0; i < diags->list.count; i++)
        add_reason(out, i ? "; also, " : "INVALID: ", diags->list.items[i]->message);
    mw_buf_add_byte(out, '\n');
    mw_eval_free(&eval);
    return has_value;
}

static int answer_one(const char *text, const mw_plan *plan, mw_arena *arena)
{
    mw_diags diags = {.arena = arena};
    mw_buf out = {0}, places = {0};
    bool has_value = answer(text, plan, &diags, &out);
    cli_print(&out);
    MW_EACH (diag, &diags.list)
        mw_diag_render_underline(*diag, &places);
    cli_say(&places);
    return has_value ? CLI_DONE : CLI_FAILED;
}

static int answer_lines(const mw_plan *plan)
{
    char *line = NULL;
    size_t room = 0;
    for (ssize_t size; !ferror(stdout) && (size = getline(&line, &room, stdin)) > 0;) {
        mw_arena arena = {0};
        mw_diags diags = {.arena = &arena};
        mw_buf out = {0};
        if (strlen(line) < (size_t)size)
            mw_buf_add_text(&out, "INVALID: the line holds a NUL byte; save it as UTF-8\n");
        else
            answer(line, plan, &diags, &out);
        cli_print(&out);
        mw_arena_free(&arena);
    }
    free(line);
    return ferror(stdin) ? cli_fail("cannot read standard input") : CLI_DONE;
}

static int run(const cli_arguments *arguments)
{
    cli_mapping mapping = {0};
    mw_error error;
    if (cli_bindings(arguments, "eval", &mapping.bindings, &error) != MW_OK)
        return cli_fail("%s", error.text);
    mapping.document = new_mapping(arguments, &mapping.bindings);
    const char *text = arguments->operands.items[0];
    int status = CLI_FAILED;
    if (!cli_check(&mapping, MW_TO_VALIDATE))
        cli_say_problems(&mapping, MW_ERROR);
    else
        status = strcmp(text, "-") == 0 ? answer_lines(mapping.plan) : answer_one(text, mapping.plan, arguments->arena);
    cli_mapping_free(&mapping);
    return status;
}

const cli_command cli_command_eval = {
    .name = "eval",
    .operands = "EXPRESSION",
    .summary = "Work out an expression.",
    .details =
        "It prints NULL, a number, a date, 'text', ERROR: and the reason, or INVALID: and the faults. Given -, it "
        "answers each line of standard input with one line, and exits 0. A parameter is a number or a date if it is "
        "spelt as one would be printed, and otherwise a string.",
    .least_operands = 1,
    .most_operands = 1,
    .data = CLI_NO_DATA,
    .operand_may_start_with_dash = true,
    CLI_FLAGS(&flag_arithmetic, &cli_flag_param, &cli_flag_now),
    .run = run,
};
