/* Fixed width: text in which each port has a column of so many characters. */
#pragma once

#include "engine/io/records/layout.h"

typedef struct mw_fixed_column {
    mw_place_in_record place;
    const mw_port *port;
    bool is_right, is_string, is_number;
    mw_str pad;
    int implied_decimals;
} mw_fixed_column;

/* A source's endpoint->data. */
typedef struct mw_fixed_source {
    mw_record_source base;
    mw_record_layout layout;
    const mw_fixed_column *columns;
} mw_fixed_source;

/* The column of each of the endpoint's ports. */
mw_fixed_column *mw_fixed_columns(mw_builder *builder, const mw_endpoint *endpoint, const mw_field *fields,
                                  mw_record_layout *layout);

/* What any value of the field needs, or 0 when there is no telling. */
size_t mw_natural_width(const mw_field *field);
/* Takes the point, and the zeros that then lead, out of a number. */
void mw_drop_point(mw_buf *number);

extern const struct mw_source_file_type mw_fixed_source_file;
/* One port's text, with no data for NULL, from all that stands in its column. False when that rejects the row. */
bool mw_fixed_read_column(mw_arena *arena, const mw_fixed_source *source, size_t index, mw_str field, mw_str *text);

void mw_fixed_check_source(mw_builder *builder, mw_node *node, mw_endpoint *endpoint);
void mw_fixed_check_target(mw_builder *builder, mw_node *node, mw_endpoint *endpoint);
/* Whether these lines stand in columns with blanks between, and no delimiter splits them all. */
bool mw_fixed_recognises(const char *path, mw_str start);
mw_status mw_fixed_widen_ports(const mw_node *node, mw_document *document, uint64_t rows, const atomic_bool *cancel,
                               size_t *widened, mw_error *error);
mw_status mw_fixed_infer_ports(const mw_node *node, mw_document *document, mw_element *element, mw_inference *inference,
                               mw_error *error);
/* The text without the padding at the side on which its column has any. */
mw_str mw_without_padding(const mw_fixed_column *column, mw_str text);
mw_value mw_fixed_as_written(mw_arena *arena, const mw_endpoint *endpoint, size_t index, mw_value value);
