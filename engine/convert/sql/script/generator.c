/* Names, columns, checks and relations: what every part of a translation adds to the script. */
#include "engine/convert/sql/script/generator.h"

#include "engine/base/utf8.h"
#include "engine/model/plan/kind.h"
#include "engine/model/plan/outermost.h"

#include <ctype.h>
#include <inttypes.h>

enum { LONGEST_REPEATED = 40, LONGEST_WHERE = 200, LONGEST_WRAPPED = 2000, LONGEST_SHOWN = 60 };

const char *mw_sql_str(mw_sql *g, mw_str text)
{
    mw_buf out = {0};
    g->dialect->add_string(&out, text);
    return mw_buf_finish(&out, g->arena);
}

const char *mw_sql_string(mw_sql *g, const char *text)
{
    return mw_sql_str(g, mw_str_of(text));
}

/* A valid name holds no quote of any dialect. */
static const char *new_name(mw_sql *g, mw_unique_names *taken, const char *wanted)
{
    return MW_SQL(g, "`$1`", mw_take_unique_name(g->arena, taken, mw_name_from_text(g->arena, mw_str_of(wanted))));
}

const char *mw_sql_column_name(mw_sql *g, const char *wanted)
{
    return new_name(g, &g->column_names, wanted);
}

const char *mw_sql_relation_name(mw_sql *g, const char *wanted)
{
    return new_name(g, &g->relation_names, wanted);
}

/* Spark's catalogue takes only ASCII letters, digits and _, and its readers pass over a folder that starts with _. */
static const char *table_name(mw_sql *g, const char *wanted)
{
    if (!*g->database)
        return mw_sql_relation_name(g, wanted);
    char *plain = mw_printf(g->arena, "%s%s", isalpha((unsigned char)*wanted) ? "" : "t", wanted);
    for (char *at = plain; *at; at++)
        if (!isascii(*at) || !isalnum((unsigned char)*at))
            *at = '_';
    return MW_SQL(g, "$1.$2", g->database, mw_sql_relation_name(g, plain));
}

const char *mw_sql_number(mw_sql *g, int64_t number)
{
    return mw_printf(g->arena, number < 0 ? "(%" PRId64 ")" : "%" PRId64, number);
}

const char *mw_sql_list(mw_sql *g, const mw_strings *items, const char *separator)
{
    mw_buf out = {0};
    MW_EACH (item, items)
        mw_buf_printf(&out, "%s%s", item == items->items ? "" : separator, *item);
    return mw_buf_finish(&out, g->arena);
}

mw_sql_term mw_sql_refuse(mw_sql *g, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = mw_vprintf(g->arena, format, arguments);
    va_end(arguments);
    const char *message = mw_printf(g->arena, "cannot run on %s: %s", g->dialect->title, reason);
    const mw_node *written = mw_outermost_node(g->node);
    mw_place place = {.line = written->element->line,
                      .path = g->subject ? mw_printf(g->arena, "%s.%s", g->node->name, g->subject) : g->node->name,
                      .node = written->element->id,
                      .element = written->element->id};
    if (mw_name_index_add(g->arena, &g->refusals, mw_printf(g->arena, "%s %s", place.path, message), 0))
        mw_diags_error(g->diags, "untranslatable", place, "%s", message);
    return (mw_sql_term){.sql = "NULL"};
}

/* The first layer after those of the columns that it reads. A string that looks like a name only makes it later. */
static size_t layer_for(const mw_sql *g, const char *sql)
{
    size_t first = 0, layer;
    const char *open = strchr(sql, g->dialect->name_quote), *close;
    for (; open && (close = strchr(open + 1, g->dialect->name_quote)); open = close)
        if (mw_name_index_find(&g->layer_of, (mw_str){open, (size_t)(close - open) + 1}, &layer))
            first = MW_MAX(first, layer + 1);
    return first;
}

static const char *helper_name(mw_sql *g)
{
    return mw_printf(g->arena, "_%s_%zu", g->subject ? g->subject : g->node->name, ++g->helper_count);
}

const char *mw_sql_add_column(mw_sql *g, const char *wanted, const char *sql)
{
    const char *name = mw_sql_column_name(g, wanted ? wanted : helper_name(g));
    size_t layer = layer_for(g, sql);
    if (layer == g->layers.count)
        MW_PUSH(g->arena, &g->layers, (mw_sql_layer){0});
    MW_PUSH(g->arena, &g->layers.items[layer].columns, MW_SQL(g, "$1 AS $2", sql, name));
    mw_name_index_add(g->arena, &g->layer_of, name, layer);
    g->has_work = true;
    return name;
}

bool mw_sql_is_column(const mw_sql *g, const char *sql)
{
    return sql[0] == g->dialect->name_quote && strchr(sql + 1, sql[0]) == sql + strlen(sql) - 1;
}

