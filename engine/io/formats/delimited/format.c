/* Delimited text: its properties and its descriptor. */
#include "engine/io/formats/delimited/delimited.h"
#include "engine/io/formats/delimited/survey/ports.h"
#include "engine/io/formats/delimited/table_props.h"

/* clang-format off */
#define QUOTE_PROPS \
    {.key = "quote", .label = "Quote", .initial = "\"", .usual = MW_USUAL({"\"", "double quote"}, \
         {"'", "single quote"}, {"none", "quotes are data"}), \
     .help = "The character around a field that holds a delimiter or a line break, or none."}, \
    {.key = "escape", .label = "Escape", .usual = MW_USUAL({"\\", "backslash"}, {"none", "backslashes are data"}), \
     .help = "A character, such as \\, that makes data of the delimiter, quote or line break after it."}
#define NULL_PROP \
    {.key = "null", .label = "NULL as", .usual = MW_USUAL({"NULL", ""}, {"\\N", "as databases export it"}, \
         {"NA", ""}, {"n/a", ""}), \
     .help = "The text that stands for NULL, such as \\N. With it, an empty field is an empty string."}
/* clang-format on */

static const mw_prop source_props[] = {
    {.key = "delimiter",
     .label = "Delimiter",
     .usual = MW_USUAL({",", "comma"}, {";", "semicolon"}, {"\\t", "tab"}, {"|", "bar"}, {"space", ""},
                       {"\\x01", "as Hive writes"}),
     .help = "One or more characters; \\t is a tab. By default, whichever of , ; tab and | splits the header."},
    {.key = "other-delimiters", .label = "Other delimiters", .help = "Characters of which each also ends a field."},
    {.key = "merge-delimiters",
     .label = "Merge delimiters",
     .type = MW_PROP_BOOL,
     .initial = "false",
     .help = "Delimiters in a row count as one."},
    QUOTE_PROPS,
    MW_HEADER_PROP,
    MW_SKIP_PROP,
    MW_FOOTER_PROP,
    {.key = "comment",
     .label = "Comment",
     .usual = MW_USUAL({"#", ""}, {"//", ""}, {"none", "no line is a comment"}),
     .help = "Lines that start with this, such as #, are skipped."},
    MW_ENCODING_PROP,
    NULL_PROP,
    MW_OTHER_NULLS_PROP,
    MW_TOO_LONG_PROP(NULL),
    MW_NUMBER_PROPS,
    MW_DYNAMIC_PROP,
    MW_FIELD_COUNT_PROPS,
    {.key = "empty-strings",
     .label = "Empty strings",
     MW_CHOICES("keep", "null"),
     .help =
         "Whether \"\" is an empty string or NULL. By default it is NULL only in a file that is quoted throughout."},
    {.key = "null-rows",
     .label = "Rows of NULLs",
     MW_CHOICES("skip", "keep"),
     .initial = "skip",
     .help = "What to do with a line of nothing but delimiters: skip it, or read it as a row."},
    {.key = "trim",
     .label = "Trim fields",
     .type = MW_PROP_BOOL,
     .initial = "false",
     .help = "Blanks around a field are no data, so a quote may open after them."},
    MW_HEADER_ROWS_PROPS,
    {.key = "fields",
     .label = "Fields in a row",
     .type = MW_PROP_INT,
     .least = 1,
     .most = MW_MAX_COLUMNS,
     .help = "Where the header lacks headings, or has blank ones at its end that the rows lack."},
    {.key = "missing-headings",
     .label = "Missing headings",
     MW_CHOICES("last", "first"),
     .initial = "last",
     .help = "Which columns have no heading, when rows have more fields than the header."},
    MW_GUESSED_PROP,
};

static const mw_prop source_port_props[] = {
    MW_COLUMN_PLACE_PROPS,
    MW_NUMBER_PROPS,
};

static const mw_prop target_props[] = {
    MW_SHARED_FILE_PROP,
    {.key = "delimiter", .label = "Delimiter", .initial = ",", .help = "One or more characters; \\t is a tab."},
    QUOTE_PROPS,
    {.key = "quoting",
     .label = "Quoting",
     MW_CHOICES("needed", "strings", "all", "none", "wrap"),
     .initial = "needed",
     .help = "Which fields get quotes. With none, a value that holds the delimiter rejects its row. "
             "Wrap puts quotes around each string, and doubles none."},
    MW_HEADER_PROP,
    MW_HEADER_STYLE_PROP,
    MW_LINE_END_PROP,
    MW_ENCODING_PROP,
    {.key = "byte-order-mark",
     .label = "Byte-order mark",
     .type = MW_PROP_BOOL,
     .initial = "false",
     .help = "Starts the file with the mark by which Excel knows UTF-8."},
    NULL_PROP,
    MW_TOO_LONG_PROP(NULL),
    MW_CONVERT_PROP(NULL),
    MW_MARK_PROPS,
    {.key = "spreadsheet",
     .label = "For a spreadsheet",
     MW_CHOICES("formulas", "true", "false"),
     .initial = "formulas",
     .help = "Puts ' before text that is shaped like a formula, so that it opens as text. True does so for all that "
             "starts with = + - or @, and false writes raw bytes."},
    MW_EMPTY_STRINGS_PROP,
    {.key = "null-rows",
     .label = "Rows of NULLs",
     MW_CHOICES("mark", "keep"),
     .initial = "mark",
     .help = "Mark writes \"\" in a column that is no string, or rejects the row, since readers skip a line of nothing "
             "but delimiters. Keep writes that line."},
};

static const mw_prop target_port_props[] = {
    MW_MARK_PROPS,
    {.key = "verbatim",
     .label = "Write as it is",
     .type = MW_PROP_BOOL,
     .initial = "false",
     .help = "A string whose delimiter, line break or quote the target cannot quote or escape is written all the "
             "same, although it will not be read back as one value."},
};

mw_pairing_way mw_csv_pairing_way(const mw_element *node)
{
    return mw_get_bool(node, "header") ? MW_PAIR_BY_HEADING : MW_PAIR_BY_POSITION;
}

const mw_format mw_format_delimited = {
    .name = "delimited",
    .extensions = MW_LIST(".csv", ".tsv", ".psv", ".tab"),
    .source = {MW_PROPS(source_props)},
    .source_port = {MW_PROPS(source_port_props)},
    .target = {MW_PROPS(target_props)},
    .target_port = {MW_PROPS(target_port_props)},
    .has_file_name_port = true,
    .check_source = mw_csv_check_source,
    .check_target = mw_csv_check_target,
    .reader = &mw_csv_reader,
    .writer = &mw_csv_writer,
    .as_written = mw_csv_as_written,
    .source_file = &mw_csv_source_file,
    .infer_ports = mw_csv_infer_ports,
    .guess_types = mw_csv_guess_types,
    .widen_ports = mw_widen_guessed_ports,
    .guessable = mw_layout_keys,
    .pairing = {.way_of = mw_csv_pairing_way, .setting = "header"},
};
