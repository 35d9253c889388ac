#include "engine/run/replay/ledger.h"

#include "engine/base/file.h"
#include "engine/model/plan/kind.h"
#include "engine/model/plan/row_flags.h"
#include "engine/model/state/owner.h"
#include "engine/model/xml/xml.h"
#include "engine/run/replay/pairs.h"
#include "engine/value/fields/field.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

#define HEADING "mapwright ledger 1\n"

enum { HEXADECIMAL = 16, WRITE_SIZE = 1 << 20 };

const char *mw_ledger_path(mw_arena *arena, const mw_plan *plan, const char *reject_path)
{
    const mw_document *document = mw_saved_document(plan);
    const char *owner = mw_real_path(arena, mw_owner_file(document) ?: plan->name);
    const char *ending = document->export_path ? mw_plan_file_name(arena, plan, ".ledger") : "ledger";
    const char *folder = mw_path_folder(arena, owner);
    if (access(folder, W_OK) != 0)
        folder = mw_path_folder(arena, reject_path);
    const char *path = mw_path_join(arena, folder, mw_printf(arena, ".%s.%s", mw_path_base(owner), ending));
    bool is_long = strlen(mw_path_base(mw_ledger_doubt_path(arena, path))) > NAME_MAX;
    if (is_long)
        path = mw_path_join(arena, folder, mw_printf(arena, ".%016" PRIx64 ".ledger", XXH3_64bits(path, strlen(path))));
    return access(folder, W_OK) == 0 ? path : NULL;
}

const char *mw_ledger_doubt_path(mw_arena *arena, const char *ledger_path)
{
    return mw_printf(arena, "%s.doubt", ledger_path);
}

static int compare_rows(const void *first, const void *second)
{
    uint64_t a = ((const mw_ledger_row *)first)->id, b = ((const mw_ledger_row *)second)->id;
    return (a > b) - (a < b);
}

void mw_ledger_sort(mw_ledger *ledger)
{
    mw_ledger_row *rows = ledger->rows.items;
    if (!rows)
        return;
    qsort(rows, ledger->rows.count, sizeof *rows, compare_rows);
    size_t last = 0;
    for (size_t i = 1; i < ledger->rows.count; i++) {
        if (rows[i].id != rows[last].id) {
            rows[++last] = rows[i];
            continue;
        }
        rows[last].waiting += rows[i].waiting;
        rows[last].was_sent |= rows[i].was_sent;
    }
    ledger->rows.count = last + 1;
}

static int compare_keys(const void *first, const void *second)
{
    const mw_ledger_key *a = first, *b = second;
    return (a->sum > b->sum) - (a->sum < b->sum) ?: (a->line > b->line) - (a->line < b->line);
}

