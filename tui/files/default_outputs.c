/* The designer's side of default outputs: what it remembers of them, and what it says when they move. */
#include "tui/files/default_outputs.h"

#include "engine/base/file.h"
#include "tui/files/state.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/text.h"

size_t outputs_settle(designer *app, mw_document *copy)
{
    return mw_edit_settle_outputs(copy, app->has_file ? MW_SAVED_BEFORE : MW_ANOTHER_MAPPING, &app->files->outputs);
}

void outputs_note_typed(designer *app, const mw_element *target)
{
    if (mw_given(target, "file"))
        MW_PUSH(&app->arena, &app->files->outputs.typed, mw_strdup(&app->arena, mw_given(target, "file")));
}

void outputs_settle_for_run(designer *app)
{
    mw_document *copy = edit_begin(app);
    size_t moved = outputs_settle(app, copy);
    if (edit_commit(app, copy, "move %s", plural_text(app, moved, "output")))
        say(app, WG_WARNING, "Moved %s, whose name was taken meanwhile.", plural_text(app, moved, "default output"));
}

void outputs_note_run(designer *app)
{
    const mw_document *document = designer_document(app);
    MW_EACH (node, &document->root->children)
        if (mw_has_default_output(document, *node, &app->files->outputs))
            MW_PUSH(&app->arena, &app->files->outputs.written,
                    mw_strdup(&app->arena, mw_output_place(&app->scratch, document, *node)));
}

static const char *describe_moves(designer *app, const mw_document *before, const mw_document *copy)
{
    mw_arena *arena = &app->scratch;
    const char *first = NULL;
    size_t count = 0;
    MW_EACH (node, &copy->root->children) {
        if (!mw_has_default_output(copy, *node, NULL))
            continue;
        const mw_element *old = mw_document_find(before, (*node)->id);
        if (strcmp(mw_given(old, "file"), mw_given(*node, "file")) == 0 &&
            mw_is_same_file(mw_document_folder(arena, before), mw_document_folder(arena, copy)))
            continue;
        first = first ? first : mw_output_place(arena, copy, *node);
        count++;
    }
    if (count > 1)
        return scratch_text(app, " %zu outputs moved to %s/.", count, mw_path_folder(arena, first));
    return count ? scratch_text(app, " An output moved to %s.", first) : "";
}

static const char *describe_shared(designer *app, const mw_document *original, const mw_document *copy)
{
    const char *first = NULL;
    size_t count = 0;
    MW_EACH_CHILD (target, copy->root, "target") {
        const char *file = mw_given(target, "file"), *table = mw_given(target, "table");
        if (mw_has_default_output(copy, target, &app->files->outputs) || (file ? strcmp(file, "-") == 0 : !table))
            continue;
        first = first ? first : file ? file : scratch_text(app, "table %s", table);
        count++;
    }
    const char *more = count > 1 ? scratch_text(app, " and %zu more", count - 1) : "";
    return count ? scratch_text(app, " Like %s, it writes %s%s.", mw_path_base(original->path), first, more) : "";
}

const char *outputs_settle_for_saving(designer *app, mw_document *copy)
{
    const mw_document *before = designer_document(app);
    bool is_own_file =
        app->has_file && (strcmp(before->path, copy->path) == 0 || mw_is_same_file(before->path, copy->path));
    mw_edit_settle_outputs(copy, is_own_file ? MW_SAVED_BEFORE : MW_TO_BE_REPLACED, &app->files->outputs);
    return scratch_text(app, "%s%s", app->has_file && !is_own_file ? describe_shared(app, before, copy) : "",
                        describe_moves(app, before, copy));
}
