/* Coverage for people and for programs. */
#include "engine/analysis/coverage/coverage.h"

enum { MOST_UNTRIED_LISTED = 10 };

/* NULL for a branch that is reached. */
static const char *phrase_for(mw_reach reach, const char *unreached)
{
    const char *const phrases[MW_REACHES] = {
        [MW_UNREACHED] = unreached, [MW_DEAD] = "proved dead", [MW_ABORTS] = "would abort"};
    return phrases[reach];
}

static size_t count_untried(const mw_coverage *coverage)
{
    size_t count = 0;
    MW_EACH (branch, &coverage->branches)
        count += branch->is_untried;
    return count;
}

size_t mw_count_branches(const mw_coverage *coverage, mw_reach reach)
{
    size_t count = 0;
    MW_EACH (branch, &coverage->branches)
        count += branch->reach == reach;
    return count;
}

const char *mw_coverage_summary(mw_arena *arena, const mw_coverage *coverage, const char *unreached)
{
    mw_buf text = {0};
    mw_buf_printf(&text, "%zu of %zu branch%s reached", mw_count_branches(coverage, MW_REACHED),
                  coverage->branches.count, coverage->branches.count == 1 ? "" : "es");
    size_t untried = count_untried(coverage);
    for (mw_reach reach = 0; reach < MW_REACHES; reach++) {
        size_t count = mw_count_branches(coverage, reach) - (reach == MW_UNREACHED ? untried : 0);
        if (reach != MW_REACHED && count)
            mw_buf_printf(&text, ", %zu %s", count, phrase_for(reach, unreached));
    }
    if (untried)
        mw_buf_printf(&text, ", %zu not tried", untried);
    return mw_buf_finish(&text, arena);
}

void mw_coverage_outline(const mw_coverage *coverage, const char *unreached, mw_outline *outline)
{
    size_t untried = count_untried(coverage);
    bool lists_untried = untried <= MOST_UNTRIED_LISTED;
    for (mw_reach reach = 0; reach < MW_REACHES; reach++)
        MW_EACH (branch, &coverage->branches)
            if (branch->reach == reach && reach != MW_REACHED && (lists_untried || !branch->is_untried))
                mw_outline_add(outline, reach == MW_ABORTS ? MW_TONE_PLAIN : MW_TONE_NOTABLE,
                               mw_printf(outline->arena, "%-12s ",
                                         branch->is_untried ? "not tried" : phrase_for(reach, unreached)),
                               "%s: %s%s%s", branch->at, branch->what, branch->why ? "; " : "", branch->why ?: "");
    if (!lists_untried)
        mw_outline_add(outline, MW_TONE_NOTABLE, "not tried    ",
                       "%zu branches, as the search came to its limit; --format json lists them", untried);
}

void mw_coverage_json(const mw_coverage *coverage, mw_json *json)
{
    static const char *const kinds[MW_BRANCH_KINDS] = {"target", "group",   "match",  "action",  "drop",
                                                       "miss",   "several", "choice", "boundary"};
    static const char *const reaches[MW_REACHES] = {"unreached", "reached", "dead", "aborts"};
    mw_json_open(json, "branches", '[');
    MW_EACH (branch, &coverage->branches) {
        mw_json_open(json, NULL, '{');
        mw_json_text(json, "at", branch->at);
        mw_json_text(json, "kind", kinds[branch->kind]);
        mw_json_text(json, "what", branch->what);
        mw_json_text(json, "status", reaches[branch->reach]);
        mw_json_text(json, "why", branch->why);
        mw_json_close(json, '}');
    }
    mw_json_close(json, ']');
}
