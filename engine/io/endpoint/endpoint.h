/* A source or target as checked, and what the readers and writers of all formats share. */
#pragma once

#include "engine/io/endpoint/format.h"
#include "engine/value/fields/field.h"

enum { MW_MAX_COLUMNS = 20000, MW_MOST_HEADER_ROWS = 10, MW_MAX_RECORD_SIZE = MW_MAX_TEXT_SIZE };

/* The start of a source's or target's node->data. */
struct mw_endpoint {
    const mw_format *format;
    const char *path;    /* after parameters and overrides; NULL for a database, or for text given in its place */
    const char *copy_of; /* the pipe that a source's `path` is a copy of, or NULL */
    const char *glob;    /* a source's path as mw_pattern_of takes it, or NULL */
    mw_ports ports; /* the columns, in order; a target's unfed ones read NULL slots. port->element has their settings */
    const mw_port *file_name; /* a further port of a source, which its reader fills with the path; or NULL */
    const void *data;         /* the format's own */
    const char *text;         /* a source's data, given in place of its file; or NULL */
    bool is_plain_csv; /* a file or text stands in for something else, so the node's own settings do not describe it */
    bool is_list;      /* the file at `path` names the source's files */
    bool is_open;      /* set by check_source: a file that it did not read may bring more ports */
    bool appends;
    bool shares;                         /* it replaces its file, which other targets may write too */
    const struct mw_file_naming *naming; /* when a port names the target's files */
    struct mw_staged **staged; /* on the copy that stands for one of those files: receives it; otherwise NULL */
};

static inline const mw_endpoint *mw_endpoint_of(const mw_node *node)
{
    return node->data;
}

/* A writer calls this for each row that it accepts: it counts the row, and shows it to a preview, test or diff. */
static inline mw_status mw_row_written(mw_op *op, mw_row *row)
{
    mw_count(op, MW_TALLY_WRITTEN, 1);
    return op->is_wanted ? mw_emit(op, op->node->outputs.items[0], row) : MW_OK;
}

/* Puts the name of a port of op->node before op->error, whose fault is then about that port if it has the property. */
void mw_blame_port(mw_op *op, const mw_port *port) __attribute__((cold));

/* A widen_ports for a format that has guess_types. */
mw_status mw_widen_guessed_ports(const mw_node *node, mw_document *document, uint64_t rows, const atomic_bool *cancel,
                                 size_t *widened, mw_error *error);
/* For mw_field's `is_guessed`. */
bool mw_port_is_guessed(const mw_node *node, const mw_port *port);
/* The value of a target's column, in a row that it has accepted, less what the mapping has the target leave out. */
mw_value mw_value_as_written(mw_arena *arena, const mw_node *target, size_t column, mw_value value);

/* How each of the endpoint's ports is spelt: its datatype, its date format, and the decimal-mark and thousands of the
 * port or else of the node. Reports bad settings. */
mw_field *mw_endpoint_fields(mw_builder *builder, const mw_node *node, const mw_endpoint *endpoint);
/* The node's `encoding`; NULL for UTF-8, or after reporting an unknown one. */
const char *mw_endpoint_encoding(mw_builder *builder, const mw_node *node, const mw_endpoint *endpoint);
/* A target's `line-end`. */
mw_str mw_endpoint_line_end(const mw_node *node);
/* Sets the port's `column` and `format` from its element, and reports a bad format. */
void mw_read_port_settings(mw_builder *builder, mw_port *port);
