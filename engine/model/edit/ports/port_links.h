/* Linking single ports, and the columns of a target. `document` and `plan` are as in edit.h. */
#pragma once

#include "engine/model/plan/plan.h"

typedef struct mw_port_link {
    const char *name;      /* of the input port or the target's column. One that is not there yet is added */
    const char *heading;   /* of a column that is added, where that is not its name; or NULL */
    const mw_output *from; /* NULL unlinks it */
    const mw_port *port;   /* of that output */
} mw_port_link;

typedef MW_VEC(mw_port_link) mw_port_links;

/* Replaces whatever fed each port of this input group. An unlinked port stays, with its type. A target comes to list
 * its columns, so that they keep their order. */
mw_status mw_edit_link_ports(mw_document *document, const mw_plan *plan, mw_element *node, const char *group,
                             const mw_port_links *links, mw_error *error);

/* Gives a target that writes its input a port for each column, so that one can be set while the others are still
 * written. Does nothing to a target that has some. */
void mw_edit_list_columns(mw_document *document, const mw_plan *plan, mw_element *target);
/* Has a target that lists its columns write this input port too, as its last. */
mw_element *mw_edit_add_column(mw_document *document, mw_element *target, const mw_port *port);

/* Whether the output's ports can stand beside those that the input has: they are of the same rows, or join any. */
bool mw_can_link(const mw_output *from, const mw_input *to);

typedef enum mw_name_likeness { MW_OTHER_NAME, MW_NEAR_NAME, MW_SAME_NAME } mw_name_likeness;

/* The one port that is most like the column's name or heading, which may be NULL. Names are the same but for case and
 * punctuation, and near but for a prefix such as o_ or a last number. NULL when there is none, or a tie. */
const mw_port *mw_namesake_of_column(const mw_ports *ports, const char *name, const char *heading,
                                     mw_name_likeness *likeness);
