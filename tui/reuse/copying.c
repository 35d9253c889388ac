#include "tui/reuse/copying.h"

#include "engine/base/user_folders.h"
#include "engine/model/edit/reuse/paste.h"
#include "engine/model/plan/outermost.h"
#include "tui/files/default_outputs.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/node_marks.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/shell_calls.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

/* Longer remarks might be cut off under the panes, so they get a dialog. */
enum { MESSAGE_BYTES_MAX = 150 };

static mw_copied_list chosen_nodes(designer *app)
{
    mw_copied_list chosen = {0};
    mw_elements marked = marked_nodes(app);
    MW_EACH (node, &marked)
        MW_PUSH(&app->scratch, &chosen, {.element = *node});
    if (!chosen.count && has_node(app))
        MW_PUSH(&app->scratch, &chosen, {.element = selected_element(app)});
    return chosen;
}

static const char *describe(designer *app, mw_clip_kind kind, size_t count, const char *first)
{
    return count == 1 ? scratch_text(app, "%s %s", mw_clip_noun(kind), first)
                      : plural_text(app, count, mw_clip_noun(kind));
}

void copying_copy(designer *app)
{
    mw_copied_list chosen = app->shell->chosen_parts(app);
    if (!chosen.count)
        chosen = chosen_nodes(app);
    mw_clip clip;
    mw_error error;
    if (mw_clip_make(designer_plan(app), &chosen, &clip, &error) != MW_OK) {
        say(app, WG_WARNING, "Nothing was copied: %s.", error.text);
        return;
    }
    const mw_copied *first = chosen.items;
    if (mw_clipboard_write(mw_state_folder(&app->scratch), &clip, &error) != MW_OK)
        say(app, WG_BAD, "Nothing was copied: %s.", error.text);
    else
        say(app, WG_PLAIN, "Copied %s. P pastes, here or in another designer.",
            describe(app, clip.kind, clip.count, first->port ? first->port->name : element_title(first->element)));
    mw_document_release(clip.document);
}

/* After the outputs are settled, when the files of the groups' new targets are known. */
static void mention_group_targets(mw_paste *paste)
{
    mw_buf files = {0};
    MW_EACH_CHILD (target, paste->document->root, "target")
        if (target->id > paste->plan->document->next_id)
            mw_buf_printf(&files, "%s%s", files.size ? ", " : "", mw_get(target, "file"));
    if (files.size)
        MW_PUSH(paste->arena, &paste->remarks, mw_printf(paste->arena, "The rows go to %s.", mw_buf_text(&files)));
    mw_buf_free(&files);
}

/* Only a plan knows which nodes keep a number from run to run. */
static void mention_counters(designer *app, mw_paste *paste, uint32_t last_old_id)
{
    const mw_plan *plan = app->current->plan;
    MW_EACH (key, &plan->state_keys) {
        const mw_node *node =
            strcmp(key->kind, "sequence") == 0 ? mw_outermost_node(mw_plan_node(plan, key->name)) : NULL;
        if (!node || node->element->id <= last_old_id)
            continue;
        const char *saved = mw_state_get(plan->state, key->kind, key->name);
        MW_PUSH(paste->arena, &paste->remarks,
                saved
                    ? scratch_text(app, "%s goes on from %s, which is saved under that name.", key->name, saved)
                    : scratch_text(app, "%s counts by itself from its start, so it can repeat its original's numbers.",
                                   key->name));
    }
}

static void report(designer *app, const char *what, const mw_strings *remarks)
{
    mw_buf text = {0};
    MW_EACH (remark, remarks)
        mw_buf_printf(&text, " %s", *remark);
    bool fits = text.size <= MESSAGE_BYTES_MAX;
    say(app, WG_PLAIN, "Pasted %s.%s", what, fits ? mw_buf_text(&text) : "");
    mw_buf_free(&text);
    if (fits)
        return;
    wg_page page = {0};
    MW_EACH (remark, remarks)
        wg_page_add(&page, WG_PLAIN, "%s\n", *remark);
    wg_tell(scratch_text(app, "Pasted %s", what), &page);
    wg_page_free(&page);
}

static void show_pasted(designer *app, mw_clip_kind kind, const mw_id_list *added)
{
    if (kind != MW_CLIP_NODES) {
        select_element(app, added->items[0], NULL);
        return;
    }
    unmark_nodes(app);
    for (size_t i = 0; added->count > 1 && i < added->count; i++)
        node_set_marked(app, added->items[i], true);
    select_node(app, added->items[0]);
}

static void paste_clip(designer *app, mw_clip *clip)
{
    const mw_output *output = selected_output(app);
    mw_paste paste = {.arena = &app->scratch,
                      .document = edit_begin(app),
                      .plan = app->current->plan,
                      .node = selected_node(app),
                      .group = output ? output->element : NULL};
    uint32_t last_old_id = paste.document->next_id;
    mw_error error;
    if (mw_edit_paste(&paste, clip, &error) != MW_OK) {
        say(app, WG_WARNING, "Nothing was pasted: %s.", error.text);
        mw_document_release(paste.document);
        return;
    }
    if (clip->kind == MW_CLIP_GROUPS) {
        outputs_settle(app, paste.document);
        mention_group_targets(&paste);
    }
    mw_id_list added = {0};
    MW_EACH (element, &paste.added)
        MW_PUSH(&app->scratch, &added, (*element)->id);
    const char *what = describe(app, clip->kind, added.count, element_title(paste.added.items[0]));
    edit_commit(app, paste.document, "paste %s", what);
    if (plan_await(app)) {
        mention_counters(app, &paste, last_old_id);
        show_pasted(app, clip->kind, &added);
    }
    report(app, what, &paste.remarks);
}

void copying_paste(designer *app)
{
    mw_clip clip;
    mw_error error;
    mw_status status = mw_clipboard_read(mw_state_folder(&app->scratch), &clip, &error);
    if (status == MW_END) {
        say(app, WG_FAINT, "Nothing has been copied yet. y copies.");
    } else if (status != MW_OK) {
        say(app, WG_BAD, "Nothing was pasted: %s.", error.text);
    } else {
        paste_clip(app, &clip);
        mw_document_release(clip.document);
    }
}
