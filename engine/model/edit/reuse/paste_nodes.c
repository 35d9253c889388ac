/* Pasting nodes: they keep their links, and get names and files of their own. */
#include "engine/base/file.h"
#include "engine/model/edit/parts.h"
#include "engine/model/edit/paths/default_outputs.h"
#include "engine/model/edit/paths/folder_claims.h"
#include "engine/model/edit/reuse/pasting.h"

#include <unistd.h>

static mw_strings node_names(mw_arena *arena, const mw_document *document)
{
    mw_strings names = {0};
    MW_EACH (child, &document->root->children)
        if (mw_is_node(*child))
            MW_PUSH(arena, &names, mw_name(*child));
    return names;
}

/* A link to a node that was not copied stays if this mapping has an output of that name. */
static void settle_outer_links(mw_paste *paste, mw_element *node)
{
    mw_document *clip = paste->clip->document;
    MW_EACH_CHILD (input, node, mw_schema_input.tag) {
        const char *link = mw_given(input, "from");
        if (!link || mw_document_node(clip, mw_str_copy(paste->arena, mw_link_node(link))))
            continue;
        mw_error ignored;
        const mw_output *output = mw_plan_output(paste->plan, link, &ignored);
        if (!output || output->node->kind->role == MW_TARGET) {
            mw_paste_remark(paste, "There is no %s here to feed it; c connects it.", link);
            mw_set(clip, input, "from", NULL);
        } else if (!paste->is_same_mapping) {
            mw_paste_remark(paste, "It reads this mapping's %s.", link);
        }
    }
}

static void rename_nodes(mw_paste *paste)
{
    mw_document *clip = paste->clip->document;
    mw_strings here = node_names(paste->arena, paste->document), pasted = node_names(paste->arena, clip);
    MW_EACH (node, &clip->root->children) {
        if (!mw_is_node(*node))
            continue;
        const char *name = mw_paste_name(paste, mw_name(*node), &here, &pasted);
        mw_error cannot_clash;
        mw_edit_rename(clip, NULL, *node, name, &cannot_clash);
        MW_PUSH(paste->arena, &pasted, name);
    }
}

static bool is_named_by_a_node(const mw_document *document, const char *key, const char *file)
{
    MW_EACH (node, &document->root->children)
        if (mw_given(*node, key) && mw_name_equal(mw_given(*node, key), file))
            return true;
    return false;
}

/* A file in `folder` that is named after the node, ends as `like` does, and that nothing has or uses. */
static const char *free_file(mw_paste *paste, const mw_folder_claims *claims, const mw_element *node, const char *key,
                             const char *folder)
{
    mw_arena *arena = paste->arena;
    const char *like = mw_path_base(mw_given(node, key));
    const char *ending = strchr(like, '$') ? strrchr(like, '.') : like + strlen(mw_path_stem(arena, like));
    if (!ending || !*ending || strchr(ending, '$'))
        ending = strcmp(key, "file") == 0 && !mw_given(node, "format") ? ".csv" : "";
    const char *stem = mw_path_stem(arena, mw_default_output(paste->document, mw_name(node)));
    for (unsigned number = 1;; number++) {
        const char *file =
            mw_printf(arena, "%s%s%s%s", folder, stem, number > 1 ? mw_printf(arena, "_%u", number) : "", ending);
        if (!is_named_by_a_node(paste->document, key, file) &&
            !(mw_folder_claims_on(claims, file) & ~(unsigned)MW_CLAIM_PATTERN) &&
            access(mw_path_join(arena, claims->folder, file), F_OK) != 0)
            return file;
    }
}

/* `copy` is not in the document yet. When the original was deleted, the paste only moves it, and its file stays. */
static bool needs_own_file(const mw_paste *paste, const mw_element *copy, const char *key)
{
    const char *file = mw_given(copy, key);
    return file && *file && (!paste->is_same_mapping || is_named_by_a_node(paste->document, key, file));
}

static void keep_files_apart(mw_paste *paste, const mw_folder_claims *claims, mw_element *node)
{
    mw_document *clip = paste->clip->document;
    bool is_target = mw_kind_of(node)->role == MW_TARGET;
    if (is_target && mw_given(node, "connection")) {
        mw_paste_remark(paste, "%s loads table %s, as its original does.", mw_name(node), mw_get(node, "table") ?: "");
    } else if (is_target && needs_own_file(paste, node, "file")) {
        /* Where rows name the files, only another folder keeps them apart. */
        const char *own = mw_path_stem(paste->arena, free_file(paste, claims, node, "file", "out/"));
        const char *mapping = mw_name_from_text(paste->arena, mw_str_of(mw_path_stem(paste->arena, clip->path)));
        const char *folder = !mw_given(node, "file-name-port")
                                 ? "out/"
                                 : mw_printf(paste->arena, "out/%s/%s/",
                                             mw_path_stem(paste->arena, mw_default_output(clip, mapping)), own);
        mw_set(clip, node, "file", free_file(paste, claims, node, "file", folder));
        mw_paste_remark(paste, "%s writes %s.", mw_name(node), mw_given(node, "file"));
    }
    if (needs_own_file(paste, node, "incremental")) {
        mw_set(clip, node, "incremental", free_file(paste, claims, node, "incremental", ""));
        mw_paste_remark(paste, "%s starts a history of its own, %s.", mw_name(node), mw_given(node, "incremental"));
    }
}

void mw_fit_pasted_nodes(mw_paste *paste)
{
    MW_EACH (node, &paste->clip->document->root->children)
        settle_outer_links(paste, *node);
    rename_nodes(paste);
}

void mw_paste_nodes(mw_paste *paste)
{
    mw_element *root = paste->clip->document->root;
    mw_folder_claims claims = mw_folder_claims_find(paste->arena, paste->document, true);
    MW_EACH (node, &root->children) {
        if (!mw_is_node(*node))
            continue;
        keep_files_apart(paste, &claims, *node);
        /* Nodes are checked in the document's order, so at its end they change nothing for the others. */
        MW_PUSH(paste->arena, &paste->added, mw_add_copy(paste->document, paste->document->root, *node));
    }
}
