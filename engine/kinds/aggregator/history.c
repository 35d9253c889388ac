/* Reads and writes a history as a stream of frames. Each frame's checksum also covers those before it, and is checked
 * before any of its bytes is used; an empty frame ends the file, so one that was cut short is noticed. */
#include "engine/kinds/aggregator/history.h"

#include "engine/base/file.h"
#include "engine/base/name.h"
#include "engine/kinds/aggregator/totals.h"
#include "engine/model/neighbours/neighbours.h"
#include "engine/model/state/owner.h"
#include "engine/run/commit/commit.h"
#include "engine/run/run.h"
#include "engine/value/bytes/codec.h"

#include <endian.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <xxhash.h>

#define TITLE "mapwright history "
#define START_AFRESH "start it afresh with run --reset"

enum { VERSION = 2, LONGEST_TITLE = 40, FRAME_SIZE = 64 << 10 };

typedef struct frame_head {
    uint64_t size, checksum; /* little-endian */
} frame_head;

struct mw_agg_history {
    const mw_aggregation *aggregation;
    const mw_settings *settings;
    const char *path;
    mw_arena arena;
    long version;
    const char *owner, *mapping; /* the file and name of the mapping that saved it; NULL in format 1 */
    struct stat found;           /* zeroed when there was no file */

    FILE *file;
    mw_buf in, key, last_row;
    size_t read;
    uint64_t read_checksum;
    /* The last rows were saved with `saved_count` ports; `sources` says which of them is each of today's, or is -1. */
    size_t saved_count;
    ptrdiff_t *sources;
    mw_value *saved_values;

    mw_staged *staged;
    mw_buf out;
    uint64_t written_checksum;
};

static mw_status damaged(const mw_agg_history *history, mw_error *error)
{
    if (ferror(history->file))
        return mw_fail_errno(error, "cannot read the history %s", history->path);
    return mw_fail(error, "the history %s is damaged or cut short; restore it, or " START_AFRESH, history->path);
}

/* Makes sure that something is left to read. MW_END at the last frame. */
static mw_status fill(mw_agg_history *history, mw_error *error)
{
    if (history->read < history->in.size)
        return MW_OK;
    frame_head head;
    if (fread(&head, sizeof head, 1, history->file) != 1 || le64toh(head.size) > (uint64_t)history->found.st_size)
        return damaged(history, error);
    size_t size = le64toh(head.size);
    history->read = history->in.size = 0;
    char *bytes = mw_buf_reserve(&history->in, size);
    history->in.size = fread(bytes, 1, size, history->file);
    history->read_checksum = XXH3_64bits_withSeed(bytes, history->in.size, history->read_checksum);
    if (history->in.size != size || history->read_checksum != le64toh(head.checksum) ||
        (size == 0 && fgetc(history->file) != EOF))
        return damaged(history, error);
    return size ? MW_OK : MW_END;
}

static mw_value take_value(mw_agg_history *history)
{
    mw_value value;
    history->read = (size_t)(mw_value_unpack(history->in.data + history->read, &value) - history->in.data);
    return value;
}

static mw_status check_version(mw_agg_history *history, const char *text, mw_error *error)
{
    char *end;
    long version = history->version = strtol(text, &end, 10);
    if (version > VERSION)
        return mw_fail(error, "the history %s has format %ld, from a newer Mapwright; this one reads up to %d",
                       history->path, version, VERSION);
    return version > 0 && *end == '\n' ? MW_OK : damaged(history, error);
}

/* The first line of `text` that `other` lacks, or an empty one. Both end in a line break. */
static mw_str line_missing_from(mw_arena *arena, const char *text, const char *other)
{
    const char *lines = mw_printf(arena, "\n%s", other);
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        mw_str line = {text, (size_t)(end - text)};
        if (!strstr(lines, mw_printf(arena, "\n%.*s\n", MW_STR_ARG(line))))
            return line;
    }
    return mw_str_of("");
}

