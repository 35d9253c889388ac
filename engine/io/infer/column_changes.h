/* How a source's columns now differ from its ports, and mending that. Only for ports that find their columns by name:
 * where they count them, nothing in the data tells which column came or went. */
#pragma once

#include "engine/io/guess/inference.h"

typedef struct mw_lost_column {
    uint32_t port;               /* the element of the port that read it */
    const mw_element *successor; /* the unread column that it may have become, or NULL */
    bool is_alike;               /* in name; otherwise the successor only stands in its place */
} mw_lost_column;

typedef MW_VEC(mw_lost_column) mw_lost_columns;

/* A column is the port that inference gives it. All lives in the inference's arena and in `inferred`. */
typedef struct mw_column_changes {
    mw_document *inferred; /* to be released, or NULL */
    mw_elements read, unread;
    mw_lost_columns lost;
    bool loses_silently; /* a port whose column is gone reads NULL, where other formats fail */
} mw_column_changes;

/* Reads the start of the source's data. Finds none in a file where no port finds its column or one of a like name,
 * since the file is then another, or laid out otherwise. */
mw_status mw_find_column_changes(const mw_document *document, const mw_element *source, mw_inference *inference,
                                 mw_column_changes *changes, mw_error *error);
/* The heading or path that a source's port reads. */
const char *mw_column_title(const mw_element *port);

/* In `document`, a copy of the plan's: each lost port reads its successor, or is dropped as by mw_edit_drop_ports, and
 * each column in `added` gets a port. No target gains a column or changes a heading. Returns the new ports. */
mw_elements mw_mend_columns(mw_document *document, const mw_node *source, const mw_lost_columns *lost,
                            const mw_elements *added);
