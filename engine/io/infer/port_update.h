/* Inferring the ports of a source or target again, and keeping all that was set by hand. */
#pragma once

#include "engine/io/guess/inference.h"

typedef MW_VEC(uint32_t) mw_element_ids;

typedef struct mw_port_update {
    mw_arena *arena;
    const mw_bindings *bindings;
    uint64_t rows;
    const atomic_bool *cancel;
    /* Ports that were inferred a moment ago. Their types count as guesses, even plain strings, which have no `guessed`.
     */
    mw_element_ids inferred;
    mw_strings kept; /* a result: for each port that was left other than the data suggests, a sentence that says how */
    mw_source_notes notes; /* a result */
} mw_port_update;

/* Adds a port for each new column, drops those whose column is gone, and corrects guessed types. `node` is in
 * `document`, an unshared copy, which a failure leaves as it was. */
mw_status mw_update_ports(mw_port_update *update, mw_document *document, mw_element *node, mw_error *error);
/* After a change to a setting of the source, which `before` does not have yet. Corrects guessed types, and replaces the
 * ports only if none was edited. */
mw_status mw_refit_ports(mw_port_update *update, const mw_document *before, mw_document *document, mw_element *source,
                         mw_error *error);
