#include "engine/convert/powercenter/finish/shared_files.h"

#include "engine/convert/powercenter/finish/plan.h"
#include "engine/convert/powercenter/state/elements.h"
#include "engine/io/files/outflow.h"
#include "engine/model/plan/kind.h"

void mw_pc_settle_shared_files(mw_pc_conversion *c)
{
    mw_plan *plan = mw_pc_check(c);
    MW_EACH (each, &plan->nodes) {
        const mw_node *node = *each;
        const mw_endpoint *endpoint = node->kind->role == MW_TARGET ? mw_endpoint_of(node) : NULL;
        const mw_node *other = endpoint ? mw_target_sharing(node) : NULL;
        if (!other || endpoint->appends || strcmp(endpoint->path, "/dev/null") == 0)
            continue;
        mw_pc_set_flag(c, mw_document_find(c->document, node->element->id), "shared", true);
        mw_diags_note(c->notes, "mended",
                      (mw_place){.line = node->element->line, .path = mw_strdup(c->notes->arena, node->name)},
                      "it shares its file with %s, so a run replaces that once, with the rows of both", other->name);
    }
    mw_plan_free(plan);
}
