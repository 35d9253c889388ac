/* Text as a terminal may safely show it. */
#include "widgets/text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>
#include <wchar.h>

enum { ASCII_END = 0x80, BASIC_PLANE_END = 0x10000 };

static bool ascii_only;

static const struct {
    const wchar_t *characters;
    char stand_in;
} stand_ins[] = {
    {L"─", '-'},  {L"│", '|'},      {L"┌┐└┘├┤┬┴┼", '+'}, {L"▶▸→›", '>'}, {L"◀←‹", '<'}, {L"↑▲", '^'},
    {L"↓▼", 'v'}, {L"┃█▉▊▋▌", '#'}, {L"▍▎▏", ':'},       {L"·░", '.'},   {L"…", '~'},   {L"✓", '+'},
    {L"✗", 'x'},  {L"●", '*'},      {L"␣", '_'},         {L"–", '-'},    {L"━", '='},   {L"┏┓┗┛┣┫┳┻╋", '#'},
    {L"╌", '.'},  {L"╎", ':'},      {L"▁▂", '_'},        {L"▃▄", '-'},   {L"▅▆▇", '='},
};

static void (*out_of_memory_handler)(void);

void wg_on_out_of_memory(void (*handler)(void))
{
    out_of_memory_handler = handler;
}

_Noreturn void wg_out_of_memory(void)
{
    if (out_of_memory_handler)
        out_of_memory_handler();
    abort();
}

void *wg_realloc(void *memory, size_t size)
{
    void *grown = realloc(memory, size ? size : 1);
    if (!grown)
        wg_out_of_memory();
    return grown;
}

void wg_string_splice(wg_string *string, size_t start, size_t end, const char *text, size_t size)
{
    size_t new_size = string->size - (end - start) + size;
    if (!string->data || new_size >= string->capacity) {
        string->capacity = 2 * new_size + 1;
        string->data = wg_realloc(string->data, string->capacity);
    }
    memmove(string->data + start + size, string->data + end, string->size - end);
    memcpy(string->data + start, text, size);
    string->size = new_size;
    string->data[new_size] = '\0';
}

void wg_string_add(wg_string *string, const char *text, size_t size)
{
    wg_string_splice(string, string->size, string->size, text, size);
}

void wg_string_set(wg_string *string, const char *text)
{
    wg_string_splice(string, 0, string->size, text, strlen(text));
}

const char *wg_string_text(const wg_string *string)
{
    return string->data ? string->data : "";
}

void wg_string_free(wg_string *string)
{
    free(string->data);
    *string = (wg_string){0};
}

void wg_set_ascii(bool ascii)
{
    ascii_only = ascii;
}

bool wg_is_ascii(void)
{
    return ascii_only;
}

static wg_glyph plain(char character, size_t size)
{
    return (wg_glyph){.size = size, .width = 1, .shown = {character}};
}

static wg_glyph spelt(const char *format, unsigned value, size_t size)
{
    wg_glyph glyph = {.size = size, .spelt = true};
    glyph.width = snprintf(glyph.shown, sizeof glyph.shown, format, value);
    return glyph;
}

static wg_glyph control(char character, wg_reading reading)
{
    static const char named[] = "\n\r\t", letters[] = "nrt";
    const char *found = character ? strchr(named, character) : NULL;
    if (!found)
        return spelt("\\x%02x", (unsigned)character, 1);
    return reading == WG_PROSE ? plain(' ', 1) : spelt("\\%c", (unsigned)letters[found - named], 1);
}

/* Format characters reorder or join their neighbours; odd spaces pass for plain ones. */
static bool is_hidden(int32_t character)
{
    utf8proc_category_t category = utf8proc_category(character);
    return category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL ||
           category == UTF8PROC_CATEGORY_ZP;
}

wg_glyph wg_glyph_at(const char *text, size_t size, wg_reading reading)
{
    unsigned char first = (unsigned char)*text;
    if (first < ASCII_END)
        return first >= ' ' && first <= '~' ? plain(*text, 1) : control(*text, reading);

    int32_t character = 0;
    utf8proc_ssize_t taken = utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)size, &character);
    if (taken <= 0)
        return spelt("\\x%02x", first, 1);
    if (ascii_only && reading == WG_PROSE)
        for (size_t i = 0; i < WG_COUNT(stand_ins); i++)
            if (wcschr(stand_ins[i].characters, character))
                return plain(stand_ins[i].stand_in, (size_t)taken);

    wg_glyph glyph = {.size = (size_t)taken, .width = wcwidth(character)};
    if (ascii_only || glyph.width < 0 || is_hidden(character))
        return spelt(character < BASIC_PLANE_END ? "\\u%04x" : "\\U%06x", (unsigned)character, glyph.size);
    memcpy(glyph.shown, text, glyph.size);
    return glyph;
}

int wg_measure(const char *text, size_t size, wg_reading reading, int limit)
{
    int width = 0;
    for (size_t at = 0; at < size && width <= limit;) {
        wg_glyph glyph = wg_glyph_at(text + at, size - at, reading);
        width += glyph.width;
        at += glyph.size;
    }
    return width;
}

int wg_width(const char *text)
{
    return wg_measure(text, strlen(text), WG_PROSE, INT_MAX / 2);
}

size_t wg_wrap(const char *text, size_t size, int width)
{
    size_t after_space = 0;
    int used = 0;
    for (size_t at = 0; at < size;) {
        if (text[at] == '\n' || (text[at] == ' ' && used >= width))
            return at + 1;
        wg_glyph glyph = wg_glyph_at(text + at, size - at, WG_PROSE);
        used += glyph.width;
        if (used > width && at > 0)
            return after_space ? after_space : at;
        if (text[at] == ' ')
            after_space = at + 1;
        at += glyph.size;
    }
    return size;
}

static int32_t take_lower(const char **text)
{
    int32_t character = 0;
    utf8proc_ssize_t taken = utf8proc_iterate((const uint8_t *)*text, -1, &character);
    if (taken <= 0)
        return -(unsigned char)*(*text)++;
    *text += taken;
    return utf8proc_tolower(character);
}

bool wg_starts_with(const char *text, const char *part)
{
    while (*part)
        if (!*text || take_lower(&text) != take_lower(&part))
            return false;
    return true;
}

bool wg_contains(const char *text, const char *part)
{
    for (; *text; take_lower(&text))
        if (wg_starts_with(text, part))
            return true;
    return !*part;
}
