/* As much of a file's layout as is needed to read one of its records again without the file. */
#pragma once

#include "engine/io/formats/delimited/reading/header.h"

const char *mw_csv_layout_note(mw_arena *arena, const mw_ports *ports, const mw_csv_layout *layout);
/* False unless the note was made for ports of these names. */
bool mw_csv_layout_from_note(mw_arena *arena, const char *note, const mw_ports *ports, const mw_dialect *dialect,
                             mw_csv_layout *layout);
