#include "tui/preview/matches.h"

#include "engine/kinds/matching/match.h"
#include "tui/workspace/counts.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"

static const char *side_text(designer *app, uint64_t matched, uint64_t missed)
{
    return scratch_text(app, "%s matched, %s missed", count_text(app, matched), count_text(app, missed));
}

const char *matches_text(designer *app)
{
    const mw_node *node = selected_node(app);
    const mw_node_counts *counts = node && node->match ? counts_of_node(app, node) : NULL;
    if (!counts)
        return NULL;
    const uint64_t *tally = counts->tally;
    const char *text = side_text(app, tally[MW_TALLY_MATCHED], tally[MW_TALLY_MISSED]);
    bool is_called = node->match->returned != NULL;
    if (is_called)
        text = scratch_text(app, "calls: %s", text);
    else if (node->match->counts_dropped_table)
        text = scratch_text(app, "detail %s · master %s", text,
                            side_text(app, tally[MW_TALLY_MASTER_MATCHED], tally[MW_TALLY_MASTER_MISSED]));
    /* Its callers are not among a Lookup's inputs. */
    bool is_sampled = is_called ? dry_run_is_partial(counts_best(app)) : counts->is_sampled;
    return is_sampled ? scratch_text(app, "in a sample, %s", text) : text;
}
