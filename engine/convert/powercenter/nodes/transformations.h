/* The transformations that have a kind of their own here, with one input and one output. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_write_expression(mw_pc_conversion *c, mw_pc_node *node);
void mw_pc_write_filter(mw_pc_conversion *c, mw_pc_node *node);
void mw_pc_write_transaction_control(mw_pc_conversion *c, mw_pc_node *node);
void mw_pc_write_update_strategy(mw_pc_conversion *c, mw_pc_node *node);
void mw_pc_write_aggregator(mw_pc_conversion *c, mw_pc_node *node);
void mw_pc_write_sorter(mw_pc_conversion *c, mw_pc_node *node);
void mw_pc_write_rank(mw_pc_conversion *c, mw_pc_node *node);
void mw_pc_write_sequence(mw_pc_conversion *c, mw_pc_node *node);
