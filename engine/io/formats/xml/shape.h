/* The shape of the documents that a generator or a target writes: the tree of elements that its paths describe. */
#pragma once

#include "engine/io/formats/xml/xpath.h"
#include "engine/model/check/builder.h"
#include "engine/value/fields/field.h"

/* An attribute, a piece of text or a child element. */
typedef struct mw_xml_part {
    const char *name;                   /* an attribute's */
    const char *fixed;                  /* an attribute's value, when no port gives it */
    const mw_port *port;                /* or NULL */
    mw_field field;                     /* how the port is spelt */
    const struct mw_xml_element *child; /* or NULL */
} mw_xml_part;

typedef MW_VEC(mw_xml_part) mw_xml_parts;

typedef struct mw_xml_element {
    mw_str name;
    const struct mw_xml_element *parent;
    const struct mw_xpath_step *step;
    size_t depth;
    mw_xml_parts attributes, content; /* in the order first mentioned */
    bool has_text;
} mw_xml_element;

typedef struct mw_xml_shape {
    const mw_xml_element **path; /* from the root to the element that each row adds */
    size_t path_length;
    bool indents, has_declaration;
    bool writes_nulls, omits_empty_strings;
    bool joins_times; /* a T stands before the time */
} mw_xml_shape;

/* From the node's <node> and <namespace> children. `must_repeat` when a document may hold several rows. */
void mw_xml_shape_check(mw_builder *builder, const mw_node *node, bool must_repeat, mw_xml_shape *shape);
/* A target's: each row adds the element at `row`, and each port has a path from the root and a field. */
void mw_xml_shape_of_rows(mw_builder *builder, const mw_xpath *row, const mw_ports *ports, const mw_xpath *paths,
                          const mw_field *fields, mw_xml_shape *shape);
