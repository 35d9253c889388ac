/* The settings that delimited sources and targets share. */
#include "engine/io/delimited/settings.h"

#include "engine/base/name.h"
#include "engine/base/utf8.h"

#include <ctype.h>
#include <stdlib.h>

enum { LONGEST_DELIMITER = 32, HEXADECIMAL = 16 };

const char *mw_csv_given(const mw_node *node, const char *key)
{
    return mw_endpoint_of(node)->is_plain_csv ? NULL : mw_given(node->element, key);
}

bool mw_csv_is_set_to(const mw_node *node, const char *key, const char *value)
{
    const char *given = mw_csv_given(node, key);
    return given && mw_name_equal(given, value);
}

/* XML cannot hold most control characters, and turns a typed tab into a space. */
static mw_str unspell(mw_arena *arena, const char *text)
{
    static const struct {
        const char *word, *meaning;
    } words[] = {{"tab", "\t"}, {"space", " "}, {"comma", ","}, {"semicolon", ";"}, {"pipe", "|"}, {"none", ""}};
    for (size_t i = 0; i < MW_COUNT(words); i++)
        if (mw_name_equal(text, words[i].word))
            return mw_str_of(words[i].meaning);
    char *bytes = mw_strdup(arena, text);
    size_t size = 0;
    while (*text) {
        bool is_escape = text[0] == '\\';
        if (is_escape && text[1] == 'x' && text[2] >= '0' && text[2] <= '7' && isxdigit((unsigned char)text[3])) {
            bytes[size++] = (char)strtol((char[]){text[2], text[3], '\0'}, NULL, HEXADECIMAL);
            text += strlen("\\x00");
        } else if (is_escape && (text[1] == 't' || text[1] == '\\')) {
            bytes[size++] = text[1] == 't' ? '\t' : '\\';
            text += strlen("\\t");
        } else {
            bytes[size++] = *text++;
        }
    }
    return (mw_str){bytes, size};
}

const char *mw_csv_spell_delimiter(mw_arena *arena, mw_str delimiter)
{
    return mw_str_equal(delimiter, mw_str_of("\t")) ? "\\t" : mw_str_copy(arena, delimiter);
}

static bool holds(mw_str text, char byte)
{
    return text.size && memchr(text.data, byte, text.size);
}

static char read_character(mw_builder *builder, const mw_node *node, const char *key, char initial)
{
    const char *given = mw_csv_given(node, key);
    mw_str text = given ? unspell(builder->arena, given) : (mw_str){&initial, 1};
    if (text.size <= 1 && !holds(text, '\n') && !holds(text, '\r'))
        return text.size ? text.data[0] : '\0';
    mw_error_at(builder, node->element, key, "bad-value", "%s is \"%.20s\", but must be one ASCII character, or none",
                key, given);
    return initial;
}

static bool is_taken(const mw_dialect *dialect, mw_str text)
{
    return holds(text, '\n') || holds(text, '\r') || holds(text, '\0') || holds(text, dialect->quote) ||
           holds(text, dialect->escape);
}

static void read_other_delimiters(mw_builder *builder, const mw_node *node, mw_dialect *dialect)
{
    const char *given = mw_csv_given(node, "other-delimiters");
    mw_str others = unspell(builder->arena, given ?: "");
    if (others.size &&
        (dialect->delimiter.size != 1 || mw_utf8_length(others) != others.size || is_taken(dialect, others)))
        mw_error_at(builder, node->element, "other-delimiters", "bad-value",
                    "other-delimiters needs a delimiter of one byte, and takes ASCII but for the quote, the escape and "
                    "line breaks");
    else
        dialect->others = others;
}

static mw_dialect read_dialect(mw_builder *builder, const mw_node *node)
{
    mw_dialect dialect = {.quote = read_character(builder, node, "quote", '"'),
                          .escape = read_character(builder, node, "escape", '\0')};
    if (dialect.escape == dialect.quote) /* as other tools say that quotes are doubled */
        dialect.escape = '\0';
    const char *given = mw_csv_given(node, "delimiter");
    if (!given)
        return dialect;
    mw_str delimiter = unspell(builder->arena, given);
    if (!delimiter.size || delimiter.size > LONGEST_DELIMITER)
        mw_error_at(builder, node->element, "delimiter", "bad-value",
                    "the delimiter must have from 1 to %d bytes; a tab is spelt \\t", LONGEST_DELIMITER);
    else if (is_taken(&dialect, delimiter))
        mw_error_at(builder, node->element, "delimiter", "bad-value",
                    "the delimiter cannot hold the quote, the escape, a line break or \\x00");
    else
        dialect.delimiter = delimiter;
    return dialect;
}

mw_csv_settings mw_csv_read_settings(mw_builder *builder, const mw_node *node, const mw_endpoint *endpoint)
{
    const char *null = endpoint->text ? builder->plan->bindings.text_null : mw_csv_given(node, "null");
    mw_dialect dialect = read_dialect(builder, node);
    if (node->kind->role == MW_SOURCE) {
        dialect.merges = mw_csv_is_set_to(node, "merge-delimiters", "true");
        read_other_delimiters(builder, node, &dialect);
    }
    return (mw_csv_settings){
        .dialect = dialect,
        .stands_for_query =
            endpoint->is_plain_csv && mw_name_equal(mw_given(node->element, "columns") ?: "", "by-position"),
        .has_header = !mw_csv_is_set_to(node, "header", "false"),
        .has_decimal_comma = mw_csv_is_set_to(node, "decimal-mark", ","),
        .empty_is_null = endpoint->text ? !null : mw_csv_is_set_to(node, "empty-strings", "null"),
        .quoted_is_text = mw_csv_is_set_to(node, "empty-strings", "keep"),
        .keeps_null_rows = mw_csv_is_set_to(node, "null-rows", "keep"),
        .skip = node->kind->role == MW_SOURCE && mw_csv_given(node, "skip") ? mw_get_int(node->element, "skip") : -1,
        .encoding = mw_endpoint_encoding(builder, node, endpoint),
        .null = mw_str_of(null ? null : ""),
        .fields = mw_endpoint_fields(builder, node, endpoint),
    };
}

mw_inflow_options mw_csv_inflow(const mw_endpoint *endpoint, const char *path, const atomic_bool *cancel)
{
    const mw_csv_settings *settings = endpoint->data;
    return (mw_inflow_options){
        .path = path,
        .text = mw_str_of(endpoint->text ? endpoint->text : ""),
        .encoding = settings->encoding,
        .cancel = cancel,
    };
}
