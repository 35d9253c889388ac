/* Changing text by characters, within a limit. */
#include "engine/analysis/invent/values/text_edits.h"

#include "engine/expr/functions/letters.h"
#include "engine/value/dates/scan.h"

enum { DIGITS = 10, LETTERS = 26 };

static const mw_str nothing = {"", 0};

static mw_str cut_to_bytes(mw_str text, size_t size)
{
    if (text.size <= size)
        return text.size ? text : nothing;
    while (size && !mw_starts_character(text.data[size]))
        size--;
    return (mw_str){text.data, size};
}

mw_str mw_text_limited(mw_str text)
{
    return cut_to_bytes(text, MW_LONGEST_GUESS);
}

mw_str mw_text_from(mw_str text, size_t place)
{
    return mw_str_after(text, mw_utf8_prefix(text, place).size);
}

mw_str mw_text_joined(mw_arena *arena, mw_str first, mw_str second, mw_str third)
{
    const mw_str parts[] = {first, second, third};
    size_t room = MW_MIN(first.size + second.size + third.size, (size_t)MW_LONGEST_GUESS), size = 0;
    char *joined = mw_alloc(arena, room + 1);
    for (size_t i = 0; i < MW_COUNT(parts); i++) {
        mw_str part = cut_to_bytes(parts[i], room - size);
        memcpy(joined + size, part.data, part.size);
        size += part.size;
    }
    return (mw_str){joined, size};
}

mw_str mw_text_repeated(mw_arena *arena, mw_str filler, size_t length)
{
    mw_buf out = {0};
    for (size_t done = 0, each = mw_utf8_length(filler); each && done < length && out.size < MW_LONGEST_GUESS;
         done += each)
        mw_buf_add_str(&out, mw_utf8_prefix(filler, length - done));
    size_t size = out.size;
    return mw_text_limited((mw_str){mw_buf_finish(&out, arena), size});
}

/* Goes by the character `beside`. The place decides each character, so that filling in two steps gives the same. */
static mw_str filled(mw_arena *arena, mw_str text, size_t length, char beside)
{
    size_t present = mw_utf8_length(text);
    if (present >= length)
        return mw_utf8_prefix(text, length);
    size_t missing = MW_MIN(length - present, (size_t)MW_LONGEST_GUESS);
    char *filling = mw_alloc(arena, missing), first_letter = beside >= 'a' && beside <= 'z' ? 'a' : 'A';
    for (size_t i = 0, place = present; i < missing; i++, place++)
        filling[i] = (char)(mw_is_digit(beside) ? '0' + (place + 1) % DIGITS : first_letter + place % LETTERS);
    return mw_text_joined(arena, text, (mw_str){filling, missing}, nothing);
}

static char last_byte(mw_str text)
{
    return text.size ? text.data[text.size - 1] : '\0';
}

mw_str mw_text_resized(mw_arena *arena, mw_str text, size_t length)
{
    return filled(arena, text, length, last_byte(text));
}

mw_str mw_text_overwritten(mw_arena *arena, mw_str text, size_t place, mw_str piece)
{
    mw_str head = filled(arena, text, place, last_byte(text.size ? text : mw_utf8_prefix(piece, 1)));
    return mw_text_joined(arena, head, piece, mw_text_from(mw_text_from(text, place), mw_utf8_length(piece)));
}

static const char *first_match(mw_str text, mw_str sought)
{
    return text.size && sought.size ? memmem(text.data, text.size, sought.data, sought.size) : NULL;
}

mw_str mw_text_replaced(mw_arena *arena, mw_str text, mw_str old, mw_str replacement)
{
    mw_buf out = {0};
    for (const char *match; out.size < MW_LONGEST_GUESS && (match = first_match(text, old));) {
        mw_buf_add(&out, text.data, (size_t)(match - text.data));
        mw_buf_add_str(&out, replacement);
        text = mw_str_after(text, (size_t)(match - text.data) + old.size);
    }
    mw_str replaced = mw_text_joined(arena, mw_buf_str(&out), text, nothing);
    mw_buf_free(&out);
    return replaced;
}

size_t mw_text_find(mw_str text, mw_str sought)
{
    const char *match = first_match(text, sought);
    return match ? mw_utf8_length((mw_str){text.data, (size_t)(match - text.data)}) : SIZE_MAX;
}

mw_str mw_text_stepped(mw_arena *arena, mw_str text, int step)
{
    text = mw_text_limited(text);
    size_t end = text.size;
    while (end && !mw_is_digit(text.data[end - 1]) && !mw_is_ascii_letter(text.data[end - 1]))
        end--;
    bool has_one = end > 0;
    char *copy = mw_str_copy(arena, has_one ? text : mw_text_overwritten(arena, text, 0, mw_str_of("A")));
    char *last = has_one ? copy + end - 1 : copy;
    int first = mw_is_digit(*last) ? '0' : *last >= 'a' ? 'a' : 'A', count = first == '0' ? DIGITS : LETTERS;
    *last = (char)(first + ((*last - first + step) % count + count) % count);
    return has_one ? (mw_str){copy, text.size} : mw_str_of(copy);
}

mw_str mw_text_of_character(mw_arena *arena, int32_t character)
{
    mw_buf out = {0};
    mw_utf8_add(&out, character);
    size_t size = out.size;
    return (mw_str){mw_buf_finish(&out, arena), size};
}
