/* The way by which a port can get to the nodes downstream, and how far it gets already. It changes nothing. */
#pragma once

#include "engine/model/edit/ports/carry.h"

/* What an output can give of the port. */
typedef struct mw_carry_offer {
    const mw_output *output;  /* to take it from: the output itself, or one before a mapplet. NULL if none can */
    const mw_port *port;      /* of that output, if it has the port already */
    const char *refusal;      /* or NULL */
    const mw_input *crossing; /* the last by which it met other rows; offers that differ in it differ in their values */
    unsigned edits;           /* how many nodes must change */
} mw_carry_offer;

/* How the port comes into one input group. */
typedef struct mw_carry_arrival {
    const mw_input *input;
    const mw_element *link;
    mw_carry_offer offer;
    bool needs_link;     /* it goes around a mapplet, which `link` leads to */
    const mw_port *port; /* of the input, if that has the port already */
} mw_carry_arrival;

typedef struct mw_carry_stop {
    MW_VEC(mw_carry_arrival) arrivals; /* several only at a Union */
    mw_carry_offer *offers;            /* by output */
    mw_carry_question question;        /* to be answered before the port is carried here */
    const mw_port *filled;             /* a Union's port that is to get the values where it has NULL now; or NULL */
} mw_carry_stop;

/* By node. */
mw_carry_stop *mw_find_carry_route(const mw_carry *carry, const mw_port *port);
/* The target's column that this input port feeds, or NULL. */
const mw_port *mw_column_fed_by(const mw_node *target, const mw_port *port);
