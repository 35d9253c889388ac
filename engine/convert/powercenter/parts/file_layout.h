/* How a flat file is laid out: its delimiters or widths, code page, NULLs and formats. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_set_code_page(mw_pc_conversion *c, const mw_pc_node *node, mw_element *element, const char *key);
/* Sets how fixed records end, and how they spell NULL and blanks. */
void mw_pc_set_records(mw_pc_conversion *c, const mw_pc_node *node, mw_element *element);
/* Sets the format and what goes with it, on a source or a target. Returns whether its columns have fixed widths. */
bool mw_pc_set_layout(mw_pc_conversion *c, const mw_pc_node *node, mw_element *element);
/* Sets how a date is spelt, and returns the width that goes with that. */
uint32_t mw_pc_set_date_format(mw_pc_conversion *c, const mw_pc_node *node, const mw_pc_item *field, mw_element *port);
void mw_pc_check_number_format(mw_pc_conversion *c, const mw_pc_port *field);
