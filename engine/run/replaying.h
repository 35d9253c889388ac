/* A run that takes its rows from a reject file. It first reads the tables that its lookups and Joiners need. Each row
 * is then sent by itself, with only the streams on its route switched on. analysis/replay works the routes out. */
#pragma once

#include "engine/run/replay/ledger.h"
#include "engine/run/replay/note.h"
#include "engine/run/replay/reentry.h"
#include "engine/run/run.h"

typedef struct mw_route {
    const mw_reentry *start; /* where the row is put in */
    const mw_reentry *goal;  /* where it was rejected: `start`, or a place below that */
    bool *streams, *inputs;  /* by id: all that it may pass */
} mw_route;

typedef struct mw_replay {
    mw_route whole;   /* all that the replay uses; it has no start or goal, nor has the next */
    mw_route tables;  /* what fills the tables */
    bool *nodes;      /* by index: those that are opened */
    int *directions;  /* by variable: 1 if its saved value may rise, -1 if it may fall */
    mw_ledger ledger; /* as it will be, but for the rows that are rejected again */
    bool knows_keys;  /* the ledger has every row, and so the keys that came after it */
    bool knows_run;   /* and their run's time and variables too */
    bool is_trusted;  /* the user vouches for what the ledger cannot tell */
    void *context;
    /* Each makes the calls below. The first is called before any node opens. */
    mw_status (*carry_rows)(void *context, mw_run *run, mw_error *error);
    mw_status (*send_rows)(void *context, mw_run *run, mw_error *error);
} mw_replay;

mw_report *mw_execute_replay(const mw_plan *plan, const mw_run_options *options, const mw_replay *replay);

/* Any node's op, whose `error` is the one that the two functions were given. */
mw_op *mw_replay_op(mw_run *run, const mw_node *node);
/* Should the row not reach its goal, the line is rejected again. */
mw_status mw_replay_send(mw_run *run, const mw_route *route, mw_row *row, const mw_noted_line *line);
/* Rejects the line again, with its own cells and note, for the reason in the error. */
mw_status mw_replay_keep(mw_run *run, const mw_node *node, const mw_noted_line *line);
/* Copies to the new reject file a line that is not being replayed. */
mw_status mw_replay_carry(mw_run *run, const mw_reject_line *line);
