/* Rejected rows: counting them, showing them to an observer, and the reject file. */
#include "engine/run/lanes.h"

#include "engine/base/formula.h"
#include "engine/run/commit/commit.h"
#include "engine/run/run_files.h"
#include "engine/value/fields/field.h"

#include <inttypes.h>

static bool needs_quotes(mw_str text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == ',' || text.data[i] == '"' || text.data[i] == '\n' || text.data[i] == '\r')
            return true;
    return false;
}

static void add_field(mw_buf *out, mw_str text, bool is_quoted, bool is_marked)
{
    if (is_quoted)
        mw_buf_add_byte(out, '"');
    if (is_marked)
        mw_buf_add_byte(out, MW_TEXT_MARK);
    if (!is_quoted) {
        mw_buf_add_str(out, text);
        return;
    }
    for (size_t i = 0; i < text.size; i++)
        mw_buf_repeat(out, text.data[i], text.data[i] == '"' ? 2 : 1);
    mw_buf_add_byte(out, '"');
}

void mw_csv_add_field(mw_buf *out, mw_str text)
{
    add_field(out, text, needs_quotes(text), false);
}

void mw_csv_add_string(mw_buf *out, mw_str text)
{
    mw_buf_repeat(out, '"', text.size ? 0 : 2);
    mw_csv_add_field(out, text);
}

void mw_row_write_csv(const mw_row *row, const mw_ports *ports, mw_buf *out)
{
    for (size_t i = 0; i < ports->count; i++) {
        const mw_value *value = &row->values[ports->items[i]->slot];
        if (i)
            mw_buf_add_byte(out, ',');
        if (value->type == MW_STRING)
            mw_csv_add_string(out, value->text);
        else if (!mw_is_null(value))
            mw_field_write(&(mw_field){.datatype = ports->items[i]->datatype}, value, out);
    }
}

/* A spreadsheet may split a line at a semicolon or a tab too, unless that is within quotes. */
static bool may_split_into_formula(mw_str text)
{
    bool is_at_start = false;
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.data[i];
        if (is_at_start && byte != ' ' && mw_may_start_formula(byte))
            return true;
        is_at_start = byte == ';' || byte == '\t' || (is_at_start && byte == ' ');
    }
    return false;
}

/* People open the reject file in spreadsheets, and it holds whatever a source was sent. */
static void add_cell(mw_buf *out, mw_str text)
{
    add_field(out, text, needs_quotes(text) || may_split_into_formula(text), mw_looks_like_formula(text));
}

static void record(mw_lane *lane, const mw_rejection *rejection)
{
    mw_run *run = lane->run;
    lane->tallies[rejection->node->index][MW_TALLY_REJECTED]++;
    if (!lane->reject_count++ && rejection->tag.line)
        mw_fail_with(&lane->first_reject, rejection->fault, "%s, line %" PRIu64 ": %s", rejection->node->name,
                     rejection->tag.line, rejection->reason);
    else if (lane->reject_count == 1)
        mw_fail_with(&lane->first_reject, rejection->fault, "%s: %s", rejection->node->name, rejection->reason);

    const mw_observer *observer = run->options.observer;
    if (observer && observer->rejected && !run->observer_is_done &&
        mw_observed(run, observer->rejected(observer->context, rejection)) != MW_OK)
        run->is_stopping = true;
    if (!run->options.commit)
        return;
    mw_note_first_reject(lane, rejection);
    mw_buf *out = &lane->rejects;
    size_t size_before = out->size;
    mw_buf_printf(out, rejection->tag.line ? "%s,%" PRIu64 "," : "%s,,", rejection->node->name, rejection->tag.line);
    add_cell(out, mw_str_of(rejection->reason));
    mw_buf_add_byte(out, ',');
    add_cell(out, rejection->row);
    mw_buf_add_byte(out, '\n');
    lane->held += out->size - size_before;
}

void mw_reject(mw_op *op, const mw_row_tag *tag, mw_str text, const mw_error *reason)
{
    record(op->lane, &(mw_rejection){
                         .node = op->node, .tag = *tag, .reason = reason->text, .fault = &reason->fault, .row = text});
}

