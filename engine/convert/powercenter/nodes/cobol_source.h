/* A COBOL source with its Normalizer becomes a mainframe source, and a Normalizer too where fields repeat. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_write_cobol_source(mw_pc_conversion *c, mw_pc_node *node);
