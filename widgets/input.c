/* Bytes from a terminal into keys, clicks and pastes. */
#include "widgets/input.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

enum {
    ESCAPE_MS = 25,    /* tells the Esc key from the start of a sequence */
    SEQUENCE_MS = 400, /* a slow link may split a sequence or a character */
    PASTE_MS = 3000,   /* a paste whose end never comes must not hold the keyboard */
    SEQUENCE_MAX = 32,
    NUMBERS_MAX = 3,
    MOUSE_OFFSET = 32, /* added to each byte of the old mouse protocol */
    MOUSE_MODIFIERS = 4 | 8 | 16,
    WHEEL_UP = 64,
    WHEEL_DOWN = 65,
    MODIFIER_ALT = 3,
    MODIFIER_CTRL = 5,
};

static const char paste_start[] = "\033[200~", paste_end[] = "\033[201~";

/* The number in ESC [ n ~. */
static const wg_key numbered_keys[] = {
    [1] = WG_HOME,      [2] = WG_INSERT, [3] = WG_DELETE, [4] = WG_END,    [5] = WG_PAGE_UP,
    [6] = WG_PAGE_DOWN, [7] = WG_HOME,   [8] = WG_END,    [11] = WG_F(1),  [12] = WG_F(2),
    [13] = WG_F(3),     [14] = WG_F(4),  [15] = WG_F(5),  [17] = WG_F(6),  [18] = WG_F(7),
    [19] = WG_F(8),     [20] = WG_F(9),  [21] = WG_F(10), [23] = WG_F(11), [24] = WG_F(12),
};

/* The letter that ends ESC [ or ESC O. */
static const wg_key lettered_keys['~' + 1] = {
    ['A'] = WG_UP,   ['B'] = WG_DOWN,  ['C'] = WG_RIGHT,   ['D'] = WG_LEFT,       ['H'] = WG_HOME,
    ['F'] = WG_END,  ['M'] = WG_ENTER, ['Z'] = WG_BACKTAB, ['P'] = WG_F(1),       ['Q'] = WG_F(2),
    ['R'] = WG_F(3), ['S'] = WG_F(4),  ['w'] = WG_END,     ['c'] = WG_WORD_RIGHT, ['d'] = WG_WORD_LEFT,
};

/* Keys that are sent as ESC and another key. Any other such pair is Esc, typed just before that key. */
static const struct {
    const char *after_escape;
    wg_key key;
} escaped_keys[] = {
    {"b", WG_WORD_LEFT},           {"f", WG_WORD_RIGHT},        {"d", WG_DELETE_WORD_RIGHT},
    {"\177", WG_DELETE_WORD_LEFT}, {"\b", WG_DELETE_WORD_LEFT}, {"\t", WG_BACKTAB}, /* the Linux console */
    {"\033[D", WG_WORD_LEFT}, /* Alt and an arrow in PuTTY and rxvt */
    {"\033[C", WG_WORD_RIGHT},
};

/* Each decode_ function returns the bytes that it took, or 0 when it needs more. */

static size_t key_event(wg_event *event, wg_key key, size_t taken)
{
    *event = (wg_event){.type = key ? WG_KEY : WG_NOTHING, .key = key};
    return taken;
}

static size_t mouse_event(wg_event *event, int button, int column, int line, size_t taken)
{
    button &= ~MOUSE_MODIFIERS;
    *event = (wg_event){.x = column - 1, .y = line - 1};
    if (button == 0) {
        event->type = WG_CLICK;
    } else if (button == WHEEL_UP || button == WHEEL_DOWN) {
        event->type = WG_WHEEL;
        event->key = button == WHEEL_UP ? WG_UP : WG_DOWN;
    }
    return taken;
}

