/* Measuring, cutting, padding, recasing and replacing text. */
#include "engine/convert/sql/functions/functions.h"
#include "engine/expr/functions/letters.h"

/* No later character has a letter case. */
enum { LAST_CASED = 0x1E943 };

static mw_sql_term text_of(const char *sql)
{
    return mw_sql_of(MW_STRING, sql);
}

static mw_sql_term upper(mw_sql *g, const mw_expr *call)
{
    return text_of(mw_sql_upper(g, mw_sql_argument(g, call, 0, NULL)));
}

/* Each piece is a word and the character that ends it. */
static mw_sql_term initcap(mw_sql *g, const mw_expr *call)
{
    return text_of(MW_SQL(
        g, "@glue(@each(`_a`, regexp_extract_all($1, $2, 0), @capital(left(`_a`, 1)) || @lower(substr(`_a`, 2))), '')",
        mw_sql_argument(g, call, 0, NULL),
        mw_sql_string(g, "[\\p{L}\\p{M}\\p{Nd}]+[^\\p{L}\\p{M}\\p{Nd}]?|[^\\p{L}\\p{M}\\p{Nd}]")));
}

static mw_sql_term substr(mw_sql *g, const mw_expr *call)
{
    const char *text = mw_sql_argument(g, call, 0, NULL), *start = mw_sql_argument(g, call, 1, NULL);
    const char *length = mw_sql_argument(g, call, 2, NULL);
    if (!mw_sql_is_at_least(call, 1, 1))
        start = MW_SQL(g,
                       "CAST(CASE WHEN $2 > 0 THEN least($2, coalesce(length($1), 0) + 1) WHEN $2 < 0 THEN "
                       "greatest(length($1) + $2 + 1, 1) WHEN $2 = 0 THEN 1 END AS INT)",
                       text, start);
    if (length && !mw_sql_is_at_least(call, 2, 0))
        length = MW_SQL(
            g, "CAST(CASE WHEN $2 < 0 THEN 0 WHEN $2 <= length($1) THEN $2 WHEN $2 > 0 THEN length($1) END AS INT)",
            text, length);
    return text_of(MW_SQL(g, length ? "substr($1, $2, $3)" : "substr($1, $2)", text, start, length));
}

static mw_sql_term instr(mw_sql *g, const mw_expr *call)
{
    const char *text = mw_sql_argument(g, call, 0, NULL), *sought = mw_sql_argument(g, call, 1, NULL);
    if (call->child_count == 2)
        return mw_sql_of(MW_INTEGER, MW_SQL(g, "(instr($1, $2) * least(length($2), 1))", text, sought));
    const char *start = mw_sql_argument(g, call, 2, NULL), *nth = mw_sql_argument(g, call, 3, "1");
    const char *has_all = MW_SQL(g, "$1 || $2 IS NOT NULL AND $3 IS NOT NULL AND $4 IS NOT NULL", text, sought, start,
                                 mw_sql_argument(g, call, 4, "0"));
    if (call->child_count > 3 && !mw_sql_is_at_least(call, 3, 1))
        mw_sql_check_that(g, MW_SQL_ROW_ERROR, MW_SQL(g, "$1 AND $2 < 1", has_all, nth), NULL,
                          "the occurrence must be 1 or more");
    const char *places =
        MW_SQL(g,
               "@those(`_a`, @range(length($1) + 1), $2 <> '' AND substr($1, `_a`, length($2)) = $2 AND "
               "CASE WHEN $3 < 0 THEN `_a` <= length($1) + $3 + 1 ELSE `_a` >= $3 END)",
               text, sought, start);
    return mw_sql_of(MW_INTEGER, MW_SQL(g,
                                        "CASE WHEN $1 AND $4 >= 1 THEN coalesce(@item($2, CASE WHEN $3 < 0 THEN -1 "
                                        "ELSE 1 END * least($4, 2147483647)), 0) END",
                                        has_all, places, start, nth));
}

