#include "engine/convert/powercenter/finish/explicit_conversions.h"

#include "engine/convert/powercenter/finish/plan.h"
#include "engine/convert/powercenter/state/elements.h"
#include "engine/expr/report.h"
#include "engine/model/check/check.h"
#include "engine/model/plan/plan.h"

/* Each round mends one fault of every expression, which may uncover another around it. */
enum { MOST_ROUNDS = 100 };

static bool apply(mw_pc_conversion *c, const mw_diag *diag)
{
    mw_element *element =
        diag->remedy && diag->place.property ? mw_document_find(c->document, diag->place.element) : NULL;
    const char *text = element ? mw_given(element, diag->place.property) : NULL;
    if (!text || strcmp(text, diag->expression) != 0)
        return false;
    mw_span span = diag->remedy_span;
    const char *part = mw_excerpt(c->arena, text, span);
    mw_place place = {.line = diag->place.line, .path = mw_strdup(c->notes->arena, diag->place.path)};
    /* Among the branches of IIF and its kin, the first is taken to give the type, and a value may not survive that. */
    bool is_guess = strcmp(diag->code, "bad-argument") == 0;
    mw_diags_add(c->notes, is_guess ? MW_WARNING : MW_NOTE, is_guess ? "differs" : "mended", place,
                 "%s is now %s(%s), since nothing converts by itself here", part, diag->remedy, part);
    mw_pc_set(c, element, diag->place.property,
              mw_printf(c->arena, "%.*s%s(%.*s)%s", (int)span.start, text, diag->remedy,
                        MW_STR_ARG(mw_span_text(text, span)), text + span.end));
    return true;
}

static void report(mw_pc_conversion *c, const mw_diag *diag)
{
    mw_place place = {.line = diag->place.line, .path = mw_strdup(c->notes->arena, diag->place.path)};
    mw_diags_error(c->notes, diag->code, place, "%s", diag->message);
}

void mw_pc_add_explicit_conversions(mw_pc_conversion *c)
{
    bool has_changed = true;
    for (int round = 0; has_changed; round++) {
        mw_plan *plan = mw_pc_check(c);
        has_changed = false;
        MW_EACH (diag, &plan->diags.list)
            has_changed |= round < MOST_ROUNDS && apply(c, *diag);
        MW_EACH (diag, &plan->diags.list)
            if (!has_changed && (*diag)->level == MW_ERROR)
                report(c, *diag);
        mw_plan_free(plan);
    }
}
