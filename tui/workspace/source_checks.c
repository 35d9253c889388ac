#include "tui/workspace/source_checks.h"

#include "engine/analysis/display.h"
#include "engine/io/endpoint/endpoint.h"
#include "tui/workspace/identity.h"
#include "tui/workspace/table_checks.h"
#include "tui/workspace/text.h"
#include "tui/workspace/unread_source.h"
#include "tui/workspace/waiting.h"

typedef struct source_checks {
    column_search *shown, *pending;
    bool is_awaited; /* by a dialog, behind which the screen is still updated */
    bool is_slow;    /* a key has waited for it in vain, so no other does until it has ended */
    uint64_t retries;
    mw_name_index seen_sources, old_columns; /* in the designer's arena */
    mw_diags of_columns;                     /* in the arena of `shown` */
    mw_diag *of_reading;                     /* in the designer's arena, or NULL */
    mw_diags problems;                       /* both */
} source_checks_state;

void source_checks_start(designer *app)
{
    app->source_checks = MW_NEW(&app->arena, source_checks_state);
}

void source_checks_free(designer *app)
{
    job_drop((job *)app->source_checks->shown);
    job_drop((job *)app->source_checks->pending);
}

void source_checks_retry(designer *app)
{
    app->source_checks->retries++;
}

/* Which columns are new */

static const char *column_key(mw_arena *arena, const searched_source *source, const mw_element *column)
{
    return mw_printf(arena, "%u %s", (unsigned)source->found->source, column ? mw_column_title(column) : "");
}

static void count_as_old(designer *app, const searched_source *source, const mw_elements *columns)
{
    MW_EACH (column, columns)
        mw_name_index_add(&app->arena, &app->source_checks->old_columns, column_key(&app->arena, source, *column), 0);
}

/* A mapping does not record the columns that it passes over. A source that leaves most of them unread is taken to mean
 * it, and so is one from which a port is deleted. */
static void note_first_sight(designer *app, const searched_source *source)
{
    const mw_column_changes *changes = &source->found->changes;
    mw_name_index *seen = &app->source_checks->seen_sources;
    if ((!changes->read.count && !changes->lost.count) ||
        mw_name_index_find(seen, mw_str_of(column_key(&app->scratch, source, NULL)), &(size_t){0}))
        return;
    mw_name_index_add(&app->arena, seen, column_key(&app->arena, source, NULL), 0);
    count_as_old(app, source, &changes->read);
    if (changes->unread.count > changes->read.count + changes->lost.count)
        count_as_old(app, source, &changes->unread);
}

mw_elements source_checks_new_columns(designer *app, const searched_source *source, const mw_lost_columns *lost)
{
    const mw_element *element = source->node->element;
    mw_elements columns = {0};
    /* The one brings its new columns by itself, and the other would give more rows with them. */
    if (mw_get_bool(element, "dynamic") || mw_get_bool(element, "distinct"))
        return columns;
    MW_EACH (column, &source->found->changes.unread) {
        bool is_new = !mw_name_index_find(&app->source_checks->old_columns,
                                          mw_str_of(column_key(&app->scratch, source, *column)), &(size_t){0});
        MW_EACH (each, lost)
            is_new = is_new && each->successor != *column;
        if (is_new)
            MW_PUSH(&app->scratch, &columns, *column);
    }
    return columns;
}

/* Problems */

static const char *describe_touches(designer *app, const touches *found)
{
    const struct {
        const char *noun;
        const mw_strings *names;
    } parts[] = {{"column", &found->columns}, {"expression", &found->expressions}, {"condition", &found->conditions}};
    mw_buf text = {0};
    for (size_t i = 0; i < MW_COUNT(parts); i++)
        if (parts[i].names->count)
            mw_buf_printf(&text, "%s the %s%s %s", text.size ? ";" : "It touches", parts[i].noun,
                          parts[i].names->count > 1 ? "s" : "", mw_list_phrase(&app->scratch, parts[i].names));
    if (found->nodes.count)
        mw_buf_printf(&text, text.size ? "; and passes %s" : "Nothing reads it, but it passes %s",
                      mw_list_phrase(&app->scratch, &found->nodes));
    mw_buf_add_text(&text, text.size ? "." : "Nothing reads it.");
    return mw_buf_finish(&text, &app->scratch);
}

