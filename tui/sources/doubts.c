#include "tui/sources/doubts.h"

#include "engine/io/guess/port_type.h"
#include "engine/io/infer/infer.h"
#include "tui/sources/inference.h"
#include "tui/sources/state.h"
#include "tui/workspace/identity.h"
#include "tui/workspace/waiting.h"

/* One of a list, with one for each source that has a port in doubt. */
typedef struct doubt_search {
    job job;
    struct doubt_search *next; /* the job's thread does not touch it */
    uint64_t source_state;
    const mw_document *document;
    uint32_t source;
    mw_arena arena;
    mw_inference inference;
} doubt_search;

static void search(job *base)
{
    doubt_search *own = (doubt_search *)base;
    mw_error shown_by_the_preview;
    mw_find_doubts(own->document, mw_document_find(own->document, own->source), &own->inference, &shown_by_the_preview);
}

static void release(job *base)
{
    doubt_search *own = (doubt_search *)base;
    mw_document_release(own->document);
    mw_arena_free(&own->arena);
}

static doubt_search *start_search(designer *app, const mw_node *source, uint64_t state)
{
    doubt_search *made = mw_calloc(1, sizeof *made);
    made->job = (job){.work = search, .release = release, .yields = true};
    made->source_state = state;
    made->document = mw_document_retain(source->plan->document);
    made->source = source->element->id;
    made->inference = (mw_inference){
        .bindings = app->bindings, .rows = GUESSING_ROWS, .cancel = &made->job.cancel, .arena = &made->arena};
    job_start(&made->job);
    return made;
}

/* Takes it off the list. NULL when there is none. */
static doubt_search *take_search(doubt_search **list, uint64_t state)
{
    while (*list && (*list)->source_state != state)
        list = &(*list)->next;
    doubt_search *found = *list;
    if (found)
        *list = found->next;
    return found;
}

static bool has_port_in_doubt(const mw_node *node)
{
    if (!sources_is_file(node))
        return false;
    MW_EACH_CHILD (port, node->element, "port")
        if (mw_is_in_doubt(port))
            return true;
    return false;
}

void doubts_update(designer *app)
{
    doubt_search *kept = NULL, **end = &kept;
    MW_EACH (node, &app->current->plan->nodes) {
        if (!has_port_in_doubt(*node))
            continue;
        uint64_t state = sources_hash_state(*node);
        *end = take_search(&app->sources->doubt_searches, state) ?: start_search(app, *node, state);
        end = &(*end)->next;
    }
    *end = NULL;
    doubts_drop(app);
    app->sources->doubt_searches = kept;
}

const mw_doubt *doubts_of_port(const designer *app, const mw_element *port)
{
    for (const doubt_search *each = app->sources->doubt_searches; each; each = each->next)
        for (size_t i = 0; each->job.done && i < each->inference.doubts.count; i++)
            if (each->inference.doubts.items[i].port == port->id)
                return &each->inference.doubts.items[i];
    return NULL;
}

const mw_doubt *doubts_first(const designer *app)
{
    for (const doubt_search *each = app->sources->doubt_searches; each; each = each->next)
        if (each->job.done && each->inference.doubts.count)
            return each->inference.doubts.items;
    return NULL;
}

static doubt_search *first_pending(const designer *app)
{
    doubt_search *each = app->sources->doubt_searches;
    while (each && each->job.done)
        each = each->next;
    return each;
}

bool doubts_are_pending(const designer *app)
{
    return first_pending(app) != NULL;
}

bool doubts_await(designer *app)
{
    for (doubt_search *pending; (pending = first_pending(app));) {
        wait_outcome outcome = wait_for(app, &pending->job, "Reading the file", NULL, true);
        if (outcome == WAIT_CANCELLED)
            pending->source_state = 0; /* so that the next update starts it again */
        if (outcome != WAIT_DONE)
            return false;
    }
    return true;
}

void doubts_drop(designer *app)
{
    for (doubt_search *dropped; (dropped = app->sources->doubt_searches);) {
        app->sources->doubt_searches = dropped->next;
        job_drop(&dropped->job);
    }
}
