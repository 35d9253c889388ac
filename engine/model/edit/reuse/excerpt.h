/* Starting a document that will hold a piece of another, so that the piece means there what it meant before. */
#pragma once

#include "engine/model/plan/plan.h"

typedef MW_VEC(uint32_t) mw_id_list;

/* The mapping's properties that change what expressions and conversions give; NULL past the last. */
const char *mw_computing_setting_at(size_t index);
/* An empty document at this path, with the original's computing settings. */
mw_document *mw_excerpt_new(const mw_document *original, const char *path);
/* Adds the original's parameters that the excerpt names, after those that it has.
 */
void mw_excerpt_add_parameters(mw_document *excerpt, const mw_document *original);
/* Adds a <port> with the port's name and type. */
mw_element *mw_add_typed_port(mw_document *document, mw_element *parent, const mw_port *port);
