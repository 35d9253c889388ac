/* What a kind's `check` builds its part of the plan with. Everything is allocated in builder->arena. */
#pragma once

#include "engine/base/name.h"
#include "engine/model/check/check.h"
#include "engine/model/parameters/syntax.h"
#include "engine/model/plan/kind.h"

struct mw_builder {
    mw_plan *plan;
    mw_arena *arena;
    mw_diags *diags;
    const mw_settings *settings;
    mw_purpose purpose;
    struct mw_graph *graph; /* the mapping or mapplet being checked */
    mw_node *node;          /* being checked */
    size_t first_diag;      /* where that node's problems start in `diags` */
};

/* Reports an error about an element, or a property of it when `key` is not NULL. */
mw_diag *mw_error_at(mw_builder *builder, const mw_element *element, const char *key, const char *code,
                     const char *format, ...) MW_PRINTF(5);
mw_place mw_at(mw_builder *builder, const mw_element *element, const char *key);
/* Runs when the plan is freed. */
void mw_on_plan_free(mw_builder *builder, void (*release)(void *resource), void *resource);

/* Says that the mapping keeps this from run to run, and gives what the last one saved, or NULL. */
const char *mw_keep_state(mw_builder *builder, const char *kind, const char *name);

/* Properties */

/* With parameters filled in, and as seen from the current folder. NULL when it is left out, or after an error. Unless
 * the node is a target, the file counts among those that the plan reads. */
const char *mw_get_path(mw_builder *builder, const mw_element *element, const char *key);
/* For a path that may be a pattern, whose files the kind's `add_reads` then lists. `glob` is for mw_pattern_of. */
const char *mw_get_path_and_glob(mw_builder *builder, const mw_element *element, const char *key, const char **glob);
/* For a path that is only a part of the property: false after reporting a parameter that would lead elsewhere. */
bool mw_check_path_parameters(mw_builder *builder, const mw_element *element, const char *key, const char *text);
/* One byte as it was typed, an escaped mark, or a parameter's value. */
typedef struct mw_text_piece {
    mw_str text;
    const mw_parameter *parameter; /* or NULL */
    bool is_escaped;
    bool is_broken; /* the parameter is unknown or has a bad value, which has been reported */
} mw_text_piece;

/* Moves `*text`, which is not empty, past its first piece. */
mw_text_piece mw_take_text_piece(mw_builder *builder, const char **text, mw_place place);
/* `text` with $$Name, $Name and ${Name} filled in. NULL after reporting an unknown one. */
const char *mw_fill_parameters(mw_builder *builder, const char *text, mw_place place);
const mw_parameter *mw_find_parameter(const mw_plan *plan, mw_str name);
/* From its type, precision, scale and leniency. The type is MW_NULL when the element gives none. */
mw_datatype mw_get_datatype(mw_builder *builder, const mw_element *element);
/* From `too-long` and `convert`, on the element or else on the nearest around it. */
void mw_get_leniency(const mw_element *element, mw_datatype *datatype);

/* Ports */

uint32_t mw_new_slot(mw_builder *builder);
/* A port of the current node with a new slot. `element` may be NULL. */
mw_port *mw_new_port(mw_builder *builder, const char *name, mw_datatype datatype, const mw_element *element);
/* A port of the current node that carries on `from`, in the same slot. */
mw_port *mw_pass_port(mw_builder *builder, const mw_port *from);
/* Settles the port's run-time type, given that of the values which enter it: under double arithmetic, a double stays
 * one in a decimal port, and any other number keeps every digit. */
void mw_feed_from(const mw_builder *builder, mw_port *port, mw_type incoming);
/* Widens `merged` to hold the other's values too. False when they are of different families. */
bool mw_merge_datatype(mw_datatype *merged, mw_datatype other);
/* Whether values of `from` need a step, and so a slot of their own, to enter a port of this datatype. */
bool mw_needs_conversion(const mw_builder *builder, mw_datatype from, mw_datatype to);
/* Appends the input's ports that pass. */
void mw_add_passing(mw_builder *builder, const mw_input *input, mw_ports *ports);
/* Appends the port, or reports that the list has one of its name. */
void mw_add_port(mw_builder *builder, mw_ports *ports, const mw_port *port);
/* The port of this name in the node's scope. NULL after reporting the nearest at the property, or when it is broken. */
const mw_port *mw_need_port(mw_builder *builder, const mw_ports *ports, const char *name, const mw_element *element,
                            const char *key);
