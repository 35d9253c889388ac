/* What a node may ask of the run. */
#include "engine/run/lanes.h"

#include "engine/run/commit/commit.h"

mw_row *mw_own_row(mw_op *op)
{
    mw_row *row = MW_NEW(&op->lane->memory, mw_row);
    row->values = MW_NEW_ARRAY(&op->lane->memory, mw_value, op->run->plan->slot_count);
    return row;
}

uint64_t mw_sample_size(const mw_op *op)
{
    return op->run->nodes[op->node->index].feeds_table ? 0 : op->run->options.sample;
}

void mw_count_loss(mw_op *op, const mw_port *port, mw_loss loss)
{
    if (op->lane) /* a replay also reads rows before its run, to judge them */
        op->lane->losses[port->slot][loss]++;
}

void mw_notice(mw_op *op, const char *format, ...)
{
    mw_report *report = op->run->report;
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&op->run->notice_lock);
    const char *text = mw_vprintf(&report->arena, format, arguments);
    MW_PUSH(&report->arena, &report->notices, mw_printf(&report->arena, "%s: %s", op->node->name, text));
    pthread_mutex_unlock(&op->run->notice_lock);
    va_end(arguments);
}

size_t mw_memory_share(const mw_op *op)
{
    return op->run->options.memory / MW_MAX(op->run->holder_count, (size_t)1);
}

size_t mw_lane_count(const mw_op *op)
{
    return op->run->lane_count;
}

const mw_run_options *mw_options(const mw_op *op)
{
    return &op->run->node_options;
}

bool mw_protects_reads(const mw_op *op)
{
    return op->run->options.commit != NULL;
}

void mw_protect_read(const mw_op *op, const mw_read *read)
{
    mw_commit_protect(op->run->options.commit, read);
}

mw_status mw_check_protected(const mw_op *op, const char *path, const struct stat *opened, mw_error *error)
{
    return mw_commit_check_source(op->run->options.commit, path, opened, error);
}

bool mw_is_cancelled(const mw_op *op)
{
    return op->run->is_stopping || mw_is_raised(op->run->options.cancel);
}

mw_op *mw_lane_op(mw_lane *lane, const mw_node *node)
{
    return &lane->ops[node->index];
}

void mw_expect_bytes(mw_op *op, uint64_t bytes)
{
    if (op->run->options.progress)
        op->run->options.progress->bytes_expected += bytes;
}

void mw_took_bytes(mw_op *op, uint64_t bytes)
{
    if (op->run->options.progress)
        op->run->options.progress->bytes_done += bytes;
}
