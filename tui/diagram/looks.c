#include "tui/diagram/looks.h"

#include "widgets/action.h"

const char *kind_mark(const mw_kind *kind)
{
    return (wg_is_ascii() ? kind->look.ascii_mark : kind->look.mark) ?: "·";
}

wg_style kind_style(const mw_kind *kind)
{
    static const wg_style colours[MW_FAMILY_COUNT] = {
        [MW_FAMILY_OTHER] = WG_PLAIN,   [MW_FAMILY_READS] = WG_GREEN,   [MW_FAMILY_COMPUTES] = WG_VIOLET,
        [MW_FAMILY_ROUTES] = WG_ORANGE, [MW_FAMILY_COMBINES] = WG_TEAL, [MW_FAMILY_REGROUPS] = WG_PINK,
        [MW_FAMILY_WRITES] = WG_BLUE,
    };
    return colours[kind->look.family];
}

void looks_add_help(wg_page *page)
{
    enum { KINDS_ON_A_LINE = 3, LABEL_WIDTH = 20 };
    wg_page_add(page, WG_BOLD, "\nMarks in the diagram\n");
    const mw_kind *kind = NULL;
    for (size_t i = 0; (kind = mw_kind_at(i)); i++) {
        bool ends_line = (i + 1) % KINDS_ON_A_LINE == 0 || !mw_kind_at(i + 1);
        wg_page_add(page, kind_style(kind), "  %s", kind_mark(kind));
        wg_page_add(page, WG_PLAIN, " %-*s%s", ends_line ? 0 : LABEL_WIDTH, kind->schema.label, ends_line ? "\n" : "");
    }
    wg_add_key_help(page, "  └", "Under a node: a table, Sequence or lookup that it uses");
    wg_add_key_help(page, "  └ + NAME", "It also reads that node, which stands elsewhere");
    wg_add_key_help(page, "  ●", "Marked");
    wg_add_key_help(page, "  = ━━", "On the lit path, with the port's value");
    wg_add_key_help(page, "  ? ╌╌", "On the lit path, for a condition");
}