static mw_sql_term trim(mw_sql *g, const mw_expr *call)
{
    const char *text = mw_sql_argument(g, call, 0, NULL);
    return text_of(MW_SQL(g, "trim($1 $2 FROM $3)", call->function->name[0] == 'L' ? "LEADING" : "TRAILING",
                          mw_sql_argument(g, call, 1, mw_sql_string(g, " \u3000")), text));
}

static mw_sql_term pad(mw_sql *g, const mw_expr *call)
{
    const char *text = mw_sql_argument(g, call, 0, NULL), *length = mw_sql_argument(g, call, 1, NULL);
    const char *filler = mw_sql_argument(g, call, 2, "' '");
    if (!mw_sql_is_at_least(call, 1, 0)) {
        mw_sql_fail_job_where(g, MW_SQL(g, "$1 > 1000000", length), NULL, "text cannot be padded so far");
        length = MW_SQL(g, "CAST(CASE WHEN $1 BETWEEN 0 AND 1000000 THEN $1 END AS INT)", length);
    }
    return text_of(MW_SQL(g, "$1($2, $3, nullif($4, ''))", call->function->name[0] == 'L' ? "lpad" : "rpad", text,
                          length, filler));
}

static mw_sql_term is_spaces(mw_sql *g, const mw_expr *call)
{
    return mw_sql_test(MW_SQL(g, "@matches($1, $2)", mw_sql_argument(g, call, 0, NULL),
                              mw_sql_string(g, "\\A[" MW_SQL_BLANKS "]+\\z")));
}

static mw_sql_term chr(mw_sql *g, const mw_expr *call)
{
    const char *code = mw_sql_argument(g, call, 0, NULL);
    const char *is_valid = MW_SQL(g, "($1 BETWEEN 0 AND 55295 OR $1 BETWEEN 57344 AND 1114111)", code);
    mw_sql_check_that(g, MW_SQL_ROW_ERROR, MW_SQL(g, "NOT $1", is_valid), MW_SQL(g, "CAST($1 AS @text)", code),
                      "is not the code of a character");
    return text_of(MW_SQL(g, "CASE WHEN $1 THEN @character($2) END", is_valid, code));
}

/* Appends each case of the character. */
static void add_cases(mw_buf *out, int32_t character, void (*add)(mw_buf *out, int32_t character))
{
    int32_t folded = mw_caseless(character);
    bool is_letter =
        mw_upper(character) != character || mw_lower(character) != character || character >= MW_FIRST_NON_ASCII;
    add(out, character);
    for (int32_t other = 'A'; is_letter && other <= LAST_CASED; other++)
        if (other != character && mw_caseless(other) == folded)
            add(out, other);
}

static bool ignores_case(mw_sql *g, const mw_expr *call)
{
    const mw_value *flag = mw_sql_need_constant(g, call, 0);
    return flag && !mw_is_true(flag);
}

static mw_str constant_text(mw_sql *g, const mw_expr *call, size_t index)
{
    const mw_value *value = mw_sql_need_constant(g, call, index);
    return value && !mw_is_null(value) ? value->text : mw_str_of("");
}

static const char *argument_or_empty(mw_sql *g, const mw_expr *call, size_t index)
{
    if (call->operands[index]->constant)
        return mw_sql_str(g, constant_text(g, call, index));
    return MW_SQL(g, "coalesce($1, '')", mw_sql_argument(g, call, index, NULL));
}

static const char *set_in_any_case(mw_sql *g, mw_str set)
{
    mw_buf all = {0};
    while (set.size)
        add_cases(&all, mw_utf8_take(&set), mw_utf8_add);
    const char *sql = mw_sql_str(g, mw_buf_str(&all));
    mw_buf_free(&all);
    return sql;
}

static mw_sql_term replace_characters(mw_sql *g, const mw_expr *call)
{
    const char *text = mw_sql_argument(g, call, 1, NULL);
    const char *set =
        ignores_case(g, call) ? set_in_any_case(g, constant_text(g, call, 2)) : argument_or_empty(g, call, 2);
    return text_of(
        MW_SQL(g, "translate($1, $2, repeat(left($3, 1), length($2)))", text, set, argument_or_empty(g, call, 3)));
}

