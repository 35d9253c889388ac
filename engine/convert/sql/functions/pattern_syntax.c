/* Respells a PCRE2 pattern in the part of the syntax on which it, Java and RE2 agree. The pattern is known to be valid.
 */
#include "engine/base/utf8.h"
#include "engine/convert/sql/functions/functions.h"

#include <ctype.h>

#define WORD "\\p{L}\\p{N}_"
#define SPACE "\\p{Z}\\t-\\r\\x{85}\\x{180E}"

typedef struct reader {
    mw_sql *g;
    mw_str rest;
    mw_buf out;
    mw_sql_pattern *pattern;
    const char *refused; /* where the first part with no translation starts */
} reader;

void mw_sql_add_replacement(mw_sql *g, mw_buf *out, mw_str text)
{
    bool digits_extend_groups = g->dialect->group_mark != '\\';
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.data[i];
        if (byte == '\\' || byte == g->dialect->group_mark || (digits_extend_groups && isdigit((unsigned char)byte)))
            mw_buf_add_byte(out, '\\');
        mw_buf_add_byte(out, byte);
    }
}

static bool sees(const reader *r, const char *text)
{
    return r->rest.size >= strlen(text) && memcmp(r->rest.data, text, strlen(text)) == 0;
}

static void pass(reader *r, size_t size)
{
    r->rest = (mw_str){r->rest.data + size, r->rest.size - size};
}

static bool takes(reader *r, const char *text)
{
    bool is_there = sees(r, text);
    pass(r, is_there ? strlen(text) : 0);
    return is_there;
}

static void refuse(reader *r)
{
    r->refused = r->refused ? r->refused : r->rest.data;
    pass(r, r->rest.size);
}

typedef struct spelling {
    const char *theirs, *ours;
} spelling;

static bool respells(reader *r, const spelling *table, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (takes(r, table[i].theirs)) {
            mw_buf_add_text(&r->out, table[i].ours);
            return true;
        }
    return false;
}

/* One character, or a class that may stand in brackets. */
static void read_member(reader *r)
{
    static const spelling members[] = {{"\\d", "\\p{Nd}"},   {"\\D", "\\P{Nd}"},   {"\\t", "\\t"},
                                       {"\\n", "\\n"},       {"\\r", "\\r"},       {"\\f", "\\f"},
                                       {"\\p{L}", "\\p{L}"}, {"\\P{L}", "\\P{L}"}, {"\\p{N}", "\\p{N}"}};
    static const spelling cased[] = {{"\\p{Lu}", "\\p{Lu}"}, {"\\p{Ll}", "\\p{Ll}"}};
    if (respells(r, members, MW_COUNT(members)) || (!r->pattern->ignores_case && respells(r, cased, MW_COUNT(cased))))
        return;
    const char *at = r->rest.data;
    if (sees(r, "\\x") && r->rest.size >= strlen("\\x00") && isxdigit((unsigned char)at[2]) &&
        isxdigit((unsigned char)at[3])) {
        mw_buf_add(&r->out, at, strlen("\\x00"));
        pass(r, strlen("\\x00"));
    } else if (sees(r, "\\") && isalnum((unsigned char)at[1])) {
        refuse(r);
    } else {
        takes(r, "\\");
        mw_sql_add_pattern_character(&r->out, mw_utf8_take(&r->rest));
    }
}

static void read_class(reader *r)
{
    static const spelling classes[] = {
        {"\\w", WORD},           {"\\s", SPACE},           {"[:space:]", SPACE},
        {"[:alpha:]", "\\p{L}"}, {"[:digit:]", "\\p{Nd}"}, {"[:alnum:]", "\\p{L}\\p{N}"}};
    mw_buf_add_text(&r->out, takes(r, "^") ? "[^" : "[");
    for (bool is_first = true; r->rest.size && (is_first || !takes(r, "]")); is_first = false) {
        if (respells(r, classes, MW_COUNT(classes)))
            continue;
        if (sees(r, "[:")) {
            refuse(r);
            break;
        }
        read_member(r);
        if (!sees(r, "-]") && takes(r, "-")) {
            mw_buf_add_byte(&r->out, '-');
            read_member(r);
        }
    }
    mw_buf_add_byte(&r->out, ']');
}

static void may_be_unset_from(reader *r, size_t first_group)
{
    for (size_t i = first_group; i < r->pattern->groups.count; i++)
        r->pattern->groups.items[i].may_be_unset = true;
}

