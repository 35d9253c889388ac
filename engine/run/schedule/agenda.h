/* What a run can do next without reading another source. Each end of a stream, an input or a node wakes only what
 * depends on it, so a run's bookkeeping grows with the mapping and not with its square. */
#pragma once

#include "engine/run/lanes.h"

typedef struct mw_agenda mw_agenda;

/* It lives in the run's arena. */
mw_agenda *mw_agenda_new(mw_run *run);

/* The first flow that may be able to stop waiting or to end, or NULL. */
mw_flow *mw_agenda_take_flow(mw_agenda *agenda);
/* Whether some input that it waits for is still open. */
bool mw_agenda_must_wait(const mw_agenda *agenda, const mw_flow *flow);
/* The first node, other than a source, that has an input to end or has no inputs; or NULL. */
const mw_node *mw_agenda_next_node(const mw_agenda *agenda);
/* Ends and returns that node's next input whose rows have all come, or NULL. */
const mw_input *mw_agenda_take_input(mw_agenda *agenda, const mw_node *node);
bool mw_agenda_has_open_inputs(const mw_agenda *agenda, const mw_node *node);

void mw_agenda_end_flow(mw_agenda *agenda, mw_flow *flow);
void mw_agenda_finish_node(mw_agenda *agenda, const mw_node *node);
/* Makes every flow due, as after a replay has sent its rows. */
void mw_agenda_revisit_flows(mw_agenda *agenda);