static void report_lost_column(designer *app, mw_diags *diags, const searched_source *source, size_t index)
{
    const mw_column_changes *changes = &source->found->changes;
    const mw_lost_column *lost = &changes->lost.items[index];
    const mw_element *port = mw_document_find(source->node->plan->document, lost->port);
    mw_diag *diag = mw_diags_add(
        diags, changes->loses_silently ? MW_WARNING : source->level, "missing-column",
        mw_place_of(diags->arena, port, NULL),
        changes->loses_silently ? "no row has \"%s\", so the port is NULL%s" : "its column \"%s\" is gone%s",
        mw_column_title(port),
        lost->successor ? scratch_text(app, "; it may now be \"%s\"", mw_column_title(lost->successor)) : "");
    mw_diag_hint(diags, diag, "F mends that. %s", describe_touches(app, &source->touches[index]));
}

static void report_new_columns(designer *app, mw_diags *diags, const searched_source *source)
{
    mw_elements columns = source_checks_new_columns(app, source, &source->found->changes.lost);
    mw_strings titles = {0};
    MW_EACH (column, &columns)
        MW_PUSH(&app->scratch, &titles, scratch_text(app, "\"%s\"", mw_column_title(*column)));
    if (!titles.count)
        return;
    mw_diag *diag = mw_diags_note(diags, "unread-column", mw_place_of(diags->arena, source->node->element, NULL),
                                  "no port reads the column%s %s", titles.count > 1 ? "s" : "",
                                  mw_list_phrase(&app->scratch, &titles));
    mw_diag_hint(diags, diag, "F adds %s, and changes no target.", titles.count > 1 ? "ports" : "one");
}

static void join_problems(designer *app)
{
    source_checks_state *state = app->source_checks;
    mw_diags *all = &state->problems;
    all->list.count = 0;
    all->errors = state->of_columns.errors;
    all->warnings = state->of_columns.warnings;
    MW_EACH (diag, &state->of_columns.list)
        MW_PUSH(&app->arena, &all->list, *diag);
    if (!state->of_reading)
        return;
    MW_PUSH(&app->arena, &all->list, state->of_reading);
    *(state->of_reading->level == MW_ERROR ? &all->errors : &all->warnings) += 1;
}

static void report_columns(designer *app)
{
    source_checks_state *state = app->source_checks;
    state->of_columns = (mw_diags){.arena = &state->shown->arena};
    MW_EACH (source, &state->shown->sources) {
        note_first_sight(app, source);
        for (size_t i = 0; i < source->found->changes.lost.count; i++)
            report_lost_column(app, &state->of_columns, source, i);
        report_new_columns(app, &state->of_columns, source);
    }
    join_problems(app);
}

void source_checks_leave_unread(designer *app, const searched_source *source, const mw_elements *columns)
{
    count_as_old(app, source, columns);
    report_columns(app);
}

static bool has_error_at(const mw_diags *diags, uint32_t node)
{
    MW_EACH (diag, &diags->list)
        if ((*diag)->place.node == node && (*diag)->level == MW_ERROR)
            return true;
    return false;
}

static void report_reading(designer *app)
{
    source_checks_state *state = app->source_checks;
    unread_source unread = unread_source_find(app);
    mw_diags of_tables = table_checks_problems(app);
    const mw_element *element = unread.node ? unread.node->element : NULL;
    mw_diag *known = state->of_reading;
    if (!element || has_error_at(&state->of_columns, element->id) || has_error_at(&of_tables, element->id))
        state->of_reading = NULL;
    else if (!known || known->place.element != element->id || known->level != unread.level ||
             strcmp(known->message, unread.reason) != 0)
        state->of_reading = mw_diags_add(&(mw_diags){.arena = &app->arena}, unread.level, "unreadable-source",
                                         mw_place_of(&app->arena, element, NULL), "%s", unread.reason);
    if (state->of_reading != known)
        join_problems(app);
}

mw_diags source_checks_problems(const designer *app)
{
    return app->source_checks->problems;
}

bool source_checks_supersede(const designer *app, const mw_diag *of_table)
{
    MW_EACH (own, &app->source_checks->problems.list)
        if ((*own)->place.element == of_table->place.element &&
            strcmp(of_table->code, *own == app->source_checks->of_reading ? "not-connected" : (*own)->code) == 0)
            return true;
    return false;
}

/* Searching */

