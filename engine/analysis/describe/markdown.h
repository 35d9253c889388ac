/* Writing users' text into Markdown so that it stays text. Control characters are spelt out. */
#pragma once

#include "engine/base/buffer.h"

/* On one line, for a paragraph, a heading or a table's cell. Passwords are hidden. Each accepts NULL, and then adds
 * nothing. */
void mw_markdown_text(mw_buf *out, const char *text);
/* As code: outside a table, and in one. */
void mw_markdown_code(mw_buf *out, const char *text);
void mw_markdown_cell_code(mw_buf *out, const char *text);
/* For a label in Mermaid's double quotes. */
void mw_mermaid_text(mw_buf *out, const char *text);

/* A fenced block, with the text's own lines. */
void mw_markdown_block(mw_buf *out, const char *language, const char *text);
