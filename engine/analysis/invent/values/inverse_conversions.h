/* Working back through a conversion. */
#pragma once

#include "engine/analysis/invent/values/guesser.h"

/* Offers what turns into the wanted value, which may be of any type, as a port or an operator would convert it. */
void mw_undo_conversion(const mw_guesser *guesser);
