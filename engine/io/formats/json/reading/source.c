/* Files of JSON documents as records. */
#include "engine/io/formats/json/reading/source.h"

#include "engine/io/formats/json/reading/row_fit.h"

#include <inttypes.h>
#include <stdlib.h>

/* A block has more than its text, and should still take all of one read. */
enum { BLOCK_GROWTH = 4 };

typedef struct file_parser {
    mw_json_rows *rows;
    size_t used;      /* of files->rest */
    mw_status status; /* that is due once the rows before it have been delivered */
    mw_error error;
    mw_json_row_fit fit;
} file_parser;

static void free_parser(void *memory)
{
    file_parser *parser = memory;
    mw_json_rows_free(parser->rows);
    mw_json_row_fit_free(&parser->fit);
    free(parser);
}

static mw_status cut_rows(mw_record_files *files, mw_op *op, size_t wanted, mw_record_block *block, mw_error *error)
{
    file_parser *parser = files->parser;
    for (;;) {
        mw_str ahead = {mw_buf_str(&files->rest).data + parser->used, files->rest.size - parser->used};
        mw_status status =
            mw_json_rows_cut(parser->rows, &ahead, files->has_ended, BLOCK_GROWTH * wanted, block, error);
        parser->used = files->rest.size - ahead.size;
        files->line = status == MW_FAILED ? error->fault.line : mw_json_rows_line(parser->rows);
        if (status != MW_OK || block->records.size)
            return status;
        if (parser->used)
            memmove(files->rest.data, ahead.data, ahead.size);
        files->rest.size = ahead.size;
        parser->used = 0;
        MW_TRY(mw_records_read_more(files, op, wanted, &files->rest, error));
    }
}

static void mention_misses(mw_op *op, const mw_record_files *files, const mw_json_pattern *pattern)
{
    mw_arena arena = {0};
    for (size_t level = 0; level < pattern->steps.count; level++) {
        uint64_t misses = mw_json_rows_misses(((const file_parser *)files->parser)->rows, level);
        if (misses)
            mw_notice(op, "%s: %s is missing or null in %" PRIu64 " place%s, which gave no rows", files->name,
                      mw_json_pattern_path(&arena, pattern, level + 1), misses, misses == 1 ? "" : "s");
    }
    mw_arena_free(&arena);
}

static void try_rows(const mw_json_source *source, const mw_record_block *block, mw_json_row_fit *fit)
{
    const mw_record_span *spans = (const mw_record_span *)block->records.data;
    for (size_t i = 0; !fit->is_settled && i < block->records.size / sizeof *spans; i++)
        mw_json_try_row(fit, &source->pattern, source->base.fields,
                        (mw_str){block->text.data + spans[i].start, spans[i].size}, spans[i].line);
}

static mw_status parse(mw_record_files *files, mw_op *op, size_t wanted, mw_record_block *block, mw_error *error)
{
    const mw_json_source *source = (const mw_json_source *)files->source;
    file_parser *parser = files->parser;
    if (!parser) {
        files->parser = parser = mw_calloc(1, sizeof *parser);
        parser->rows = mw_json_rows_new(&source->pattern, source->base.fields, source->observer);
    }
    if (parser->status == MW_OK)
        parser->status = cut_rows(files, op, wanted, block, &parser->error);
    if (op)
        try_rows(source, block, &parser->fit);
    if (block->records.size)
        return MW_OK;
    if (parser->status != MW_END) {
        *error = parser->error;
        return parser->status;
    }
    files->line = 1;
    MW_TRY(mw_json_rows_check_path(parser->rows, error));
    return MW_END;
}

static mw_status end_file(mw_record_files *files, mw_op *op, mw_error *error)
{
    const mw_json_source *source = (const mw_json_source *)files->source;
    file_parser *parser = files->parser;
    if (mw_json_rows_is_null(parser->rows) && (source->pattern.steps.count || mw_json_wants_parts(&source->pattern)))
        return mw_fail_with(error, &(mw_fault){.code = MW_BAD_RECORD},
                            "the document is only null, where rows are due; a file with no rows has an empty array");
    files->line = parser->fit.line;
    MW_TRY(mw_json_check_fit(&parser->fit, &source->pattern, source->base.fields, true, error));
    mention_misses(op, files, &source->pattern);
    return MW_OK;
}

static mw_status split_record(const mw_record_source *source, mw_str record, mw_split *split)
{
    return mw_json_split_record(&((const mw_json_source *)source)->pattern, source->fields, record, split);
}

/* A record has its head before its text. */
static mw_status split_shown(const mw_record_source *source, mw_str shown, mw_split *split)
{
    size_t indexes = (((const mw_json_source *)source)->pattern.steps.count + 1) * sizeof(uint64_t);
    size_t before = indexes + sizeof(mw_json_head);
    char *record = (char *)mw_alloc_zeroed(split->scratch, before + shown.size + MW_SPELLING_SLACK) + before;
    memcpy(record, shown.data, shown.size);
    return split_record(source, (mw_str){record, shown.size}, split);
}

static void locate(const mw_record_source *source, mw_str record, mw_error *error)
{
    mw_json_locate_record(&((const mw_json_source *)source)->pattern, record, error);
}

void mw_json_check_source(mw_builder *builder, mw_node *node, mw_endpoint *endpoint)
{
    (void)node;
    static const mw_record_syntax syntax = {.parse = parse,
                                            .free_parser = free_parser,
                                            .end_file = end_file,
                                            .split = split_record,
                                            .split_shown = split_shown,
                                            .locate = locate,
                                            .has_paths = true,
                                            .has_literals = true};
    mw_json_source *source = MW_NEW(builder->arena, mw_json_source);
    mw_record_source_check(builder, endpoint, &syntax, &source->base);
    mw_json_pattern_check(builder, &endpoint->ports, 0, &source->pattern);
    source->base.takes_from_outside = source->pattern.has_ancestor_ports;
}
