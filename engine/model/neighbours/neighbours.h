/* The other mappings in a mapping's folder. */
#pragma once

#include "engine/model/plan/plan.h"

/* A quick look, so that large files of XML data are not parsed. */
bool mw_starts_like_mapping(const char *path);

typedef bool mw_plan_test(const mw_plan *plan, void *context);
/* The first other mapping file in the document's folder that passes, or NULL. It reads them all, so it is slow. */
const char *mw_find_neighbour(mw_arena *arena, const mw_document *document, mw_plan_test *test, void *context);