static const char *column_for(mw_sql *g, const char *sql)
{
    size_t at;
    if (mw_name_index_find(&g->bound_at, mw_str_of(sql), &at) && strcmp(g->bound.items[at], sql) == 0)
        return g->bound.items[at + 1];
    mw_name_index_add(g->arena, &g->bound_at, sql, g->bound.count);
    MW_PUSH(g->arena, &g->bound, sql);
    MW_PUSH(g->arena, &g->bound, mw_sql_add_column(g, NULL, sql));
    return g->bound.items[g->bound.count - 1];
}

static const char *variable_for(mw_sql *g, const char *sql)
{
    const char *name = mw_sql_column_name(g, helper_name(g));
    MW_PUSH(g->arena, &g->variables, name);
    MW_PUSH(g->arena, &g->variables, sql);
    return name;
}

void mw_sql_start_lambda(mw_sql *g)
{
    g->is_in_lambda = true;
}

const char *mw_sql_end_lambda(mw_sql *g, const char *body)
{
    for (mw_strings *all = &g->variables; all->count; all->count -= 2)
        body = MW_SQL(g, "@item(@each($1, @list($2), $3), 1)", all->items[all->count - 2], all->items[all->count - 1],
                      MW_SQL(g, "\n        $1", body));
    g->is_in_lambda = false;
    return body;
}

const char *mw_sql_bind(mw_sql *g, const char *sql)
{
    bool is_short_constant = strlen(sql) <= LONGEST_REPEATED && !strchr(sql, g->dialect->name_quote);
    if (mw_sql_is_column(g, sql) || (is_short_constant && !strchr(sql, ' ')))
        return sql;
    if (g->is_inline || is_short_constant)
        return MW_SQL(g, "($1)", sql);
    return g->is_in_lambda ? variable_for(g, sql) : column_for(g, sql);
}

const char *mw_sql_shorten(mw_sql *g, const char *sql)
{
    return strlen(sql) > LONGEST_WRAPPED ? mw_sql_bind(g, sql) : sql;
}

mw_sql_term mw_sql_bound(mw_sql *g, mw_sql_term term)
{
    term.sql = mw_sql_bind(g, term.sql);
    return term;
}

/* Most chains meet no check, and are never spelt out. A long one is cut into columns, which then stand for its start.
 */
static const char *spell_where(mw_sql *g)
{
    MW_VEC(mw_sql_where *) chain = {0};
    for (mw_sql_where *link = g->where; link; link = link->outer)
        MW_PUSH(g->arena, &chain, link);
    mw_buf text = {0};
    for (size_t i = chain.count; i-- > 0;) {
        mw_buf_printf(&text, "%s%s", text.size ? " AND " : "", chain.items[i]->condition);
        if (text.size > LONGEST_WRAPPED) {
            *chain.items[i] = (mw_sql_where){.condition = mw_sql_bind(g, mw_buf_finish(&text, g->arena))};
            mw_buf_add_text(&text, chain.items[i]->condition);
        }
    }
    return mw_buf_finish(&text, g->arena);
}

const char *mw_sql_within_where(mw_sql *g, const char *condition)
{
    return g->where ? MW_SQL(g, "$1 AND ($2)", spell_where(g), condition) : condition;
}

void mw_sql_check_that(mw_sql *g, mw_sql_fault fault, const char *condition, const char *value, const char *reason)
{
    if (g->is_in_lambda)
        return;
    const char *where = spell_where(g);
    if (strlen(where) > LONGEST_WHERE) {
        g->where = NULL;
        mw_sql_only_where(g, mw_sql_bind(g, where));
    }
    const char *message = mw_sql_string(g, reason);
    if (value && *reason)
        message = MW_SQL(g, "concat_ws(' ', left($1, $2), $3)", value, mw_sql_number(g, LONGEST_SHOWN), message);
    else if (value)
        message = MW_SQL(g, "coalesce($1, '')", value);
    MW_PUSH(g->arena, &g->checks, {fault, mw_sql_within_where(g, condition), message});
}

void mw_sql_fail_job_where(mw_sql *g, const char *condition, const char *value, const char *reason)
{
    mw_sql_check_that(g, MW_SQL_FATAL, condition, value,
                      mw_printf(g->arena, "%s on %s; run the mapping locally", reason, g->dialect->title));
}

mw_sql_where *mw_sql_only_where(mw_sql *g, const char *condition)
{
    mw_sql_where *outer = g->where;
    if (condition) {
        g->where = MW_NEW(g->arena, mw_sql_where);
        *g->where = (mw_sql_where){outer, condition};
    }
    return outer;
}

