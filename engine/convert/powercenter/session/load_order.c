#include "engine/convert/powercenter/session/load_order.h"

#include "engine/base/words.h"
#include "engine/convert/powercenter/state/elements.h"
#include "engine/convert/powercenter/state/text.h"

static bool reads(const mw_element *source, const mw_element *target)
{
    const char *file = mw_given(target, "file"), *table = mw_given(target, "table");
    if (file)
        return strcmp(mw_given(source, "file") ?: "", file) == 0;
    const mw_element *query = mw_child(source, "query");
    const char *text = query ? mw_given(query, "sql") : mw_given(source, "table");
    return table && text && mw_find_word(text, strrchr(table, '.') ? strrchr(table, '.') + 1 : table);
}

void mw_pc_check_load_order(mw_pc_conversion *c, const mw_pc_node *target, const mw_element *source)
{
    if (target->load_order == 1)
        return;
    MW_EACH (each, &c->nodes) {
        const mw_pc_node *earlier = *each;
        if (earlier->role == MW_PC_TARGET && earlier->element && earlier->load_order < target->load_order &&
            reads(source, earlier->element))
            mw_pc_note(c, MW_WARNING, target,
                       "in PowerCenter %s sees the rows that %s has just loaded, but here it does not; split the "
                       "mapping in two",
                       mw_name(source), earlier->name);
    }
}
