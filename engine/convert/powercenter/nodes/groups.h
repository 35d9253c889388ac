/* The transformations whose ports stand in groups: Router, Union, Joiner and mapplets. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_write_router(mw_pc_conversion *c, mw_pc_node *node);
void mw_pc_write_union(mw_pc_conversion *c, mw_pc_node *node);
void mw_pc_write_joiner(mw_pc_conversion *c, mw_pc_node *node);
void mw_pc_write_mapplet(mw_pc_conversion *c, mw_pc_node *node);
void mw_pc_write_mapplet_input(mw_pc_conversion *c, mw_pc_node *node);
void mw_pc_write_mapplet_output(mw_pc_conversion *c, mw_pc_node *node);
