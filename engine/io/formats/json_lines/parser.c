/* Walks one line of JSON beside the tree of paths. Numbers stay text, so they keep every digit. */
#include "engine/io/formats/json_lines/json_lines.h"

#include "engine/base/utf8.h"
#include "engine/value/numbers/digits.h"

#include <ctype.h>
#include <stdlib.h>

enum { LONGEST_PATH = 2000 };

typedef struct walker {
    const char *start, *at, *end;
    mw_split *split;
    const mw_field *fields;
    mw_json_tree *growing;        /* or NULL */
    mw_json_sightings *sightings; /* while growing */
    bool *is_seen;                /* by place; NULL while growing */
    size_t depth;
} walker;

static mw_status expected(walker *w, const char *what)
{
    w->split->ends_early = w->at == w->end;
    if (w->split->ends_early)
        return mw_row_error(w->split->error, "the line ends where %s is due; each line must hold one whole JSON value",
                            what);
    return mw_row_error(w->split->error, "the line is not JSON: %s is due at character %zu", what,
                        mw_utf8_length((mw_str){w->start, (size_t)(w->at - w->start)}) + 1);
}

/* The next byte after white space, or NUL at the end. */
static char peek(walker *w)
{
    while (w->at != w->end && (*w->at == ' ' || *w->at == '\t'))
        w->at++;
    return w->at != w->end ? *w->at : '\0';
}

static bool take_byte(walker *w, char byte)
{
    bool is_there = w->at != w->end && *w->at == byte;
    w->at += is_there;
    return is_there;
}

static bool take_token(walker *w, char byte)
{
    peek(w);
    return take_byte(w, byte);
}

static mw_status read_code_unit(walker *w, int32_t *unit)
{
    enum { DIGITS = 4, HEXADECIMAL = 16 };
    char digits[DIGITS + 1] = {0};
    for (size_t i = 0; i < DIGITS; digits[i++] = *w->at++)
        if (w->at == w->end || !isxdigit((unsigned char)*w->at))
            return expected(w, "a hexadecimal digit");
    *unit = (int32_t)strtol(digits, NULL, HEXADECIMAL);
    return MW_OK;
}

/* After the backslash. */
static mw_status read_escape(walker *w, mw_buf *out)
{
    enum { HIGH = 0xD800, LOW = 0xDC00, HALF_BITS = 10, HALVES = 1 << HALF_BITS, BEYOND = 0x10000 };
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = w->at != w->end ? memchr(letters, *w->at, sizeof letters - 1) : NULL;
    int32_t character = letter ? meanings[letter - letters] : 0, low = 0;
    if (!letter && !take_byte(w, 'u'))
        return expected(w, "an escape such as \\n or \\\\");
    if (letter)
        w->at++;
    else
        MW_TRY(read_code_unit(w, &character));
    if (character >= HIGH && character < LOW + HALVES) {
        if (character < LOW && take_byte(w, '\\') && take_byte(w, 'u'))
            MW_TRY(read_code_unit(w, &low));
        if (low < LOW || low >= LOW + HALVES)
            return expected(w, "the other half of a surrogate pair");
        character = BEYOND + ((character - HIGH) << HALF_BITS) + (low - LOW);
    }
    mw_utf8_add(out, character);
    return MW_OK;
}

static mw_str take_plain_text(walker *w)
{
    const char *start = w->at, *at = start;
    while (at != w->end && *at != '"' && *at != '\\' && (unsigned char)*at >= ' ')
        at++;
    w->at = at;
    return (mw_str){start, (size_t)(at - start)};
}

/* After the opening quote. */
static mw_status read_string(walker *w, mw_str *text)
{
    *text = take_plain_text(w);
    if (MW_LIKELY(take_byte(w, '"')))
        return MW_OK;
    /* An escape is never shorter than what it spells, so the buffer has room enough and never grows. */
    const char *close = w->at;
    while (close != w->end && *close != '"')
        close += *close == '\\' && close + 1 != w->end ? 2 : 1;
    size_t room = (size_t)(close - text->data) + 2 * sizeof(int32_t);
    mw_buf out = {.data = mw_alloc(w->split->scratch, room), .capacity = room};
    mw_buf_add_str(&out, *text);
    while (take_byte(w, '\\')) {
        MW_TRY(read_escape(w, &out));
        mw_buf_add_str(&out, take_plain_text(w));
    }
    *text = mw_buf_str(&out);
    return take_byte(w, '"') ? MW_OK : expected(w, "a closing quote, or an escape for a control character,");
}

static mw_status pass_digits(walker *w)
{
    const char *start = w->at;
    while (w->at != w->end && mw_is_digit(*w->at))
        w->at++;
    return w->at != start ? MW_OK : expected(w, "a digit");
}

static mw_status pass_number(walker *w)
{
    take_byte(w, '-');
    if (!take_byte(w, '0'))
        MW_TRY(pass_digits(w));
    if (take_byte(w, '.'))
        MW_TRY(pass_digits(w));
    if (!take_byte(w, 'e') && !take_byte(w, 'E'))
        return MW_OK;
    if (!take_byte(w, '-'))
        take_byte(w, '+');
    return pass_digits(w);
}

static mw_status pass_word(walker *w, const char *word)
{
    for (const char *letter = word; *letter; letter++)
        if (!take_byte(w, *letter))
            return expected(w, mw_printf(w->split->scratch, "the rest of %s", word));
    return MW_OK;
}

mw_status mw_json_check_size(const mw_json_tree *tree, mw_error *error)
{
    return tree->places > MW_MAX_COLUMNS + 1
               ? mw_fail(error, "there are more members than the limit of %d", MW_MAX_COLUMNS)
               : MW_OK;
}

