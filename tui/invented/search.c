#include "tui/invented/search.h"

#include "engine/model/check/check.h"
#include "engine/model/check/in_caller.h"
#include "tui/jobs/dry_run.h"

static mw_invention *invent(row_search *own, const mw_plan *real)
{
    mw_strings names = {0};
    mw_invent_options options = {.document = real->document,
                                 .bindings = &real->bindings,
                                 .sources = &names,
                                 .cancel = &own->job.cancel,
                                 .progress = &own->progress};
    MW_EACH (source, &own->rows->sources) {
        const mw_node *node = invented_node(source, real);
        if (!node)
            continue;
        const char *name = mw_strdup(&own->arena, node->name);
        port_table kept = port_table_fit(&own->arena, &source->by_hand, node, true);
        MW_PUSH(&own->arena, &names, name);
        if (kept.cells.header.count && kept.cells.rows.count)
            MW_PUSH(&own->arena, &options.kept, {name, port_table_csv(&own->arena, &kept)});
    }
    return mw_invent(&options);
}

/* A saved variable has its value from real rows, and rows kept by hand pass on what they once took from such. */
static bool meets_real_values(const row_search *own, const mw_plan *real)
{
    if (real->state)
        MW_EACH (entry, &real->state->entries)
            if (strcmp(entry->kind, "variable") == 0)
                return true;
    MW_EACH (node, &real->nodes) {
        if ((*node)->kind->role != MW_SOURCE)
            continue;
        const invented_source *source = invented_rows_find(own->rows, *node);
        if (!source || source->use != USE_INVENTED || source->by_hand.matches_real)
            return true;
    }
    return false;
}

/* Returns whether it left out rows that the search had added. */
static bool take_rows(row_search *own, const mw_invented_source *found, const mw_plan *real, bool matches_real)
{
    const mw_node *node = real->nodes.items[found->node->index]; /* found->node may list ports that the mapping lacks */
    invented_source *source = invented_rows_find(own->rows, found->node);
    mw_test_table cells;
    mw_error error;
    if (!source || mw_test_table_read(&own->rows->arena, found->csv, MW_INVENTED_NULL, &cells, &error) != MW_OK)
        return false;
    bool is_cut = source->is_closed && cells.rows.count > source->by_hand.cells.rows.count;
    if (is_cut)
        cells.rows.count = source->by_hand.cells.rows.count;
    port_table before = port_table_fit(&own->arena, &source->shown, node, false);
    own->has_other_rows |= source->shown.matches_real != matches_real;
    source->shown = port_table_of(&own->rows->arena, cells, node);
    source->shown.matches_real = matches_real;
    own->has_other_rows |=
        strcmp(port_table_csv(&own->arena, &before), port_table_csv(&own->arena, &source->shown)) != 0;
    return is_cut;
}

/* Fewer rows reach fewer branches, and only a run can say which. */
static void count_branches_again(row_search *own, const mw_plan *real)
{
    mw_bindings bindings = real->bindings;
    invented_rows_bind(&own->arena, own->rows, real, &bindings);
    mw_plan *plan = mw_check(real->document, &bindings, MW_TO_DESIGN);
    MW_EACH (branch, &own->coverage.branches)
        branch->reach = branch->reach == MW_REACHED ? MW_UNREACHED : branch->reach;
    mw_report_free(mw_execute_covered(
        plan, &(mw_run_options){.threads = 1, .sample = SAMPLE_ROWS, .cancel = &own->job.cancel}, &own->coverage));
    mw_plan_free(plan);
}

/* The search reads the first rows of the sources that stay real. */
static const mw_node *real_stream(const row_search *own, const mw_plan *real)
{
    MW_EACH (node, &real->nodes) {
        if ((*node)->kind->role != MW_SOURCE || !node_is_stream(*node))
            continue;
        const invented_source *source = invented_rows_find(own->rows, *node);
        if (!source || !invented_node(source, real))
            return *node;
    }
    return NULL;
}

static void find_rows(row_search *own, const mw_plan *real)
{
    own->invention = invent(own, real);
    if (own->invention->status != MW_OK)
        own->failure = own->invention->status == MW_CANCELLED ? "cancelled" : own->invention->error.text;
    own->coverage = own->invention->coverage;
    bool is_cut = false, matches_real = meets_real_values(own, real);
    MW_EACH (found, &own->invention->sources)
        is_cut |= take_rows(own, found, real, matches_real);
    if (is_cut)
        count_branches_again(own, real);
}

static void search(job *base)
{
    row_search *own = (row_search *)base;
    mw_outermost whole = mw_find_outermost(&own->arena, own->document, own->bindings);
    mw_plan *real = mw_check(whole.document, &whole.bindings, MW_TO_VALIDATE);
    const mw_node *stream = real_stream(own, real);
    bool is_needed = false; /* not once the sources have been deleted */
    MW_EACH (source, &own->rows->sources)
        is_needed |= invented_node(source, real) != NULL;
    if (is_needed && stream)
        own->failure = mw_printf(&own->arena, "%s is a stream, and matching it would use up its rows", stream->name);
    else if (is_needed)
        find_rows(own, real);
    mw_plan_free(real);
}

static void release(job *base)
{
    row_search *own = (row_search *)base;
    mw_invention_free(own->invention);
    invented_rows_release(own->rows);
    mw_document_release(own->document);
    mw_arena_free(&own->arena);
}

row_search *row_search_start(const mw_document *document, const mw_bindings *bindings, const invented_rows *before)
{
    row_search *made = mw_calloc(1, sizeof *made);
    made->job = (job){.work = search, .release = release, .yields = true};
    made->document = mw_document_retain(document);
    made->bindings = bindings;
    made->rows = invented_rows_copy(before);
    job_start(&made->job);
    return made;
}
