/* Which mapping file owns something that runs keep, such as saved state or a history. The owner is recorded as a path
 * from the folder of the kept file, so that the two can be moved or copied together. */
#pragma once

#include "engine/model/document/document.h"

/* The file that holds the mapping: its own, or an export. NULL when it has neither. */
const char *mw_owner_file(const mw_document *document);
/* How a file in `folder` records the mapping's file. */
const char *mw_owner_name(mw_arena *arena, const mw_document *document, const char *folder);

typedef enum mw_ownership { MW_OWN, MW_FOREIGN, MW_OWNER_GONE, MW_NO_OWNER } mw_ownership;

/* `owner` and `mapping` are the file and the name that a file in `folder` records, or NULL. The name only tells apart
 * the mappings of one export. */
mw_ownership mw_ownership_of(mw_arena *arena, const mw_document *document, const char *folder, const char *owner,
                             const char *mapping);
