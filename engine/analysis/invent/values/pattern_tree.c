/* Reads a regular expression into pieces. */
#include "engine/analysis/invent/values/pattern_tree.h"

#include "engine/expr/functions/letters.h"
#include "engine/value/dates/scan.h"

#include <stdlib.h>
#include <utf8proc.h>

enum { DEEPEST = 50, COUNT_DIGITS = 6, HEXADECIMAL = 16, NO_CHARACTER = -1 };

typedef struct parser {
    mw_arena *arena;
    mw_str rest;
    size_t groups, depth;
    bool is_quoted; /* between \Q and \E */
} parser;

static bool take(parser *parse, const char *start)
{
    size_t size = strlen(start);
    bool is_there = parse->rest.size >= size && memcmp(parse->rest.data, start, size) == 0;
    mw_scan_skip(&parse->rest, is_there ? size : 0);
    return is_there;
}

/* Up to the first of `ends`, which is left. */
static mw_str take_until(parser *parse, const char *ends)
{
    mw_str taken = {parse->rest.data, 0};
    while (taken.size < parse->rest.size && !strchr(ends, taken.data[taken.size]))
        taken.size++;
    mw_scan_skip(&parse->rest, taken.size);
    return taken;
}

static void add_range(mw_character_set *set, int32_t first, int32_t last)
{
    for (int32_t code = MW_MAX(first, 0); code <= last && code < MW_FIRST_NON_ASCII; code++)
        set->ascii |= (mw_uint128)1 << code;
    if (last >= MW_FIRST_NON_ASCII && !set->other)
        set->other = first >= MW_FIRST_NON_ASCII ? first : last;
}

/* By the name of a POSIX class, an escape's letter or a Unicode category. */
static void add_class(mw_character_set *set, mw_str name, bool is_negated)
{
    static const struct {
        const char *names, *ranges;
    } classes[] = {{" d digit N Nd ", "09"},    {" w word ", "09AZaz__"}, {" s space h blank Z Zs ", "  \t\t"},
                   {" alpha L Latin ", "AZaz"}, {" upper Lu ", "AZ"},     {" lower Ll ", "az"},
                   {" alnum Xan ", "09AZaz"},   {" xdigit ", "09AFaf"},   {" punct P ", "!#%*,/:;?@"},
                   {" print ascii ", " ~"},     {" graph ", "!~"},        {" cntrl v R C Cc ", "\n\r"}};
    char word[MW_DECIMAL_DIGITS] = " ";
    if (name.size + 3 > sizeof word)
        return;
    memcpy(mempcpy(word + 1, name.data, name.size), " ", 2);
    mw_character_set members = {0};
    for (size_t i = 0; i < MW_COUNT(classes); i++)
        for (const char *range = classes[i].ranges; *range && strstr(classes[i].names, word); range += 2)
            add_range(&members, range[0], range[1]);
    set->ascii |= is_negated ? ~members.ascii : members.ascii;
}

/* In braces, or else of this many bytes. */
static mw_str take_argument(parser *parse, size_t size)
{
    mw_str argument = mw_utf8_prefix(parse->rest, size);
    if (take(parse, "{")) {
        argument = take_until(parse, "}");
        take(parse, "}");
    } else {
        mw_scan_skip(&parse->rest, argument.size);
    }
    return argument;
}

/* A character, which may be escaped. A class such as \d is added to the set instead, and gives NO_CHARACTER. */
static int32_t take_character(parser *parse, mw_character_set *set)
{
    static const char controls[] = "t\tn\nr\rf\f";
    int32_t code = mw_utf8_take(&parse->rest);
    if (code != '\\' || !parse->rest.size)
        return code;
    code = mw_utf8_take(&parse->rest);
    if (code >= MW_FIRST_NON_ASCII || !mw_is_ascii_letter((char)code))
        return code;
    if (strchr(controls, code))
        return strchr(controls, code)[1];
    if (code == 'x') {
        long number = strtol(mw_str_copy(parse->arena, take_argument(parse, 2)), NULL, HEXADECIMAL);
        return number >= 0 && number <= INT32_MAX && utf8proc_codepoint_valid((int32_t)number) ? (int32_t)number : '?';
    }
    char letter = (char)mw_lower(code);
    add_class(set, letter == 'p' ? take_argument(parse, 1) : (mw_str){&letter, 1}, letter != code);
    return NO_CHARACTER;
}

static mw_character_set take_brackets(parser *parse)
{
    mw_character_set set = {0};
    bool is_negated = take(parse, "^");
    for (bool is_first = true; parse->rest.size && (is_first || !take(parse, "]")); is_first = false) {
        if (take(parse, "[:")) {
            bool is_opposite = take(parse, "^");
            add_class(&set, take_until(parse, ":"), is_opposite);
            take(parse, ":]");
            continue;
        }
        int32_t first = take_character(parse, &set), last = first;
        if (first != NO_CHARACTER && parse->rest.size > 1 && parse->rest.data[1] != ']' && take(parse, "-"))
            last = take_character(parse, &set);
        add_range(&set, first, last);
    }
    return is_negated ? (mw_character_set){.ascii = ~set.ascii, .other = set.other ? 0 : U'é'} : set;
}

