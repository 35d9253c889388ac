#include "engine/io/formats/xlsx/reading/source.h"

#include "engine/base/file.h"
#include "engine/base/turns.h"
#include "engine/io/bytes/compression/expansion.h"
#include "engine/io/bytes/compression/signature.h"
#include "engine/io/files/file_list.h"
#include "engine/io/formats/delimited/delimited.h"
#include "engine/io/formats/delimited/sheet/source.h"
#include "engine/io/formats/delimited/survey/ports.h"
#include "engine/io/formats/xlsx/reading/choice.h"
#include "engine/io/formats/xlsx/reading/pieces.h"

#include <stdlib.h>

typedef struct xlsx_source {
    mw_sheet_source base;
    const char *sheet, *spelt_range; /* or NULL */
    mw_sheet_range range;
} xlsx_source;

/* One file. */
typedef struct open_sheet {
    const xlsx_source *source;
    mw_workbook book;
    mw_sheet_choice choice;
    mw_sheet_rows rows;
    mw_sheet_pieces pieces;
    uint64_t given;
    mw_status status; /* anything but MW_OK waits until the lines before it have been taken */
    mw_error error;
} open_sheet;

static void *open_file(const mw_sheet_source *base, mw_inflow *inflow, size_t least_width)
{
    open_sheet *s = mw_calloc(1, sizeof *s);
    s->source = (const xlsx_source *)base;
    s->book.package.inflow = inflow;
    s->rows.range = s->source->range;
    s->rows.lines.width = least_width;
    return s;
}

static mw_status start(open_sheet *s, mw_error *error)
{
    MW_TRY(mw_workbook_open(&s->book, error));
    MW_TRY(mw_choose_sheet(&s->book, s->source->sheet, &s->choice, error));
    if (s->book.styles_part)
        MW_TRY(mw_read_styles(&s->book.package, s->book.styles_part, &s->rows.styles, error));
    return mw_sheet_rows_open(&s->rows, &s->book, s->choice.sheet, error);
}

static mw_status add_rows(open_sheet *s, size_t wanted, mw_error *error)
{
    if (!s->rows.book)
        MW_TRY(start(s, error));
    /* Cells that repeat a long shared string give far more text than the parts hold. */
    MW_TRY(mw_check_expansion(s->book.package.size, s->given, MW_ZIP_RATIO, error));
    size_t threads = s->book.package.op ? mw_lane_count(s->book.package.op) : mw_default_threads();
    mw_status status = MW_OK;
    while (status == MW_OK && mw_sheet_wants_rows(&s->rows.lines, wanted))
        status = mw_sheet_parse_more(&s->rows, &s->pieces, threads, error);
    if (status != MW_END)
        return status;
    MW_TRY(mw_part_finish(&s->rows.part, error));
    MW_TRY(mw_shared_strings_finish(&s->book.strings, error));
    return MW_END;
}

static mw_status read_lines(void *sheet, mw_op *op, size_t wanted, mw_buf *out, mw_error *error)
{
    open_sheet *s = sheet;
    size_t before = out->size;
    s->book.package.op = op;
    if (s->status == MW_OK)
        s->status = add_rows(s, wanted, &s->error);
    if (s->status != MW_CANCELLED && mw_sheet_take_lines(&s->rows.lines, wanted, out)) {
        s->given += out->size - before;
        return MW_OK;
    }
    if (s->status == MW_FAILED)
        *error = s->error;
    return s->status;
}

static const char *place(void *sheet)
{
    open_sheet *s = sheet;
    mw_arena *arena = &s->book.package.arena;
    const char *whole = mw_printf(arena, "the sheet \"%.100s\"", s->rows.name ?: ""), *range = s->source->spelt_range;
    return range ? mw_printf(arena, "the range %s of %s", range, whole) : whole;
}

static const char *choice_made(void *sheet)
{
    open_sheet *s = sheet;
    return s->choice.others.count ? mw_describe_choice(&s->book.package.arena, &s->choice) : NULL;
}

static void close_file(void *sheet)
{
    open_sheet *s = sheet;
    mw_sheet_rows_close(&s->rows);
    mw_buf_free(&s->pieces.head);
    mw_workbook_close(&s->book);
    free(s);
}

