#include "engine/analysis/replay/browsing.h"

#include "engine/base/file.h"
#include "engine/base/utf8.h"
#include "engine/run/real_run/run_files.h"

#include <stdlib.h>

enum { LONGEST_LABEL = 1024 };

static bool is_plain_file(const char *path)
{
    struct stat file;
    return path && stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size;
}

const char *mw_last_reject_file(mw_arena *arena, const mw_plan *plan)
{
    const char *usual = mw_reject_path(arena, plan, &(mw_run_options){0});
    const char *ledger = mw_ledger_path(arena, plan, usual),
               *noted = ledger ? mw_ledger_reject_path(arena, ledger) : NULL;
    if (is_plain_file(noted) && !mw_is_same_file(noted, usual))
        return mw_path_from(arena, ".", noted);
    return is_plain_file(usual) ? usual : NULL;
}

static mw_str label_of(const mw_reject_line *line, mw_reject_column column)
{
    return mw_utf8_prefix(mw_str_of(line->cells[column].data), LONGEST_LABEL);
}

bool mw_is_in_group(const mw_reject_line *line, const mw_reject_group *group)
{
    return mw_str_equal(label_of(line, MW_REJECT_NODE), mw_str_of(group->node)) &&
           mw_str_equal(label_of(line, MW_REJECT_PORT), mw_str_of(group->port)) &&
           mw_str_equal(label_of(line, MW_REJECT_CODE), mw_str_of(group->code));
}

mw_reject_group mw_copy_group(mw_arena *arena, const mw_reject_group *group)
{
    return (mw_reject_group){.node = mw_strdup(arena, group->node),
                             .port = mw_strdup(arena, group->port),
                             .code = mw_strdup(arena, group->code)};
}

typedef struct grouper {
    mw_arena *arena;
    const atomic_bool *cancel;
    mw_reject_groups *groups;
} grouper;

static mw_status add_to_group(void *context, const mw_reject_line *line, mw_error *error)
{
    (void)error;
    const grouper *self = context;
    mw_reject_groups *groups = self->groups;
    if (mw_is_raised(self->cancel))
        return MW_CANCELLED;
    groups->rows++;
    MW_EACH (group, &groups->list)
        if (mw_is_in_group(line, group)) {
            group->rows++;
            return MW_OK;
        }
    if (groups->list.count == MW_MOST_REJECT_GROUPS)
        groups->ungrouped++;
    else
        MW_PUSH(self->arena, &groups->list,
                {.node = mw_str_copy(self->arena, label_of(line, MW_REJECT_NODE)),
                 .port = mw_str_copy(self->arena, label_of(line, MW_REJECT_PORT)),
                 .code = mw_str_copy(self->arena, label_of(line, MW_REJECT_CODE)),
                 .reason = mw_str_copy(self->arena, label_of(line, MW_REJECT_REASON)),
                 .rows = 1});
    return MW_OK;
}

static int compare_groups(const void *first, const void *second)
{
    const mw_reject_group *a = first, *b = second;
    return (a->rows < b->rows) - (a->rows > b->rows) ?: strcmp(a->node, b->node) ?: strcmp(a->port, b->port) ?: strcmp(a->code, b->code);
}

mw_status mw_group_rejects(mw_arena *arena, const char *path, const atomic_bool *cancel, mw_reject_groups *groups,
                           mw_error *error)
{
    *groups = (mw_reject_groups){0};
    MW_TRY(mw_reject_file_read_path(path, add_to_group, &(grouper){arena, cancel, groups}, error));
    if (groups->list.count)
        qsort(groups->list.items, groups->list.count, sizeof *groups->list.items, compare_groups);
    return MW_OK;
}

typedef struct browser {
    mw_arena *arena, scratch;
    const mw_reject_group *group;
    uint64_t to_skip;
    size_t count;
    const atomic_bool *cancel;
    mw_browsed_rejects *rows;
} browser;

/* A line with no sound note is shown as the file has it. */
static mw_browsed_reject understand(mw_arena *scratch, const mw_reject_line *line)
{
    mw_noted_line noted;
    mw_arena_rewind(scratch, (mw_arena_mark){0});
    if (mw_note_read(scratch, line, &noted, &(mw_error){0}) != MW_OK)
        return (mw_browsed_reject){.line = *line};
    bool is_quoted_mend = noted.quoted_name && !noted.has_mended_row;
    mw_browsed_reject row = {.line = noted.line,
                             .is_mended = noted.has_mended_row || noted.has_mended_values || is_quoted_mend,
                             .has_mended_values = noted.has_mended_values || is_quoted_mend,
                             .is_mendable = noted.note.at != NULL,
                             .quoted = mw_quoted_value(scratch, &noted)};
    if (is_quoted_mend)
        row.line.cells[MW_REJECT_VALUES] = noted.quoted_mend;
    return row;
}

static mw_status browse_line(void *context, const mw_reject_line *line, mw_error *error)
{
    (void)error;
    browser *self = context;
    if (mw_is_raised(self->cancel))
        return MW_CANCELLED;
    if (!mw_is_in_group(line, self->group))
        return MW_OK;
    if (self->to_skip) {
        self->to_skip--;
        return MW_OK;
    }
    mw_browsed_reject row = understand(&self->scratch, line);
    for (size_t i = 0; i < MW_REJECT_COLUMNS; i++) {
        mw_str *cell = &row.line.cells[i];
        row.is_mendable &= cell->size <= MW_LONGEST_BROWSED_CELL;
        cell->size = MW_MIN(cell->size, (size_t)MW_LONGEST_BROWSED_CELL);
        cell->data = mw_str_copy(self->arena, *cell);
    }
    row.quoted.data = row.quoted.data ? mw_str_copy(self->arena, row.quoted) : NULL;
    MW_PUSH(self->arena, self->rows, row);
    return self->rows->count == self->count ? MW_END : MW_OK;
}

mw_status mw_browse_rejects(mw_arena *arena, const char *path, const mw_reject_group *group, uint64_t first,
                            size_t count, const atomic_bool *cancel, mw_browsed_rejects *rows, mw_error *error)
{
    browser self = {.arena = arena, .group = group, .to_skip = first, .count = count, .cancel = cancel, .rows = rows};
    mw_status status = mw_reject_file_read_path(path, browse_line, &self, error);
    mw_arena_free(&self.scratch);
    return status;
}
