/* Looking through a reject file of any size in bounded memory. */
#pragma once

#include "engine/run/replay/ledger.h"
#include "engine/run/replay/note.h"

enum { MW_MOST_REJECT_GROUPS = 200, MW_LONGEST_BROWSED_CELL = 64 << 10 };

/* The rows that one node refused for one kind of reason. */
typedef struct mw_reject_group {
    const char *node, *port, *code;
    const char *reason; /* of its first row */
    uint64_t rows;
} mw_reject_group;

bool mw_is_in_group(const mw_reject_line *line, const mw_reject_group *group);
/* With only the names that tell it from others. */
mw_reject_group mw_copy_group(mw_arena *arena, const mw_reject_group *group);

typedef struct mw_reject_groups {
    MW_VEC(mw_reject_group) list; /* the largest first */
    uint64_t rows, ungrouped;     /* all, and those past the limit on groups */
} mw_reject_groups;

typedef struct mw_browsed_reject {
    mw_reject_line line; /* without the marks that saving gave it */
    mw_str quoted;       /* as mw_quoted_value */
    bool is_mended, has_mended_values;
    bool is_mendable; /* it can be replayed, as far as it alone shows, and none of its cells is cut short here */
} mw_browsed_reject;

typedef MW_VEC(mw_browsed_reject) mw_browsed_rejects;

/* The file that the mapping's last run wrote, if that is still there; or else the usual one if that is; or NULL. */
const char *mw_last_reject_file(mw_arena *arena, const mw_plan *plan);

mw_status mw_group_rejects(mw_arena *arena, const char *path, const atomic_bool *cancel, mw_reject_groups *groups,
                           mw_error *error);
/* At most `count` of the group's rows, from its `first` on. */
mw_status mw_browse_rejects(mw_arena *arena, const char *path, const mw_reject_group *group, uint64_t first,
                            size_t count, const atomic_bool *cancel, mw_browsed_rejects *rows, mw_error *error);
