/* Properties that the Sorter, Rank, Joiner and Lookup share. */
#pragma once

#include "engine/model/document/schema.h"

#define MW_CASE_SENSITIVE_PROP(meaning)                                                                                \
    {                                                                                                                  \
        .key = "case-sensitive", .label = "Case sensitive", .type = MW_PROP_BOOL, .initial = "true", .help = (meaning) \
    }
#define MW_SPILL_FOLDER_PROP                                                                                           \
    {                                                                                                                  \
        .key = "cache-directory", .label = "Cache directory", .type = MW_PROP_PATH,                                    \
        .help = "The folder for rows that do not fit in memory. By default $TMPDIR, or /tmp."                          \
    }
