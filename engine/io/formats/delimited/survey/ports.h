/* Ports made from a delimited file's columns. */
#pragma once

#include "engine/io/formats/delimited/reading/source.h"

/* Adds a port for each column that no port reads. */
void mw_csv_add_dynamic_ports(mw_builder *builder, mw_node *node, mw_endpoint *endpoint, mw_csv_source *source);
mw_status mw_csv_infer_ports(const mw_node *node, mw_document *document, mw_element *element, mw_inference *inference,
                             mw_error *error);
mw_status mw_csv_guess_types(const mw_node *node, const mw_inference *inference, mw_port_guesses *found,
                             mw_error *error);
