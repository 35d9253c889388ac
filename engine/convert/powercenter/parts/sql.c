#include "engine/convert/powercenter/parts/sql.h"

#include "engine/convert/powercenter/state/elements.h"
#include "engine/convert/powercenter/state/text.h"
#include "engine/io/formats/database/sql/lexer.h"

void mw_pc_add_sql(mw_pc_conversion *c, mw_element *parent, const char *tag, const char *sql)
{
    if (!sql)
        return;
    char *text = mw_strdup(c->arena, mw_pc_tidy(c, sql));
    for (char *three; (three = strstr(text, "$$$"));) /* $$$SessStartTime */
        memmove(three, three + 1, strlen(three));
    mw_pc_set(c, mw_pc_add(c, parent, tag, NULL), "sql", text);
}

const char *mw_pc_override(mw_pc_conversion *c, const char *override, const char *otherwise)
{
    mw_str name = mw_db_sql_only_parameter(override);
    return name.size ? mw_printf(c->arena, "${%.*s" MW_OTHERWISE "%s}", MW_STR_ARG(name), otherwise)
                     : override ?: otherwise;
}
