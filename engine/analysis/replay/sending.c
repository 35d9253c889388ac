/* Sends the lines that were judged, and carries over those of the reject file that still wait. */
#include "engine/analysis/replay/replayer.h"
#include "engine/base/file.h"

#include <unistd.h>

typedef struct sender {
    mw_replayer *judged;
    uint64_t carried;
    mw_run *run;
    mw_row *row;
    size_t next_line;
    const char *file, *layout; /* of the row before */
    uint32_t file_number;
    mw_ledger_row *unseen; /* the ledger's rows, less those that have been carried over */
} sender;

static mw_status carry_line(void *context, const mw_reject_line *line, mw_error *error)
{
    sender *self = context;
    mw_noted_line noted;
    mw_arena_rewind(&self->judged->scratch, (mw_arena_mark){0});
    if (mw_note_read(&self->judged->scratch, line, &noted, error) != MW_OK)
        return MW_OK; /* it stays in the file that is moved aside */
    const mw_ledger_row *known = mw_ledger_find(&self->judged->replay.ledger, noted.note.id);
    mw_ledger_row *unseen = known ? &self->unseen[known - self->judged->replay.ledger.rows.items] : NULL;
    if (!unseen || !unseen->waiting)
        return MW_OK;
    unseen->waiting--;
    self->carried++;
    return mw_replay_carry(self->run, &noted.line);
}

/* The rows of the current reject file that still wait stay in it. */
static mw_status carry_rows(void *context, mw_run *run, mw_error *error)
{
    sender *self = context;
    const mw_ledger *ledger = &self->judged->replay.ledger;
    struct stat file;
    self->run = run;
    if (!ledger->rows.count || mw_path_is_stream(self->judged->reject_path) ||
        stat(self->judged->reject_path, &file) != 0 || access(self->judged->reject_path, R_OK) != 0)
        return MW_OK;
    size_t size = ledger->rows.count * sizeof *self->unseen;
    self->unseen = memcpy(mw_alloc(&self->judged->arena, size), ledger->rows.items, size);
    return mw_reject_file_read_path(self->judged->reject_path, carry_line, self, error);
}

static bool is_same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* So that a row which is rejected further on shows its record again, unless that no longer tells its values. */
static void tag_row(sender *self, mw_op *op, const mw_row_way *way, const mw_noted_line *line, mw_row *row)
{
    const mw_replay_note *note = &line->note;
    bool has_record = way->source && !line->has_mended_values;
    *row = (mw_row){.values = row->values, .tag = {.source = way->source, .line = note->line, .flag = note->flag}};
    if (way->route->start != way->route->goal && way->source)
        row->tag.flag = MW_INSERT;
    if (!has_record)
        return;
    if (!self->file_number || !is_same_text(self->file, note->file) || !is_same_text(self->layout, note->layout)) {
        self->file = mw_strdup(&self->judged->arena, note->file);
        self->layout = mw_strdup(&self->judged->arena, note->layout);
        self->file_number = mw_note_file(op, note->file, note->layout);
    }
    row->tag.file = self->file_number;
    row->record = line->line.cells[MW_REJECT_ROW];
}

static mw_status send_line(void *context, const mw_reject_line *line, mw_error *error)
{
    sender *self = context;
    const mw_plan *plan = self->judged->result->plan;
    mw_noted_line noted;
    mw_row_way way;
    if (!self->judged->is_sent.data[self->next_line++])
        return MW_OK;
    mw_arena_rewind(&self->judged->scratch, (mw_arena_mark){0});
    MW_TRY(mw_note_read(&self->judged->scratch, line, &noted, error));
    MW_TRY(mw_choose_way(&self->judged->scratch, self->judged->routes, plan, &noted,
                         mw_mapping_has_changed(self->judged), &way, error));
    mw_op *op = mw_replay_op(self->run, mw_way_node(&way));
    mw_row *row = self->row = self->row ?: mw_own_row(op);
    memset(row->values, 0, plan->slot_count * sizeof *row->values);
    mw_arena_mark mark = mw_arena_here(op->eval->scratch);
    mw_status status = mw_fill_row(op, &way, &noted, row);
    tag_row(self, op, &way, &noted, row);
    status = status == MW_OK ? mw_replay_send(self->run, way.route, row, &noted)
                             : mw_replay_keep(self->run, op->node, &noted);
    mw_arena_rewind(op->eval->scratch, mark);
    if (mw_options(op)->progress)
        mw_options(op)->progress->rows_read++;
    return status;
}

static mw_status send_rows(void *context, mw_run *run, mw_error *error)
{
    sender *self = context;
    (void)run;
    return mw_reject_file_read(self->judged->copy, self->judged->request.file, send_line, self, error);
}

static void tell(sender *self, mw_report *report)
{
    const mw_prepared_replay *result = self->judged->result;
    const char *mended =
        result->mended ? mw_printf(&self->judged->arena, ", %" PRIu64 " of them mended", result->mended) : "";
    if (self->carried)
        mw_replay_notice(self->judged,
                         mw_printf(&self->judged->arena, "still waiting in %s, and not in this replay: %s",
                                   self->judged->reject_path, mw_rows_text(self->judged, self->carried)));
    MW_INSERT(&self->judged->arena, &self->judged->result->notices, 0,
              mw_printf(&self->judged->arena, "replayed %s of %s%s", mw_rows_text(self->judged, result->rows),
                        self->judged->request.file, mended));
    for (size_t i = 0; i < result->notices.count; i++)
        MW_INSERT(&report->arena, &report->notices, i, mw_strdup(&report->arena, result->notices.items[i]));
}

mw_report *mw_send_judged_rows(mw_replayer *judged, const mw_run_options *options)
{
    sender self = {.judged = judged};
    mw_replay replay = judged->replay;
    replay.context = &self;
    replay.carry_rows = carry_rows;
    replay.send_rows = send_rows;
    mw_report *report = mw_execute_replay(judged->result->plan, options, &replay);
    if (report->status == MW_OK)
        tell(&self, report);
    return report;
}
