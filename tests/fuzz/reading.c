/* What the readers' fuzz targets share. */
#include "tests/fuzz/reading.h"

#include "engine/base/file.h"
#include "engine/base/utf8.h"
#include "engine/io/infer/infer.h"
#include "engine/model/check/check.h"
#include "engine/run/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void require(bool holds)
{
    if (!holds)
        abort();
}

int file_holding(mw_str bytes)
{
    mw_error error;
    int fd = memfd_create("data", MFD_CLOEXEC);
    require(mw_write_all(fd, bytes, "data", &error) == MW_OK);
    return fd;
}

mw_element *add_copying_nodes(mw_document *document, int fd)
{
    mw_element *source = mw_add_child(document, document->root, "source");
    mw_set(document, source, "name", "in");
    mw_set(document, source, "file", mw_printf(&document->arena, "/dev/fd/%d", fd));
    mw_element *target = mw_add_child(document, document->root, "target");
    mw_set(document, target, "name", "out");
    mw_set(document, target, "file", "-");
    /* So that only the reader rejects rows. */
    mw_set(document, target, "null-rows", "keep");
    mw_set(document, mw_add_child(document, target, "input"), "from", "in");
    return source;
}

typedef struct reading {
    mw_buf rows;
    excuse *is_excused;
    mw_status status;
} reading;

static mw_status note_row(void *context, const mw_output *output, const mw_row *row)
{
    reading *r = context;
    size_t start = r->rows.size;
    mw_buf_printf(&r->rows, "\n%d:", (int)row->tag.line);
    mw_row_write_csv(row, &output->ports, &r->rows);
    mw_str added = {r->rows.data + start, r->rows.size - start};
    require(mw_utf8_valid_size(added) == added.size);
    return MW_OK;
}

static mw_status note_rejection(void *context, const mw_rejection *rejection)
{
    reading *r = context;
    mw_buf_printf(&r->rows, "\n%d:", (int)rejection->tag.line);
    mw_buf_add_str(&r->rows, rejection->row);
    if (r->is_excused && !r->is_excused(rejection->reason)) {
        fprintf(stderr, "rejected: %s\n", rejection->reason);
        abort();
    }
    return MW_OK;
}

static reading read_rows(const mw_plan *plan, size_t block_size, excuse *is_excused)
{
    reading r = {.is_excused = is_excused};
    const mw_output *output = mw_plan_node(plan, "out")->outputs.items[0];
    mw_observer observer = {
        .context = &r, .outputs = &output, .output_count = 1, .row = note_row, .rejected = note_rejection};
    mw_report *report =
        mw_execute(plan, &(mw_run_options){.threads = 1, .block_size = block_size, .observer = &observer});
    r.status = report->status;
    mw_report_free(report);
    return r;
}

bool read_twice(const mw_document *document, size_t size, excuse *is_excused)
{
    enum { SMALL_BLOCKS = 17 };
    mw_plan *plan = mw_check(document, NULL, MW_TO_RUN);
    reading whole = {.status = MW_FAILED}, cut = whole;
    require(!is_excused || !plan->diags.errors);
    if (!plan->diags.errors) {
        whole = read_rows(plan, 0, is_excused);
        cut = read_rows(plan, 1 + size % SMALL_BLOCKS, is_excused);
    }
    require(whole.status == cut.status);
    require(whole.status != MW_OK || mw_str_equal(mw_buf_str(&whole.rows), mw_buf_str(&cut.rows)));
    mw_buf_free(&whole.rows);
    mw_buf_free(&cut.rows);
    mw_plan_free(plan);
    return whole.status == MW_OK;
}

mw_str take_part(mw_str *input)
{
    const char *end = input->size ? memchr(input->data, '\0', input->size) : NULL;
    if (!end)
        return mw_str_of("");
    mw_str part = {input->data, (size_t)(end - input->data)};
    *input = (mw_str){end + 1, input->size - part.size - 1};
    return part;
}

/* None that would lead to another file, node or format. */
static bool may_set(const mw_element *element, const char *key, const char *value)
{
    static const char *const barred[] = {"name", "file", "list", "copybook", "connection", "table", "description"};
    for (size_t i = 0; i < MW_COUNT(barred); i++)
        if (strcmp(key, barred[i]) == 0)
            return false;
    const mw_prop *prop = mw_schema_prop(element->schema, key);
    mw_error error;
    return prop && prop->home == MW_IN_ATTRIBUTE && mw_prop_accepts(prop, value, &error);
}

static void apply_settings(mw_document *document, mw_element *source, mw_str settings)
{
    char *lines = mw_str_copy(&document->arena, (mw_str){settings.data, mw_utf8_valid_size(settings)});
    mw_element *element = source;
    for (char *value; (value = strsep(&lines, "\n"));) {
        const char *key = strsep(&value, "=");
        if (value && may_set(element, key, value))
            mw_set(document, element, key, value);
        else if (strcmp(key, "port") == 0 || strcmp(key, "occurs") == 0 || strcmp(key, "namespace") == 0)
            element = mw_add_child(document, source, key);
        if (mw_element_is(element, "port") && !mw_given(element, "name"))
            mw_set(document, element, "name", mw_printf(&document->arena, "p%zu", source->children.count));
    }
}

void fuzz_source(const char *format, mw_str settings, const char *copybook, mw_str data, excuse *is_excused)
{
    int fd = file_holding(data);
    mw_document *document = mw_document_new("m");
    mw_element *source = add_copying_nodes(document, fd);
    apply_settings(document, source, settings);
    mw_set(document, source, "format", format);
    mw_set(document, source, "copybook", copybook);
    mw_error error;
    if (mw_child(source, "port"))
        read_twice(document, data.size, NULL);
    else if (mw_infer_ports(document, source, &(mw_inference){0}, &error) == MW_OK)
        read_twice(document, data.size, settings.size ? NULL : is_excused);
    mw_document_release(document);
    close(fd);
}
