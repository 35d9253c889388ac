/* Cuts a copybook into words. */
#include "engine/io/formats/mainframe/copybook_words.h"

#include "engine/base/utf8.h"
#include "engine/value/numbers/digits.h"

#include <ctype.h>
#include <strings.h>

enum { INDICATOR = 6, MARGIN = 72, TAB_STOP = 8, LONGEST_CONTINUED_WORD = 255 };
enum { CTRL_Z = 0x1A, NO_BREAK_SPACE = 0xA0 };

/* Every kind of blank becomes spaces, and each of the first columns one byte. */
static void spell_columns(mw_str line, mw_cobol_form form, mw_buf *out)
{
    out->size = 0;
    for (size_t column = 0; line.size && (column < MARGIN || !form.has_right_margin);) {
        const char *start = line.data;
        int32_t character = mw_utf8_take(&line);
        size_t width = character == '\t' ? TAB_STOP - column % TAB_STOP : 1;
        if (character == '\t' || character == '\f' || character == CTRL_Z || character == NO_BREAK_SPACE)
            mw_buf_repeat(out, ' ', width);
        else
            mw_buf_add(out, start, form.has_sequence_area && column < INDICATOR ? 1 : (size_t)(line.data - start));
        column += width;
    }
}

/* Whether a level number and a name start within the first columns, which then hold code and not sequence numbers. */
static bool starts_with_entry(const char *line)
{
    size_t indent = strspn(line, " "), digits = strspn(line + indent, "0123456789");
    size_t level_end = indent + digits, name = level_end + strspn(line + level_end, " ");
    return digits && digits <= 2 && name > level_end && name <= INDICATOR && isalpha((unsigned char)line[name]);
}

/* A line that does not keep to the form is taken whole, so that it is read or refused, and never dropped. */
static const char *pass_sequence_area(const char *line, bool *continues)
{
    size_t size = strlen(line);
    if (size <= INDICATOR)
        return starts_with_entry(line) && strchr(line, '.') ? line : "";
    const char *code = line + INDICATOR + 1;
    char indicator = (char)toupper((unsigned char)line[INDICATOR]);
    if (line[strspn(line, " ")] == '*' && !mw_is_digit(code[strspn(code, " ")]))
        return "";
    if (indicator == ' ')
        return code;
    if (indicator == '*')
        return "";
    if (starts_with_entry(line))
        return line;
    if (indicator == '/' || (indicator == 'D' && (!*code || *code == ' ' || mw_is_digit(*code))))
        return "";
    *continues = indicator == '-';
    return *continues ? code : line;
}

static void add_word(mw_arena *arena, mw_cobol_words *words, mw_str text, int number, bool continues)
{
    mw_cobol_word *last = continues && words->count ? &words->items[words->count - 1] : NULL;
    if (last && strcmp(last->text, ".") != 0 && strlen(last->text) <= LONGEST_CONTINUED_WORD)
        last->text = mw_printf(arena, "%s%.*s", last->text, MW_STR_ARG(text));
    else
        MW_PUSH(arena, words, {mw_str_copy(arena, text), number});
}

static void add_words(mw_arena *arena, mw_cobol_words *words, mw_str line, int number, bool continues)
{
    for (size_t at = 0, end; at < line.size; at = end + 1) {
        char quote = '\0';
        for (end = at; end < line.size && (quote || line.data[end] != ' '); end++)
            if (quote ? line.data[end] == quote : line.data[end] == '"' || line.data[end] == '\'')
                quote = quote ? '\0' : line.data[end];
        mw_str text = {line.data + at, end - at};
        if (text.size >= 2 && memcmp(text.data, "*>", 2) == 0)
            return;
        char last = text.size && !quote ? text.data[text.size - 1] : '\0';
        text.size -= last == '.' || last == ',' || last == ';';
        if (text.size)
            add_word(arena, words, text, number, continues && !at);
        if (last == '.')
            MW_PUSH(arena, words, {".", number});
    }
}

mw_cobol_words mw_copybook_words(mw_arena *arena, mw_str text, mw_cobol_form form)
{
    mw_cobol_words words = {0};
    mw_buf columns = {0};
    for (int number = 1; text.size; number++) {
        bool continues = false;
        spell_columns(mw_take_line(&text), form, &columns);
        const char *line = mw_buf_text(&columns);
        mw_str code = mw_str_trim(mw_str_of(form.has_sequence_area ? pass_sequence_area(line, &continues) : line));
        if (code.size && code.data[0] != '*' && strncasecmp(code.data, ">>SOURCE", strlen(">>SOURCE")) != 0)
            add_words(arena, &words, code, number, continues);
    }
    mw_buf_free(&columns);
    return words;
}
