#include "engine/io/formats/database/sql/expand.h"

enum { DEEPEST = 16, MOST_MEGABYTES = 16, MOST_NESTED = 100000 };

typedef struct expander {
    mw_builder *builder;
    mw_place place;
    mw_buf out;
    size_t nested_count;
    bool has_failed;
} expander;

static void expand(expander *self, mw_db_sql_lexer lexer, unsigned depth);

bool mw_db_sql_is_declared(const mw_reference *reference)
{
    return reference->parameter && (reference->parameter->is_sql || reference->is_marked_sql);
}

/* Reads on past the brace that closes it. */
static const char *take_fallback(expander *self, mw_db_sql_lexer *lexer, const char *name)
{
    const char *start = lexer->next;
    mw_db_sql_token token;
    for (size_t depth = 1; (token = mw_db_sql_next(lexer)).kind != MW_SQL_END;) {
        depth += token.reference.has_fallback || mw_db_sql_is(&token, "{");
        if (mw_db_sql_is(&token, "}") && !--depth)
            break;
    }
    if (token.kind == MW_SQL_END)
        mw_diags_error(self->builder->diags, "bad-value", self->place, "${%s" MW_OTHERWISE " has no closing }", name);
    return mw_str_copy(self->builder->arena, (mw_str){start, (size_t)(token.text.data - start)});
}

static void add_text(expander *self, mw_db_sql_lexer lexer, const char *text, const char *name, unsigned depth)
{
    self->nested_count += depth > 0;
    if (depth == DEEPEST || self->nested_count > MOST_NESTED || self->out.size > MOST_MEGABYTES << 20) {
        mw_diags_error(self->builder->diags, "limit", self->place,
                       "$$%s leads back to itself, or to more than %d MB of SQL", name, MOST_MEGABYTES);
        self->has_failed = true;
        return;
    }
    if (*text == '-' && self->out.size && self->out.data[self->out.size - 1] == '-')
        mw_buf_add_byte(&self->out, ' '); /* together they would start a comment */
    lexer.next = text;
    expand(self, lexer, depth + 1);
}

static void add_parameter(expander *self, mw_db_sql_lexer *lexer, const mw_reference *reference, unsigned depth)
{
    const char *name = reference->parameter->name;
    const char *value = mw_parameter_text(self->builder->arena, reference->parameter);
    const char *fallback = reference->has_fallback ? take_fallback(self, lexer, name) : "";
    bool is_empty = !mw_str_trim(mw_str_of(value)).size;
    bool is_in_word = self->out.size && mw_db_sql_is_word_byte(self->out.data[self->out.size - 1]);
    if (!is_empty && !mw_db_sql_is_declared(reference))
        mw_buf_printf(&self->out, "${%s}", name);
    else if (!is_empty || *fallback)
        add_text(self, *lexer, is_empty ? fallback : value, name, depth);
    else if (*lexer->next == '.' && !is_in_word) /* a table with no owner */
        lexer->next++;
}

static void expand(expander *self, mw_db_sql_lexer lexer, unsigned depth)
{
    for (mw_db_sql_token token; !self->has_failed && (token = mw_db_sql_next(&lexer)).kind != MW_SQL_END;) {
        if (mw_db_sql_is_declared(&token.reference) || (token.reference.parameter && token.reference.has_fallback)) {
            add_parameter(self, &lexer, &token.reference, depth);
            continue;
        }
        mw_buf_add_str(&self->out, token.text);
        /* A value's own remark must not swallow what follows it. A bare -- is meant to. */
        if (depth && !*lexer.next && *token.text.data == '-' && mw_str_trim(token.inner).size)
            mw_buf_add_byte(&self->out, '\n');
    }
}

const char *mw_db_sql_expand(mw_builder *builder, mw_db_sql_lexer lexer, mw_place place)
{
    expander self = {.builder = builder, .place = place};
    expand(&self, lexer, 0);
    return mw_buf_finish(&self.out, builder->arena);
}