static void take_alternatives(parser *parse, mw_pattern_piece *group);

/* After the opening bracket. */
static void take_group(parser *parse, mw_pattern_piece *piece)
{
    piece->kind = MW_PIECE_GROUP;
    if (take(parse, "?=")) {
        piece->kind = MW_PIECE_AHEAD;
    } else if (take(parse, "?!") || take(parse, "?<=") || take(parse, "?<!")) {
        piece->kind = MW_PIECE_NOTHING;
    } else if (take(parse, "?<") || take(parse, "?P<") || take(parse, "?'")) {
        take_until(parse, ">'");
        mw_scan_one_of(&parse->rest, ">'");
        piece->group = ++parse->groups;
    } else if (take(parse, "?")) {
        take_until(parse, ":>|)");
        mw_scan_one_of(&parse->rest, ":>|");
    } else {
        piece->group = ++parse->groups;
    }
    take_alternatives(parse, piece);
    take(parse, ")");
}

static void take_atom(parser *parse, mw_pattern_piece *piece)
{
    mw_str escaped = parse->rest.data[0] == '\\' ? mw_str_after(parse->rest, 1) : mw_str_of("");
    int number;
    if (take(parse, parse->is_quoted ? "\\E" : "\\Q")) {
        parse->is_quoted = !parse->is_quoted;
    } else if (parse->is_quoted) {
        int32_t code = mw_utf8_take(&parse->rest);
        piece->kind = MW_PIECE_CHARACTER;
        add_range(&piece->set, code, code);
    } else if (mw_scan_one_of(&escaped, "AbBEGKzZ")) {
        parse->rest = escaped;
    } else if (mw_scan_digits(&escaped, 1, &number)) {
        parse->rest = escaped;
        piece->kind = MW_PIECE_REPEAT_OF_GROUP;
        piece->group = (size_t)number;
    } else if (parse->depth < DEEPEST && take(parse, "(")) {
        take_group(parse, piece);
    } else if (!mw_scan_one_of(&parse->rest, "^$")) {
        piece->kind = MW_PIECE_CHARACTER;
        if (take(parse, "[")) {
            piece->set = take_brackets(parse);
        } else if (take(parse, ".")) {
            add_range(&piece->set, ' ', '~');
        } else {
            int32_t code = take_character(parse, &piece->set);
            add_range(&piece->set, code, code);
        }
    }
}

static bool take_counts(parser *parse, mw_pattern_piece *piece)
{
    mw_str rest = parse->rest;
    int least, most;
    if (!mw_scan_one_of(&rest, "{") || !mw_scan_digits(&rest, COUNT_DIGITS, &least))
        return false;
    size_t limit = !mw_scan_one_of(&rest, ",")                  ? (size_t)least
                   : mw_scan_digits(&rest, COUNT_DIGITS, &most) ? (size_t)most
                                                                : SIZE_MAX;
    if (!mw_scan_one_of(&rest, "}"))
        return false;
    parse->rest = rest;
    piece->least = (size_t)least;
    piece->most = limit;
    return true;
}

static void take_repeat(parser *parse, mw_pattern_piece *piece)
{
    char sign = parse->rest.size ? parse->rest.data[0] : '\0';
    if (mw_scan_one_of(&parse->rest, "*+?")) {
        piece->least = sign == '+';
        piece->most = sign == '?' ? 1 : SIZE_MAX;
    } else if (!take_counts(parse, piece)) {
        return;
    }
    mw_scan_one_of(&parse->rest, "+?");
}

static bool is_at_end_of_alternative(const parser *parse)
{
    return !parse->rest.size || (!parse->is_quoted && (parse->rest.data[0] == '|' || parse->rest.data[0] == ')'));
}

static void take_alternatives(parser *parse, mw_pattern_piece *group)
{
    parse->depth++;
    do {
        mw_pattern_piece *first = NULL, **end = &first;
        while (!is_at_end_of_alternative(parse)) {
            mw_pattern_piece *piece = *end = MW_NEW(parse->arena, mw_pattern_piece);
            piece->least = piece->most = 1;
            take_atom(parse, piece);
            if (!parse->is_quoted)
                take_repeat(parse, piece);
            piece->last_group = parse->groups;
            end = &piece->next;
        }
        MW_PUSH(parse->arena, &group->alternatives, first);
    } while (take(parse, "|"));
    parse->depth--;
}

const mw_pattern_piece *mw_pattern_tree(mw_arena *arena, mw_str pattern)
{
    mw_pattern_piece *whole = MW_NEW(arena, mw_pattern_piece);
    *whole = (mw_pattern_piece){.kind = MW_PIECE_GROUP, .least = 1, .most = 1};
    take_alternatives(&(parser){.arena = arena, .rest = pattern}, whole);
    return whole;
}
