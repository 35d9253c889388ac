#include "tui/commands/reject_reading.h"

#include "engine/base/utf8.h"
#include "tui/workspace/text.h"
#include "tui/workspace/waiting.h"
#include "widgets/dialog.h"
#include "widgets/text_screen.h"

static void release_reading(job *base)
{
    mw_arena_free(&((reject_reading *)base)->arena);
}

static reject_reading *new_reading(const char *path, void (*work)(job *own))
{
    reject_reading *self = mw_calloc(1, sizeof *self);
    self->job = (job){.work = work, .release = release_reading};
    self->path = mw_strdup(&self->arena, path);
    return self;
}

static void read_groups(job *base)
{
    reject_reading *self = (reject_reading *)base;
    self->status = mw_group_rejects(&self->arena, self->path, &base->cancel, &self->groups, &self->error);
}

reject_reading *rejects_read_groups(const char *path)
{
    reject_reading *self = new_reading(path, read_groups);
    job_start(&self->job);
    return self;
}

static void read_rows(job *base)
{
    reject_reading *self = (reject_reading *)base;
    self->status = mw_browse_rejects(&self->arena, self->path, &self->group, self->first, REJECT_WINDOW_ROWS,
                                     &base->cancel, &self->rows, &self->error);
}

reject_reading *rejects_read_rows(const char *path, const mw_reject_group *group, uint64_t first)
{
    reject_reading *self = new_reading(path, read_rows);
    self->group = mw_copy_group(&self->arena, group);
    self->first = first;
    job_start(&self->job);
    return self;
}

typedef struct mending {
    job job;
    mw_arena arena;
    checked_plan *checked;
    mw_mend mend;
    mw_status status;
    mw_error warning, error;
} mending;

static void mend(job *base)
{
    mending *self = (mending *)base;
    self->status = mw_mend_reject(self->checked->plan, &self->mend, &base->cancel, &self->warning, &self->error);
}

static void release_mending(job *base)
{
    mending *self = (mending *)base;
    checked_release(self->checked);
    mw_arena_free(&self->arena);
}

static const char *save(designer *app, mw_mend wanted)
{
    mending *self = mw_calloc(1, sizeof *self);
    *self = (mending){
        .job = {.work = mend, .release = release_mending}, .checked = checked_retain(app->current), .mend = wanted};
    self->mend.path = mw_strdup(&self->arena, wanted.path);
    self->mend.text.data = mw_str_copy(&self->arena, wanted.text);
    for (size_t i = 0; i < MW_REJECT_COLUMNS; i++)
        self->mend.line.cells[i].data = mw_str_copy(&self->arena, wanted.line.cells[i]);
    job_start(&self->job);
    const char *news = wait_for(app, &self->job, "Saving the row", NULL, false) != WAIT_DONE
                           ? "The saving was cancelled."
                       : self->status != MW_OK ? scratch_text(app, "✗ Not saved: %s.", self->error.text)
                       : *self->warning.text
                           ? scratch_text(app, "! Saved, but it cannot be replayed from here: %s.", self->warning.text)
                           : "✓ Saved in the file. R replays it.";
    job_drop(&self->job);
    return news;
}

static bool can_be_typed(mw_str text)
{
    for (size_t i = 0; i < text.size; i++)
        if ((unsigned char)text.data[i] < ' ' && text.data[i] != '\n' && text.data[i] != '\t')
            return false;
    return mw_utf8_valid_size(text) == text.size;
}

const char *rejects_mend(designer *app, const char *path, const mw_browsed_reject *row, mw_mended_part part)
{
    static const char *const titles[] = {[MW_MEND_QUOTED_VALUE] = "Mend the value",
                                         [MW_MEND_ROW] = "Mend the row",
                                         [MW_MEND_VALUES] = "Mend the values"};
    if (part == MW_MEND_QUOTED_VALUE && !row->quoted.data)
        part = row->has_mended_values ? MW_MEND_VALUES : MW_MEND_ROW;
    mw_str old = part == MW_MEND_QUOTED_VALUE ? row->quoted
                                              : row->line.cells[part == MW_MEND_ROW ? MW_REJECT_ROW : MW_REJECT_VALUES];
    if (part == MW_MEND_VALUES && !old.size)
        return "This row has no values cell. e edits the row.";
    if (!row->is_mendable || !can_be_typed(old))
        return "This row cannot be mended here.";
    wg_string initial = {0}, answer = {0};
    wg_string_add(&initial, old.data, old.size);
    wg_prompt prompt = {
        .title = titles[part], .help = row->line.cells[MW_REJECT_REASON].data, .initial = wg_string_text(&initial)};
    const char *news = NULL;
    bool is_given = strchr(prompt.initial, '\n') ? wg_ask_long_text(&prompt, &answer) : wg_ask_text(&prompt, &answer);
    if (is_given && !mw_str_equal(mw_str_of(wg_string_text(&answer)), old))
        news = save(app, (mw_mend){path, row->line, part, mw_str_of(wg_string_text(&answer))});
    wg_string_free(&initial);
    wg_string_free(&answer);
    return news;
}
