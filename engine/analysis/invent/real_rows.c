#include "engine/analysis/invent/real_rows.h"

#include "engine/base/file.h"
#include "engine/base/utf8.h"
#include "engine/io/files/file_list.h"
#include "engine/run/run.h"

/* Each of the search's runs copies the rows. */
enum { LONGEST_VALUE = 4096, MOST_BYTES = 1 << 20 };

typedef struct reading {
    mw_arena *arena;
    mw_real_rows *rows;
    size_t bytes;
} reading;

static mw_status keep_row(void *context, const mw_output *output, const mw_row *row)
{
    reading *self = context;
    mw_real_rows *rows = self->rows;
    if (rows->table.rows.count == MW_REAL_ROWS || self->bytes > MOST_BYTES) {
        rows->is_partial = true;
        return MW_END;
    }
    const mw_ports *ports = &mw_endpoint_of(output->node)->ports;
    mw_str *cells = MW_NEW_ARRAY(self->arena, mw_str, ports->count);
    for (size_t i = 0; i < ports->count; i++) {
        mw_value value = row->values[ports->items[i]->slot];
        if (mw_type_has_bytes(value.type) && value.text.size) {
            mw_str whole = value.text;
            value.text = value.type == MW_STRING ? mw_utf8_prefix(whole, LONGEST_VALUE)
                                                 : (mw_str){whole.data, MW_MIN(whole.size, (size_t)LONGEST_VALUE)};
            if (value.type == MW_STRING) /* the rows are handed on as text */
                value.text.size = strnlen(value.text.data, value.text.size);
            rows->is_partial |= value.text.size < whole.size;
        }
        cells[i] = mw_cell_for(self->arena, &value);
        self->bytes += cells[i].size + 1;
    }
    MW_PUSH(self->arena, &rows->table.rows, cells);
    return MW_OK;
}

/* One that a list names, or that a pattern matches; or NULL. */
static const char *hidden_pipe(mw_arena *arena, const mw_endpoint *endpoint)
{
    mw_strings paths = {0};
    mw_error ignored;
    if (endpoint->path && mw_source_files(arena, endpoint, &paths, &ignored) == MW_OK)
        MW_EACH (path, &paths)
            if (mw_path_is_stream(*path))
                return *path;
    return NULL;
}

mw_status mw_read_real_rows(mw_arena *arena, const mw_node *source, const atomic_bool *cancel, mw_real_rows *rows,
                            mw_error *error)
{
    const mw_endpoint *endpoint = mw_endpoint_of(source);
    const mw_output *output = source->outputs.items[0];
    MW_EACH (port, &endpoint->ports)
        MW_PUSH(arena, &rows->table.header, mw_strdup(arena, (*port)->name));
    if (!mw_output_is_sound(output) || mw_path_is_stream(endpoint->path))
        return MW_OK;
    const char *pipe = hidden_pipe(arena, endpoint);
    if (pipe)
        return mw_fail(error, "%s is read twice, so that invented rows can match it, and the pipe %s cannot be",
                       source->name, pipe);
    reading self = {.arena = arena, .rows = rows};
    mw_observer observer = {
        .context = &self, .outputs = &output, .output_count = 1, .row = keep_row, .only_these = true};
    mw_report *report = mw_execute(
        source->plan, &(mw_run_options){.sample = MW_REAL_ROWS + 1, .observer = &observer, .cancel = cancel});
    mw_status status = report->status;
    rows->is_partial |= report->is_sampled;
    if (status != MW_OK)
        mw_fail(error, "%s", mw_describe_failure(arena, report));
    mw_report_free(report);
    return status;
}
