#include "engine/base/words.h"

#include <ctype.h>
#include <strings.h>

bool mw_is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || byte == '#' || !isascii((unsigned char)byte);
}

const char *mw_find_word(const char *text, const char *word)
{
    size_t size = strlen(word);
    for (const char *at = text; size && (at = strcasestr(at, word)); at++)
        if ((at == text || !mw_is_word_byte(at[-1])) && !mw_is_word_byte(at[size]))
            return at;
    return NULL;
}

bool mw_is_listed(mw_str word, const char *list)
{
    for (size_t size; *list; list += size + (list[size] == ' ')) {
        size = strcspn(list, " ");
        if (size == word.size && strncasecmp(list, word.data, size) == 0)
            return true;
    }
    return false;
}
