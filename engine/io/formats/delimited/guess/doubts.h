/* Says where another reading comes close to the guess, and names the setting that settles it. */
#pragma once

#include "engine/io/formats/delimited/guess/guess.h"

/* Adds to guess->doubts. Fails where the better reading would skip a row. */
mw_status mw_weigh_doubts(mw_layout_guess *guess, const mw_parse *rival, mw_error *error);
/* Notes what is odd about the quoting as it now stands. */
void mw_note_dialect(const mw_layout_guess *guess, mw_inference *inference);
