#include "tui/commands/run_parameters.h"

#include "engine/expr/function.h"
#include "engine/expr/tree.h"
#include "engine/model/masking/masking.h"
#include "engine/value/fields/field.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"
#include "widgets/editor.h"

enum { LONGEST_SHOWN = 30 };

typedef MW_VEC(const mw_parameter *) parameters;

static parameters declared(mw_arena *arena, const mw_plan *plan)
{
    parameters list = {0};
    MW_EACH (parameter, &plan->environment.parameters)
        if (!(*parameter)->is_built_in)
            MW_PUSH(arena, &list, *parameter);
    return list;
}

bool run_parameters_exist(const designer *app)
{
    MW_EACH (parameter, &app->current->plan->environment.parameters)
        if (!(*parameter)->is_built_in)
            return true;
    return false;
}

static bool is_key_in(const mw_expr *expr, const mw_parameter *parameter, bool is_in_secret_call)
{
    if (!expr || (expr->kind == MW_EXPR_PARAMETER && expr->parameter == parameter))
        return expr && is_in_secret_call;
    is_in_secret_call |= expr->kind == MW_EXPR_CALL && expr->function->flags & MW_FN_SECRET;
    for (size_t i = 0; i < expr->child_count; i++)
        if (is_key_in(expr->children[i], parameter, is_in_secret_call))
            return true;
    return false;
}

static bool is_secret(const mw_plan *plan, const mw_parameter *parameter)
{
    static const char *const words[] = {"password", "passwd", "passphrase", "pwd",
                                        "secret",   "token",  "apikey",     "api_key"};
    for (size_t i = 0; i < MW_COUNT(words); i++)
        if (strcasestr(parameter->name, words[i]))
            return true;
    MW_EACH (stream, &plan->streams)
        MW_EACH (step, &(*stream)->steps)
            if (is_key_in(step->expr, parameter, false))
                return true;
    return mw_holds_password(plan, parameter);
}

static const char *text_of(designer *app, const mw_parameter *parameter)
{
    mw_buf text = {0};
    mw_buf_add_text(&text, parameter->expression ?: "");
    mw_value_write(&parameter->value, &text);
    return (parameter->expression || parameter->is_sql ? mw_masked_code : mw_masked_prose)(
        &app->scratch, mw_buf_finish(&text, &app->scratch));
}

static const char *shown_value(designer *app, const mw_parameter *parameter)
{
    if (is_secret(app->current->plan, parameter))
        return "********";
    mw_value value = parameter->expression || parameter->value.type == MW_STRING
                         ? mw_string(mw_str_of(text_of(app, parameter)))
                         : parameter->value;
    return mw_value_describe(&app->scratch, &value, LONGEST_SHOWN);
}

static bool is_changed(const designer *app, const mw_bindings *own, const mw_parameter *parameter)
{
    return mw_binding_find(&app->bindings->parameters, parameter->name) !=
           mw_binding_find(&own->parameters, parameter->name);
}

static const char *origin_of(const designer *app, const mw_bindings *own, const mw_parameter *parameter)
{
    const mw_state *state = app->current->plan->state;
    const char *in_file = mw_binding_find(&own->file_parameters, parameter->name);
    if (is_changed(app, own, parameter))
        return "changed for this run";
    if (mw_binding_find(&own->parameters, parameter->name))
        return "from the command line";
    if (in_file && (parameter->datatype.type == MW_STRING || mw_str_trim(mw_str_of(in_file)).size))
        return "from the parameter file";
    bool is_saved = parameter->is_variable && state && mw_state_get(state, "variable", parameter->name);
    return is_saved ? "saved by the last run" : "from the mapping";
}

