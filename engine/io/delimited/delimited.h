/* The parts of the delimited format. */
#pragma once

#include "engine/io/delimited/records.h"

/* A source's endpoint->data. */
typedef struct mw_csv_source {
    mw_csv_settings settings;
    mw_csv_wants wants; /* by port */
    size_t declared;    /* the ports after these are dynamic */
    bool is_dynamic;
    mw_source_notes notes; /* on the layout and the types that were guessed for a dynamic source */
    /* A pipe that had to be opened to find the dynamic ports, left at its data for the run; or NULL. */
    mw_csv_file *pipe;
    const mw_csv_layout *pipe_layout;
} mw_csv_source;

extern const mw_op_type mw_csv_reader, mw_csv_writer;

void mw_csv_check_target(mw_builder *builder, mw_node *node, mw_endpoint *endpoint);

/* Adds a port for each column that no port reads. */
void mw_csv_add_dynamic_ports(mw_builder *builder, mw_node *node, mw_endpoint *endpoint, mw_csv_source *source);
mw_status mw_csv_infer_ports(const mw_node *node, mw_document *document, mw_element *element, mw_inference *inference,
                             mw_error *error);
mw_status mw_csv_guess_types(const mw_node *node, const mw_inference *inference, mw_port_guesses *found,
                             mw_error *error);
mw_value mw_csv_as_written(mw_arena *arena, const mw_endpoint *endpoint, size_t column, mw_value value);
