/* An XML source whose rows are one group. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_write_xml_source(mw_pc_conversion *c, mw_pc_node *qualifier);