/* False for a table that its check could not get at, since each wrong password counts against an account. */
static bool take_table_findings(const designer *app, searched_source *source)
{
    mw_diags of_tables = table_checks_problems(app);
    MW_EACH (each, &of_tables.list) {
        const mw_diag *diag = *each;
        if (diag->place.node != source->node->element->id || strcmp(diag->code, "column-type") == 0)
            continue;
        if (strcmp(diag->code, "missing-column") != 0)
            return false;
        source->missing_in_table++;
        source->level = diag->level;
    }
    return true;
}

static source_columns *found_before(const column_search *earlier, uint64_t state)
{
    if (earlier)
        MW_EACH (source, &earlier->sources)
            if (source->found && source->state == state)
                return source_columns_retain(source->found);
    return NULL;
}

/* A port with no `column` reads that of its name, which the source's own hash leaves out. */
static uint64_t state_of(const designer *app, const searched_source *source)
{
    uint64_t state = sources_hash_state(source->node) + app->source_checks->retries + (uintptr_t)app->bindings;
    MW_EACH_CHILD (port, source->node->element, "port")
        state += mw_name_hash(mw_str_of(mw_column_title(port)));
    return state + (source->missing_in_table << 32);
}

static column_search *start_search(designer *app, const column_search *outdated)
{
    column_search *search = column_search_new(app->current);
    MW_EACH (node, &app->current->plan->nodes) {
        searched_source source = {.node = *node, .level = MW_ERROR};
        if ((*node)->kind->role != MW_SOURCE || (*node)->owner || !(*node)->is_sound || node_is_stream(*node) ||
            mw_endpoint_of(*node)->is_plain_csv || !take_table_findings(app, &source))
            continue;
        source.state = state_of(app, &source);
        source.found = found_before(app->source_checks->shown, source.state) ?: found_before(outdated, source.state);
        MW_PUSH(&search->arena, &search->sources, source);
    }
    job_start(&search->job);
    return search;
}

static bool is_current(const designer *app)
{
    return app->source_checks->shown && app->source_checks->shown->checked == app->current;
}

/* One at a time, as for tables. A search of an earlier plan goes on, since most edits leave the sources as they are. */
static void update_search(designer *app)
{
    source_checks_state *state = app->source_checks;
    column_search *ended = state->pending;
    if (ended && !ended->job.done) {
        ended->job.cancel |= app->has_stopped_reading;
        return;
    }
    state->pending = NULL;
    if (ended && ended->is_complete && ended->checked == app->current) {
        job_drop((job *)state->shown);
        state->shown = ended;
        ended = NULL;
        state->is_slow = false;
        state->of_reading = NULL; /* its source may have another name by now */
        report_columns(app);
    }
    if (!is_current(app) && !app->has_stopped_reading && !app->run && table_checks_are_current(app))
        state->pending = start_search(app, ended);
    job_drop((job *)ended);
}

void source_checks_update(designer *app)
{
    if (!app->source_checks->is_awaited)
        update_search(app);
    report_reading(app);
}

bool source_checks_are_pending(const designer *app)
{
    return !is_current(app) && !app->has_stopped_reading && !app->run;
}

void source_checks_catch_up(designer *app)
{
    source_checks_state *state = app->source_checks;
    if (is_current(app) || state->is_slow)
        return;
    table_checks_catch_up(app, TYPED_AHEAD_PATIENCE_MS);
    update_search(app);
    for (int tries = 0; tries < 2 && state->pending && job_wait(&state->pending->job, TYPED_AHEAD_PATIENCE_MS); tries++)
        update_search(app); /* the first may be of an earlier plan */
    state->is_slow = !is_current(app);
    report_reading(app);
}

void source_checks_await(designer *app)
{
    source_checks_state *state = app->source_checks;
    source_checks_catch_up(app);
    update_search(app);
    while (state->pending) {
        state->is_awaited = true;
        wait_outcome outcome = wait_for(app, &state->pending->job, "Reading the sources' columns", NULL, true);
        state->is_awaited = false;
        if (outcome != WAIT_DONE)
            return;
        update_search(app);
    }
}

const searched_source *source_checks_changed(designer *app)
{
    const mw_diag *gravest = NULL;
    MW_EACH (diag, &app->source_checks->of_columns.list)
        if (!gravest ||
            (gravest->place.node != app->node && ((*diag)->place.node == app->node || (*diag)->level > gravest->level)))
            gravest = *diag;
    if (gravest && is_current(app))
        MW_EACH (source, &app->source_checks->shown->sources)
            if (source->found->source == gravest->place.node)
                return source;
    return NULL;
}
