/* PowerCenter drops a row that fails in an Expression only from that branch. Here it is rejected from every branch of
 * its stream, so each Expression where that matters gets a warning. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_report_row_errors(mw_pc_conversion *c);
