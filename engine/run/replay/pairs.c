#include "engine/run/replay/pairs.h"

#include "engine/base/name.h"

#include <ctype.h>
#include <stdlib.h>

enum { HEXADECIMAL = 16, DELETE = 0x7f };

static bool is_control(char byte)
{
    return (unsigned char)byte < ' ' || byte == DELETE;
}

static bool ends_word(char byte)
{
    return is_control(byte) || byte == ' ' || byte == '=' || byte == '"';
}

static bool is_word(mw_str text)
{
    for (size_t i = 0; i < text.size; i++)
        if (ends_word(text.data[i]))
            return false;
    return text.size && !mw_str_equal(text, mw_str_of("NULL"));
}

static void add_quoted(mw_buf *out, mw_str text)
{
    mw_buf_add_byte(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.data[i];
        if (byte == '\n') {
            mw_buf_add_text(out, "\\n");
        } else if (is_control(byte)) {
            mw_buf_printf(out, "\\x%02X", (unsigned)byte);
        } else {
            mw_buf_repeat(out, '\\', byte == '"' || byte == '\\');
            mw_buf_add_byte(out, byte);
        }
    }
    mw_buf_add_byte(out, '"');
}

static void add_word(mw_buf *out, mw_str text)
{
    if (is_word(text))
        mw_buf_add_str(out, text);
    else
        add_quoted(out, text);
}

mw_pair mw_pair_of_value(const char *name, const mw_value *value, mw_buf *spelling)
{
    if (value->type == MW_STRING)
        return (mw_pair){name, mw_is_raw_json(value) ? MW_PAIR_JSON : MW_PAIR_STRING, value->text};
    spelling->size = 0;
    mw_value_write(value, spelling);
    return (mw_pair){name, mw_is_null(value) ? MW_PAIR_NULL : MW_PAIR_WORD, mw_buf_str(spelling)};
}

bool mw_is_spelt_as(const mw_value *value, const mw_pair *pair)
{
    mw_buf spelling = {0};
    mw_pair own = mw_pair_of_value(NULL, value, &spelling);
    bool is_same = own.kind == pair->kind && (own.kind == MW_PAIR_NULL || mw_str_equal(own.text, pair->text));
    mw_buf_free(&spelling);
    return is_same;
}

mw_pair mw_spell_pair(mw_arena *arena, const char *name, const mw_value *value)
{
    mw_buf spelling = {0};
    mw_pair pair = mw_pair_of_value(name, value, &spelling);
    pair.text.data = mw_str_copy(arena, pair.text);
    mw_buf_free(&spelling);
    return pair;
}

void mw_pair_write(mw_buf *out, const mw_pair *pair)
{
    mw_buf_repeat(out, ' ', out->size > 0);
    add_word(out, mw_str_of(pair->name));
    mw_buf_add_text(out, pair->kind == MW_PAIR_NULL ? "=NULL" : pair->kind == MW_PAIR_JSON ? "=json" : "=");
    if (pair->kind == MW_PAIR_WORD)
        add_word(out, pair->text);
    else if (pair->kind != MW_PAIR_NULL)
        add_quoted(out, pair->text);
}

void mw_pair_write_text(mw_buf *out, const char *name, const char *text)
{
    if (text)
        mw_pair_write(out, &(mw_pair){.name = name, .text = mw_str_of(text)});
}

void mw_pair_write_sum(mw_buf *out, const char *name, uint64_t sum)
{
    if (!sum)
        return;
    char digits[2 * sizeof sum], *start = digits + sizeof digits;
    for (; sum; sum /= HEXADECIMAL)
        *--start = "0123456789abcdef"[sum % HEXADECIMAL];
    mw_pair_write(out, &(mw_pair){.name = name, .text = {start, (size_t)(digits + sizeof digits - start)}});
}

mw_str mw_pairs_spell(mw_arena *arena, const mw_pairs *pairs)
{
    mw_buf out = {0};
    MW_EACH (pair, pairs)
        mw_pair_write(&out, pair);
    return mw_str_of(mw_buf_finish(&out, arena));
}

static bool take(mw_str *rest, const char *start)
{
    size_t size = strlen(start);
    if (rest->size < size || memcmp(rest->data, start, size) != 0)
        return false;
    *rest = (mw_str){rest->data + size, rest->size - size};
    return true;
}

static char take_byte(mw_str *rest)
{
    rest->size--;
    return *rest->data++;
}

/* After the backslash. */
static bool take_escaped(mw_str *rest, mw_buf *out)
{
    if (rest->size && (rest->data[0] == '"' || rest->data[0] == '\\')) {
        mw_buf_add_byte(out, take_byte(rest));
    } else if (take(rest, "n")) {
        mw_buf_add_byte(out, '\n');
    } else if (take(rest, "x") && rest->size >= 2 && isxdigit((unsigned char)rest->data[0]) &&
               isxdigit((unsigned char)rest->data[1])) {
        char digits[3] = {0};
        digits[0] = take_byte(rest);
        digits[1] = take_byte(rest);
        mw_buf_add_byte(out, (char)strtol(digits, NULL, HEXADECIMAL));
    } else {
        return false;
    }
    return true;
}

static bool take_text(mw_arena *arena, mw_str *rest, mw_pair *pair)
{
    mw_buf text = {0};
    pair->kind = take(rest, "json\"") ? MW_PAIR_JSON : take(rest, "\"") ? MW_PAIR_STRING : MW_PAIR_WORD;
    while (pair->kind == MW_PAIR_WORD && rest->size && !ends_word(rest->data[0]))
        mw_buf_add_byte(&text, take_byte(rest));
    bool is_sound = pair->kind != MW_PAIR_WORD || text.size;
    while (pair->kind != MW_PAIR_WORD && is_sound && !take(rest, "\"")) {
        if (take(rest, "\\"))
            is_sound = take_escaped(rest, &text);
        else if ((is_sound = rest->size > 0))
            mw_buf_add_byte(&text, take_byte(rest));
    }
    pair->text.size = text.size;
    pair->text.data = mw_buf_finish(&text, arena);
    return is_sound;
}

mw_status mw_pairs_parse(mw_arena *arena, mw_str line, mw_pairs *pairs, mw_error *error)
{
    *pairs = (mw_pairs){0};
    while ((line = mw_str_trim(line)).size) {
        mw_pair name, pair;
        if (!take_text(arena, &line, &name) || !take(&line, "=") || !take_text(arena, &line, &pair))
            return mw_row_error(error, "after %.60s, a value such as 7, \"some text\" or NULL is due, as in id=7",
                                name.text.data);
        pair.name = name.text.data;
        if (pair.kind == MW_PAIR_WORD && mw_str_equal(pair.text, mw_str_of("NULL")))
            pair.kind = MW_PAIR_NULL;
        MW_PUSH(arena, pairs, pair);
    }
    return MW_OK;
}

mw_pair *mw_pairs_find(const mw_pairs *pairs, const char *name)
{
    MW_EACH (pair, pairs)
        if (mw_name_equal(pair->name, name))
            return pair;
    return NULL;
}

const char *mw_pairs_text(const mw_pairs *pairs, const char *name)
{
    const mw_pair *pair = mw_pairs_find(pairs, name);
    return pair ? pair->text.data : NULL;
}

uint64_t mw_pairs_sum(const mw_pairs *pairs, const char *name)
{
    return strtoull(mw_pairs_text(pairs, name) ?: "0", NULL, HEXADECIMAL);
}