void mw_reject_row(mw_lane *lane, const mw_node *node, const mw_stream *stream, const mw_row *row, mw_refuser refuser)
{
    bool has_values = refuser != MW_BY_READER;
    mw_error reason = lane->eval.error;
    mw_rejection rejection = {.node = node,
                              .tag = row->tag,
                              .reason = reason.text,
                              .fault = &reason.fault,
                              .row = row->record,
                              .stream = refuser == MW_BY_STEP ? stream : NULL,
                              .values = has_values ? row : NULL};
    if (!row->record.size && has_values) {
        lane->text.size = 0;
        const mw_ports *whole_row = stream->entry->whole_row;
        mw_row_write_csv(row, whole_row ? whole_row : &stream->origin->ports, &lane->text);
        rejection.row = mw_buf_str(&lane->text);
    }
    record(lane, &rejection);
}

struct mw_held_reason {
    const char *text;
    size_t fault_size; /* its unused suggestions are left off, as a block may hold many thousands of these */
    char fault[];
};

const mw_held_reason *mw_hold_reason(mw_arena *arena, const mw_error *error)
{
    size_t size = offsetof(mw_fault, suggestions) + mw_suggestion_count(&error->fault) * MW_SUGGESTION_SIZE;
    mw_held_reason *held = mw_alloc(arena, sizeof *held + size);
    held->text = mw_strdup(arena, error->text);
    held->fault_size = size;
    memcpy(held->fault, &error->fault, size);
    return held;
}

mw_status mw_restore_reason(const mw_held_reason *held, mw_error *error)
{
    mw_row_error(error, "%s", held->text);
    memcpy(&error->fault, held->fault, held->fault_size);
    return MW_ROW_ERROR;
}

mw_status mw_flush_rejects(mw_lane *lane)
{
    mw_run *run = lane->run;
    mw_error *error = &lane->eval.error;
    if (!lane->reject_count)
        return MW_OK;
    if (!run->report->rejected)
        run->report->first_reject = lane->first_reject;
    run->report->rejected += lane->reject_count;
    lane->reject_count = 0;
    if (!run->options.commit)
        return MW_OK;
    mw_flush_first_rejects(lane);
    if (run->plan->max_errors >= 0 && run->report->rejected > (uint64_t)run->plan->max_errors) {
        run->is_over_limit = true;
        return mw_fail(error, "more rows were rejected than max-errors allows (%" PRId64 "); the first was at %s",
                       run->plan->max_errors, run->report->first_reject.text);
    }
    if (!run->reject_file) {
        MW_TRY(mw_commit_stage(run->options.commit, run->reject_path, MW_SUCCEED, "the reject file", &run->reject_file,
                               error));
        MW_TRY(mw_staged_write(run->reject_file, mw_str_of(MW_REJECTS_HEADING "\n"), error));
    }
    mw_str lines = mw_buf_str(&lane->rejects);
    lane->rejects.size = 0;
    return mw_staged_write(run->reject_file, lines, error);
}

mw_status mw_write_rejects(mw_op *op)
{
    return op->lane->rejects.size > MW_LANE_HOLDS ? mw_flush_rejects(op->lane) : MW_OK;
}

mw_status mw_check_rejects(mw_op *op)
{
    return mw_flush_rejects(op->lane);
}

mw_status mw_prepare_rejects(mw_run *run, mw_error *error)
{
    if (!run->reject_file)
        return mw_commit_move_aside(run->options.commit, run->reject_path, error);
    run->report->rejects_path = run->reject_path;
    return MW_OK;
}

static bool may_have_committed_rows(const mw_report *report)
{
    MW_EACH (database, &report->databases)
        if ((*database)->transactions || (*database)->is_in_doubt)
            return true;
    return false;
}

/* Rows that were rejected from a committed transaction are kept even if the run fails, as nobody loads them again. */
void mw_report_rejects(mw_run *run)
{
    mw_report *report = run->report;
    if (run->options.commit && report->status == MW_OK)
        mw_notice_kept_rejects(run->options.commit, report);
    if (report->status == MW_OK || !run->reject_file || !mw_staged_is_secured(run->reject_file))
        return;
    if (may_have_committed_rows(report))
        MW_PUSH(&report->arena, &report->notices,
                mw_printf(&report->arena, "the rows rejected so far are kept in %s", run->reject_path));
    else
        mw_staged_unsecure(run->reject_file);
}
