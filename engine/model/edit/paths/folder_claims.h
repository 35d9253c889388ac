/* The files that the mappings in one folder read and write. */
#pragma once

#include "engine/model/document/document.h"

typedef enum mw_claim_kind {
    MW_CLAIM_WRITES = 1 << 0,     /* another mapping writes it */
    MW_CLAIM_READS = 1 << 1,      /* a mapping names it for any other use */
    MW_CLAIM_PATTERN = 1 << 2,    /* a pattern, or a parameter with no value, may stand for it */
    MW_CLAIM_OWN_OUTPUT = 1 << 3, /* the mapping writes it as it was last saved */
} mw_claim_kind;

typedef struct mw_claim {
    const char *path; /* as seen from the folder */
    mw_claim_kind kind;
} mw_claim;

typedef struct mw_folder_claims {
    mw_arena *arena;
    const char *folder;
    MW_VEC(mw_claim) list;
    bool is_partial; /* the folder holds more than can be read between two keys */
} mw_folder_claims;

/* Those of the document's folder, and what the document itself reads. Unless `owns_its_file`, a file at the document's
 * path is just another mapping. */
mw_folder_claims mw_folder_claims_find(mw_arena *arena, const mw_document *document, bool owns_its_file);
/* The kinds of all the claims on a path, as seen from the folder. */
unsigned mw_folder_claims_on(const mw_folder_claims *claims, const char *path);
