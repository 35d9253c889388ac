/* Carrying ports to a node downstream, with their exact values and changing nothing else: every other target keeps its
 * columns, and every node its rows and totals. */
#pragma once

#include "engine/model/plan/plan.h"

typedef struct mw_carry_choice {
    uint32_t id;
    const char *label;
} mw_carry_choice;

typedef struct mw_carry_question {
    uint32_t subject; /* 0 when there is no question */
    const char *text; /* full sentences */
    MW_VEC(mw_carry_choice) choices;
} mw_carry_question;

typedef struct mw_carry_answer {
    uint32_t subject, choice;
} mw_carry_answer;

typedef struct mw_carry {
    mw_arena *arena; /* for the results */
    mw_ports ports;  /* of the plan: a node's input ports, or those that it makes */
    const mw_node *to;
    MW_VEC(mw_carry_answer) answers;

    /* Results */
    mw_strings names;       /* by port: what it is called at `to`; at a target, its column */
    mw_strings new_columns; /* of those, the ones that a target did not have */
    mw_strings notes;       /* sentences on what a person would not expect, such as a new name */
    mw_carry_question question;
} mw_carry;

/* Changes `document`, an unshared copy of the plan's. At a target a port feeds the unfed column of its name, or else a
 * new last one. Fails, leaving the copy half changed, where carrying would change rows, or where it must ask first:
 * then `question` is set, and the caller adds an answer and tries again on a new copy. */
mw_status mw_edit_carry(mw_document *document, mw_carry *carry, mw_error *error);

typedef struct mw_carry_destination {
    const mw_node *node;
    const char *refusal; /* why the port cannot get there, or NULL */
    const char *present; /* the name of the port or column that has its values there already, or NULL */
} mw_carry_destination;

typedef MW_VEC(mw_carry_destination) mw_carry_destinations;

/* The nodes downstream of the port: targets first, then the others, each in the plan's order. */
mw_carry_destinations mw_find_carry_destinations(mw_arena *arena, const mw_port *port);
