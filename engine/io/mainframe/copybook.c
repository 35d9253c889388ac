/* Parses a copybook's data entries, in fixed or free form. */
#include "engine/io/mainframe/copybook.h"

#include "engine/base/utf8.h"
#include "engine/io/format_props.h"
#include "engine/value/digits.h"

#include <strings.h>

enum { INDICATOR = 6, MARGIN = 72, LAST_LEVEL = 49, RENAMES_LEVEL = 66, CONDITION_LEVEL = 88 };

typedef struct word {
    const char *text; /* "." ends an entry */
    int line;
} word;

typedef struct parser {
    mw_arena *arena;
    MW_VEC(word) words;
    size_t at;
    int *line;
    mw_error *error;
} parser;

static mw_str take_line(mw_str *text)
{
    size_t size = 0;
    while (size < text->size && text->data[size] != '\n' && text->data[size] != '\r')
        size++;
    mw_str line = {text->data, size};
    size += size + 1 < text->size && text->data[size] == '\r' && text->data[size + 1] == '\n';
    size += size < text->size;
    *text = (mw_str){text->data + size, text->size - size};
    return line;
}

/* In fixed form, six places of sequence number and an indicator stand before each line. The first entry tells. */
static bool is_fixed_form(mw_str text)
{
    while (text.size) {
        mw_str line = take_line(&text), code = mw_str_trim(line);
        if (!code.size || code.data[0] == '*')
            continue;
        size_t blanks = 0;
        for (size_t i = 0; i < MW_MIN(line.size, INDICATOR); i++)
            blanks += mw_is_blank(line.data[i]);
        if (line.size < INDICATOR || (blanks && blanks < INDICATOR) || memchr(line.data, '\t', INDICATOR) ||
            (line.size > INDICATOR && !strchr(" */-Dd", line.data[INDICATOR])))
            return false;
    }
    return true;
}

static void add_words(parser *p, mw_str line, int number)
{
    for (size_t at = 0, end; at < line.size; at = end + 1) {
        char quote = '\0';
        for (end = at; end < line.size && (quote || !mw_is_blank(line.data[end])); end++)
            if (quote ? line.data[end] == quote : line.data[end] == '"' || line.data[end] == '\'')
                quote = quote ? '\0' : line.data[end];
        mw_str text = {line.data + at, end - at};
        if (text.size >= 2 && memcmp(text.data, "*>", 2) == 0)
            return;
        char last = text.size && !quote ? text.data[text.size - 1] : '\0';
        text.size -= last == '.' || last == ',' || last == ';';
        if (text.size)
            MW_PUSH(p->arena, &p->words, {mw_str_copy(p->arena, text), number});
        if (last == '.')
            MW_PUSH(p->arena, &p->words, {".", number});
    }
}

static void split_words(parser *p, mw_str text)
{
    bool is_fixed = is_fixed_form(text);
    for (int number = 1; text.size; number++) {
        mw_str line = take_line(&text);
        if (is_fixed && (line.size <= INDICATOR || !strchr(" -", line.data[INDICATOR])))
            continue;
        if (is_fixed)
            line = (mw_str){line.data + INDICATOR + 1, MW_MIN(line.size, MARGIN) - INDICATOR - 1};
        line = mw_str_trim(line);
        if (line.size && line.data[0] != '*')
            add_words(p, line, number);
    }
}

static const char *peek(const parser *p)
{
    return p->at < p->words.count ? p->words.items[p->at].text : ".";
}

static bool is_among(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (strcasecmp(text, *words) == 0)
            return true;
    return false;
}

static bool take_among(parser *p, const char *const *words)
{
    bool is_there = is_among(peek(p), words);
    p->at += is_there;
    return is_there;
}

#define TAKE(p, ...) take_among(p, (const char *const[]){__VA_ARGS__, NULL})

static bool at_end(const parser *p)
{
    return strcmp(peek(p), ".") == 0;
}

static const struct usage_words {
    mw_usage usage;
    const char *words[8];
} usages[] = {
    {MW_USAGE_DISPLAY, {"DISPLAY"}},
    {MW_USAGE_PACKED, {"COMP-3", "COMPUTATIONAL-3", "PACKED-DECIMAL"}},
    {MW_USAGE_BINARY, {"COMP", "COMPUTATIONAL", "BINARY", "COMP-4", "COMPUTATIONAL-4", "COMP-5", "COMPUTATIONAL-5"}},
    {MW_USAGE_FLOAT, {"COMP-1", "COMPUTATIONAL-1"}},
    {MW_USAGE_DOUBLE, {"COMP-2", "COMPUTATIONAL-2"}},
};

static bool at_clause(const parser *p)
{
    static const char *const clauses[] = {".",     "PIC",       "PICTURE", "USAGE",        "REDEFINES", "OCCURS",
                                          "SIGN",  "VALUE",     "VALUES",  "LEADING",      "TRAILING",  "JUST",
                                          "BLANK", "JUSTIFIED", "SYNC",    "SYNCHRONIZED", NULL};
    for (size_t i = 0; i < MW_COUNT(usages); i++)
        if (is_among(peek(p), usages[i].words))
            return true;
    return is_among(peek(p), clauses);
}

static mw_status expected(const parser *p, const char *what)
{
    mw_buf shown = {0};
    mw_utf8_add_printable(&shown, mw_str_of(peek(p)));
    mw_fail(p->error, "expected %s, but found \"%s\"", what, mw_buf_text(&shown));
    mw_buf_free(&shown);
    return MW_FAILED;
}

