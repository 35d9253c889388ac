/* The file is read from a private copy, so the lines that are sent are those that were judged. */
#include "engine/analysis/replay/replay.h"

#include "engine/analysis/replay/adding_plan.h"
#include "engine/analysis/replay/rows.h"
#include "engine/base/file.h"
#include "engine/model/plan/kind.h"
#include "engine/run/run_files.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { COPY_SIZE = 64 << 10 };

typedef struct mw_replayer {
    mw_arena arena, scratch;
    mw_prepared_replay *result;
    const mw_plan *mapping; /* as it is, before it is changed to add */
    mw_replay_request request;
    const atomic_bool *cancel;
    const char *reject_path, *ledger_path;
    int copy;
    mw_replay replay;
    mw_ledger today; /* what it would say of a run now */
    mw_routes *routes;
    mw_buf is_sent;                   /* a byte for each line */
    MW_VEC(mw_ledger_row) newly_sent; /* of the strangers, which the ledger lacked */
    uint64_t strangers, repeats, carried;

    /* While it runs */
    mw_run *run;
    mw_row *row;
    size_t next_line;
    const char *file, *layout; /* of the row before */
    uint32_t file_number;
    mw_ledger_row *unseen; /* the ledger's rows, less those that have been carried over */
} mw_replayer;

#define TRUST "--replay-anyway"

static void add_notice(mw_replayer *self, const char *text)
{
    MW_PUSH(&self->arena, &self->result->notices, text);
}

static const char *count_rows(mw_replayer *self, uint64_t count)
{
    return mw_printf(&self->arena, "%" PRIu64 " row%s", count, count == 1 ? "" : "s");
}

static mw_status copy_file(mw_replayer *self, mw_error *error)
{
    const char *path = self->request.file;
    if ((self->copy = mw_open_nameless(mw_temporary_folder())) < 0)
        return mw_fail_errno(error, "cannot create a file in %s", mw_temporary_folder());
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return mw_fail_errno(error, "cannot read %s", path);
    char *bytes = mw_alloc(&self->scratch, COPY_SIZE);
    mw_status status = MW_OK;
    for (ssize_t size; status == MW_OK && (size = read(fd, bytes, COPY_SIZE));)
        status = mw_is_raised(self->cancel) ? MW_CANCELLED
                 : size < 0                 ? mw_fail_errno(error, "cannot read %s", path)
                            : mw_write_all(self->copy, (mw_str){bytes, (size_t)size}, "a temporary file", error);
    close(fd);
    return status;
}

/* Lifts a refusal if the user has said to go on. */
static mw_status need_trust(mw_replayer *self, mw_status refusal)
{
    self->result->needs_trust = !self->request.is_trusted;
    return self->request.is_trusted ? MW_OK : refusal;
}

/* Judging the lines */

static bool mapping_has_changed(const mw_replayer *self)
{
    return self->replay.ledger.mapping != self->today.mapping;
}

static mw_status blame_line(const mw_replayer *self, const mw_reject_line *line, mw_error *error)
{
    return mw_fail(error, "%s, row %" PRIu64 " cannot be replayed: %s", self->request.file, line->number, error->text);
}

static mw_status judge_line(void *context, const mw_reject_line *line, mw_error *error)
{
    mw_replayer *self = context;
    mw_noted_line noted;
    mw_row_way way;
    mw_arena_rewind(&self->scratch, (mw_arena_mark){0});
    if (mw_is_raised(self->cancel))
        return MW_CANCELLED;
    if (mw_note_read(&self->scratch, line, &noted, error) != MW_OK)
        return blame_line(self, line, error);
    mw_ledger_row *known = mw_ledger_find(&self->replay.ledger, noted.note.id);
    bool is_repeat = known && !known->waiting;
    mw_buf_add_byte(&self->is_sent, (char)!is_repeat);
    self->repeats += is_repeat;
    if (is_repeat)
        return MW_OK;
    if (mw_choose_way(&self->scratch, self->routes, self->result->plan, &noted, mapping_has_changed(self), &way,
                      error) != MW_OK)
        return blame_line(self, line, error);
    self->result->rows++;
    self->result->mended += noted.has_mended_row || noted.has_mended_values;
    if (known) {
        known->waiting--;
        known->was_sent = true;
    } else {
        MW_PUSH(&self->arena, &self->newly_sent, {.id = noted.note.id, .was_sent = true});
    }
    return MW_OK;
}

