#include "engine/analysis/profile/pattern.h"

#include "engine/analysis/profile/excerpt.h"
#include "engine/base/bytes.h"
#include "engine/base/utf8.h"

#include <utf8proc.h>

enum { SPELT_LETTERS = 3, LONGEST = 40, FIRST_BEYOND_ASCII = 0x80 };

/* 0 for a character that stands for itself. */
static char class_of(int32_t character)
{
    if (MW_LIKELY(character < FIRST_BEYOND_ASCII))
        return (char)(character >= 'a' && character <= 'z'   ? 'a'
                      : character >= '0' && character <= '9' ? '9'
                      : character >= 'A' && character <= 'Z' ? 'A'
                                                             : 0);
    utf8proc_category_t category = utf8proc_category(character);
    if (category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LT)
        return 'A';
    return category >= UTF8PROC_CATEGORY_LL && category <= UTF8PROC_CATEGORY_ME ? 'a' : 0;
}

mw_str mw_text_pattern(mw_str text, char *room)
{
    bool is_cut = text.size > MW_EXCERPT_BYTES;
    if (is_cut)
        text.size = mw_utf8_valid_size((mw_str){text.data, MW_EXCERPT_BYTES});
    char *at = room, last = 0;
    for (size_t run = 0; text.size && at - room < LONGEST;) {
        const char *start = text.data;
        int32_t character = (unsigned char)*start;
        if (MW_LIKELY(character < FIRST_BEYOND_ASCII))
            text = (mw_str){start + 1, text.size - 1};
        else
            character = mw_utf8_take(&text);
        char class = class_of(character);
        run = class == last ? run + 1 : 1;
        last = class;
        if (!class)
            at = mw_put_text(at, (mw_str){start, (size_t)(text.data - start)});
        else if (class == '9' || run <= SPELT_LETTERS)
            *at++ = class;
        else if (run == SPELT_LETTERS + 1)
            at = mw_put_text(at - (SPELT_LETTERS - 1), mw_str_of("…"));
    }
    if (is_cut || text.size)
        at = mw_put_text(at, mw_str_of("..."));
    return (mw_str){room, (size_t)(at - room)};
}
