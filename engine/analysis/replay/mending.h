/* Mending one line of a reject file. */
#pragma once

#include "engine/analysis/replay/browsing.h"

typedef enum mw_mended_part { MW_MEND_QUOTED_VALUE, MW_MEND_ROW, MW_MEND_VALUES } mw_mended_part;

typedef struct mw_mend {
    const char *path;
    mw_reject_line line; /* as it was browsed */
    mw_mended_part part;
    mw_str text;
} mw_mend;

/* Saves it under the mapping's lock. Fails if the file no longer has that line, or if a replay would refuse the mend.
 * If a replay would refuse the row whatever its cells hold, it is saved, and `warning` says why. */
mw_status mw_mend_reject(const mw_plan *plan, const mw_mend *mend, const atomic_bool *cancel, mw_error *warning,
                         mw_error *error);