/* Each of these returns whether what it read can match no text. */
static bool read_choices(reader *r);

static bool read_group(reader *r)
{
    size_t index = r->pattern->groups.count;
    bool captures = !takes(r, "?:");
    if (sees(r, "?") || sees(r, "*"))
        refuse(r);
    if (captures)
        MW_PUSH(r->g->arena, &r->pattern->groups, {0});
    mw_buf_add_text(&r->out, captures ? "(" : "(?:");
    bool may_be_empty = read_choices(r);
    takes(r, ")");
    mw_buf_add_byte(&r->out, ')');
    if (captures)
        r->pattern->groups.items[index].may_be_empty = may_be_empty;
    return may_be_empty;
}

static bool read_atom(reader *r)
{
    static const spelling anchors[] = {{"^", "\\A"}, {"$", "\\z"}, {"\\A", "\\A"}, {"\\z", "\\z"}, {"\\b", "\\b"}};
    static const spelling classes[] = {{".", "[^\\n]"},
                                       {"\\w", "[" WORD "]"},
                                       {"\\W", "[^" WORD "]"},
                                       {"\\s", "[" SPACE "]"},
                                       {"\\S", "[^" SPACE "]"}};
    r->pattern->needs_ascii |= sees(r, "\\b");
    if (respells(r, anchors, MW_COUNT(anchors)))
        return true;
    if (takes(r, "("))
        return read_group(r);
    if (takes(r, "["))
        read_class(r);
    else if (!respells(r, classes, MW_COUNT(classes)))
        read_member(r);
    return false;
}

/* The size of the *, +, ? or {n,m} that stands here, or 0. */
static size_t repeat_size(const reader *r)
{
    const char *at = r->rest.data; /* ends in a NUL */
    if (sees(r, "*") || sees(r, "+") || sees(r, "?"))
        return 1;
    size_t size = sees(r, "{") ? 1 + strspn(at + 1, "0123456789") : 0;
    if (size > 1 && at[size] == ',')
        size += 1 + strspn(at + size + 1, "0123456789");
    return size > 1 && at[size] == '}' ? size + 1 : 0;
}

static bool read_repeated(reader *r)
{
    size_t first_group = r->pattern->groups.count;
    bool may_be_empty = read_atom(r);
    size_t size = repeat_size(r);
    if (!size)
        return may_be_empty;
    /* The engines part ways over a repeat of nothing. */
    if (may_be_empty && !sees(r, "?")) {
        refuse(r);
        return true;
    }
    bool may_be_absent = sees(r, "*") || sees(r, "?") || sees(r, "{0");
    mw_buf_add(&r->out, r->rest.data, size);
    pass(r, size);
    if (sees(r, "+"))
        refuse(r);
    if (takes(r, "?")) {
        mw_buf_add_byte(&r->out, '?');
        r->pattern->has_choices = true;
    }
    if (may_be_absent)
        may_be_unset_from(r, first_group);
    return may_be_empty || may_be_absent;
}

static bool read_choices(reader *r)
{
    size_t first_group = r->pattern->groups.count;
    bool any_may_be_empty = false, has_several = false;
    for (;; has_several = true) {
        bool may_be_empty = true;
        while (r->rest.size && !sees(r, "|") && !sees(r, ")"))
            may_be_empty &= read_repeated(r);
        any_may_be_empty |= may_be_empty;
        if (!takes(r, "|"))
            break;
        mw_buf_add_byte(&r->out, '|');
    }
    r->pattern->has_choices |= has_several;
    if (has_several)
        may_be_unset_from(r, first_group);
    return any_may_be_empty;
}

bool mw_sql_translate_pattern(mw_sql *g, mw_str source, mw_sql_pattern *pattern)
{
    reader r = {.g = g, .rest = {mw_str_copy(g->arena, source), source.size}, .pattern = pattern};
    *pattern = (mw_sql_pattern){0};
    pattern->ignores_case = takes(&r, "(?i)");
    mw_buf_add_text(&r.out, pattern->ignores_case ? MW_SQL_FIXED(g, "@any_case") : "");
    pattern->is_anchored = sees(&r, "^");
    pattern->may_be_empty = read_choices(&r);
    pattern->text = mw_buf_finish(&r.out, g->arena);
    if (r.refused)
        mw_sql_refuse(g, "the pattern has no translation from \"%s\" on", r.refused);
    return !r.refused;
}