static mw_status check_fingerprint(mw_agg_history *history, mw_str saved, mw_error *error)
{
    enum { SHOWN = 200 };
    const char *now = history->aggregation->fingerprint;
    if (mw_str_equal(saved, mw_str_of(now)))
        return MW_OK;
    const char *then = mw_str_copy(&history->arena, saved);
    mw_str gone = line_missing_from(&history->arena, then, now);
    mw_str added = line_missing_from(&history->arena, now, then);
    return mw_fail(error,
                   "the keys or functions have changed since the history %s was saved%s%.*s%s%.*s; undo the change, "
                   "or " START_AFRESH,
                   history->path, gone.size ? ": it has " : "", (int)MW_MIN(gone.size, (size_t)SHOWN), gone.data,
                   !added.size ? ""
                   : gone.size ? " and lacks "
                               : ": it lacks ",
                   (int)MW_MIN(added.size, (size_t)SHOWN), added.data);
}

static mw_status read_owner(mw_agg_history *history, const char *version, mw_error *error)
{
    MW_TRY(check_version(history, version, error));
    mw_status status = fill(history, error);
    MW_TRY(status == MW_END ? damaged(history, error) : status);
    if (history->version > 1) {
        history->owner = mw_str_copy(&history->arena, take_value(history).text);
        history->mapping = mw_str_copy(&history->arena, take_value(history).text);
    }
    return MW_OK;
}

static mw_status read_header(mw_agg_history *history, mw_error *error)
{
    MW_TRY(check_fingerprint(history, take_value(history).text, error));
    const mw_ports *ports = &history->aggregation->inner.last_row;
    history->saved_count = (size_t)take_value(history).integer;
    history->saved_values = MW_NEW_ARRAY(&history->arena, mw_value, history->saved_count);
    history->sources = MW_NEW_ARRAY(&history->arena, ptrdiff_t, ports->count);
    for (size_t i = 0; i < ports->count; i++)
        history->sources[i] = -1;
    for (size_t saved = 0; saved < history->saved_count; saved++) {
        size_t at = mw_ports_position(ports, mw_str_copy(&history->arena, take_value(history).text));
        if (at < ports->count)
            history->sources[at] = (ptrdiff_t)saved;
    }
    return MW_OK;
}

static const char *real_folder(mw_agg_history *history)
{
    return mw_path_folder(&history->arena, mw_real_path(&history->arena, history->path));
}

static bool names_history(const mw_plan *plan, void *context)
{
    const mw_agg_history *history = context;
    MW_EACH (node, &plan->nodes)
        if (mw_is_same_file((*node)->history, history->path))
            return true;
    return false;
}

/* Two mappings must not share a history: each would count the other's rows, and either could reset it. */
static mw_status claim(mw_agg_history *history, mw_op *op)
{
    mw_arena *arena = &history->arena;
    const char *folder = real_folder(history);
    mw_ownership ownership =
        mw_ownership_of(arena, mw_saved_document(op->node->plan), folder, history->owner, history->mapping);
    if (ownership == MW_OWN)
        return MW_OK;
    if (ownership == MW_FOREIGN)
        return mw_fail(op->error, "the history %s belongs to %s; name another file in incremental", history->path,
                       history->owner);
    const char *other_user = mw_find_neighbour(arena, mw_saved_document(op->node->plan), names_history, history);
    if (other_user)
        return mw_fail(op->error,
                       "the history %s could belong to %s as well; name another file in incremental, in "
                       "whichever of the two is the copy",
                       history->path, other_user);
    if (history->owner)
        mw_notice(op, "%s is gone, so this mapping takes over its history %s", history->owner, history->path);
    return MW_OK;
}

