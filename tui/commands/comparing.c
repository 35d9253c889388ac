#include "tui/commands/comparing.h"

#include "engine/analysis/diff/diff.h"
#include "engine/model/check/check.h"
#include "engine/model/xml/xml.h"
#include "tui/invented/both_versions.h"
#include "tui/workspace/analysis.h"

static const char *first_error(mw_arena *arena, const mw_diags *diags, const char *subject)
{
    MW_EACH (diag, &diags->list)
        if ((*diag)->level == MW_ERROR)
            return mw_printf(arena, "No rows were compared, as %s has an error: %s.", subject, (*diag)->message);
    return NULL;
}

/* The saved version may read a stream that the edited one does not. */
static bool reads_stream(const mw_document *saved, const mw_bindings *bindings)
{
    mw_plan *plan = mw_check(saved, bindings, MW_TO_VALIDATE);
    bool found = false;
    MW_EACH (node, &plan->nodes)
        found |= (*node)->kind->role == MW_SOURCE && node_is_stream(*node);
    mw_plan_free(plan);
    return found;
}

static void compare_with(analysis *own, const mw_document *saved, const mw_bindings *bindings)
{
    const mw_plan *plan = own->checked->plan;
    mw_diff *diff = mw_compare_versions(&(mw_diff_options){.documents = {saved, plan->document},
                                                           .bindings = bindings,
                                                           .run = own->options,
                                                           .examples = MW_USUAL_EXAMPLES});
    own->failure = first_error(&own->arena, &diff->plans[MW_NEW]->diags, "the mapping");
    if (!own->failure)
        own->failure = first_error(&own->arena, &diff->plans[MW_OLD]->diags, "the saved file");
    if (!own->failure)
        own->failure = mw_strdup(&own->arena, diff->error);
    own->title = plan_has_invented_rows(plan) ? "Since the last save, on invented rows" : "Since the last save";
    mw_diff_outline(diff, &own->answer);
    mw_diff_free(diff);
}

static void compare(job *base)
{
    analysis *own = (analysis *)base;
    const mw_plan *plan = own->checked->plan;
    mw_diags diags = {.arena = &own->arena};
    mw_document *saved = mw_document_load(plan->document->path, &diags);
    mw_bindings bindings = bindings_for_both_versions(&own->arena, own->checked);
    if (!saved)
        own->failure = first_error(&own->arena, &diags, "the saved file");
    else if (reads_stream(saved, &bindings) || reads_stream(plan->document, &bindings))
        own->failure = "A source is a stream, and comparing would use up its rows. mapwright diff can read one.";
    else
        compare_with(own, saved, &bindings);
    mw_document_release(saved);
}

void comparing_start(designer *app)
{
    if (app->has_file)
        analysis_show(app, analysis_new(app->current, sizeof(analysis), "Comparing", compare));
    else
        say(app, WG_PLAIN, "The mapping has never been saved, so there is nothing to compare it with.");
}