static size_t count_keys_before(const mw_ledger *ledger, mw_ledger_key key)
{
    size_t low = 0;
    for (size_t high = ledger->keys.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_keys(&ledger->keys.items[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const mw_ledger_key *mw_ledger_find_keys(const mw_ledger *ledger, uint64_t sum, size_t *count)
{
    size_t first = count_keys_before(ledger, (mw_ledger_key){sum, 0});
    *count = count_keys_before(ledger, (mw_ledger_key){sum, UINT64_MAX}) - first;
    return *count ? &ledger->keys.items[first] : NULL;
}

static bool read_fact(mw_arena *arena, const char *line, mw_ledger *ledger)
{
    mw_pairs pairs;
    if (mw_pairs_parse(arena, mw_str_of(line), &pairs, &(mw_error){0}) != MW_OK || !pairs.count)
        return false;
    const char *kind = pairs.items[0].name, *name = pairs.items[0].text.data;
    if (strcmp(kind, "mapping") == 0) {
        ledger->has_run = true;
        ledger->mapping = mw_pairs_sum(&pairs, "sum");
        ledger->now = (mw_date){(int64_t)mw_pairs_sum(&pairs, "day"), (int64_t)mw_pairs_sum(&pairs, "time")};
    } else if (strcmp(kind, "parameter") == 0) {
        MW_PUSH(arena, &ledger->parameters, {name, mw_pairs_sum(&pairs, "sum"), mw_pairs_sum(&pairs, "given") != 0});
    } else if (strcmp(kind, "table") == 0) {
        MW_PUSH(arena, &ledger->tables, {name, mw_pairs_sum(&pairs, "sum")});
    } else if (strcmp(kind, "variable") == 0) {
        MW_PUSH(arena, &ledger->variables, {name, mw_pairs_text(&pairs, "value") ?: ""});
    } else if (strcmp(kind, "redirected") == 0) {
        MW_PUSH(arena, &ledger->redirected, name);
    } else {
        return strcmp(kind, "rejects") == 0;
    }
    return true;
}

static bool read_line(mw_arena *arena, const char *line, bool only_sent, mw_ledger *ledger)
{
    const char *key = mw_text_after(line, "key=");
    if (key && !only_sent) {
        char *rest;
        uint64_t sum = strtoull(key, &rest, HEXADECIMAL);
        MW_PUSH(arena, &ledger->keys, {sum, *rest == '@' ? strtoull(rest + 1, NULL, HEXADECIMAL) : 0});
    }
    if (key)
        return true;
    const char *sent = mw_text_after(line, "sent="), *id = sent ?: mw_text_after(line, "waiting=");
    if (!id)
        return read_fact(arena, line, ledger);
    if (sent || !only_sent)
        MW_PUSH(arena, &ledger->rows, {strtoull(id, NULL, HEXADECIMAL), !sent, sent != NULL});
    return true;
}

mw_status mw_ledger_load(mw_arena *arena, const char *path, bool only_sent, mw_ledger *ledger, mw_error *error)
{
    *ledger = (mw_ledger){0};
    FILE *file = fopen(path, "re");
    if (!file)
        return errno == ENOENT ? MW_OK : mw_fail_errno(error, "cannot read %s", path);
    char *line = NULL;
    size_t capacity = 0;
    bool is_sound = getline(&line, &capacity, file) > 0 && strcmp(line, HEADING) == 0;
    while (is_sound && getline(&line, &capacity, file) > 0)
        is_sound = read_line(arena, line, only_sent, ledger);
    is_sound &= !ferror(file);
    free(line);
    fclose(file);
    mw_ledger_sort(ledger);
    if (ledger->keys.count)
        qsort(ledger->keys.items, ledger->keys.count, sizeof *ledger->keys.items, compare_keys);
    return is_sound ? MW_OK : mw_fail(error, "the ledger %s is damaged, or of a later release", path);
}

const char *mw_ledger_reject_path(mw_arena *arena, const char *path)
{
    char line[2 * PATH_MAX];
    mw_pairs pairs = {0};
    FILE *file = fopen(path, "re");
    if (file && fgets(line, sizeof line, file) && strcmp(line, HEADING) == 0 && fgets(line, sizeof line, file))
        mw_pairs_parse(arena, mw_str_of(line), &pairs, &(mw_error){0});
    if (file)
        fclose(file);
    const char *rejects = mw_pairs_text(&pairs, "rejects");
    return rejects ? mw_path_join(arena, mw_path_folder(arena, path), rejects) : NULL;
}

mw_ledger_row *mw_ledger_find(const mw_ledger *ledger, uint64_t id)
{
    if (!ledger->rows.count)
        return NULL;
    return bsearch(&(mw_ledger_row){.id = id}, ledger->rows.items, ledger->rows.count, sizeof(mw_ledger_row),
                   compare_rows);
}

static void describe_parameter(mw_arena *arena, const mw_bindings *bindings, const mw_parameter *parameter,
                               mw_ledger *ledger)
{
    mw_buf value = {0};
    mw_buf_add_text(&value, parameter->expression ?: "");
    mw_value_write(&parameter->value, &value);
    const char *name = parameter->name, *text = mw_buf_finish(&value, arena);
    bool is_given = mw_binding_find(&bindings->parameters, name) || mw_binding_find(&bindings->file_parameters, name);
    if (parameter->is_variable)
        MW_PUSH(arena, &ledger->variables, {name, text});
    else if (!parameter->is_built_in)
        MW_PUSH(arena, &ledger->parameters, {name, (uint32_t)XXH3_64bits(text, strlen(text)), is_given});
}

static bool is_redirected(const mw_bindings *bindings, const mw_node *node)
{
    if (node->kind->role == MW_TARGET)
        return bindings->out_dir || mw_binding_find(&bindings->targets, node->name);
    return mw_binding_find(&bindings->sources, node->name) != NULL;
}

static void describe_table(mw_arena *arena, const mw_node *target, mw_ledger *ledger)
{
    const mw_element *element = target->element;
    mw_buf text = {0};
    mw_buf_printf(&text, "%s %s %u", mw_get(element, "treat-rows-as"), mw_get(element, "on-update"),
                  mw_row_flags_at(arena, target));
    MW_EACH_CHILD (port, element, "port")
        if (mw_get_bool(port, "key"))
            mw_buf_printf(&text, " %s", mw_name(port));
    MW_PUSH(arena, &ledger->tables, {target->name, XXH3_64bits(text.data, text.size)});
    mw_buf_free(&text);
}

void mw_ledger_describe_run(mw_arena *arena, const mw_plan *plan, mw_ledger *ledger)
{
    mw_buf text = {0};
    mw_document_write(plan->document, &text, &(mw_error){0});
    *ledger = (mw_ledger){.has_run = true,
                          .now = plan->environment.settings.now,
                          .mapping = XXH3_64bits(text.data, text.size),
                          .rows = ledger->rows};
    mw_buf_free(&text);
    MW_EACH (parameter, &plan->environment.parameters)
        describe_parameter(arena, &plan->bindings, *parameter, ledger);
    MW_EACH (node, &plan->nodes) {
        if (is_redirected(&plan->bindings, *node))
            MW_PUSH(arena, &ledger->redirected, (*node)->name);
        if ((*node)->kind->role == MW_TARGET && mw_given((*node)->element, "connection"))
            describe_table(arena, *node, ledger);
    }
}

uint64_t mw_ledger_sum_given(const mw_ledger *ledger)
{
    uint64_t sum = 0;
    MW_EACH (parameter, &ledger->parameters)
        sum += parameter->is_given ? XXH3_64bits_withSeed(parameter->name, strlen(parameter->name), parameter->sum) : 0;
    return (uint16_t)sum;
}

static void end_line(mw_buf *line, mw_buf *out)
{
    mw_buf_add_str(out, mw_buf_str(line));
    mw_buf_add_byte(out, '\n');
    line->size = 0;
}

static void write_facts(const mw_ledger *ledger, mw_buf *out)
{
    mw_buf line = {0};
    mw_pair_write_text(&line, "mapping", "run");
    mw_pair_write_sum(&line, "sum", ledger->mapping);
    mw_pair_write_sum(&line, "day", (uint64_t)ledger->now.day);
    mw_pair_write_sum(&line, "time", (uint64_t)ledger->now.nanos);
    end_line(&line, out);
    MW_EACH (parameter, &ledger->parameters) {
        mw_pair_write_text(&line, "parameter", parameter->name);
        mw_pair_write_sum(&line, "sum", parameter->sum);
        mw_pair_write_sum(&line, "given", parameter->is_given);
        end_line(&line, out);
    }
    MW_EACH (table, &ledger->tables) {
        mw_pair_write_text(&line, "table", table->target);
        mw_pair_write_sum(&line, "sum", table->sum);
        end_line(&line, out);
    }
    MW_EACH (variable, &ledger->variables) {
        mw_pair_write_text(&line, "variable", variable->name);
        mw_pair_write_text(&line, "value", variable->value);
        end_line(&line, out);
    }
    MW_EACH (name, &ledger->redirected) {
        mw_pair_write_text(&line, "redirected", *name);
        end_line(&line, out);
    }
    mw_buf_free(&line);
}

void mw_ledger_add_waiting(mw_buf *out, uint64_t id)
{
    mw_buf_printf(out, "waiting=%" PRIx64 "\n", id);
}

void mw_ledger_add_key(mw_buf *out, mw_ledger_key key)
{
    mw_buf_printf(out, "key=%" PRIx64 "@%" PRIx64 "\n", key.sum, key.line);
}

static mw_status write_if_full(mw_staged *file, mw_buf *text, mw_error *error)
{
    mw_str bytes = mw_buf_str(text);
    if (bytes.size <= WRITE_SIZE)
        return MW_OK;
    text->size = 0;
    return mw_staged_write(file, bytes, error);
}

static void write_start(const char *path, const char *reject_path, mw_buf *out)
{
    mw_arena arena = {0};
    mw_buf line = {0};
    mw_buf_add_text(out, HEADING);
    mw_pair_write_text(&line, "rejects", mw_path_from(&arena, mw_path_folder(&arena, path), reject_path));
    end_line(&line, out);
    mw_buf_free(&line);
    mw_arena_free(&arena);
}

mw_status mw_ledger_stage(mw_commit *commit, const char *path, const mw_ledger *ledger, const char *reject_path,
                          mw_staged **file, mw_error *error)
{
    MW_TRY(mw_commit_stage(commit, path, MW_REPLACE, "the ledger of rejected rows", file, error));
    mw_staged_make_private(*file); /* a short key or password could be guessed from its sum */
    mw_buf text = {0};
    write_start(path, reject_path, &text);
    if (ledger->has_run)
        write_facts(ledger, &text);
    mw_status status = MW_OK;
    for (size_t i = 0; i < ledger->rows.count && status == MW_OK; i++) {
        const mw_ledger_row *row = &ledger->rows.items[i];
        if (row->was_sent)
            mw_buf_printf(&text, "sent=%" PRIx64 "\n", row->id);
        for (uint32_t copy = 0; copy < row->waiting; copy++)
            mw_ledger_add_waiting(&text, row->id);
        status = write_if_full(*file, &text, error);
    }
    for (size_t i = 0; i < ledger->keys.count && status == MW_OK; i++) {
        mw_ledger_add_key(&text, ledger->keys.items[i]);
        status = write_if_full(*file, &text, error);
    }
    if (status == MW_OK)
        status = mw_staged_write(*file, mw_buf_str(&text), error);
    mw_buf_free(&text);
    return status;
}

static mw_status start_afresh(mw_arena *arena, mw_commit *commit, const mw_plan *plan, const char *path,
                              const char *reject_path, bool has_rejects, mw_staged **file, mw_error *error)
{
    /* Neither a damaged ledger nor another user's may stop a run. Without one, a replay is refused. */
    mw_ledger ledger;
    mw_ledger_load(arena, path, true, &ledger, &(mw_error){0});
    if (access(path, W_OK) != 0 && errno != ENOENT && unlink(path) != 0)
        return MW_OK;
    if (!has_rejects && !ledger.rows.count)
        return mw_commit_remove(commit, path, error);
    mw_ledger_describe_run(arena, plan, &ledger);
    return mw_ledger_stage(commit, path, &ledger, reject_path, file, error);
}

mw_status mw_ledger_start_afresh(mw_commit *commit, const mw_plan *plan, const char *reject_path, bool has_rejects,
                                 mw_staged **file, mw_error *error)
{
    mw_arena arena = {0};
    const char *path = plan->is_rehearsal ? NULL : mw_ledger_path(&arena, plan, reject_path);
    *file = NULL;
    mw_status status = path ? start_afresh(&arena, commit, plan, path, reject_path, has_rejects, file, error) : MW_OK;
    if (status == MW_OK && path)
        status = mw_commit_remove(commit, mw_ledger_doubt_path(&arena, path), error);
    mw_arena_free(&arena);
    return status;
}