static const char *replace_in_any_case(mw_sql *g, const char *text, mw_str old, mw_str new)
{
    if (!old.size)
        return text;
    mw_buf pattern = {0}, replacement = {0};
    while (old.size) {
        mw_buf_add_byte(&pattern, '[');
        add_cases(&pattern, mw_utf8_take(&old), mw_sql_add_pattern_character);
        mw_buf_add_byte(&pattern, ']');
    }
    mw_sql_add_replacement(g, &replacement, new);
    text = MW_SQL(g, "@swap($1, $2, $3)", text, mw_sql_str(g, mw_buf_str(&pattern)),
                  mw_sql_str(g, mw_buf_str(&replacement)));
    mw_buf_free(&pattern);
    mw_buf_free(&replacement);
    return text;
}

static mw_sql_term replace_strings(mw_sql *g, const mw_expr *call)
{
    const size_t last = call->child_count - 1;
    const char *text = mw_sql_argument(g, call, 1, NULL), *new = argument_or_empty(g, call, last);
    bool is_caseless = ignores_case(g, call);
    for (size_t i = 2; i < last; i++) {
        text = mw_sql_shorten(g, text);
        text = is_caseless ? replace_in_any_case(g, text, constant_text(g, call, i), constant_text(g, call, last))
                           : MW_SQL(g, "replace($1, $2, $3)", text, argument_or_empty(g, call, i), new);
    }
    return text_of(text);
}

/* H and W have no code, and so do not part two consonants of one code. */
static mw_sql_term soundex(mw_sql *g, const mw_expr *call)
{
    const char *letters =
        MW_SQL_BIND(g, "nullif(upper(@swap($1, '[^A-Za-z]', '')), '')", mw_sql_argument(g, call, 0, NULL));
    const char *codes = MW_SQL(g,
                               "translate(translate(left($1, 1), 'HW', 'AA') || substr($1, 2), "
                               "'ABCDEFGIJKLMNOPQRSTUVXYZHW', '012301202245501262301202')",
                               letters);
    for (char code[] = "1"; *code <= '6'; ++*code)
        codes = MW_SQL(g, "@swap($1, '$2+', '$2')", codes, code);
    return text_of(MW_SQL(g, "rpad(left($1, 1) || replace(substr($2, 2), '0', ''), 4, '0')", letters, codes));
}

#define CASELESS_LIMITS .limits = "constant case flag; to ignore case, constant text to replace"

const mw_sql_function mw_sql_text_functions[] = {
    {.name = "LENGTH", .template = "length($1)"},
    {.name = "SUBSTR", .translate = substr},
    {.name = "INSTR", .translate = instr},
    {.name = "CONCAT", .translate = mw_sql_concatenation},
    {.name = "UPPER", .translate = upper},
    {.name = "LOWER", .template = "@lower($1)"},
    {.name = "INITCAP", .translate = initcap},
    {.name = "LTRIM", .translate = trim},
    {.name = "RTRIM", .translate = trim},
    {.name = "LPAD", .translate = pad},
    {.name = "RPAD", .translate = pad},
    {.name = "REVERSE", .template = "@reverse($1)"},
    {.name = "IS_SPACES", .translate = is_spaces},
    {.name = "CHR", .translate = chr},
    {.name = "CHRCODE", .template = "ascii(nullif($1, ''))"},
    {.name = "ASCII", .template = "ascii(nullif($1, ''))"},
    {.name = "REPLACECHR", .translate = replace_characters, CASELESS_LIMITS},
    {.name = "REPLACESTR", .translate = replace_strings, CASELESS_LIMITS},
    {.name = "SOUNDEX", .translate = soundex},
    {.name = "MD5", .template = "md5($1)"},
    {.name = "CRC32", .template = "@crc32($1)", .word = "crc32"},
    {.name = "ENC_BASE64", .template = "@base64($1)"},
    {0},
};