void mw_sql_settle_checks(mw_sql *g, bool forgives)
{
    mw_strings cases = {0};
    bool can_fail = false;
    MW_EACH (check, &g->checks) {
        bool is_forgiven = forgives && check->fault == MW_SQL_ROW_ERROR;
        can_fail |= !is_forgiven;
        MW_PUSH(g->arena, &cases,
                MW_SQL(g, "WHEN $1 THEN $2", check->condition, is_forgiven ? "NULL" : check->message));
    }
    g->checks.count = 0;
    if (!can_fail)
        return;
    const char *node = g->options->reports_back ? mw_printf(g->arena, "%zu ", g->node->index)
                                                : mw_printf(g->arena, "%s: ", g->node->name);
    const char *start = g->subject ? mw_printf(g->arena, "%s%s: ", node, g->subject) : node;
    const char *message = MW_SQL(g, "$1 || CASE $2 END", mw_sql_string(g, start), mw_sql_list(g, &cases, "\n        "));
    MW_PUSH(g->arena, &g->faults,
            mw_sql_add_column(g, mw_printf(g->arena, "%s_fault", g->subject ? g->subject : g->node->name), message));
}

const char *mw_sql_view(mw_sql *g, const char *wanted, const char *query)
{
    g->from = mw_sql_relation_name(g, wanted);
    mw_buf_add_text(&g->text, MW_SQL(g, "@view($1, $2)", g->from, query));
    return g->from;
}

const char *mw_sql_bare_table(mw_sql *g, const char *wanted, const char *query)
{
    g->from = table_name(g, wanted);
    mw_buf_add_text(&g->text, MW_SQL(g, "@table($1, $2)", g->from, query));
    g->has_work = false;
    return g->from;
}

const char *mw_sql_part(mw_sql *g, const char *part)
{
    return mw_printf(g->arena, "%s_%s", g->node->name, part);
}

static const char *flush_as(mw_sql *g, const char *last)
{
    MW_EACH (layer, &g->layers)
        mw_sql_view(g, layer == g->layers.items + g->layers.count - 1 ? last : mw_sql_part(g, "step"),
                    MW_SQL(g, "SELECT *,\n    $1\nFROM $2", mw_sql_list(g, &layer->columns, ",\n    "), g->from));
    g->layers.count = g->bound.count = 0;
    g->layer_of = g->bound_at = (mw_name_index){0};
    return g->from;
}

const char *mw_sql_flush(mw_sql *g)
{
    return flush_as(g, g->node ? g->node->name : NULL);
}

const char *mw_sql_flush_steps(mw_sql *g)
{
    return flush_as(g, mw_sql_part(g, "step"));
}

/* Spark's shell gives a meaning to ; and ${ even here, and its parser to a backslash at the end. */
void mw_sql_comment(mw_sql *g, const char *text)
{
    mw_buf_add_text(&g->text, "--");
    for (const char *word = text; *(word += strspn(word, " \t\r\n"));) {
        size_t size = strcspn(word, " \t\r\n"), start = g->text.size;
        mw_buf_add_byte(&g->text, ' ');
        mw_utf8_add_printable(&g->text, (mw_str){word, size});
        for (char *at = g->text.data + start + 1; at < g->text.data + g->text.size; at++)
            if (*at == ';' || (*at == '{' && at[-1] == '$'))
                *at = '_';
        word += size;
    }
    mw_buf_add_text(&g->text, g->text.data[g->text.size - 1] == '\\' ? " \n" : "\n");
}

const char *mw_sql_table(mw_sql *g, const char *wanted, const mw_strings *columns)
{
    const char *from = g->subject || g->node->kind->role != MW_SOURCE ? mw_sql_flush(g) : mw_sql_flush_steps(g);
    const char *kept = mw_sql_list(g, columns, ", ");
    if (g->extras.count && strcmp(kept, "*") != 0)
        kept = MW_SQL(g, "$1, $2", kept, mw_sql_list(g, &g->extras, ", "));
    if (g->faults.count)
        kept = MW_SQL(g,
                      "$1,\n    CASE WHEN coalesce($2) IS NOT NULL THEN @fail($3 || coalesce($2) || "
                      "coalesce(' (' || `_origin` || ')', '')) END AS $4",
                      kept, mw_sql_list(g, &g->faults, ", "),
                      mw_sql_string(g, g->options->reports_back ? MW_SQL_REPORTED_FAILURE : MW_SQL_FAILURE),
                      mw_sql_column_name(g, "_checked"));
    mw_sql_bare_table(g, wanted, MW_SQL(g, "SELECT $1\nFROM $2", kept, from));
    for (; g->placed_counts < g->script->counts.count; g->placed_counts++) {
        mw_sql_count *count = &g->script->counts.items[g->placed_counts];
        count->relation = count->relation ?: g->from;
    }
    g->faults.count = g->extras.count = 0;
    return g->from;
}

void mw_sql_begin_node(mw_sql *g, const mw_node *node)
{
    g->subject = NULL;
    if (g->node == node)
        return;
    mw_sql_flush(g);
    g->node = node;
    g->helper_count = 0;
    mw_buf_printf(&g->text, "\n-- %s %s\n", node->element->tag, mw_name_from_text(g->arena, mw_str_of(node->name)));
}
