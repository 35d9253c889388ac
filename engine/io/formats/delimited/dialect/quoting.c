/* Writes one field so that it reads back as it was. */
#include "engine/io/formats/delimited/dialect/quoting.h"

#include "engine/base/utf8.h"

void mw_quoter_init(mw_quoter *quoter, const mw_dialect *dialect)
{
    const char specials[] = {'\n', '\r', dialect->delimiter.data[0], dialect->quote, dialect->escape};
    *quoter = (mw_quoter){.dialect = *dialect};
    memset(quoter->delimiters, dialect->delimiter.data[0], sizeof quoter->delimiters);
    for (size_t i = 0; i < sizeof specials; i++)
        quoter->is_special[(unsigned char)specials[i]] = specials[i] != '\0';
}

/* A delimiter can also start in the text and end in the one that follows it, as || does after a|. */
static bool starts_delimiter(mw_str delimiter, mw_str text, size_t at)
{
    size_t within = MW_MIN(delimiter.size, text.size - at);
    return memcmp(text.data + at, delimiter.data, within) == 0 &&
           memcmp(delimiter.data, delimiter.data + within, delimiter.size - within) == 0;
}

static inline bool is_special_at(const mw_quoter *quoter, mw_str text, size_t at)
{
    mw_str delimiter = quoter->dialect.delimiter;
    return quoter->is_special[(unsigned char)text.data[at]] &&
           (delimiter.size == 1 || text.data[at] != delimiter.data[0] || starts_delimiter(delimiter, text, at));
}

bool mw_needs_quoting(const mw_quoter *quoter, mw_str text)
{
    for (size_t at = 0; at < text.size; at++)
        if (MW_UNLIKELY(is_special_at(quoter, text, at)))
            return true;
    return false;
}

void mw_add_quoted(const mw_quoter *quoter, mw_str text, mw_buf *out)
{
    const char quote = quoter->dialect.quote, escape = quoter->dialect.escape ? quoter->dialect.escape : quote;
    char *end = mw_buf_reserve(out, 2 * text.size + 2);
    if (quote) {
        *end++ = quote;
        for (size_t at = 0; at < text.size; at++) {
            char byte = text.data[at];
            *end = escape;
            end += byte == quote || byte == escape;
            *end++ = byte;
        }
        *end++ = quote;
    } else {
        for (size_t at = 0; at < text.size; at++) {
            if (is_special_at(quoter, text, at))
                *end++ = escape;
            *end++ = text.data[at];
        }
    }
    out->size = (size_t)(end - out->data);
}

bool mw_is_needlessly_quoted(const mw_dialect *dialect, const mw_cell *cell)
{
    mw_quoter quoter;
    mw_quoter_init(&quoter, dialect);
    mw_str text = mw_cell_text(cell);
    return cell->is_quoted && mw_utf8_skip_mark(text).size == text.size && text.size &&
           !mw_needs_quoting(&quoter, text);
}
