/* What the reject file says of a row, so that a replay can send it again. */
#include "engine/run/lanes.h"

#include "engine/run/replay/pairs.h"

uint32_t mw_note_file(mw_op *op, const char *name, const char *layout)
{
    mw_run *run = op->run;
    if (!run->options.commit)
        return 0;
    pthread_mutex_lock(&run->notice_lock);
    mw_arena *arena = &run->report->arena;
    MW_PUSH(arena, &run->files, {mw_strdup(arena, name), mw_strdup(arena, layout)});
    uint32_t number = (uint32_t)run->files.count;
    pthread_mutex_unlock(&run->notice_lock);
    return number;
}

mw_reentries *mw_lane_reentries(mw_lane *lane)
{
    if (!lane->reentries)
        lane->reentries = mw_reentries_new(&lane->memory, lane->run->plan);
    return lane->reentries;
}

static mw_str spell_values(mw_lane *lane, const mw_reentry *entry, const mw_row *row)
{
    mw_buf *out = &lane->reject_values, *spelling = &lane->reject_note;
    out->size = 0;
    MW_EACH (needed, &entry->values) {
        mw_pair pair = mw_pair_of_value(needed->name, &row->values[needed->slot], spelling);
        mw_pair_write(out, &pair);
    }
    return mw_buf_str(out);
}

static void note_record(mw_lane *lane, const mw_row_tag *tag, mw_replay_note *note)
{
    mw_run *run = lane->run;
    if (!tag->source || tag->file == MW_PARTIAL_RECORD)
        return;
    note->form = MW_ROW_RECORD;
    note->from = tag->source->name;
    note->ports = mw_reentry_of_stream(mw_lane_reentries(lane), tag->source->outputs.items[0]->stream->entry)->ports;
    if (!tag->file)
        return;
    pthread_mutex_lock(&run->notice_lock);
    note->file = run->files.items[tag->file - 1].name;
    note->layout = run->files.items[tag->file - 1].layout;
    pthread_mutex_unlock(&run->notice_lock);
}

static uint64_t sum_given(mw_lane *lane)
{
    const mw_run *run = lane->run;
    if (run->replay && run->replay->knows_run)
        return mw_ledger_sum_given(&run->replay->ledger);
    if (!lane->own_run) {
        lane->own_run = MW_NEW(&lane->memory, mw_ledger);
        mw_ledger_describe_run(&lane->memory, run->plan, lane->own_run);
    }
    return mw_ledger_sum_given(lane->own_run);
}

static bool is_at_source(const mw_reentry *entry, const mw_row_tag *tag)
{
    return !entry->input && !entry->stream->leader && entry->stream->origin->node == tag->source;
}

uint64_t mw_note_reject(mw_lane *lane, const mw_rejected_row *rejected, const mw_row_tag *tag, mw_reject_line *line)
{
    const mw_reentry *entry = rejected->entry;
    mw_replay_note note = {
        .given = sum_given(lane), .line = tag->line, .flag = tag->flag, .has_values = entry && rejected->values};
    if (entry) {
        note.at = entry->name;
        note.reach = entry->reach;
    }
    if (note.has_values)
        line->cells[MW_REJECT_VALUES] = spell_values(lane, entry, rejected->values);
    if (entry && rejected->form == MW_ROW_RECORD) {
        note_record(lane, tag, &note);
    } else if (entry && rejected->form == MW_ROW_PORTS) {
        const mw_reentry *origin = mw_reentry_of_stream(mw_lane_reentries(lane), entry->stream->entry);
        note.form = MW_ROW_PORTS;
        note.from = origin->name;
        note.ports = origin->ports;
    } else if (entry && rejected->form == MW_ROW_COLUMNS) {
        note.form = MW_ROW_COLUMNS;
        note.ports = entry->ports;
    }
    note.keeps_original = note.has_values && note.form && !is_at_source(entry, tag);
    mw_note_write(&lane->reject_note, &note, line);
    line->cells[MW_REJECT_NOTE] = mw_buf_str(&lane->reject_note);
    return note.id;
}
