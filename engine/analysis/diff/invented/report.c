/* A comparison on invented rows, for people and for programs. */
#include "engine/analysis/diff/invented/comparing.h"
#include "engine/base/name.h"

enum { MOST_SHOWN_ROWS = 12, LONGEST_SHOWN_VALUE = 400 };

#define UNREACHED "not found"

static bool is_among(const mw_strings *names, const char *name)
{
    MW_EACH (each, names)
        if (mw_name_equal(*each, name))
            return true;
    return false;
}

/* Of a wide row, the columns that changed or else the first few that have a value. */
static const mw_display_row *narrowed(mw_arena *arena, const mw_display_row *row, const mw_strings *changed,
                                      size_t most)
{
    if (!row || row->count <= MW_WIDEST_WHOLE_ROW)
        return row;
    mw_display_row *kept = MW_NEW(arena, mw_display_row);
    MW_EACH (value, row)
        if (changed->count ? is_among(changed, value->name) : value->type != MW_NULL && kept->count < most)
            MW_PUSH(arena, kept, *value);
    if (!kept->count)
        MW_PUSH(arena, kept, row->items[0]);
    return kept;
}

static const char *input_text(mw_arena *arena, const mw_display_row *row)
{
    const mw_display_row *shown = narrowed(arena, row, &(mw_strings){0}, SIZE_MAX);
    return mw_printf(arena, "%s%s", mw_display_list(arena, shown, LONGEST_SHOWN_VALUE),
                     shown->count < row->count ? "; the rest NULL" : "");
}

static void add_input(mw_outline *outline, const mw_shown_source *source)
{
    mw_arena *arena = outline->arena;
    size_t count = source->rows.count, at = 0;
    for (size_t lines = 0; at < count && lines < MOST_SHOWN_ROWS; lines++) {
        const char *text = input_text(arena, &source->rows.items[at]);
        size_t first = ++at;
        while (at < count && strcmp(input_text(arena, &source->rows.items[at]), text) == 0)
            at++;
        const char *last = at > first ? mw_printf(arena, "-%zu", at) : "";
        mw_outline_add(outline, MW_TONE_PLAIN, mw_printf(arena, "    %s:%zu%s  ", source->name, first, last), "%s",
                       text);
    }
    if (at < count)
        mw_outline_add(outline, MW_TONE_PLAIN, "    ", "and %zu more of %s", count - at, source->name);
}

static void add_results(mw_outline *outline, const mw_target_diff *target)
{
    mw_arena *arena = outline->arena;
    if (!target->nodes[MW_OLD] || !target->nodes[MW_NEW])
        return;
    if (mw_has_other_rows(target) || target->is_reordered || mw_is_spelt_otherwise(target))
        mw_target_outline(target, false, outline);
    for (mw_row_fate fate = 0; fate < MW_ROW_FATES; fate++)
        MW_EACH (example, &target->examples[fate]) {
            mw_row_change change = *example;
            change.before = narrowed(arena, change.before, &change.columns, MW_WIDEST_WHOLE_ROW);
            change.after = narrowed(arena, change.after, &change.columns, MW_WIDEST_WHOLE_ROW);
            mw_row_change_outline(&change, outline);
        }
}

static void add_case(mw_outline *outline, const mw_invented_diff *found, const mw_diff_case *shown)
{
    const mw_diff *diff = shown->diff;
    size_t rows = 0;
    MW_EACH (source, &shown->sources)
        rows += source->rows.count;
    mw_outline_gap(outline);
    const char *given = rows                        ? mw_counted(outline->arena, rows, "invented row")
                        : found->read_sources.count ? "no invented rows"
                                                    : "no rows at all";
    mw_outline_add(outline, MW_TONE_HEADING, mw_printf(outline->arena, "Given %s:", given), "%s", "");
    MW_EACH (source, &shown->sources)
        add_input(outline, source);
    if (diff->failure)
        mw_outline_add(outline, MW_TONE_BAD, "  fails: ", "%s", diff->failure);
    MW_EACH (target, &diff->targets)
        add_results(outline, target);
    if (!diff->failure && diff->rejected[MW_OLD] != diff->rejected[MW_NEW])
        mw_rejects_outline(diff, "  rejected: ", outline);
}

static void add_doubts(mw_outline *outline, const mw_invented_diff *found)
{
    mw_arena *arena = outline->arena;
    mw_outline_gap(outline);
    if (found->has_found) {
        mw_outline_add(outline, MW_TONE_PLAIN, "", "These counts are of %s.",
                       mw_counted(arena, found->rows, "invented row"));
    } else {
        mw_outline_add(outline, MW_TONE_NOTABLE, "No proof: ", "%s gave the same values, but other rows may not.",
                       mw_counted(arena, found->rows, "invented row"));
        for (mw_version version = 0; version < MW_VERSIONS; version++)
            mw_outline_add(outline, MW_TONE_PLAIN, version == MW_OLD ? "  old: " : "  new: ", "%s",
                           mw_coverage_summary(arena, &found->coverage[version], UNREACHED));
    }
    if (found->read_sources.count)
        mw_outline_add(outline, MW_TONE_PLAIN, "", "The rows of %s were read, not invented.",
                       mw_list_phrase(arena, &found->read_sources));
    if (found->unread_settings.count)
        mw_outline_add(outline, MW_TONE_NOTABLE, "Not compared: ",
                       "how %s %s read, which has changed. Invented rows pass by a source's file, layout and SQL.",
                       mw_list_phrase(arena, &found->unread_settings), found->unread_settings.count > 1 ? "are" : "is");
}

void mw_invented_diff_outline(const mw_invented_diff *found, mw_outline *outline)
{
    mw_diff_summary_outline(found->diff, outline);
    if (found->diff->status != MW_OK)
        return;
    add_doubts(outline, found);
    MW_EACH (shown, &found->cases)
        add_case(outline, found, shown);
}

static void case_json(mw_json *json, const mw_diff_case *shown)
{
    mw_json_open(json, NULL, '{');
    mw_json_open(json, "given", '{');
    MW_EACH (source, &shown->sources) {
        mw_json_open(json, source->name, '[');
        MW_EACH (row, &source->rows)
            mw_display_row_json(json, NULL, row);
        mw_json_close(json, ']');
    }
    mw_json_close(json, '}');
    mw_diff_rows_json(shown->diff, json);
    mw_json_close(json, '}');
}

void mw_invented_diff_json(const mw_invented_diff *found, mw_json *json)
{
    if (found->diff->status != MW_OK)
        return;
    mw_json_open(json, "invented", '{');
    mw_json_count(json, "rows", found->rows);
    for (mw_version version = 0; version < MW_VERSIONS; version++) {
        mw_json_open(json, version == MW_OLD ? "old" : "new", '{');
        mw_coverage_json(&found->coverage[version], json);
        mw_json_close(json, '}');
    }
    mw_strings_json(json, "read", &found->read_sources);
    mw_strings_json(json, "read_otherwise", &found->unread_settings);
    mw_json_open(json, "cases", '[');
    MW_EACH (shown, &found->cases)
        case_json(json, shown);
    mw_json_close(json, ']');
    mw_json_close(json, '}');
}
