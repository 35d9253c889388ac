/* What a mapping keeps between runs, variables and sequences, and the text of the file that holds it. */
#pragma once

#include "engine/base/buffer.h"
#include "engine/base/name.h"

enum { MW_MOST_STATE_BYTES = 128 << 20 };

/* `kind` is "variable" or "sequence". What stands inside a mapplet is named MAPPLET/NAME. */
typedef struct mw_state_key {
    const char *kind, *name;
} mw_state_key;

typedef MW_VEC(mw_state_key) mw_state_keys;

typedef struct mw_state_entry {
    const char *kind, *name, *value;
} mw_state_entry;

typedef struct mw_state {
    mw_arena *arena;
    const char *owner;   /* the mapping's file, in the same folder; NULL in format 1 */
    const char *mapping; /* its name; NULL in format 1 */
    MW_VEC(mw_state_entry) entries;
    mw_name_index names; /* to the first entry with each */
    const char *damage;  /* why the file could not be read to its end, or NULL */
    bool is_changed;     /* by mw_state_set, since it was loaded or copied */
} mw_state;

mw_state *mw_state_new(mw_arena *arena);
/* NULL when there is no such file. */
mw_state *mw_state_load(mw_arena *arena, const char *path);
mw_state *mw_state_copy(mw_arena *arena, const mw_state *state);

/* Values are in their plain spelling. NULL when there is none. */
const char *mw_state_get(const mw_state *state, const char *kind, const char *name);
void mw_state_set(mw_state *state, const char *kind, const char *name, const char *value);
/* After the names of entries have been changed. */
void mw_state_reindex(mw_state *state);
/* Whether the two have the same values, whoever owns them. */
bool mw_state_equal(const mw_state *a, const mw_state *b);
/* It must have an owner. */
void mw_state_write(const mw_state *state, mw_buf *out);
