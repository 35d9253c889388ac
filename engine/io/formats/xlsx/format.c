/* Excel workbooks: their properties and their descriptor. */
#include "engine/io/formats/delimited/delimited.h"
#include "engine/io/formats/delimited/survey/ports.h"
#include "engine/io/formats/delimited/table_props.h"
#include "engine/io/formats/xlsx/reading/other_files.h"
#include "engine/io/formats/xlsx/reading/source.h"
#include "engine/io/formats/xlsx/source_file.h"
#include "engine/io/formats/xlsx/writing/writing.h"

/* clang-format off */
#define ERROR_CELLS_PROP \
    {.key = "error-cells", .label = "Error cells", MW_CHOICES("reject", "null"), .initial = "reject", \
     .usual = MW_USUAL({"null", "they are NULL"}, {"reject", "they reject their rows"}), \
     .help = "What to do with a cell that holds an error, such as #DIV/0!, or a formula with no saved value. Null " \
         "on the source holds for every port."}
/* clang-format on */

static const mw_prop source_props[] = {
    {.key = "sheet",
     .label = "Sheet",
     .usual = MW_USUAL({"", "the first that has data"}),
     .help = "The name of the sheet to read. By default, the first that has data."},
    {.key = "range",
     .label = "Range",
     .usual = MW_USUAL({"A5", "all from that cell on"}, {"B:F", "those columns"}, {"A5:F100", "those cells"}),
     .help = "The cells to read, with the header, as in B3:F100, B3:F, B:F or B3. By default, all."},
    MW_HEADER_PROP,
    MW_SKIP_PROP,
    MW_FOOTER_PROP,
    ERROR_CELLS_PROP,
    {.key = "null",
     .label = "NULL as",
     .usual = MW_USUAL({"NULL", ""}, {"NA", ""}, {"n/a", ""}, {"#N/A", "that error alone"}),
     .help = "A value that stands for NULL, as an empty cell does."},
    MW_OTHER_NULLS_PROP,
    MW_TOO_LONG_PROP(NULL),
    MW_DYNAMIC_PROP,
    {.key = "empty-strings",
     .label = "Empty strings",
     MW_CHOICES("keep", "null"),
     .help = "Whether a cell of empty text is an empty string, as by default, or NULL."},
    MW_HEADER_ROWS_PROPS,
    MW_GUESSED_PROP,
};

static const mw_prop source_port_props[] = {
    MW_COLUMN_PLACE_PROPS,
    ERROR_CELLS_PROP,
    MW_NUMBER_PROPS,
};

static const mw_prop target_props[] = {
    {.key = "sheet",
     .label = "Sheet",
     .help = "The name of its sheet; by default, the target's. Targets that name one file are the sheets of that "
             "workbook."},
    MW_HEADER_PROP,
    MW_TOO_LONG_PROP(NULL),
    MW_CONVERT_PROP(NULL),
    MW_EMPTY_STRINGS_PROP,
    {.key = "null-rows",
     .label = "Rows of NULLs",
     MW_CHOICES("mark", "keep"),
     .initial = "mark",
     .help = "Mark writes empty text in a column that is no string, or rejects the row, since readers skip an empty "
             "row. Keep writes that row."},
};

static const mw_guessable guessable[] = {
    {.key = "skip", .counts_lines = true},        {.key = "header"},
    {.key = "header-rows", .counts_lines = true}, {.key = "repeated-header"},
    {.key = "footer", .counts_lines = true},      {0},
};

const mw_format mw_format_xlsx = {
    .name = "xlsx",
    .extensions = MW_LIST(".xlsx", ".xlsm", ".xltx", ".xltm"),
    .recognises = mw_starts_as_workbook,
    .source = {MW_PROPS(source_props)},
    .source_port = {MW_PROPS(source_port_props)},
    .target = {MW_PROPS(target_props)},
    .needs_seek = true,
    .has_file_name_port = true,
    .holds_true_dates = true,
    .gathers_targets = true,
    .writes_raw_json = true,
    .check_source = mw_xlsx_check_source,
    .check_target = mw_xlsx_check_target,
    .reader = &mw_csv_reader,
    .writer = &mw_xlsx_writer,
    .as_written = mw_xlsx_as_written,
    .source_file = &mw_xlsx_source_file,
    .infer_ports = mw_xlsx_infer_ports,
    .guess_types = mw_csv_guess_types,
    .widen_ports = mw_widen_guessed_ports,
    .list_values = mw_xlsx_list_values,
    .guessable = guessable,
    .pairing = {.way_of = mw_csv_pairing_way, .setting = "header"},
};