void run_parameters_list(designer *app, const mw_bindings *own, wg_page *page)
{
    parameters list = declared(&app->scratch, app->current->plan);
    mw_strings settings = {0};
    int width = 0;
    MW_EACH (parameter, &list) {
        MW_PUSH(&app->scratch, &settings,
                scratch_text(app, "  $$%s = %s", (*parameter)->name, shown_value(app, *parameter)));
        width = MW_MAX(width, wg_width(settings.items[settings.count - 1]));
    }
    if (list.count)
        wg_page_add(page, WG_PLAIN, "With these parameters:\n");
    for (size_t i = 0; i < settings.count; i++) {
        wg_page_label(page, WG_BOLD, width + 2, settings.items[i]);
        wg_page_add(page, is_changed(app, own, list.items[i]) ? WG_WARNING : WG_FAINT, "%s\n",
                    origin_of(app, own, list.items[i]));
    }
}

static const mw_parameter *choose(designer *app, const mw_bindings *own)
{
    parameters list = declared(&app->scratch, app->current->plan);
    wg_menu menu = {.title = "Change a parameter for this run",
                    .accept = "Change",
                    .choices = MW_NEW_ARRAY(&app->scratch, wg_choice, list.count),
                    .count = list.count};
    for (size_t i = 0; i < list.count; i++)
        menu.choices[i] = (wg_choice){.label = scratch_text(app, "$$%s", list.items[i]->name),
                                      .detail = shown_value(app, list.items[i]),
                                      .note = origin_of(app, own, list.items[i])};
    return list.count && (list.count == 1 || wg_choose(&menu)) ? list.items[menu.cursor] : NULL;
}

static void mask_all(void *context, char *text, bool is_finished)
{
    (void)context, (void)is_finished;
    memset(text, '*', strlen(text));
}

static bool ask_value(const wg_prompt *prompt, bool is_masked, wg_string *answer)
{
    if (!is_masked)
        return wg_ask_text(prompt, answer);
    wg_secret_mask usual = wg_set_secret_mask((wg_secret_mask){.mask = mask_all});
    bool is_given = wg_ask_text(prompt, answer);
    wg_set_secret_mask(usual);
    return is_given;
}

static void give_value(designer *app, const char *name, const char *value)
{
    mw_bindings *bindings = designer_rebind(app);
    bindings->parameters.capacity = bindings->parameters.count; /* the earlier bindings keep their list */
    MW_PUSH(&app->arena, &bindings->parameters, {name, mw_strdup(&app->arena, value)});
    designer_revised(app);
}

static const char *first_error(const designer *app)
{
    MW_EACH (diag, &app->current->plan->diags.list)
        if ((*diag)->level == MW_ERROR)
            return mw_text_after((*diag)->message, "bad value on the command line: ") ?: (*diag)->message;
    return NULL;
}

/* The whole mapping is checked with the value, which may be a part of a path, of SQL or of an expression. */
bool run_parameters_change(designer *app, const mw_bindings *own)
{
    const mw_parameter *parameter = choose(app, own);
    if (!parameter)
        return true;
    const mw_bindings *before = app->bindings;
    bool is_masked = is_secret(app->current->plan, parameter), is_checked = true;
    const char *name = mw_strdup(&app->arena, parameter->name);
    const char *type =
        parameter->expression ? "an expression" : mw_datatype_describe(&app->scratch, parameter->datatype);
    mw_arena arena = {0}; /* the plan changes under the prompt */
    wg_prompt prompt = {.title = mw_printf(&arena, "$$%s for this run", name),
                        .help = mw_printf(&arena, "Its type is %s. The mapping keeps its own value.", type),
                        .initial = is_masked ? NULL : mw_strdup(&arena, text_of(app, parameter))};
    wg_string answer = {0};
    while (is_checked && ask_value(&prompt, is_masked, &answer)) {
        give_value(app, name, wg_string_text(&answer));
        if (!(is_checked = plan_await(app)) || !first_error(app))
            break;
        prompt.help =
            is_masked ? "✗ The mapping is not valid with that value." : mw_printf(&arena, "✗ %s", first_error(app));
        prompt.initial = is_masked ? NULL : mw_strdup(&arena, wg_string_text(&answer));
        run_parameters_forget(app, before);
        is_checked = plan_await(app);
    }
    wg_string_free(&answer);
    mw_arena_free(&arena);
    return is_checked;
}

void run_parameters_forget(designer *app, const mw_bindings *own)
{
    if (app->bindings == own)
        return;
    app->bindings = own;
    designer_revised(app);
}