static mw_status count_stranger(void *context, const mw_reject_line *line, mw_error *error)
{
    mw_replayer *self = context;
    mw_noted_line noted;
    mw_arena_rewind(&self->scratch, (mw_arena_mark){0});
    if (mw_note_read(&self->scratch, line, &noted, error) != MW_OK)
        return blame_line(self, line, error);
    self->strangers += !mw_ledger_find(&self->replay.ledger, noted.note.id);
    return mw_is_raised(self->cancel) ? MW_CANCELLED : MW_OK;
}

static mw_status check_ledger(mw_replayer *self, mw_error *error)
{
    const char *file = self->request.file;
    if (self->ledger_path)
        MW_TRY(mw_ledger_load(&self->arena, self->ledger_path, false, &self->replay.ledger, error));
    MW_TRY(mw_reject_file_read(self->copy, file, count_stranger, self, error));
    self->replay.knows_run = self->replay.ledger.has_run && !self->strangers;
    self->replay.is_trusted = self->request.is_trusted;
    if (self->strangers)
        MW_TRY(need_trust(
            self,
            mw_fail(error,
                    "%s has %s that the mapping's last run did not reject, and that a later run may have loaded or "
                    "replaced; if the targets lack them, add " TRUST,
                    file, count_rows(self, self->strangers))));
    if (self->ledger_path && access(mw_ledger_doubt_path(&self->arena, self->ledger_path), F_OK) == 0)
        MW_TRY(need_trust(self, mw_fail(error,
                                        "a later run or replay did not finish, and a database may have committed rows "
                                        "of %s; if the tables lack "
                                        "them, add " TRUST,
                                        file)));
    return MW_OK;
}

/* The ledger has the variables of the last run only, and a filter on today's would drop an earlier run's rows. */
static mw_status check_variables(const mw_replayer *self, mw_error *error)
{
    MW_EACH (variable, &self->today.variables)
        if (!self->replay.knows_run && !mw_binding_find(&self->mapping->bindings.parameters, variable->name))
            return mw_fail(error, "the value that $$%s had for these rows is no longer known; give it with -p",
                           variable->name);
    return MW_OK;
}

static bool is_among(const mw_strings *names, const char *name)
{
    MW_EACH (each, names)
        if (mw_name_equal(*each, name))
            return true;
    return false;
}

static mw_status check_command_line(mw_replayer *self, mw_error *error)
{
    const mw_ledger *then = &self->replay.ledger, *now = &self->today;
    MW_EACH (old, &then->parameters)
        MW_EACH (new, &now->parameters)
            if ((old->is_given || new->is_given) && old->sum != new->sum && mw_name_equal(old->name, new->name))
                MW_TRY(need_trust(self, mw_fail(error,
                                                "$$%s is not what it was in the run that rejected the rows; give "
                                                "it that value, or add " TRUST,
                                                new->name)));
    MW_EACH (node, &self->result->plan->nodes)
        if (self->replay.nodes[(*node)->index] && is_among(&then->redirected, (*node)->name) &&
            !is_among(&now->redirected, (*node)->name))
            MW_TRY(need_trust(self, mw_fail(error,
                                            "the run that rejected the rows gave %s another file; give it that "
                                            "again, or add " TRUST,
                                            (*node)->name)));
    return MW_OK;
}