static mw_status take_word(parser *p, const char *what, const char **text)
{
    mw_str next = mw_str_of(peek(p));
    if (at_end(p) || mw_utf8_valid_size(next) < next.size)
        return expected(p, what);
    *text = p->words.items[p->at++].text;
    return MW_OK;
}

static mw_status take_number(parser *p, const char *what, int64_t most, int64_t *number)
{
    if (!mw_parse_int(peek(p), number) || *number < 0 || *number > most)
        return expected(p, what);
    p->at++;
    return MW_OK;
}

static mw_status parse_occurs(parser *p, mw_cobol_item *item)
{
    int64_t count = 0;
    do
        MW_TRY(take_number(p, "a number of occurrences up to 20000", MW_MAX_OCCURS, &count));
    while (TAKE(p, "TO"));
    if (!count)
        return mw_fail(p->error, "a table must be able to occur at least once");
    item->occurs = (size_t)count;
    TAKE(p, "TIMES");
    if (TAKE(p, "DEPENDING")) {
        TAKE(p, "ON");
        MW_TRY(take_word(p, "the name of a counter", &item->depending_on));
    }
    if (TAKE(p, "ASCENDING", "DESCENDING", "INDEXED", "OF", "IN"))
        while (!at_clause(p) && !mw_parse_int(peek(p), &count))
            p->at++;
    return MW_OK;
}

static mw_status parse_sign(parser *p, mw_cobol_item *item)
{
    bool is_leading = TAKE(p, "LEADING");
    if (!is_leading && !TAKE(p, "TRAILING"))
        return expected(p, "a clause that can be read, or a full stop");
    if (TAKE(p, "SEPARATE"))
        item->picture.sign = is_leading ? MW_SIGN_BEFORE : MW_SIGN_AFTER;
    else
        item->picture.sign = is_leading ? MW_SIGN_LEADING : MW_SIGN_TRAILING;
    return MW_OK;
}

static mw_status parse_clause(parser *p, mw_cobol_item *item)
{
    const char *ignored;
    *p->line = p->words.items[p->at].line;
    /* These say nothing about the bytes. */
    if (TAKE(p, "IS", "USAGE", "SIGN", "CHARACTER", "JUST", "JUSTIFIED", "RIGHT", "BLANK", "WHEN", "ZERO", "ZEROS",
             "ZEROES", "GLOBAL", "EXTERNAL"))
        return MW_OK;
    for (size_t i = 0; i < MW_COUNT(usages); i++)
        if (take_among(p, usages[i].words)) {
            item->picture.usage = usages[i].usage;
            return MW_OK;
        }
    if (TAKE(p, "PIC", "PICTURE")) {
        TAKE(p, "IS");
        return take_word(p, "a picture", &item->picture_text);
    }
    if (TAKE(p, "VALUE", "VALUES")) {
        while (TAKE(p, "IS", "ALL") || strpbrk(peek(p), "\"'"))
            p->at += strpbrk(peek(p), "\"'") != NULL;
        return at_clause(p) || strpbrk(p->words.items[p->at - 1].text, "\"'") ? MW_OK
                                                                              : take_word(p, "a value", &ignored);
    }
    if (TAKE(p, "REDEFINES"))
        return take_word(p, "the name of what it redefines", &item->redefines);
    if (TAKE(p, "SYNC", "SYNCHRONIZED"))
        return mw_fail(p->error, "SYNCHRONIZED adds bytes that depend on the compiler; write them out as FILLER");
    return TAKE(p, "OCCURS") ? parse_occurs(p, item) : parse_sign(p, item);
}

/* `last` is the item before it, or the root. */
static mw_status parse_entry(parser *p, mw_cobol_item **last)
{
    int64_t level = 0;
    *p->line = p->words.items[p->at].line;
    MW_TRY(take_number(p, "a level number", CONDITION_LEVEL, &level));
    if (level == CONDITION_LEVEL || level == RENAMES_LEVEL) {
        while (!at_end(p))
            p->at++;
        return MW_OK;
    }
    if (!level || level > LAST_LEVEL)
        return mw_fail(p->error, "level %d is no part of a record", (int)level);
    mw_cobol_item *item = MW_NEW(p->arena, mw_cobol_item), *parent = *last;
    while (parent->level >= level)
        parent = parent->parent;
    *item = (mw_cobol_item){.level = (int)level, .line = *p->line, .parent = parent, .picture = parent->picture};
    if (parent->picture_text)
        return mw_fail(p->error, "this item stands under one that has a picture of its own");
    MW_PUSH(p->arena, &parent->children, item);
    *last = item;
    if (!TAKE(p, "FILLER") && !at_clause(p))
        MW_TRY(take_word(p, "a name", &item->name));
    while (!at_end(p))
        MW_TRY(parse_clause(p, item));
    return MW_OK;
}

mw_status mw_copybook_parse(mw_arena *arena, mw_str text, mw_cobol_item *root, int *line, mw_error *error)
{
    parser p = {.arena = arena, .line = line, .error = error};
    split_words(&p, text);
    mw_cobol_item *last = root;
    *line = 1;
    while (p.at < p.words.count)
        if (!TAKE(&p, ".", "EJECT", "SKIP1", "SKIP2", "SKIP3"))
            MW_TRY(parse_entry(&p, &last));
    return root->children.count ? MW_OK : mw_fail(error, "the copybook describes no fields");
}
