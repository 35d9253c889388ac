#include "engine/analysis/testing/keep.h"

#include "engine/analysis/testing/lineage.h"
#include "engine/analysis/testing/testing.h"
#include "engine/model/edit/parts.h"
#include "engine/model/xml/xml.h"
#include "engine/value/dates/date.h"

static bool mentions_time(mw_arena *arena, const mw_element *element)
{
    static const char *const words[] = {"SYSDATE", "SYSTIMESTAMP", "SESSSTARTTIME", "RAND"};
    mw_setting_list settings = mw_settings_below(arena, (mw_element *)element);
    MW_EACH (setting, &settings)
        for (size_t i = 0; setting->type == MW_PROP_EXPR && i < MW_COUNT(words); i++)
            if (strcasestr(setting->value, words[i]))
                return true;
    return false;
}

/* Fixes the time and the parameters, so that the test gives the same rows on any day and with no command line. */
static void fix_settings(mw_arena *arena, const mw_plan *plan, mw_document *document, mw_element *test)
{
    bool needs_time = mentions_time(arena, plan->document->root);
    MW_EACH (node, &plan->nodes)
        needs_time |= (*node)->owner && mentions_time(arena, (*node)->element);
    mw_value now = mw_date_value(mw_date_truncate(plan->environment.settings.now, MW_SECOND), MW_DATETIME);
    if (needs_time)
        mw_set(document, test, "now", mw_display(arena, NULL, &now).text.data);
    MW_EACH_CHILD (declared, plan->document->root, mw_schema_parameter.tag) {
        const char *value = mw_binding_find(&plan->bindings.parameters, mw_name(declared));
        value = value ? value : mw_binding_find(&plan->bindings.file_parameters, mw_name(declared));
        if (!value)
            continue;
        mw_element *parameter = mw_add_child(document, test, mw_schema_test_parameter.tag);
        mw_set(document, parameter, "name", mw_name(declared));
        mw_set(document, parameter, "value", *value ? value : NULL);
    }
}

static bool has_cell(const mw_test_table *table, bool (*test)(mw_str cell))
{
    MW_EACH (row, &table->rows)
        for (size_t i = 0; i < table->header.count; i++)
            if ((*row)[i].data && test((*row)[i]))
                return true;
    return false;
}

static bool is_empty(mw_str cell)
{
    return !cell.size;
}

static bool holds_nul(mw_str cell)
{
    return memchr(cell.data, '\0', cell.size) != NULL;
}

static mw_status add_givens(mw_arena *arena, mw_keeping *keeping, const mw_test_table *tables, mw_document *document,
                            mw_element *test, mw_error *error)
{
    const mw_plan *plan = keeping->output->node->plan;
    MW_EACH (node, &plan->nodes) {
        if (has_cell(&tables[(*node)->index], holds_nul))
            return mw_fail(error, "a row of %s holds the character U+0000, which XML cannot", (*node)->name);
        if (has_cell(&tables[(*node)->index], is_empty))
            mw_set(document, test, "null", "\\N");
    }
    MW_EACH (node, &plan->nodes) {
        const mw_test_table *table = &tables[(*node)->index];
        if (!table->header.count)
            continue;
        mw_element *given = mw_add_child(document, test, "given");
        mw_set(document, given, "source", (*node)->name);
        mw_set(document, given, "rows", mw_test_table_indented(arena, table, mw_given(test, "null")));
        keeping->given_rows += table->rows.count;
    }
    return MW_OK;
}

/* An edit that could not be saved must not be made. */
static mw_status check_can_be_saved(const mw_document *document, mw_error *error)
{
    mw_buf xml = {0};
    mw_status status = mw_document_write(document, &xml, error);
    mw_buf_free(&xml);
    return status;
}

static mw_status fill_in_expected(mw_keeping *keeping, mw_document *document, const mw_element *test,
                                  mw_run_options options, mw_error *error)
{
    options.sample = 0;
    mw_test_report *report = mw_run_tests(document, &(mw_test_options){.run = options, .updates = true, .only = test});
    const mw_document *result = report->updated ? report->updated : document;
    const char *failure = report->results.items[0].error;
    mw_status status = failure ? mw_fail(error, "%s", failure) : check_can_be_saved(result, error);
    keeping->document = status == MW_OK ? mw_document_retain(result) : NULL;
    mw_test_report_free(report);
    return status;
}

static mw_status keep(mw_arena *arena, mw_keeping *keeping, mw_document *document, mw_run_options options,
                      mw_error *error)
{
    const mw_output *output = keeping->output;
    const mw_plan *plan = output->node->plan;
    mw_row_id *rows = MW_NEW_ARRAY(arena, mw_row_id, keeping->count);
    mw_ancestors ancestors;
    keeping->count = mw_locate_rows(plan, output, keeping->places, keeping->count, options, rows);
    if (!keeping->count)
        return mw_fail(error, "the rows are no longer there");
    MW_TRY(mw_find_ancestors(arena, output, rows, keeping->count, MW_MOST_KEPT_ROWS, options, &ancestors, error));
    keeping->is_cut = ancestors.is_cut;

    mw_element *test = mw_add_child(document, document->root, mw_schema_test.tag);
    mw_set(document, test, "name", keeping->name);
    fix_settings(arena, plan, document, test);
    MW_TRY(add_givens(arena, keeping, ancestors.tables, document, test, error));
    mw_set(document, mw_add_child(document, test, "expect"), "at", mw_output_link(arena, output));
    return fill_in_expected(keeping, document, test, options, error);
}

mw_status mw_keep_as_test(mw_keeping *keeping, mw_run_options options, mw_error *error)
{
    mw_arena arena = {0};
    mw_document *document = mw_document_copy(keeping->output->node->plan->document);
    mw_status status = keep(&arena, keeping, document, options, error);
    mw_document_release(document);
    mw_arena_free(&arena);
    return status;
}