static mw_status describe_nodes(mw_replayer *self, mw_error *error)
{
    MW_EACH (node, &self->result->plan->nodes) {
        const char *left_out = NULL;
        if (!self->replay.nodes[(*node)->index])
            continue;
        MW_TRY(
            mw_describe_left_out(&self->arena, mw_plan_node(self->mapping, (*node)->name) ?: *node, &left_out, error));
        if (left_out)
            add_notice(self, left_out);
        const char *late = self->replay.knows_run ? NULL : mw_describe_late_changes(&self->arena, *node);
        if (late)
            add_notice(self, late);
        if ((*node)->emits_at_end && !self->replay.tables.inputs[(*node)->inputs.items[0]->id])
            add_notice(self, mw_printf(&self->arena, "%s: these rows follow the run's, sorted only among themselves",
                                       (*node)->name));
    }
    return MW_OK;
}

static mw_status check_plan(mw_replayer *self, mw_error *error)
{
    const mw_ledger *ledger = self->replay.knows_run ? &self->replay.ledger : NULL;
    const mw_plan *plan = self->result->plan = mw_check_to_add(&self->arena, self->mapping, ledger, self->cancel);
    MW_EACH (diag, &plan->diags.list)
        if ((*diag)->level == MW_ERROR)
            return mw_fail(error, "the mapping cannot add to its targets: %s: %s", (*diag)->place.path ?: plan->name,
                           (*diag)->message);
    self->routes = mw_routes_new(&self->arena, plan, &self->replay);
    self->result->nodes = self->replay.nodes;
    return MW_OK;
}

static mw_status prepare(mw_replayer *self, mw_error *error)
{
    const char *file = self->request.file;
    if (self->mapping->is_rehearsal)
        return mw_fail(error, "a replay cannot be rehearsed, as its rows would count as sent; give no table a file");
    mw_ledger_describe_run(&self->arena, self->mapping, &self->today);
    MW_TRY(copy_file(self, error));
    MW_TRY(check_ledger(self, error));
    MW_TRY(check_variables(self, error));
    MW_TRY(check_plan(self, error));
    MW_TRY(mw_reject_file_read(self->copy, file, judge_line, self, error));
    MW_EACH (row, &self->newly_sent)
        MW_PUSH(&self->arena, &self->replay.ledger.rows, *row);
    mw_ledger_sort(&self->replay.ledger);
    if (!self->result->rows && self->repeats)
        return mw_fail(error, "every row of %s has been replayed before; any that was rejected again is in %s", file,
                       self->reject_path);
    if (!self->result->rows)
        return mw_fail(error, "%s has no rows", file);
    if (mw_routes_finish(self->routes, error) != MW_OK)
        return mw_fail(error, "%s cannot be replayed: %s", file, error->text);
    MW_TRY(mw_check_sessions(self->result->plan, self->replay.nodes, error));
    MW_TRY(check_command_line(self, error));
    if (self->repeats)
        add_notice(self, mw_printf(&self->arena, "left out, as replayed before: %s", count_rows(self, self->repeats)));
    if (self->replay.ledger.has_run && mapping_has_changed(self))
        add_notice(self, "the mapping has changed since the run; the rows go through it as it is now");
    if (!self->replay.knows_run && self->today.variables.count) {
        memset(self->replay.directions, 0, self->result->plan->environment.parameters.count * sizeof(int));
        self->replay.ledger.has_run = false; /* those that are rejected again will wait among the last run's */
    }
    return describe_nodes(self, error);
}

mw_status mw_prepare_replay(const mw_plan *plan, const mw_replay_request *request, const mw_run_options *options,
                            mw_prepared_replay *prepared, mw_error *error)
{
    mw_replayer *self = mw_calloc(1, sizeof *self);
    *prepared = (mw_prepared_replay){.own = self};
    *self =
        (mw_replayer){.result = prepared, .mapping = plan, .request = *request, .cancel = options->cancel, .copy = -1};
    self->reject_path = mw_reject_path(&self->arena, plan, options);
    self->ledger_path = mw_ledger_path(&self->arena, plan, self->reject_path);
    return prepare(self, error);
}

