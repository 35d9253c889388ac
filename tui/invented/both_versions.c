#include "tui/invented/both_versions.h"

#include "engine/analysis/invent/values/plausible.h"
#include "engine/io/endpoint/endpoint.h"
#include "engine/model/check/check.h"

static size_t find_heading(const port_table *table, const char *name)
{
    size_t column = 0;
    while (column < table->cells.header.count && !mw_name_equal(table->cells.header.items[column], name))
        column++;
    return column;
}

/* A port that has been deleted since gets plausible values, as NULLs could hide what it did. */
static void add_saved_columns(mw_arena *arena, port_table *table, const port_table *shown, const mw_node *saved)
{
    port_table known = port_table_fit(arena, shown, saved, true);
    MW_EACH (port, &mw_endpoint_of(saved)->ports) {
        size_t width = table->cells.header.count, column = find_heading(&known, (*port)->name);
        if (find_heading(table, (*port)->name) < width)
            continue;
        MW_PUSH(arena, &table->cells.header, (*port)->name);
        for (size_t i = 0; i < table->cells.rows.count; i++) {
            mw_str *row =
                memcpy(MW_NEW_ARRAY(arena, mw_str, width + 1), table->cells.rows.items[i], width * sizeof *row);
            mw_value value = mw_plausible_value(arena, *port, i);
            row[width] = column < known.cells.header.count ? known.cells.rows.items[i][column]
                                                           : mw_display(arena, NULL, &value).text;
            table->cells.rows.items[i] = row;
        }
    }
}

mw_bindings bindings_for_both_versions(mw_arena *arena, const checked_plan *edited)
{
    mw_bindings bindings = edited->plan->bindings;
    if (!edited->invented || bindings.caller)
        return bindings;
    mw_plan *saved = mw_check(bindings.saved, &edited->real->bindings, MW_TO_VALIDATE);
    bindings.source_texts = (mw_binding_list){0};
    MW_EACH (source, &edited->invented->sources) {
        const mw_node *now = invented_node(source, edited->real), *before = invented_node(source, saved);
        if (!now && !before)
            continue;
        port_table table = port_table_fit(arena, &source->shown, now ?: before, !now);
        if (before)
            add_saved_columns(arena, &table, &source->shown, before);
        const char *csv = port_table_csv(arena, &table);
        if (now)
            MW_PUSH(arena, &bindings.source_texts, {now->name, csv});
        if (before)
            MW_PUSH(arena, &bindings.source_texts, {mw_strdup(arena, before->name), csv});
    }
    mw_plan_free(saved);
    return bindings;
}
