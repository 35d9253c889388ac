/* The plan of a test: its parameters and time, and its given rows in place of every source. */
#include "engine/analysis/testing/test_run.h"

#include "engine/analysis/origins.h"
#include "engine/model/check/check.h"
#include "engine/model/parameters/connections.h"
#include "engine/model/plan/kind.h"
#include "engine/value/fields/sysdate.h"

mw_status mw_blame(mw_test_trial *trial, const mw_element *element, const char *subject)
{
    if (element->line)
        mw_error_prefix(&trial->error, "<%s> of %s, on line %d", element->tag, subject, element->line);
    else
        mw_error_prefix(&trial->error, "<%s> of %s", element->tag, subject);
    return MW_FAILED;
}

static mw_status bind_settings(mw_test_trial *trial, const mw_bindings *outer, mw_bindings *bindings)
{
    mw_arena *arena = trial->arena;
    const char *now = mw_given(trial->test, "now");
    *bindings = (mw_bindings){.file_parameters = outer->file_parameters,
                              .now = outer->now,
                              .text_null = trial->null,
                              .connections = &mw_no_connections,
                              .ignore_state = true};
    MW_EACH (parameter, &outer->parameters)
        MW_PUSH(arena, &bindings->parameters, *parameter);
    MW_EACH_CHILD (parameter, trial->test, "parameter")
        MW_PUSH(arena, &bindings->parameters, {mw_name(parameter), parameter->text ? parameter->text : ""});
    if (trial->null && strpbrk(trial->null, ",\"\r\n"))
        return mw_fail(&trial->error, "null cannot hold a comma, a quote or a line break");
    mw_date *time = MW_NEW(arena, mw_date);
    if (now && !mw_sysdate_read(now, time))
        return mw_fail(&trial->error, "now is \"%s\", but must be a time such as \"2024-02-29 13:00:00\"", now);
    bindings->now = now ? time : outer->now;
    return MW_OK;
}

static mw_status check_plan(mw_test_trial *trial, const mw_plan *plan)
{
    MW_EACH (diag, &plan->diags.list)
        if ((*diag)->level == MW_ERROR) {
            const char *path = (*diag)->place.path;
            return mw_fail(&trial->error, "%s%s%s", path ? path : "", path ? ": " : "", (*diag)->message);
        }
    return MW_OK;
}

/* The source reads the plain spelling. What does not fit stays as it is, for the source to reject. */
static void respell_dates(mw_arena *arena, mw_sheet *sheet, size_t column, const mw_port *port)
{
    mw_value value;
    MW_EACH (row, &sheet->rows)
        if (port->format && mw_cell_read(arena, port, (*row)[column], &value) && !mw_is_null(&value))
            (*row)[column] = mw_show(arena, NULL, &value).text;
}

/* Heads the sheet with the ports' names, and adds the ports that it leaves out. */
static mw_status fit_to_source(mw_test_trial *trial, const mw_output *source, mw_sheet *sheet)
{
    mw_arena *arena = trial->arena;
    size_t width = sheet->header.count;
    mw_ports given = {0};
    for (size_t i = 0; i < width; i++) {
        const mw_port *port = mw_port_headed(&source->ports, sheet->header.items[i]);
        if (!port && !source->is_open)
            return mw_refuse_heading(arena, &source->ports, sheet->header.items[i], &trial->error);
        if (!port)
            continue;
        sheet->header.items[i] = port->name;
        respell_dates(arena, sheet, i, port);
        MW_PUSH(arena, &given, port);
    }
    MW_EACH (port, &source->ports)
        if (!mw_ports_find(&given, (*port)->name))
            MW_PUSH(arena, &sheet->header, (*port)->name);
    MW_EACH (row, &sheet->rows)
        *row = memcpy(MW_NEW_ARRAY(arena, mw_str, sheet->header.count), *row, width * sizeof **row);
    return MW_OK;
}

static mw_status bind_source(mw_test_trial *trial, const mw_node *source, const mw_element *given,
                             mw_bindings *bindings)
{
    mw_sheet sheet = {0};
    mw_status status = given ? mw_sheet_read(trial->arena, given->text, trial->null, &sheet, &trial->error) : MW_OK;
    if (status == MW_OK)
        status = fit_to_source(trial, source->outputs.items[0], &sheet);
    if (status != MW_OK && given)
        return mw_blame(trial, given, source->name);
    if (!sheet.header.count)
        return mw_fail(&trial->error, "source \"%s\" takes its ports from a header, so it needs a <given>",
                       source->name);
    MW_PUSH(trial->arena, &bindings->source_texts,
            {mw_strdup(trial->arena, source->name), mw_sheet_csv(trial->arena, &sheet, trial->null)});
    return MW_OK;
}

static mw_status bind_sources(mw_test_trial *trial, const mw_plan *plan, mw_bindings *bindings)
{
    const mw_element **givens = MW_NEW_ARRAY(trial->arena, const mw_element *, plan->nodes.count);
    MW_EACH_CHILD (given, trial->test, "given") {
        const char *name = mw_given(given, "source");
        const mw_node *source = mw_source_named(trial->arena, plan, name, &trial->error);
        if (source && givens[source->index])
            mw_fail(&trial->error, "the test gives the rows of %s already", source->name);
        if (!source || givens[source->index])
            return mw_blame(trial, given, name);
        givens[source->index] = given;
    }
    MW_EACH (node, &plan->nodes)
        if ((*node)->kind->role == MW_SOURCE)
            MW_TRY(bind_source(trial, *node, givens[(*node)->index], bindings));
    return MW_OK;
}

mw_status mw_plan_test(mw_test_trial *trial, const mw_document *document, const mw_bindings *outer)
{
    mw_bindings bindings;
    MW_TRY(bind_settings(trial, outer, &bindings));
    mw_plan *declared = mw_check(document, &bindings, MW_TO_VALIDATE);
    mw_status status = check_plan(trial, declared);
    if (status == MW_OK)
        status = bind_sources(trial, declared, &bindings);
    if (status == MW_OK) {
        trial->plan = mw_check(document, &bindings, MW_TO_RUN);
        status = check_plan(trial, trial->plan);
    }
    mw_plan_free(declared);
    return status;
}