void mw_prepared_replay_free(mw_prepared_replay *prepared)
{
    mw_replayer *self = prepared->own;
    mw_plan_free(prepared->plan);
    *prepared = (mw_prepared_replay){0};
    if (!self)
        return;
    if (self->copy >= 0)
        close(self->copy);
    mw_buf_free(&self->is_sent);
    mw_arena_free(&self->arena);
    mw_arena_free(&self->scratch);
    free(self);
}

/* Running */

static mw_status carry_line(void *context, const mw_reject_line *line, mw_error *error)
{
    mw_replayer *self = context;
    mw_noted_line noted;
    mw_arena_rewind(&self->scratch, (mw_arena_mark){0});
    if (mw_note_read(&self->scratch, line, &noted, error) != MW_OK)
        return MW_OK; /* it stays in the file that is moved aside */
    const mw_ledger_row *known = mw_ledger_find(&self->replay.ledger, noted.note.id);
    mw_ledger_row *unseen = known ? &self->unseen[known - self->replay.ledger.rows.items] : NULL;
    if (!unseen || !unseen->waiting)
        return MW_OK;
    unseen->waiting--;
    self->carried++;
    return mw_replay_carry(self->run, &noted.line);
}

/* The rows of the current reject file that still wait stay in it. */
static mw_status carry_rows(void *context, mw_run *run, mw_error *error)
{
    mw_replayer *self = context;
    const mw_ledger *ledger = &self->replay.ledger;
    struct stat file;
    self->run = run;
    if (!ledger->rows.count || mw_path_is_stream(self->reject_path) || stat(self->reject_path, &file) != 0 ||
        access(self->reject_path, R_OK) != 0)
        return MW_OK;
    size_t size = ledger->rows.count * sizeof *self->unseen;
    self->unseen = memcpy(mw_alloc(&self->arena, size), ledger->rows.items, size);
    return mw_reject_file_read_path(self->reject_path, carry_line, self, error);
}

static bool is_same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* So that a row which is rejected further on shows its record again, unless that no longer tells its values. */
static void tag_row(mw_replayer *self, mw_op *op, const mw_row_way *way, const mw_noted_line *line, mw_row *row)
{
    const mw_replay_note *note = &line->note;
    bool has_record = way->source && !line->has_mended_values;
    *row = (mw_row){.values = row->values, .tag = {.source = way->source, .line = note->line, .flag = note->flag}};
    if (way->route->start != way->route->goal && way->source)
        row->tag.flag = MW_INSERT;
    if (!has_record)
        return;
    if (!self->file_number || !is_same_text(self->file, note->file) || !is_same_text(self->layout, note->layout)) {
        self->file = mw_strdup(&self->arena, note->file);
        self->layout = mw_strdup(&self->arena, note->layout);
        self->file_number = mw_note_file(op, note->file, note->layout);
    }
    row->tag.file = self->file_number;
    row->record = line->line.cells[MW_REJECT_ROW];
}

static mw_status send_line(void *context, const mw_reject_line *line, mw_error *error)
{
    mw_replayer *self = context;
    const mw_plan *plan = self->result->plan;
    mw_noted_line noted;
    mw_row_way way;
    if (!self->is_sent.data[self->next_line++])
        return MW_OK;
    mw_arena_rewind(&self->scratch, (mw_arena_mark){0});
    MW_TRY(mw_note_read(&self->scratch, line, &noted, error));
    MW_TRY(mw_choose_way(&self->scratch, self->routes, plan, &noted, mapping_has_changed(self), &way, error));
    mw_op *op = mw_replay_op(self->run, mw_way_node(&way));
    mw_row *row = self->row = self->row ?: mw_own_row(op);
    memset(row->values, 0, plan->slot_count * sizeof *row->values);
    mw_arena_mark mark = mw_arena_here(op->eval->scratch);
    mw_status status = mw_fill_row(op, &way, &noted, row);
    tag_row(self, op, &way, &noted, row);
    status = status == MW_OK ? mw_replay_send(self->run, way.route, row, &noted)
                             : mw_replay_keep(self->run, op->node, &noted);
    mw_arena_rewind(op->eval->scratch, mark);
    if (mw_options(op)->progress)
        mw_options(op)->progress->rows_read++;
    return status;
}

