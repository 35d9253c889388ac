#include "engine/convert/powercenter/state/text.h"

#include "engine/base/password.h"
#include "engine/base/utf8.h"
#include "engine/base/words.h"

#include <ctype.h>

static size_t word_size(const char *text)
{
    size_t size = 0;
    while (mw_is_word_byte(text[size]))
        size++;
    return size;
}

mw_pc_words mw_pc_words_of(mw_pc_conversion *c, const char *text)
{
    mw_pc_words words = {.text = text};
    for (size_t size; *text; text += MW_MAX(size, 1))
        if ((size = word_size(text)))
            mw_name_index_add(c->arena, &words.index, mw_str_copy(c->arena, (mw_str){text, size}), 0);
    return words;
}

bool mw_pc_has_word(const mw_pc_words *words, const char *name)
{
    return name[word_size(name)] ? mw_find_word(words->text, name) != NULL
                                 : mw_name_index_find(&words->index, mw_str_of(name), &(size_t){0});
}

bool mw_pc_is_secret(mw_pc_conversion *c, const char *name, const char *value)
{
    /* Any of the name's words may tell, as in PWD_HR and PasswordOfHr. */
    for (size_t end = 1; name[end - 1]; end++)
        if (!islower((unsigned char)name[end]) && mw_is_password_name((mw_str){name, end}))
            return true;
    return mw_find_passwords(c->arena, value).count > 0;
}

const char *mw_pc_tidy(mw_pc_conversion *c, const char *text)
{
    mw_str trimmed = mw_str_trim(mw_str_of(text));
    mw_buf out = {0};
    for (size_t i = 0; i < trimmed.size; i++)
        if (trimmed.data[i] != '\r')
            mw_buf_add_byte(&out, trimmed.data[i]);
        else if (trimmed.data[i + 1] != '\n')
            mw_buf_add_byte(&out, '\n');
    return mw_buf_finish(&out, c->arena);
}

mw_str mw_pc_leading_name(const char *text)
{
    mw_str name = {text, 0};
    while (text[name.size]) {
        mw_str rest = {text + name.size, strnlen(text + name.size, sizeof(int32_t))};
        int32_t character = mw_utf8_take(&rest);
        if (character == '$' || !(name.size ? mw_name_continues_with(character) : mw_name_starts_with(character)))
            break;
        name.size = (size_t)(rest.data - text);
    }
    return name;
}
