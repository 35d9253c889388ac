/* Matching, extracting and replacing by a constant regular expression. */
#include "engine/convert/sql/functions/functions.h"

#include <ctype.h>

enum { TEXT, PATTERN, GROUP, WHOLE, NEW = 2, COUNT = 3, LAST_GROUP = 9 };

/* Gives the text, or NULL after refusing the call. */
static const char *prepare(mw_sql *g, const mw_expr *call, mw_sql_pattern *pattern)
{
    const char *text = mw_sql_argument(g, call, TEXT, NULL);
    for (size_t i = PATTERN; i < call->child_count; i++)
        if (!mw_sql_need_constant(g, call, i))
            return NULL;
    if (mw_sql_is_always_null(call, PATTERN) ||
        !mw_sql_translate_pattern(g, call->operands[PATTERN]->constant->text, pattern))
        return NULL;
    if (pattern->needs_ascii)
        mw_sql_fail_job_where(g, MW_SQL(g, "NOT @is_ascii($1)", text), text,
                              "is not ASCII, so \\b cannot be found in it");
    if (pattern->ignores_case)
        mw_sql_fail_job_where(g, MW_SQL(g, "@matches($1, $2)", text, mw_sql_string(g, "[\u0130\u0131]")), text,
                              "has a Turkish i, whose case cannot be ignored");
    return text;
}

static const char *over_whole_text(mw_sql *g, const mw_sql_pattern *pattern)
{
    return mw_sql_string(g, mw_printf(g->arena, "\\A(?:%s)\\z", pattern->text));
}

static mw_sql_term match(mw_sql *g, const mw_expr *call)
{
    mw_sql_pattern pattern;
    const char *text = prepare(g, call, &pattern);
    return text ? mw_sql_test(MW_SQL(g, "@matches($1, $2)", text, over_whole_text(g, &pattern)))
                : mw_sql_of(MW_NULL, "NULL");
}

/* The engines give '' for a group that took no part. */
static mw_sql_term extract(mw_sql *g, const mw_expr *call)
{
    mw_sql_pattern pattern;
    const char *text = prepare(g, call, &pattern);
    int64_t number = text && call->child_count > GROUP ? call->operands[GROUP]->constant->integer : 1;
    if (!text || number < 0 || (size_t)number > pattern.groups.count)
        return mw_sql_of(MW_NULL, "NULL");
    mw_sql_pattern_group group =
        number ? pattern.groups.items[number - 1] : (mw_sql_pattern_group){.may_be_empty = pattern.may_be_empty};
    if (number > LAST_GROUP || (group.may_be_empty && group.may_be_unset))
        return mw_sql_refuse(
            g, "REG_EXTRACT's group must be among the first %d, and not both optional and possibly empty", LAST_GROUP);
    bool is_whole = call->child_count <= WHOLE || mw_is_true(call->operands[WHOLE]->constant);
    return mw_sql_of(MW_STRING,
                     MW_SQL(g,
                            group.may_be_empty ? "CASE WHEN @matches($1, $2) THEN regexp_extract($1, $2, $3) END"
                                               : "nullif(regexp_extract($1, $2, $3), '')",
                            text, is_whole ? over_whole_text(g, &pattern) : mw_sql_string(g, pattern.text),
                            mw_sql_number(g, number)));
}

static const char *replacement(mw_sql *g, mw_str new, size_t group_count)
{
    mw_buf out = {0};
    for (size_t at = 0; at < new.size; at++) {
        char next = (char)(at + 1 < new.size ? new.data[at + 1] : '\0');
        if (new.data[at] == '$' && isdigit((unsigned char)next) && (size_t)(next - '0') <= group_count) {
            mw_buf_printf(&out, "%c%c", g->dialect->group_mark, new.data[++at]);
        } else {
            at += new.data[at] == '\\' && next == '$';
            mw_sql_add_replacement(g, &out, (mw_str){new.data + at, 1});
        }
    }
    const char *sql = mw_sql_str(g, mw_buf_str(&out));
    mw_buf_free(&out);
    return sql;
}

static mw_sql_term replace(mw_sql *g, const mw_expr *call)
{
    mw_sql_pattern pattern;
    const char *text = prepare(g, call, &pattern);
    if (!text)
        return mw_sql_of(MW_NULL, "NULL");
    mw_str new = mw_sql_is_always_null(call, NEW) ? mw_str_of("") : call->operands[NEW]->constant->text;
    if (call->child_count > COUNT && !mw_sql_is_always_null(call, COUNT) &&
        call->operands[COUNT]->constant->integer > 0)
        return mw_sql_refuse(g, "REG_REPLACE is translated only where it replaces every match");
    if (pattern.may_be_empty && (pattern.has_choices || (new.size && !pattern.is_anchored)))
        return mw_sql_refuse(g, "REG_REPLACE's pattern can match no text, and engines differ over that; use + for *");
    if (pattern.groups.count > LAST_GROUP)
        return mw_sql_refuse(g, "REG_REPLACE's pattern has more than %d groups", LAST_GROUP);
    return mw_sql_of(MW_STRING, MW_SQL(g, "@swap($1, $2, $3)", text, mw_sql_string(g, pattern.text),
                                       replacement(g, new, pattern.groups.count)));
}

const mw_sql_function mw_sql_pattern_functions[] = {
    {.name = "REG_MATCH", .translate = match, .limits = "constant, common pattern"},
    {.name = "REG_EXTRACT", .translate = extract, .limits = "constant, common pattern; constant group"},
    {.name = "REG_REPLACE", .translate = replace, .limits = "constant, common pattern; constant new text; no count"},
    {0},
};
