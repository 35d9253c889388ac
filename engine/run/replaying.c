#include "engine/run/replaying.h"

#include "engine/model/plan/kind.h"
#include "engine/run/lanes.h"

/* Rows that come to a stream which is off the route go no further, and are not counted. */
static void follow(mw_run *run, const mw_route *route)
{
    mw_replay_state *self = &run->replaying;
    const mw_reentry *narrowed = route->start && route->start->kind != MW_INTO_STREAM ? route->start : NULL;
    MW_EACH (each, &run->plan->streams) {
        const mw_stream *stream = *each;
        mw_flow *flow = &run->flows[stream->id];
        if (run->lanes && self->route && !self->route->streams[stream->id])
            run->lanes[0]->entered[stream->id] = self->entered[stream->id];
        self->entered[stream->id] = run->lanes ? run->lanes[0]->entered[stream->id] : 0;
        flow->steps.count = flow->consumers.count = flow->followers.count = 0;
        if (!route->streams[stream->id])
            continue;
        MW_EACH (step, &stream->steps)
            if (!narrowed || narrowed->stream != stream || mw_reentry_runs(narrowed, step))
                MW_PUSH(&run->arena, &flow->steps, step);
        MW_EACH (input, &stream->consumers)
            if (route->inputs[(*input)->id])
                MW_PUSH(&run->arena, &flow->consumers, *input);
        MW_EACH (follower, &stream->followers)
            if (route->streams[(*follower)->id])
                MW_PUSH(&run->arena, &flow->followers, &run->flows[(*follower)->id]);
    }
    self->route = route;
}

void mw_select_replay(mw_run *run)
{
    const mw_replay *replay = run->replay;
    MW_EACH (node, &run->plan->nodes) {
        run->nodes[(*node)->index].is_needed = replay->nodes[(*node)->index];
        run->holder_count += replay->nodes[(*node)->index] && (*node)->holds_rows;
    }
    MW_EACH (stream, &run->plan->streams) {
        bool is_needed = replay->whole.streams[(*stream)->id];
        run->flows[(*stream)->id] =
            (mw_flow){.stream = *stream, .is_needed = is_needed, .is_waiting = is_needed && (*stream)->waits_for.count};
    }
    run->replaying.entered = MW_NEW_ARRAY(&run->arena, uint64_t, run->plan->streams.count);
    follow(run, &replay->whole);
}

bool mw_is_replayed(const mw_run *run, const mw_stream *stream)
{
    return run->replay && !run->replay->tables.streams[stream->id];
}

mw_status mw_begin_replay(mw_run *run)
{
    mw_error *error = &run->lanes[0]->eval.error;
    const char *path = mw_ledger_path(&run->arena, run->plan, run->reject_path);
    if (!path)
        return mw_fail(error,
                       "a replay keeps a ledger beside the mapping or the reject file, and can write neither folder");
    MW_TRY(mw_commit_remove(run->options.commit, mw_ledger_doubt_path(&run->arena, path), error));
    MW_TRY(mw_ledger_stage(run->options.commit, path, &run->replay->ledger, run->reject_path, &run->ledger, error));
    follow(run, &run->replay->tables);
    MW_TRY(run->replay->carry_rows(run->replay->context, run, error));
    return mw_write_reject_lines(run->lanes[0]);
}

mw_status mw_send_replayed_rows(mw_run *run)
{
    mw_lane *lane = run->lanes[0];
    lane->committers.count = 0;
    MW_EACH (node, &run->plan->nodes)
        if (run->nodes[(*node)->index].is_needed && (*node)->op && (*node)->op->commit)
            MW_PUSH(&lane->memory, &lane->committers, *node);
    run->replaying.has_tables = true;
    MW_TRY(run->replay->send_rows(run->replay->context, run, &lane->eval.error));
    follow(run, &run->replay->whole);
    run->replaying.has_sent = true;
    return mw_lane_commit(lane);
}

mw_op *mw_replay_op(mw_run *run, const mw_node *node)
{
    return mw_lane_op(run->lanes[0], node);
}

static mw_status commit_if_full(mw_lane *lane)
{
    return lane->held > MW_LANE_HOLDS || mw_is_cancelled(lane->ops) ? mw_lane_commit(lane) : MW_OK;
}

mw_status mw_replay_send(mw_run *run, const mw_route *route, mw_row *row, const mw_noted_line *line)
{
    mw_replay_state *self = &run->replaying;
    mw_lane *lane = run->lanes[0];
    if (route != self->route)
        follow(run, route);
    const mw_reentry *goal = route->goal;
    uint64_t arrived = lane->entered[goal->stream->id];
    self->line = line;
    mw_status status = mw_deliver(lane, &run->flows[route->start->stream->id], row);
    bool is_astray = self->line && lane->entered[goal->stream->id] == arrived;
    self->line = NULL;
    if (status != MW_OK || !is_astray)
        return status == MW_OK ? commit_if_full(lane) : status;
    const mw_node *node = goal->input ? goal->input->node : goal->stream->origin->node;
    mw_row_error(&lane->eval.error,
                 "the row no longer takes the branch in which it was rejected, and others may have had it; %s",
                 line->has_mended_row ? "to keep it in this one, mend its values cell instead"
                                      : "the mapping has changed since");
    return mw_replay_keep(run, node, line);
}

bool mw_keeps_replayed_line(mw_lane *lane, const mw_node *node, const mw_step *step, const mw_stream *stream)
{
    mw_replay_state *self = &lane->run->replaying;
    if (!self->line || self->route->goal->streams[stream->id])
        return false;
    mw_reject_again(lane, node, step, self->line);
    self->line = NULL;
    return true;
}

mw_status mw_replay_keep(mw_run *run, const mw_node *node, const mw_noted_line *line)
{
    mw_reject_again(run->lanes[0], node, NULL, line);
    return commit_if_full(run->lanes[0]);
}

mw_status mw_replay_carry(mw_run *run, const mw_reject_line *line)
{
    mw_lane *lane = run->lanes[0];
    mw_reject_line_write(&lane->rejects, line);
    return lane->rejects.size > MW_LANE_HOLDS ? mw_write_reject_lines(lane) : MW_OK;
}