/* For the message about a name that none of the ports has. */
mw_nearest mw_nearest_port(const mw_builder *builder, const mw_ports *ports, const char *name);
/* Has the run count the values that mw_count_loss reports for this port. */
void mw_watch_losses(mw_builder *builder, const mw_port *port);

/* Expressions */

/* Makes node->scope: the ports of all its inputs, and its <dynamic> ports. */
mw_scope *mw_input_scope(mw_builder *builder);
void mw_scope_add(mw_builder *builder, mw_scope *scope, const mw_port *port, mw_symbol_role role);
/* False after reporting that the scope has a port with the element's name. */
bool mw_claim_name(mw_builder *builder, const mw_scope *scope, const mw_element *element);
/* Compiles a property. NULL after an error, which a blank one is too; the node then cannot run. */
const mw_expr *mw_compile(mw_builder *builder, const mw_scope *scope, const mw_element *element, const char *key);
/* The same, and it must give a number. */
const mw_expr *mw_compile_condition(mw_builder *builder, const mw_scope *scope, const mw_element *element,
                                    const char *key);

/* The `default` of the port's element: a constant expression that fits the port. NULL when it has none. */
const mw_expr *mw_compile_default(mw_builder *builder, const mw_port *port);

/* Streams. Each of these accepts a NULL stream, as an input that nothing feeds has. */

/* Adds a step to the input's rows, where it rejects a row from every branch. `slot` counts as filled. If the step calls
 * lookups, its rows wait for their tables, and input->stream may move on to a later stage. */
void mw_add_step(mw_builder *builder, mw_stream **stream, mw_step step);
/* Adds a step that keeps the expression's result, and returns its slot. */
uint32_t mw_add_value(mw_builder *builder, mw_stream **stream, const char *name, const mw_expr *expr);
/* Declares a further slot that a step's `run` fills. */
void mw_fills(mw_builder *builder, mw_stream *stream, uint32_t slot);
/* Steps added from now on run only once `other` has ended. */
void mw_wait_for(mw_builder *builder, mw_stream **stream, const mw_input *other);
/* Moves the input onto a follower of its own, so that its waits and its steps' errors touch no other branch. Only for
 * active nodes. */
void mw_branch_off(mw_builder *builder, mw_input *input);
/* The input's rows go to the node's `push`. Call it after the input's steps and waits. */
void mw_consume(mw_builder *builder, mw_input *input);

/* The output of a passive node, on its input's stream. */
mw_output *mw_add_passive_output(mw_builder *builder, const mw_input *input, mw_ports ports);
mw_output *mw_add_named_passive_output(mw_builder *builder, const char *name, const mw_input *input, mw_ports ports);
/* An output with a new stream, which the node feeds through mw_emit or mw_pump with the slots of `ports` filled.
 * Further slots that the stream's own steps read go in stream->carried. `name` and `element` may be NULL. */
mw_output *mw_add_output(mw_builder *builder, const char *name, const mw_element *element, mw_ports ports);

/* Variables and outputs */

/* Adds the steps of the node's <variable> children to the stream, their ports to node->own_ports and to the scope. */
void mw_add_variables(mw_builder *builder, mw_scope *scope, mw_stream **stream);
/* Adds the names of `parent`'s <output> children to the scope, as names that nothing may read. */
void mw_declare_outputs(mw_builder *builder, mw_scope *scope, const mw_element *parent);
/* Compiles one <output>, and gives the step that fills its port, for mw_add_step. The port goes in node->own_ports; it
 * is broken if the output is. */
mw_port *mw_compile_output(mw_builder *builder, const mw_scope *scope, const mw_element *output, mw_step *step);

/* Lets expressions call the current node as :LKP.name(...), once `table` has ended. The callee's eval->host is the
 * calling lane, for mw_lane_op. */
void mw_offer_callee(mw_builder *builder, const mw_callee *callee, const mw_input *table);