static size_t decode_paste(wg_decoder *decoder, const char *bytes, size_t size, bool timed_out, wg_event *event)
{
    const char *end = memmem(bytes, size, paste_end, strlen(paste_end));
    if (!end && !timed_out)
        return 0;
    const char *stop = end ? end : bytes + size;
    for (const char *at = bytes + strlen(paste_start); at < stop; at++)
        if (*at && !(*at == '\n' && at[-1] == '\r'))
            wg_string_add(&decoder->text, *at == '\r' ? "\n" : at, 1);
    *event = (wg_event){.type = WG_PASTE, .text = wg_string_text(&decoder->text)};
    return end ? (size_t)(end - bytes) + strlen(paste_end) : size;
}

static wg_key sequence_key(unsigned char last, const int *numbers)
{
    if (last == 'u') /* terminals that report keys by code point */
        return numbers[0] == WG_ESCAPE ? WG_ESCAPE : 0;
    if (last == '~' || last == '$' || last == '^' || last == '@') /* rxvt's for Shift, Ctrl and both */
        return (size_t)numbers[0] < WG_COUNT(numbered_keys) ? numbered_keys[numbers[0]] : 0;
    wg_key key = last < WG_COUNT(lettered_keys) ? lettered_keys[last] : 0;
    bool by_word = numbers[1] == MODIFIER_CTRL || numbers[1] == MODIFIER_ALT;
    return by_word && key == WG_LEFT ? WG_WORD_LEFT : by_word && key == WG_RIGHT ? WG_WORD_RIGHT : key;
}

/* ESC [ or ESC O, numbers, and a closing character. */
static size_t decode_sequence(const unsigned char *bytes, size_t size, wg_event *event)
{
    bool bracket = bytes[1] == '[';
    if (size > 2 && bracket && bytes[2] == '[') /* the Linux console's F1 to F5 */
        return size < 4 ? 0 : key_event(event, bytes[3] >= 'A' && bytes[3] <= 'E' ? WG_F1 + bytes[3] - 'A' : 0, 4);
    if (size > 2 && bracket && bytes[2] == 'M')
        return size < 6
                   ? 0
                   : mouse_event(event, bytes[3] - MOUSE_OFFSET, bytes[4] - MOUSE_OFFSET, bytes[5] - MOUSE_OFFSET, 6);

    int numbers[NUMBERS_MAX] = {0};
    size_t count = 0;
    for (size_t at = 2; at < size; at++) {
        unsigned char byte = bytes[at];
        if (byte < ' ' || at == SEQUENCE_MAX)
            return key_event(event, 0, at);
        if (byte >= '@' && bytes[2] == '<')
            return byte == 'M' ? mouse_event(event, numbers[0], numbers[1], numbers[2], at + 1)
                               : key_event(event, 0, at + 1);
        if (byte >= '@' || byte == '$')
            return key_event(event, sequence_key(byte, numbers), at + 1);
        if (byte == ';')
            count++;
        else if (byte >= '0' && byte <= '9' && count < NUMBERS_MAX && numbers[count] < INT16_MAX)
            numbers[count] = numbers[count] * 10 + byte - '0';
    }
    return 0;
}

static size_t decode_escape(wg_decoder *decoder, const char *bytes, size_t size, bool timed_out, wg_event *event)
{
    if (strncmp(bytes, paste_start, strlen(paste_start)) == 0)
        return decode_paste(decoder, bytes, size, timed_out, event);
    unsigned char second = (unsigned char)bytes[1];
    if (size == 1 || second == '[' || second == 'O') {
        size_t taken = size > 1 ? decode_sequence((const unsigned char *)bytes, size, event) : 0;
        if (taken || !timed_out)
            return taken;
        return size > 2 ? key_event(event, 0, size) : key_event(event, WG_ESCAPE, 1);
    }
    for (size_t i = 0; i < WG_COUNT(escaped_keys); i++) {
        size_t whole = 1 + strlen(escaped_keys[i].after_escape);
        if (memcmp(bytes + 1, escaped_keys[i].after_escape, WG_MIN(size, whole) - 1) != 0)
            continue;
        if (size >= whole)
            return key_event(event, escaped_keys[i].key, whole);
        if (!timed_out)
            return 0;
    }
    return key_event(event, WG_ESCAPE, 1);
}

