/* Byte-order marks, by which a file names its own encoding, and small text files that are read whole. */
#pragma once

#include "engine/base/buffer.h"

enum { MW_LONGEST_MARK = 4 };

typedef struct mw_text_mark {
    const char *encoding; /* iconv's name, with the byte order; NULL: there is no mark */
    size_t size;
} mw_text_mark;

/* `start` is MW_LONGEST_MARK bytes or more, or else the whole file. */
mw_text_mark mw_text_mark_of(mw_str start);
/* Fails for a byte that contradicts the mark. The caller puts the place in front. */
mw_status mw_fail_marked(mw_error *error, const char *encoding, char byte);

/* The number, from 1, of the line on which whatever follows the text stands. */
size_t mw_line_after(mw_str text);
/* Appends the file without its mark, turned into UTF-8 from what the mark names. With no mark, it is unchanged and
 * unchecked. Messages name the file. */
mw_status mw_text_file_read(const char *path, size_t limit, mw_buf *out, mw_error *error);
/* Fails at a NUL or a byte that is not UTF-8, for a file that has no setting for its encoding. */
mw_status mw_need_utf8(mw_str text, mw_error *error);
/* Fails so, for that byte. */
mw_status mw_fail_not_utf8(mw_error *error, char byte);
