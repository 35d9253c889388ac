#include "tui/reuse/new_mapplet.h"

#include "engine/base/file.h"
#include "engine/model/edit/reuse/make_mapplet.h"
#include "tui/workspace/analysis.h"
#include "tui/workspace/node_marks.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

typedef struct maker {
    analysis analysis;
    const mw_bindings *bindings;
    mw_id_list nodes;
    const char *name;
    mw_made_mapplet made;
    void (*release_analysis)(job *base);
} maker;

bool has_marked_nodes(designer *app)
{
    return marked_nodes(app).count > 0;
}

static void make(job *base)
{
    maker *own = (maker *)base;
    mw_error error;
    if (mw_make_mapplet(own->analysis.checked->plan->document, own->bindings, &own->nodes, own->name, &own->made,
                        &error) != MW_OK)
        own->analysis.failure = mw_printf(&own->analysis.arena, "No mapplet was made: %s.", error.text);
    own->analysis.edited = own->made.caller;
}

static void release(job *base)
{
    maker *own = (maker *)base;
    mw_document_release(own->made.mapplet);
    own->release_analysis(base);
}

/* NULL after saying why it cannot be made. The caller drops it. */
static maker *work_out(designer *app, const char *name)
{
    maker *own = analysis_new(app->current, sizeof *own, "Making the mapplet", make);
    own->release_analysis = own->analysis.job.release;
    own->analysis.job.release = release;
    own->bindings = app->bindings;
    own->name = mw_strdup(&own->analysis.arena, name);
    mw_elements marked = marked_nodes(app);
    MW_EACH (node, &marked)
        MW_PUSH(&own->analysis.arena, &own->nodes, (*node)->id);
    if (analysis_await(app, &own->analysis))
        return own;
    job_drop(&own->analysis.job);
    return NULL;
}

static const char *refuse_name(void *context, const char *name)
{
    designer *app = context;
    if (!mw_name_is_valid(name))
        return "a name is a letter or _, then letters, digits and _";
    const char *own = designer_document(app)->path;
    const char *path =
        mw_path_join(&app->scratch, mw_path_folder(&app->scratch, own), scratch_text(app, "%s.xml", name));
    if (lstat(path, &(struct stat){0}) == 0 || strcmp(mw_path_base(path), mw_path_base(own)) == 0)
        return scratch_text(app, "%s is taken", mw_path_base(path));
    return mw_document_node(designer_document(app), name) ? "a node has this name" : NULL;
}

static void commit(designer *app, const mw_made_mapplet *made)
{
    mw_error error;
    if (mw_save_new_mapplet(made->mapplet, &error) != MW_OK) {
        say(app, WG_BAD, "No mapplet was made: %s.", error.text);
        return;
    }
    const char *call = mw_name(mw_document_find(made->caller, made->call)), *moved_source = "";
    MW_EACH_CHILD (source, made->mapplet->root, "source")
        moved_source = scratch_text(app, " --source now knows %s as %s/%s.", mw_name(source), call, mw_name(source));
    unmark_nodes(app);
    edit_commit(app, mw_document_copy(made->caller), "make the mapplet %s, whose file stays", call);
    select_node(app, made->call);
    say(app, WG_GOOD, "Wrote %s. M steps into it.%s", made->mapplet->path, moved_source);
}

void new_mapplet_ask(designer *app)
{
    const char *stem = scratch_text(app, "mplt_%s", mw_name(marked_nodes(app).items[0])), *offered = stem;
    for (unsigned number = 2; mw_name_is_valid(stem) && refuse_name(app, offered); number++)
        offered = scratch_text(app, "%s%u", stem, number);
    maker *own = work_out(app, offered); /* so that a refusal comes before the question */
    if (!own)
        return;
    job_drop(&own->analysis.job);
    wg_string name = {0};
    wg_prompt prompt = {
        .title = scratch_text(app, "Make a mapplet of %s", plural_text(app, marked_nodes(app).count, "node")),
        .help = "Its name. It goes in NAME.xml, beside this mapping.",
        .initial = offered,
        .refuse = refuse_name,
        .context = app};
    if (wg_ask_text(&prompt, &name) && (own = work_out(app, name.data))) {
        commit(app, &own->made);
        job_drop(&own->analysis.job);
    }
    wg_string_free(&name);
}