mw_status mw_agg_history_open(mw_op *op, mw_agg_history **opened)
{
    mw_agg_history *history = *opened = mw_calloc(1, sizeof *history);
    history->aggregation = op->node->data;
    history->settings = op->eval->settings;
    history->path = history->aggregation->history;
    bool exists = stat(history->path, &history->found) == 0;
    if (!exists && errno != ENOENT)
        return mw_fail_errno(op->error, "cannot read the history %s", history->path);
    if (strcmp(history->path, "-") == 0 || (exists && !S_ISREG(history->found.st_mode)))
        return mw_fail(op->error, "the history %s must be a plain file", history->path);
    bool starts_afresh = op->node->plan->bindings.ignore_state;
    if (!exists || (starts_afresh && (!op->commit || history->found.st_size == 0)))
        return MW_OK;
    history->file = fopen(history->path, "rbe");
    if (!history->file || fstat(fileno(history->file), &history->found) != 0)
        return mw_fail_errno(op->error, "cannot read the history %s", history->path);
    char title[LONGEST_TITLE] = "";
    bool has_title = fgets(title, sizeof title, history->file) && strncmp(title, TITLE, strlen(TITLE)) == 0;
    if (!has_title && history->found.st_size > 0) /* so not even a reset replaces some other file */
        return mw_fail(op->error, "%s is not an aggregation history; name another file in incremental", history->path);
    mw_status status = has_title ? read_owner(history, title + strlen(TITLE), op->error) : damaged(history, op->error);
    if (status == MW_OK && op->commit)
        MW_TRY(claim(history, op));
    if (!starts_afresh)
        return status == MW_OK ? read_header(history, op->error) : status;
    fclose(history->file);
    history->file = NULL;
    return MW_OK;
}

/* Ports may come and go between runs: one that the history lacks is NULL until its group has a new row. */
static mw_status read_last_row(mw_agg_history *history, char *totals, mw_arena *arena, mw_error *error)
{
    const mw_measures *measures = &history->aggregation->inner;
    for (size_t saved = 0; saved < history->saved_count; saved++)
        history->saved_values[saved] = take_value(history);
    history->last_row.size = 0;
    for (size_t i = 0; i < measures->last_row.count; i++) {
        const mw_port *port = measures->last_row.items[i];
        mw_value value = history->sources[i] < 0 ? mw_null() : history->saved_values[history->sources[i]];
        mw_loss loss;
        if (!mw_is_null(&value) && value.type != port->type &&
            (!mw_can_convert(value.type, port->type) ||
             mw_convert(&value, &port->datatype, history->settings, arena, &loss, error) != MW_OK))
            return mw_fail(error, "the history %s has a value of %s that is no %s; undo the change, or " START_AFRESH,
                           history->path, port->name, mw_type_name(port->datatype.type));
        mw_value_pack(&history->last_row, &value);
    }
    if (measures->last_row.count)
        mw_totals_set_last_row(measures, totals, mw_buf_str(&history->last_row), arena);
    return MW_OK;
}

/* The last row is saved apart from the totals, since it is no part of the fingerprint. */
static mw_measures without_last_row(const mw_measures *measures)
{
    mw_measures calls = *measures;
    calls.list.count -= measures->last_row.count > 0;
    return calls;
}

mw_status mw_agg_history_read_group(mw_agg_history *history, mw_str *key, char *totals, mw_arena *arena,
                                    mw_error *error)
{
    if (!history->file)
        return MW_END;
    MW_TRY(fill(history, error));
    history->key.size = 0;
    mw_buf_add_str(&history->key, take_value(history).text);
    *key = mw_buf_str(&history->key);
    mw_measures calls = without_last_row(&history->aggregation->inner);
    history->read =
        (size_t)(mw_totals_unpack(&calls, history->in.data + history->read, totals, arena) - history->in.data);
    return read_last_row(history, totals, arena, error);
}

mw_status mw_agg_history_read_value(mw_agg_history *history, mw_value *value, mw_error *error)
{
    mw_status status = fill(history, error);
    if (status == MW_OK)
        *value = take_value(history);
    return status == MW_END ? damaged(history, error) : status;
}

