#include "engine/io/formats/database/sql/literal.h"

#include "engine/io/formats/database/sql/lexer.h"

#include <ctype.h>
#include <strings.h>

static const char digits[] = "0123456789";

static size_t number_size(const char *text)
{
    const char *at = text + (*text == '-' || *text == '+');
    size_t whole = strspn(at, digits), fraction = at[whole] == '.' ? strspn(at + whole + 1, digits) : 0;
    if (!whole && !fraction)
        return 0;
    at += whole + (at[whole] == '.') + fraction;
    if (*at == 'e' || *at == 'E') {
        const char *power = at + 1 + (at[1] == '-' || at[1] == '+');
        at = isdigit((unsigned char)*power) ? power + strspn(power, digits) : at;
    }
    return (size_t)(at - text);
}

bool mw_db_sql_is_number(const char *text)
{
    return *text && !text[number_size(text)];
}

bool mw_db_sql_is_iso_date(const char *text)
{
    static const char shape[] = "0000-00-00";
    for (const char *wanted = shape; *wanted; wanted++, text++)
        if (*wanted == '0' ? !isdigit((unsigned char)*text) : *text != *wanted)
            return false;
    return !text[strspn(text, "0123456789 T:.")];
}

/* Gives where it ends, or NULL. */
static const char *read_literal(mw_arena *arena, const char *at, mw_db_sql_literal *literal)
{
    if (*at != '\'') {
        size_t size = strncasecmp(at, "NULL", strlen("NULL")) == 0 ? strlen("NULL") : number_size(at);
        *literal = (mw_db_sql_literal){mw_str_copy(arena, (mw_str){at, size}), false};
        return size ? at + size : NULL;
    }
    mw_buf text = {0};
    for (at++; *at && (*at != '\'' || at[1] == '\''); at += *at == '\'' ? 2 : 1)
        mw_buf_add_byte(&text, *at);
    *literal = (mw_db_sql_literal){mw_buf_finish(&text, arena), true};
    return *at ? at + 1 : NULL;
}

mw_db_sql_literals mw_db_sql_read_literals(mw_arena *arena, mw_str text)
{
    static const char space[] = " \t\r\n";
    mw_db_sql_literals literals = {0};
    mw_db_sql_literal literal;
    for (const char *at = mw_str_copy(arena, text); (at = read_literal(arena, at + strspn(at, space), &literal));
         at++) {
        MW_PUSH(arena, &literals, literal);
        at += strspn(at, space);
        if (!*at)
            return literals;
        if (*at != ',')
            break;
    }
    return (mw_db_sql_literals){0};
}

bool mw_db_sql_looks_like_code(const char *text)
{
    mw_str core = mw_str_trim(mw_str_of(text));
    mw_db_sql_token first = mw_db_sql_next_solid(&(mw_db_sql_lexer){.next = text});
    return strpbrk(text, "()=<>;|*\"$") || strchr(text + (*text != 0), '+') || strstr(text, "--") ||
           first.kind == MW_SQL_STRING || (core.size && core.data[core.size - 1] == '\'') ||
           mw_db_sql_is(&first, "SELECT TRUE FALSE SYSDATE SYSTIMESTAMP CURRENT CURRENT_DATE CURRENT_TIME "
                                "CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP CURRENT_USER");
}