static size_t decode_character(wg_decoder *decoder, const char *bytes, size_t size, bool timed_out, wg_event *event)
{
    const uint8_t *text = (const uint8_t *)bytes;
    wg_key key = 0;
    utf8proc_ssize_t taken = utf8proc_iterate(text, (utf8proc_ssize_t)size, &key);
    if (taken <= 0) {
        bool may_grow = size < (size_t)utf8proc_utf8class[*text] && (size == 1 || !utf8proc_utf8class[text[size - 1]]);
        return may_grow && !timed_out ? 0 : key_event(event, 0, 1);
    }
    key_event(event, key == '\b' ? WG_BACKSPACE : key, 0);
    if (utf8proc_category(key) != UTF8PROC_CATEGORY_CC) {
        wg_string_add(&decoder->text, bytes, (size_t)taken);
        event->text = wg_string_text(&decoder->text);
    }
    return (size_t)taken;
}

void wg_decoder_feed(wg_decoder *decoder, const char *bytes, size_t size)
{
    wg_string_splice(&decoder->bytes, 0, decoder->used, "", 0);
    decoder->used = 0;
    wg_string_add(&decoder->bytes, bytes, size);
}

bool wg_decoder_skip_past(wg_decoder *decoder, char byte)
{
    for (size_t at = decoder->used; at < decoder->bytes.size; at++)
        if (decoder->bytes.data[at] == byte) {
            decoder->used = at + 1;
            return true;
        }
    return false;
}

bool wg_decoder_next(wg_decoder *decoder, bool timed_out, wg_event *event)
{
    while (decoder->used < decoder->bytes.size) {
        const char *bytes = decoder->bytes.data + decoder->used;
        size_t size = decoder->bytes.size - decoder->used;
        wg_string_set(&decoder->text, "");
        size_t taken = (*bytes == WG_ESCAPE ? decode_escape : decode_character)(decoder, bytes, size, timed_out, event);
        if (!taken)
            return false;
        decoder->used += taken;
        if (event->type != WG_NOTHING)
            return true;
    }
    return false;
}

int wg_decoder_patience(const wg_decoder *decoder)
{
    const char *held = wg_string_text(&decoder->bytes) + decoder->used;
    size_t size = decoder->bytes.size - decoder->used;
    if (size == 0)
        return -1;
    if (strspn(held, "\033") == size)
        return ESCAPE_MS;
    return strncmp(held, paste_start, strlen(paste_start)) == 0 ? PASTE_MS : SEQUENCE_MS;
}

void wg_decoder_free(wg_decoder *decoder)
{
    wg_string_free(&decoder->bytes);
    wg_string_free(&decoder->text);
    decoder->used = 0;
}

wg_key_name wg_name_of_key(wg_key key)
{
    static const struct {
        wg_key key;
        wg_key_name name;
    } names[] = {
        {WG_TAB, {"Tab"}},        {WG_ENTER, {"Enter"}}, {WG_ESCAPE, {"Esc"}}, {WG_BACKSPACE, {"Backspace"}},
        {' ', {"Space"}},         {WG_UP, {"↑"}},        {WG_DOWN, {"↓"}},     {WG_LEFT, {"←"}},
        {WG_RIGHT, {"→"}},        {WG_HOME, {"Home"}},   {WG_END, {"End"}},    {WG_PAGE_UP, {"PgUp"}},
        {WG_PAGE_DOWN, {"PgDn"}}, {WG_INSERT, {"Ins"}},  {WG_DELETE, {"Del"}}, {WG_BACKTAB, {"Shift-Tab"}},
    };
    for (size_t i = 0; i < WG_COUNT(names); i++)
        if (names[i].key == key)
            return names[i].name;
    wg_key_name name = {0};
    if (key >= WG_F1)
        snprintf(name.text, sizeof name.text, "F%d", key - WG_F1 + 1);
    else if (key < ' ')
        snprintf(name.text, sizeof name.text, "Ctrl-%c", key + '@');
    else if (key < WG_UP)
        utf8proc_encode_char(key, (uint8_t *)name.text);
    return name;
}