static mw_status read_value(walker *w, mw_json_place *place);

/* Keys mostly come in the same order, so the one after the last found is tried first. */
static mw_json_place *find_member(walker *w, mw_json_place *place, mw_str key, size_t *next)
{
    size_t at;
    mw_json_place *found = *next < place->members.count ? place->members.items[*next] : NULL;
    if (!found || !mw_str_equal(found->key, key))
        found = w->growing ? mw_json_add_member(w->growing, place, key) : mw_json_find_member(place, key, &at);
    *next = found ? found->rank + 1 : *next;
    return found;
}

static mw_status read_members(walker *w, mw_json_place *place)
{
    size_t next = 0, path_size = w->growing && place ? strlen(place->path) : 0;
    if (take_token(w, '}'))
        return MW_OK;
    do {
        mw_str key;
        if (!take_token(w, '"'))
            return expected(w, "a key in double quotes");
        MW_TRY(read_string(w, &key));
        if (w->growing && place && path_size + key.size > LONGEST_PATH)
            return mw_fail(w->split->error, "the path of a member is longer than the limit of %d bytes", LONGEST_PATH);
        if (!take_token(w, ':'))
            return expected(w, "a colon");
        MW_TRY(read_value(w, place ? find_member(w, place, key, &next) : NULL));
        if (w->growing)
            MW_TRY(mw_json_check_size(w->growing, w->split->error));
    } while (take_token(w, ','));
    return take_token(w, '}') ? MW_OK : expected(w, "a comma or }");
}

static mw_status read_items(walker *w, const mw_json_place *place)
{
    size_t index = 0;
    if (take_token(w, ']'))
        return MW_OK;
    do {
        mw_json_place *found = NULL;
        for (size_t i = 0; place && !found && i < place->items.count; i++)
            found = place->items.items[i]->index == index ? place->items.items[i] : NULL;
        index++;
        MW_TRY(read_value(w, found));
    } while (take_token(w, ','));
    return take_token(w, ']') ? MW_OK : expected(w, "a comma or ]");
}

static mw_status read_nested(walker *w, mw_json_place *place)
{
    if (++w->depth > MW_JSON_MOST_DEPTH)
        return mw_row_error(w->split->error, "the value is nested deeper than the limit of %d", MW_JSON_MOST_DEPTH);
    MW_TRY(*w->at++ == '{' ? read_members(w, place) : read_items(w, place));
    w->depth--;
    return MW_OK;
}

/* A declared number reads "731" and true. A guessed type must not, so it is given the JSON itself, which it refuses,
 * unless it is an amount: only a JSON string can hold a currency. */
static mw_str text_for(const mw_field *field, mw_str json, mw_str text)
{
    bool is_number = mw_type_is_numeric(field->datatype.type);
    if (field->is_guessed)
        return (is_number && !(field->currency && field->datatype.type != MW_INTEGER)) || !mw_field_trim(text).size
                   ? json
                   : text;
    char first = json.data[0];
    return is_number && (first == 't' || first == 'f') ? mw_str_of(first == 't' ? "1" : "0") : text;
}

/* `json` is the value as it is spelt, whose first byte tells its kind. */
static mw_status give_to_ports(walker *w, const mw_json_place *place, mw_str json, mw_str text)
{
    char first = json.data[0];
    if (w->is_seen[place->number])
        return mw_row_error(w->split->error, "%s stands twice in its object", place->path);
    w->is_seen[place->number] = true;
    if (first == 'n')
        return MW_OK;
    if (!place->ports.count && !(first == '{' ? place->members.count : first == '[' && place->items.count))
        return mw_row_error(w->split->error, "%s is not %s, as the paths of the ports expect",
                            *place->path ? place->path : "the line", place->members.count ? "an object" : "an array");
    MW_EACH (port, &place->ports)
        w->split->texts[*port] = text_for(&w->fields[*port], json, text);
    return MW_OK;
}

static mw_status read_value(walker *w, mw_json_place *place)
{
    char first = peek(w);
    mw_str text = {w->at, 0}, json = text;
    if (take_byte(w, '"'))
        MW_TRY(read_string(w, &text));
    else if (first == '{' || first == '[')
        MW_TRY(read_nested(w, place));
    else if (first == '-' || mw_is_digit(first))
        MW_TRY(pass_number(w));
    else if (first == 't' || first == 'f' || first == 'n')
        MW_TRY(pass_word(w, first == 't' ? "true" : first == 'f' ? "false" : "null"));
    else
        return expected(w, first == 'N' || first == 'I' ? "a value, which NaN and Infinity are not," : "a value");
    json.size = (size_t)(w->at - json.data);
    text = first == '"' ? text : json;
    if (!place || !w->growing)
        return place ? give_to_ports(w, place, json, text) : MW_OK;
    MW_PUSH(w->growing->arena, w->sightings, {place->number, first, text});
    return MW_OK;
}

static mw_status walk(walker *w, mw_json_place *root, mw_str line)
{
    w->start = w->at = line.data;
    w->end = line.data + line.size;
    MW_TRY(read_value(w, root));
    peek(w);
    return w->at == w->end ? MW_OK : expected(w, "the end of the line");
}

mw_status mw_json_split(const mw_json_tree *tree, const mw_field *fields, mw_str line, mw_split *split)
{
    walker w = {.split = split, .fields = fields, .is_seen = MW_NEW_ARRAY(split->scratch, bool, tree->places)};
    return walk(&w, tree->root, line);
}

mw_status mw_json_explore(mw_json_tree *tree, mw_str line, mw_split *split, mw_json_sightings *sightings)
{
    walker w = {.split = split, .growing = tree, .sightings = sightings};
    sightings->count = 0;
    return walk(&w, tree->root, line);
}
