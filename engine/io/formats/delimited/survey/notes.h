/* Tells a person which lines a layout leaves out. `file` is NULL where the source has only one. */
#pragma once

#include "engine/io/formats/delimited/survey/rows.h"

/* `start` is the start of the file. */
void mw_note_lines_above(mw_inference *notes, const char *file, const mw_csv_layout *layout, mw_str start);
/* `line` is the footer's first, or 0 where that is not known. */
void mw_note_footer(mw_inference *notes, const char *file, const mw_footer_search *search, mw_str footer,
                    uint64_t line);
void mw_note_skipped_rows(mw_inference *notes, bool names_files, const mw_findings *found);
void mw_note_rejects(mw_inference *notes, bool names_files, const mw_findings *found);
