/* The line-based files that runs keep for themselves: saved state and journals. Each starts "mapwright KIND VERSION".
 */
#pragma once

#include "engine/base/buffer.h"

/* Takes the next line off `text`, without its LF or CRLF. False when no whole line is left. */
bool mw_line_take(mw_str *text, mw_str *line);
/* For a file that people write: the line may end in LF, CRLF, CR or nothing. */
mw_str mw_line_take_any(mw_str *text);
/* Takes what stands before the first `separator`, and that too; all of it when there is none. */
mw_str mw_line_take_field(mw_str *line, char separator);

void mw_line_add_heading(mw_buf *out, const char *kind, int version);
/* The version that the line gives, or 0 when it is not this kind's heading. */
long mw_line_heading_version(mw_str line, const char *kind);

/* Any text as part of one line: \n, \r and \\ stand for a line feed, a carriage return and a backslash. */
void mw_line_add_escaped(mw_buf *out, const char *text);
const char *mw_line_unescape(mw_arena *arena, mw_str text);