static mw_status send_rows(void *context, mw_run *run, mw_error *error)
{
    mw_replayer *self = context;
    (void)run;
    return mw_reject_file_read(self->copy, self->request.file, send_line, self, error);
}

static void tell(mw_replayer *self, mw_report *report)
{
    const mw_prepared_replay *result = self->result;
    const char *mended = result->mended ? mw_printf(&self->arena, ", %" PRIu64 " of them mended", result->mended) : "";
    if (self->carried)
        add_notice(self, mw_printf(&self->arena, "still waiting in %s, and not in this replay: %s", self->reject_path,
                                   count_rows(self, self->carried)));
    MW_INSERT(
        &self->arena, &self->result->notices, 0,
        mw_printf(&self->arena, "replayed %s of %s%s", count_rows(self, result->rows), self->request.file, mended));
    for (size_t i = 0; i < result->notices.count; i++)
        MW_INSERT(&report->arena, &report->notices, i, mw_strdup(&report->arena, result->notices.items[i]));
}

typedef struct replay_job {
    const mw_run_request *run;
    const mw_replay_request *request;
    mw_prepared_replay prepared;
    bool has_run;
} replay_job;

static mw_report *execute(void *context, mw_plan *plan, const mw_run_options *options)
{
    replay_job *job = context;
    mw_error error;
    mw_status status = mw_prepare_replay(plan, job->request, options, &job->prepared, &error);
    if (status != MW_OK) {
        mw_report *refusal = mw_report_unstarted(status, &error);
        refusal->nodes = MW_NEW_ARRAY(&refusal->arena, mw_node_counts, plan->nodes.count);
        MW_EACH (node, &plan->nodes)
            refusal->nodes[(*node)->index].outputs = MW_NEW_ARRAY(&refusal->arena, uint64_t, (*node)->outputs.count);
        return refusal;
    }
    mw_replayer *self = job->prepared.own;
    self->replay.context = self;
    self->replay.carry_rows = carry_rows;
    self->replay.send_rows = send_rows;
    mw_report *report = mw_execute_replay(job->prepared.plan, options, &self->replay);
    if (report->status == MW_OK)
        tell(self, report);
    job->has_run = true;
    return report;
}

static void announce(void *context, const char *news)
{
    const replay_job *job = context;
    job->run->announce(job->run->context, news);
}

/* The plan that ran borrows from both. */
typedef struct plan_owner {
    mw_prepared_replay prepared;
    mw_plan *mapping;
} plan_owner;

static void release_owner(void *resource)
{
    plan_owner *owner = resource;
    mw_prepared_replay_free(&owner->prepared);
    mw_plan_free(owner->mapping);
    free(owner);
}

mw_run_outcome mw_replay_mapping(const mw_run_request *run, const mw_replay_request *request)
{
    replay_job job = {.run = run, .request = request};
    mw_run_request wrapped = *run;
    wrapped.context = &job;
    wrapped.announce = run->announce ? announce : NULL;
    wrapped.execute = execute;
    mw_run_outcome outcome = mw_run_mapping(&wrapped);
    if (!job.has_run) {
        mw_prepared_replay_free(&job.prepared);
        return outcome;
    }
    plan_owner *owner = mw_calloc(1, sizeof *owner);
    *owner = (plan_owner){job.prepared, outcome.plan};
    outcome.plan = owner->prepared.plan;
    owner->prepared.plan = NULL;
    MW_PUSH(&outcome.plan->arena, &outcome.plan->cleanups, {release_owner, owner});
    return outcome;
}
