/* The parts of the delimited format. */
#pragma once

#include "engine/io/formats/delimited/reading/source.h"

extern const mw_format mw_format_delimited;
extern const mw_op_type mw_csv_reader, mw_csv_writer;
extern const struct mw_source_file_type mw_csv_source_file;

void mw_csv_check_source(mw_builder *builder, mw_node *node, mw_endpoint *endpoint);
/* For a format of spreadsheets, which then uses the reader and the inference of this one. */
void mw_csv_check_sheet(mw_builder *builder, mw_node *node, mw_endpoint *endpoint, const struct mw_sheet_source *sheet);
void mw_csv_check_target(mw_builder *builder, mw_node *node, mw_endpoint *endpoint);

mw_pairing_way mw_csv_pairing_way(const mw_element *node);
mw_value mw_csv_as_written(mw_arena *arena, const mw_endpoint *endpoint, size_t column, mw_value value);

/* For a replay. Each gives MW_ROW_ERROR unless the text is one sound record. */
mw_status mw_csv_split_one(mw_splitter *splitter, const mw_dialect *dialect, mw_str text, mw_op *op,
                           mw_csv_record *record);
mw_status mw_csv_reread(mw_op *op, const char *layout_note, mw_str text, mw_row *row);
