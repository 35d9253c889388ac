/* Writes one field so that it reads back as it was. */
#pragma once

#include "engine/base/bytes.h"
#include "engine/io/formats/delimited/dialect/split.h"

#include <limits.h>

typedef struct mw_quoter {
    mw_dialect dialect;
    char delimiters[MW_BYTES]; /* its first byte, over and over */
    bool is_special[UCHAR_MAX + 1];
} mw_quoter;

void mw_quoter_init(mw_quoter *quoter, const mw_dialect *dialect);
/* Whether the text would not read back if it were written as it is. */
bool mw_needs_quoting(const mw_quoter *quoter, mw_str text);

static inline mw_bytes mw_special_bytes(const mw_quoter *quoter, mw_bytes bytes)
{
    return (bytes == mw_bytes_at(quoter->delimiters)) | (bytes == '"') | (bytes == '\n') | (bytes == '\r');
}

/* For a dialect with a one-byte delimiter, double quotes and no escape. Copies text and returns the byte after it, or
 * NULL if it needs quoting. */
static inline char *mw_put_unquoted(char *to, const mw_quoter *quoter, mw_str text)
{
    mw_bytes found = {0};
    if (MW_LIKELY(mw_is_short(text.size))) {
        found = mw_special_bytes(quoter, mw_short_load(text));
        mw_put_text(to, text);
    } else if (text.size < MW_QUARTER) {
        return mw_needs_quoting(quoter, text) ? NULL : mw_put_text(to, text);
    } else {
        for (size_t next = 0; next < text.size; next += MW_BYTES) {
            size_t at = MW_MIN(next, text.size - MW_BYTES);
            mw_bytes bytes = mw_bytes_at(text.data + at);
            found |= mw_special_bytes(quoter, bytes);
            memcpy(to + at, &bytes, sizeof bytes);
        }
    }
    return mw_bytes_any(found) ? NULL : to + text.size;
}

/* Within quotes if the dialect has them, and otherwise with escapes; it must have one or the other. */
void mw_add_quoted(const mw_quoter *quoter, mw_str text, mw_buf *out);
/* Whether a cell has quotes that a writer would not need to give it. */
bool mw_is_needlessly_quoted(const mw_dialect *dialect, const mw_cell *cell);
