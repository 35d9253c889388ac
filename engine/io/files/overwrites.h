/* Says beforehand what a run would refuse: a target that writes a file which the mapping reads. This is no part of
 * mw_check, since a preview, a test or a diff writes nothing, and may well read a target's file. */
#pragma once

#include "engine/model/plan/plan.h"

/* Adds errors to the plan. It goes by paths and links, and opens no file, so the files that a list names and those that
 * the data names are left to the run. */
void mw_report_overwrites(mw_plan *plan);