static bool makes_errors_null(const mw_element *element)
{
    return mw_name_equal(mw_get(element, "error-cells"), "null");
}

void mw_xlsx_check_source(mw_builder *builder, mw_node *node, mw_endpoint *endpoint)
{
    xlsx_source *source = MW_NEW(builder->arena, xlsx_source);
    const char *range = source->spelt_range = mw_given(node->element, "range");
    source->sheet = mw_given(node->element, "sheet");
    if (!range || !mw_read_range(range, &source->range)) {
        source->range = MW_WHOLE_SHEET;
        if (range)
            mw_error_at(builder, node->element, "range", "bad-value",
                        "\"%.40s\" is no range of cells; write B3:F100, B3:F, B:F or B3, and name the sheet in sheet",
                        range);
    }
    source->base = (mw_sheet_source){.open = open_file,
                                     .read = read_lines,
                                     .place = place,
                                     .choice_made = choice_made,
                                     .close = close_file,
                                     .first_column = source->range.first_column - 1,
                                     .errors_are_null = makes_errors_null(node->element)};
    MW_EACH (port, &endpoint->ports)
        MW_PUSH(builder->arena, &source->base.port_errors_are_null, makes_errors_null((*port)->element));
    mw_csv_check_sheet(builder, node, endpoint, &source->base);
}

/* False where it cannot be read now. Whoever reads its rows will meet the same fault, and say so. */
static bool open_first_workbook(mw_workbook *book, const mw_node *node, const atomic_bool *cancel)
{
    const mw_endpoint *endpoint = mw_endpoint_of(node);
    mw_strings paths;
    mw_error ignored;
    if (!endpoint->path || mw_path_is_stream(endpoint->path) ||
        mw_source_files(&book->package.arena, endpoint, &paths, &ignored) != MW_OK || mw_path_is_stream(paths.items[0]))
        return false;
    const mw_inflow_options options = {
        .path = paths.items[0], .own_magic = MW_ZIP_MAGIC, .is_binary = true, .needs_seek = true, .cancel = cancel};
    return mw_inflow_open(&options, &book->package.inflow, &ignored) == MW_OK &&
           mw_workbook_open(book, &ignored) == MW_OK;
}

static void close_first_workbook(mw_workbook *book)
{
    mw_inflow *inflow = book->package.inflow;
    mw_workbook_close(book);
    mw_inflow_close(inflow);
}

mw_usual_values mw_xlsx_list_values(mw_arena *arena, const mw_node *node, const char *key, const atomic_bool *cancel)
{
    mw_usual_values values = {0};
    mw_workbook book = {0};
    if (strcmp(key, "sheet") == 0 && open_first_workbook(&book, node, cancel))
        MW_EACH (sheet, &book.sheets)
            MW_PUSH(arena, &values, {mw_strdup(arena, sheet->name), sheet->is_hidden ? "hidden" : ""});
    close_first_workbook(&book);
    return values;
}

/* Naming the sheet keeps a later workbook, with its tabs in another order, from being misread. The files of a pattern
 * may each have a name of their own for it. */
static void note_other_sheets(const mw_node *node, mw_document *document, mw_element *element, mw_inference *inference)
{
    mw_workbook book = {0};
    mw_sheet_choice choice;
    mw_error ignored;
    if (open_first_workbook(&book, node, inference->cancel) &&
        mw_choose_sheet(&book, NULL, &choice, &ignored) == MW_OK && choice.others.count) {
        mw_inference_note(inference, "sheet", "%s.", mw_describe_choice(&book.package.arena, &choice));
        if (strcmp(mw_inflow_name(book.package.inflow), mw_endpoint_of(node)->path) == 0)
            mw_set(document, element, "sheet", choice.sheet->name);
    }
    close_first_workbook(&book);
}

mw_status mw_xlsx_infer_ports(const mw_node *node, mw_document *document, mw_element *element, mw_inference *inference,
                              mw_error *error)
{
    if (node->kind->role != MW_SOURCE)
        return mw_fail(error, "in this format only a source's ports can be inferred; add them one by one");
    if (!mw_given(element, "sheet"))
        note_other_sheets(node, document, element, inference);
    return mw_csv_infer_ports(node, document, element, inference, error);
}
