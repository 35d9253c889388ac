#include "tui/preview/profile_page.h"

#include "engine/analysis/display.h"
#include "engine/analysis/profile/report.h"
#include "tui/workspace/text.h"

enum { FACT_WIDTH = 10, WIDEST_LABEL = 30, WIDEST_BAR = 16, SHARE_WIDTH = 5, EXAMPLE_LENGTH = 20 };

typedef struct bar {
    const char *label, *example; /* the example may be NULL */
    uint64_t count;
    bool is_estimate;
} bar;

typedef MW_VEC(bar) bars;

const char *profile_distinct_text(designer *app, const mw_column_profile *column)
{
    return scratch_text(app, "%s%s", column->distinct_error > 0 ? "~" : "", count_text(app, column->distinct));
}

static void add_fact(wg_page *page, const char *label, const char *text)
{
    if (!*text)
        return;
    wg_page_label(page, WG_BOLD, FACT_WIDTH, label);
    wg_page_add(page, WG_PLAIN, "%s\n", text);
}

static const char *count_and_share(designer *app, uint64_t count, uint64_t rows)
{
    return count ? scratch_text(app, "%s (%s)", count_text(app, count), mw_share_text(&app->scratch, count, rows)) : "";
}

static void add_facts(designer *app, const mw_column_profile *column, wg_page *page)
{
    uint64_t rows = column->present + column->nulls;
    add_fact(page, "NULLs", column->nulls ? count_and_share(app, column->nulls, rows) : "none");
    add_fact(page, "Empty", count_and_share(app, column->empty, rows));
    if (column->padded)
        add_fact(page, "Padded",
                 scratch_text(app, "%s with white space at an end", count_and_share(app, column->padded, rows)));
    bool is_unique = column->present > 1 && column->distinct == column->present;
    add_fact(page, "Distinct",
             scratch_text(app, "%s%s", profile_distinct_text(app, column),
                          column->distinct_error > 0 ? ", an estimate"
                          : is_unique                ? "; no value repeats"
                                                     : ""));
    add_fact(page, "Least", mw_excerpt_text(&app->scratch, &column->least, 0));
    add_fact(page, "Greatest", mw_excerpt_text(&app->scratch, &column->greatest, 0));
    add_fact(page, "Length", mw_lengths_text(&app->scratch, column));
}

static void add_bars(designer *app, const char *heading, const bars *list, uint64_t whole, int width, wg_page *page)
{
    int label_width = 0, bar_width = MW_MIN(width / 4, WIDEST_BAR);
    uint64_t most = 1;
    MW_EACH (each, list) {
        label_width = MW_MAX(label_width, wg_width(each->label));
        most = MW_MAX(most, each->count);
    }
    label_width = MW_MIN(label_width, MW_MIN(WIDEST_LABEL + 1, width / 2));
    int count_width = wg_width(count_text(app, most)) + 1;
    if (list->count)
        wg_page_add(page, WG_BOLD, "\n%s\n", heading);
    MW_EACH (each, list) {
        const char *count = scratch_text(app, "%s%s", each->is_estimate ? "~" : "", count_text(app, each->count));
        wg_page_add(page, WG_PLAIN, "  %s%*s %*s%*s ", each->label, MW_MAX(label_width - wg_width(each->label), 0), "",
                    count_width, count, SHARE_WIDTH, mw_share_text(&app->scratch, each->count, whole));
        int length = (int)((each->count * (uint64_t)bar_width + most - 1) / most);
        for (int i = 0; i < length; i++)
            wg_page_add(page, WG_ACCENT, "█");
        if (each->example)
            wg_page_add(page, WG_FAINT, "%*s %s", bar_width - length, "", each->example);
        wg_page_add(page, WG_PLAIN, "\n");
    }
}

static bars bucket_bars(designer *app, const mw_column_profile *column)
{
    bars list = {0};
    for (size_t i = 0; column->bucket_count > 1 && i < column->bucket_count; i++) {
        const char *from = mw_display(&app->scratch, NULL, &column->buckets[i].from).text.data;
        MW_PUSH(&app->scratch, &list, {.label = scratch_text(app, "from %s", from), .count = column->buckets[i].count});
    }
    return list;
}

/* Values that come only once are not common. */
static bars common_bars(designer *app, const mw_commonest *set, bool are_patterns)
{
    mw_arena *arena = &app->scratch;
    bars list = {0};
    for (size_t i = 0; i < set->count && (are_patterns || set->items[i].count > 1); i++) {
        const mw_common *item = &set->items[i];
        bar made = {.count = item->count, .is_estimate = item->unseen > 0};
        made.label = are_patterns ? mw_pattern_text(arena, item) : mw_excerpt_text(arena, &item->example, WIDEST_LABEL);
        made.example = are_patterns ? mw_excerpt_text(arena, &item->example, EXAMPLE_LENGTH) : NULL;
        MW_PUSH(arena, &list, made);
    }
    return list;
}

void profile_page_fill(designer *app, const mw_column_profile *column, int width, wg_page *page)
{
    add_facts(app, column, page);
    bars buckets = bucket_bars(app, column), patterns = common_bars(app, &column->patterns, true),
         values = common_bars(app, &column->values, false);
    bool has_bytes = mw_type_has_bytes(column->port->type);
    if (!has_bytes)
        add_bars(app, "Histogram", &buckets, column->present, width, page);
    add_bars(app, "Patterns, each with an example", &patterns, column->present, width, page);
    add_bars(app, "Commonest values", &values, column->present, width, page);
    if (has_bytes)
        add_bars(app, "Lengths", &buckets, column->present, width, page);
}