static mw_status write_frame(mw_agg_history *history, mw_error *error)
{
    mw_str bytes = mw_buf_str(&history->out);
    history->written_checksum = XXH3_64bits_withSeed(bytes.data, bytes.size, history->written_checksum);
    frame_head head = {.size = htole64(bytes.size), .checksum = htole64(history->written_checksum)};
    history->out.size = 0;
    MW_TRY(mw_staged_write(history->staged, (mw_str){(const char *)&head, sizeof head}, error));
    return mw_staged_write(history->staged, bytes, error);
}

static mw_status write_if_full(mw_agg_history *history, mw_error *error)
{
    return history->out.size >= FRAME_SIZE ? write_frame(history, error) : MW_OK;
}

static void put(mw_agg_history *history, mw_value value)
{
    mw_value_pack(&history->out, &value);
}

mw_status mw_agg_history_stage(mw_op *op, mw_agg_history *history)
{
    if (!op->commit)
        return MW_OK;
    MW_TRY(mw_commit_stage(op->commit, history->path, MW_REVISE, op->node->name, &history->staged, op->error));
    MW_TRY(mw_staged_write(history->staged, mw_str_of(mw_printf(&history->arena, TITLE "%d\n", VERSION)), op->error));
    const mw_ports *ports = &history->aggregation->inner.last_row;
    put(history,
        mw_string(mw_str_of(mw_owner_name(&history->arena, mw_saved_document(op->node->plan), real_folder(history)))));
    put(history, mw_string(mw_str_of(mw_document_name(&history->arena, mw_saved_document(op->node->plan)))));
    put(history, mw_string(mw_str_of(history->aggregation->fingerprint)));
    put(history, mw_integer((int64_t)ports->count));
    MW_EACH (port, ports)
        put(history, mw_string(mw_str_of((*port)->name)));
    return write_frame(history, op->error);
}

mw_status mw_agg_history_write_group(mw_agg_history *history, mw_str key, const char *totals, mw_error *error)
{
    if (!history->staged)
        return MW_OK;
    const mw_measures *measures = &history->aggregation->inner;
    mw_measures calls = without_last_row(measures);
    put(history, (mw_value){.type = MW_BINARY, .text = key});
    mw_totals_pack(&calls, totals, &history->out);
    if (measures->last_row.count)
        mw_buf_add_str(&history->out, mw_totals_last_row(measures, totals));
    return write_if_full(history, error);
}

mw_status mw_agg_history_write_value(mw_agg_history *history, mw_str packed, mw_error *error)
{
    if (!history->staged)
        return MW_OK;
    mw_buf_add_str(&history->out, packed);
    return write_if_full(history, error);
}

/* The lock covers one mapping, and another may name the same history. */
static bool has_been_replaced(const mw_agg_history *history)
{
    struct stat now = {0};
    stat(history->path, &now);
    return now.st_ino != history->found.st_ino || now.st_size != history->found.st_size ||
           now.st_mtim.tv_sec != history->found.st_mtim.tv_sec || now.st_mtim.tv_nsec != history->found.st_mtim.tv_nsec;
}

mw_status mw_agg_history_finish(mw_agg_history *history, mw_error *error)
{
    if (!history->staged)
        return MW_OK;
    if (has_been_replaced(history))
        return mw_fail(error, "something else changed the history %s during this run", history->path);
    if (history->out.size)
        MW_TRY(write_frame(history, error));
    return write_frame(history, error);
}

void mw_agg_history_free(mw_agg_history *history)
{
    if (!history)
        return;
    if (history->file)
        fclose(history->file);
    mw_buf_free(&history->in);
    mw_buf_free(&history->key);
    mw_buf_free(&history->last_row);
    mw_buf_free(&history->out);
    mw_arena_free(&history->arena);
    free(history);
}
