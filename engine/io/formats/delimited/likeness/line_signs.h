/* What a line shows by itself, with no rows to compare it with. */
#pragma once

#include "engine/io/formats/delimited/likeness/sample.h"
#include "engine/io/headings/words.h"

static inline const mw_sampled_cell *mw_first_cell(const mw_line *line)
{
    return &line->cells[line->first];
}

bool mw_has_figure(const mw_line *line);
/* After a delimiter, as a sentence has after its commas. */
bool mw_has_spaces(const mw_line *line);
/* Whether it starts with a mark such as # or ***. */
bool mw_is_marked_as_comment(const mw_line *line);
/* As in "Account:". */
bool mw_starts_with_label(const mw_line *line);
/* Whether it starts as no value would: with a mark, a label, or words such as "End of" or "Source: the". */
bool mw_announces_remark(const mw_line *line);
bool mw_is_total(const mw_line *line);
