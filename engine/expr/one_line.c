#include "engine/expr/one_line.h"

#include "engine/expr/lexer.h"

void mw_add_on_one_line(mw_buf *out, mw_str expression)
{
    mw_lexer lexer = {.text = expression};
    size_t written = 0;
    for (mw_token token; (token = mw_lexer_next(&lexer)).kind != MW_TOKEN_END;) {
        if (token.kind == MW_TOKEN_COMMENT)
            continue;
        mw_buf_repeat(out, ' ', token.span.start > written);
        mw_buf_add_str(out, mw_span_text(expression.data, token.span));
        written = token.span.end;
    }
    mw_buf_repeat(out, ' ', expression.size > written);
}

const char *mw_on_one_line(mw_arena *arena, mw_str expression)
{
    mw_buf line = {0};
    mw_add_on_one_line(&line, expression);
    const char *text = mw_str_copy(arena, mw_str_trim(mw_buf_str(&line)));
    mw_buf_free(&line);
    return text;
}
