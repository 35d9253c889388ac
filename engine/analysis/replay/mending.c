#include "engine/analysis/replay/mending.h"

#include "engine/analysis/replay/adding_plan.h"
#include "engine/analysis/replay/rows.h"
#include "engine/model/state/owner.h"

enum { WRITE_SIZE = 1 << 20 };

typedef struct mender {
    const mw_mend *mend;
    const mw_plan *plan; /* as a replay would run it */
    const atomic_bool *cancel;
    mw_error *warning;
    mw_arena arena;
    mw_staged *file;
    mw_buf out;
    bool is_found;
} mender;

static mw_status flush(mender *self, mw_error *error)
{
    mw_str bytes = mw_buf_str(&self->out);
    self->out.size = 0;
    return mw_is_raised(self->cancel) ? MW_CANCELLED : mw_staged_write(self->file, bytes, error);
}

static mw_status apply(mender *self, mw_noted_line *noted, mw_error *error)
{
    const mw_mend *mend = self->mend;
    mw_reject_line line = mend->line;
    if (mend->part == MW_MEND_QUOTED_VALUE) {
        mw_mend_quoted_value(&self->arena, noted, mend->text);
        return MW_OK;
    }
    line.cells[mend->part == MW_MEND_ROW ? MW_REJECT_ROW : MW_REJECT_VALUES] = mend->text;
    MW_TRY(mw_note_read(&self->arena, &line, noted, error));
    if (mend->part == MW_MEND_ROW && noted->has_mended_values)
        return mw_fail(error, "its values cell has been mended, and counts whatever its row cell says");
    return MW_OK;
}

static mw_status judge(mender *self, mw_noted_line *noted, mw_error *error)
{
    mw_replay replay = {0};
    mw_row_way way;
    mw_routes *routes = mw_routes_new(&self->arena, self->plan, &replay);
    mw_status status = mw_choose_way(&self->arena, routes, self->plan, noted, false, &way, error);
    if (status == MW_OK || way.route)
        return status;
    *self->warning = *error;
    if (noted->quoted_name && !noted->has_mended_row)
        noted->line.cells[MW_REJECT_VALUES] = noted->quoted_mend;
    return MW_OK;
}

static bool is_as_browsed(const mw_noted_line *noted, const mw_reject_line *browsed)
{
    const mw_str *cells = noted->line.cells;
    return mw_str_equal(cells[MW_REJECT_NOTE], browsed->cells[MW_REJECT_NOTE]) &&
           mw_str_equal(cells[MW_REJECT_ROW], browsed->cells[MW_REJECT_ROW]) &&
           (noted->quoted_name || mw_str_equal(cells[MW_REJECT_VALUES], browsed->cells[MW_REJECT_VALUES]));
}

static mw_status copy_line(void *context, const mw_reject_line *line, mw_error *error)
{
    mender *self = context;
    mw_noted_line noted;
    if (line->has_other_cells)
        return mw_fail(error, "%s has columns that were added to it; mend it in an editor, which keeps them",
                       self->mend->path);
    if (line->number == self->mend->line.number && mw_note_read(&self->arena, line, &noted, error) == MW_OK &&
        is_as_browsed(&noted, &self->mend->line)) {
        self->is_found = true;
        MW_TRY(apply(self, &noted, error));
        MW_TRY(judge(self, &noted, error));
        line = &noted.line;
    }
    mw_reject_line_write(&self->out, line);
    return self->out.size > WRITE_SIZE ? flush(self, error) : MW_OK;
}

static mw_status rewrite(mender *self, mw_commit *commit, mw_error *error)
{
    MW_TRY(mw_commit_stage(commit, self->mend->path, MW_REVISE, "the reject file", &self->file, error));
    mw_reject_heading_write(&self->out);
    MW_TRY(mw_reject_file_read_path(self->mend->path, copy_line, self, error));
    if (!self->is_found)
        return mw_fail(error, "%s has changed since it was read", self->mend->path);
    MW_TRY(flush(self, error));
    MW_TRY(mw_commit_prepare(commit, error));
    return mw_commit_publish(commit, error);
}

static mw_status rewrite_under_lock(mender *self, const mw_plan *mapping, mw_error *error)
{
    mw_commit *commit;
    mw_commit_options options = {.mapping = mw_owner_file(mw_saved_document(mapping)), .cancel = self->cancel};
    MW_TRY(mw_commit_begin(&options, &commit, error));
    const char *recovery = mw_commit_recovery(commit);
    mw_status status = recovery ? mw_fail(error, "nothing was mended yet: %s", recovery) : rewrite(self, commit, error);
    mw_commit_end(commit);
    return status;
}

mw_status mw_mend_reject(const mw_plan *plan, const mw_mend *mend, const atomic_bool *cancel, mw_error *warning,
                         mw_error *error)
{
    mender self = {.mend = mend, .cancel = cancel, .warning = warning};
    mw_plan *adding = plan->diags.errors ? NULL : mw_check_to_add(&self.arena, plan, NULL, cancel);
    self.plan = adding;
    *warning = (mw_error){0};
    mw_status status = adding && !adding->diags.errors
                           ? rewrite_under_lock(&self, plan, error)
                           : mw_fail(error, "the mapping has errors, so where the row would go is not known");
    mw_plan_free(adding);
    mw_buf_free(&self.out);
    mw_arena_free(&self.arena);
    return status;
}
