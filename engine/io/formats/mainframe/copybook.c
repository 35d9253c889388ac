/* Parses a copybook's data entries, in fixed or free form. */
#include "engine/io/formats/mainframe/copybook.h"

#include "engine/base/text_file.h"
#include "engine/base/utf8.h"
#include "engine/io/formats/mainframe/copybook_words.h"
#include "engine/io/records/layout.h"
#include "engine/value/numbers/digits.h"

#include <strings.h>

enum { LAST_LEVEL = 49, RENAMES_LEVEL = 66, LONE_LEVEL = 77, CONSTANT_LEVEL = 78, CONDITION_LEVEL = 88 };

/* One try, in one form. */
typedef struct parser {
    mw_arena *arena;
    mw_cobol_words words;
    size_t at;
    mw_copybook book;
    size_t entries;
    int line;
    mw_error *error;
} parser;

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
                                          "BLANK", "JUSTIFIED", "SYNC",    "SYNCHRONIZED", "DEPENDING", NULL};
    for (size_t i = 0; i < MW_COUNT(usages); i++)
        if (is_among(peek(p), usages[i].words))
            return true;
    return is_among(peek(p), clauses);
}

static mw_status expected(const parser *p, const char *what)
{
    mw_buf shown = {0};
    MW_TRY(mw_need_utf8(mw_str_of(peek(p)), p->error));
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

static mw_status parse_counter(parser *p, mw_cobol_item *item)
{
    TAKE(p, "ON");
    item->depending_on.count = 0;
    do {
        const char *name = NULL;
        MW_TRY(take_word(p, item->depending_on.count ? "the name of a group" : "the name of a counter", &name));
        MW_PUSH(p->arena, &item->depending_on, name);
    } while (TAKE(p, "OF", "IN"));
    return MW_OK;
}

static mw_status parse_occurs(parser *p, mw_cobol_item *item)
{
    int64_t count = 0;
    do
        MW_TRY(take_number(p, "a number of occurrences up to 20000", MW_MAX_COLUMNS, &count));
    while (TAKE(p, "TO"));
    if (!count)
        return mw_fail(p->error, "a table must be able to occur at least once");
    item->occurs = (size_t)count;
    TAKE(p, "TIMES");
    return MW_OK;
}

static mw_status parse_sign(parser *p, mw_cobol_item *item)
{
    bool is_leading = TAKE(p, "LEADING");
    if (!is_leading && !TAKE(p, "TRAILING"))
        return expected(p, "a clause that can be read, or a full stop");
    item->has_sign_clause = true;
    if (TAKE(p, "SEPARATE"))
        item->picture.sign = is_leading ? MW_SIGN_BEFORE : MW_SIGN_AFTER;
    else
        item->picture.sign = is_leading ? MW_SIGN_LEADING : MW_SIGN_TRAILING;
    return MW_OK;
}

static mw_status parse_clause(parser *p, mw_cobol_item *item)
{
    const char *ignored;
    p->line = p->words.items[p->at].line;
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
    if (item->occurs && TAKE(p, "DEPENDING"))
        return parse_counter(p, item);
    if (item->occurs && TAKE(p, "ASCENDING", "DESCENDING", "INDEXED")) {
        for (int64_t level; !at_clause(p) && !mw_parse_int(peek(p), &level);)
            p->at++;
        return MW_OK;
    }
    return TAKE(p, "OCCURS") ? parse_occurs(p, item) : parse_sign(p, item);
}

/* An entry that describes no bytes of the record. A second picture shows that it has run into the next entry. */
static mw_status pass_entry(parser *p, int pictures)
{
    for (; !at_end(p); p->at++)
        if (is_among(peek(p), (const char *const[]){"PIC", "PICTURE", NULL}) && !pictures--)
            return mw_fail(p->error, "the entry has no closing full stop");
    return MW_OK;
}

static bool is_number(const char *word)
{
    return !word[strspn(word, "0123456789")];
}

/* `last` is the item before it, or the root. */
static mw_status parse_entry(parser *p, mw_cobol_item **last)
{
    int64_t level = 0;
    p->line = p->words.items[p->at].line;
    if (TAKE(p, "FD", "SD"))
        return pass_entry(p, 0);
    if (TAKE(p, "COPY"))
        return mw_fail(p->error, "COPY names another copybook; put that one's text in its place");
    if (strlen(peek(p)) > 2)
        return expected(p, "a level number");
    MW_TRY(take_number(p, "a level number", CONDITION_LEVEL, &level));
    if (is_number(peek(p)))
        return expected(p, "a name");
    p->entries++;
    if (level == LONE_LEVEL)
        MW_PUSH(p->arena, &p->book.lone_items, peek(p));
    if (level == CONDITION_LEVEL || level == RENAMES_LEVEL || level == CONSTANT_LEVEL || level == LONE_LEVEL)
        return pass_entry(p, level == LONE_LEVEL);
    if (!level || level > LAST_LEVEL)
        return mw_fail(p->error, "level %d is no part of a record", (int)level);
    mw_cobol_item *item = MW_NEW(p->arena, mw_cobol_item), *parent = *last;
    while (parent->level >= level)
        parent = parent->parent;
    *item = (mw_cobol_item){.level = (int)level, .line = p->line, .parent = parent, .picture = parent->picture};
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

static mw_status parse(parser *p, mw_str text, mw_cobol_form form)
{
    p->words = mw_copybook_words(p->arena, text, form);
    mw_cobol_item *last = p->book.root = MW_NEW(p->arena, mw_cobol_item);
    while (p->at < p->words.count)
        if (!TAKE(p, ".", "EJECT", "SKIP1", "SKIP2", "SKIP3", "DATA", "DIVISION", "FILE", "WORKING-STORAGE", "LINKAGE",
                  "SECTION"))
            MW_TRY(parse_entry(p, &last));
    if (!p->book.root->children.count)
        return mw_fail(p->error, p->book.lone_items.count
                                     ? "the copybook has only level 77, which is no part of a record"
                                     : "the copybook describes no fields");
    /* Without its full stop, the entry may have lost a clause to the margin. */
    if (form.has_right_margin && strcmp(p->words.items[p->words.count - 1].text, ".") != 0)
        return mw_fail(p->error, "the entry has no closing full stop before column 73");
    return MW_OK;
}

/* With no margins, a star in columns 1 to 6 starts a comment. With them, it is part of a tag before live code. */
static mw_status check_starred_lines(const parser *chosen, mw_str text, int *line, mw_error *error)
{
    mw_error ignored;
    parser fixed = {.arena = chosen->arena, .error = &ignored};
    if (parse(&fixed, text, (mw_cobol_form){.has_sequence_area = true}) != MW_OK || fixed.entries <= chosen->entries)
        return MW_OK;
    size_t at = 0;
    while (at < chosen->words.count && at + 1 < fixed.words.count &&
           chosen->words.items[at].line == fixed.words.items[at].line)
        at++;
    *line = fixed.words.items[at].line;
    return mw_fail(error,
                   "a * before column 7 could start a comment or a change tag; move it to column 7, or remove it");
}

/* A copybook does not name its form, so the first that makes sense of every entry wins, and those that ignore least
 * come first. When none does, the one that got furthest says why. */
mw_status mw_copybook_parse(mw_arena *arena, mw_str text, mw_copybook *book, int *line, mw_error *error)
{
    static const mw_cobol_form forms[] = {{0},
                                          {.has_sequence_area = true},
                                          {.has_right_margin = true},
                                          {.has_sequence_area = true, .has_right_margin = true}};
    const char *zero = text.size ? memchr(text.data, '\0', text.size) : NULL;
    if (zero) {
        *line = (int)mw_line_after((mw_str){text.data, (size_t)(zero - text.data)});
        return mw_fail_not_utf8(error, *zero);
    }
    size_t furthest = 0;
    for (size_t i = 0; i < MW_COUNT(forms); i++) {
        mw_arena_mark mark = mw_arena_here(arena);
        mw_error why;
        parser p = {.arena = arena, .line = 1, .error = &why};
        if (parse(&p, text, forms[i]) == MW_OK) {
            *book = p.book;
            return i ? MW_OK : check_starred_lines(&p, text, line, error);
        }
        if (!i || p.at > furthest) {
            furthest = p.at;
            *line = p.line;
            *error = why;
        }
        mw_arena_rewind(arena, mark);
    }
    return MW_FAILED;
}
