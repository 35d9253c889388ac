/* The values of an example row, and what the real evaluator makes of them. */
#pragma once

#include "engine/analysis/proof/node_proof.h"

typedef struct mw_port_value {
    const char *port;
    uint32_t slot;
    mw_value value;
} mw_port_value;

typedef MW_VEC(mw_port_value) mw_port_values;

/* Ports that are computed from one another, or from one port, may not be able to hold their values at once. */
bool mw_are_related(mw_node_proof *proof, const mw_port_values *values);

/* It cannot tell when the row fails, but other ports, other rows, a parameter or a lookup have a say. */
typedef enum mw_filter_verdict { MW_FAILS, MW_CANNOT_TELL, MW_PASSES } mw_filter_verdict;

mw_filter_verdict mw_judge_filter(mw_node_proof *proof, const mw_port_values *values, const mw_upstream_filter *filter);
/* By branch, whether the row meets its condition. NULL when it would be rejected, or needs a lookup or other rows. */
bool *mw_judge_branches(mw_node_proof *proof, const mw_port_values *values);
/* For a filter that the proofs do not see through: tries likely values for the ports that it tests and the row lacks,
 * and adds them if it passes. */
mw_filter_verdict mw_guess_passing_values(mw_node_proof *proof, mw_port_values *values,
                                          const mw_upstream_filter *filter);
