/* Which of the ports that were just inferred reads the same column as each port that a node has. */
#pragma once

#include "engine/io/endpoint/format.h"
#include "engine/model/edit/parts.h"

/* The columns, or the characters of a record, that a port takes. */
typedef struct mw_port_span {
    size_t start, size;
} mw_port_span;

enum { MW_UNPAIRED = -1, MW_SEVERAL_PAIRS = -2 };

/* The way in which the node's ports find their columns. */
mw_pairing_way mw_pairing_way_of(const mw_element *node);
mw_port_span *mw_port_spans(mw_arena *arena, const mw_elements *ports, mw_pairing_way way);
/* For each of `own`, an index into `fresh`, MW_UNPAIRED or MW_SEVERAL_PAIRS. */
int32_t *mw_pair_ports(mw_arena *arena, const mw_elements *own, const mw_elements *fresh, mw_pairing_way way);
/* A port with its own width, path or position may read what inference does not offer. */
bool mw_unpaired_column_is_gone(mw_arena *arena, const mw_element *port, mw_pairing_way way);

/* Before inferring again, so that the ports go on finding their columns as they do now. */
void mw_keep_pairing(mw_document *document, mw_element *node);
/* Adds a copy of the inferred port under a name that is not among `names`, and then is. */
mw_element *mw_add_inferred_port(mw_arena *arena, mw_document *document, mw_element *node, const mw_element *fresh,
                                 mw_name_index *names);
