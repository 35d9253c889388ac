#include "tui/sources/inference.h"

#include "engine/io/infer/infer.h"
#include "tui/sources/state.h"

static void update(job *base)
{
    inference *own = (inference *)base;
    own->status = mw_update_ports(&own->update, own->copy, mw_document_find(own->copy, own->node), &own->error);
}

static void refit(job *base)
{
    inference *own = (inference *)base;
    own->status =
        mw_refit_ports(&own->update, own->before, own->copy, mw_document_find(own->copy, own->node), &own->error);
}

static void widen(job *base)
{
    inference *own = (inference *)base;
    size_t widened = 0;
    own->status = mw_widen_ports(own->copy, mw_document_find(own->copy, own->node), own->update.bindings, 0,
                                 &base->cancel, &widened, &own->error);
}

static void release(job *base)
{
    inference *own = (inference *)base;
    mw_document_release(own->before);
    mw_document_release(own->copy);
    mw_arena_free(&own->arena);
}

inference *inference_start(designer *app, inference_task task, mw_document *copy, uint32_t node)
{
    static void (*const works[])(job *) = {
        [INFER_PORTS] = update, [INFER_UNLESS_EDITED] = refit, [WIDEN_PORTS] = widen};
    inference *made = mw_calloc(1, sizeof *made);
    made->job = (job){.work = works[task], .release = release, .yields = task == WIDEN_PORTS};
    made->before = mw_document_retain(mw_undo_current(app->undo));
    made->copy = copy;
    made->node = node;
    made->update = (mw_port_update){
        .arena = &made->arena, .bindings = app->bindings, .rows = GUESSING_ROWS, .cancel = &made->job.cancel};
    MW_EACH (id, &app->sources->inferred_ports)
        MW_PUSH(&made->arena, &made->update.inferred, *id);
    job_start(&made->job);
    return made;
}
