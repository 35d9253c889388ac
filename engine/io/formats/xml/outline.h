/* The outline of XML files: each kind of element and attribute, where it stands, how often, and what it holds. */
#pragma once

#include "engine/io/bytes/inflow.h"
#include "engine/io/formats/xml/stream.h"
#include "engine/io/guess/type_guess.h"

/* An element or attribute, and all others with the same names from the root down. */
typedef struct mw_outline {
    const char *local, *prefix, *uri;
    struct mw_outline *parent;
    MW_VEC(struct mw_outline *) children, by_name; /* as first seen; and sorted */
    size_t position;                               /* among its parent's children */
    size_t next_child; /* they mostly come in order, so a search starts at the last one found */
    uint64_t count, in_parent, most_in_parent;
    uint64_t parents;     /* that have one or more */
    uint64_t last_parent; /* the parent's count when it was last seen */
    uint64_t text_size;   /* of them all */
    mw_column_guess guess;
    bool is_attribute, has_text, has_elements;
    bool has_namesake; /* an element beside it differs only in its namespace */
} mw_outline;

/* Set the first four after `stream`, and zero the rest. It must not move once used. */
typedef struct mw_outliner {
    mw_xml_stream stream; /* first, as the handlers know only this */
    mw_arena *arena;
    const mw_guesser *guesser; /* or NULL */
    uint64_t elements_left;
    bool has_encoding; /* which overrules a declaration */

    mw_outline document, *at;
    size_t kinds;
    mw_buf text;      /* of the open element, as far as a guess needs */
    size_t text_size; /* of all of that */
    bool is_leaf;     /* the open element, so far */
    bool has_namesakes, has_instance_types;
} mw_outliner;

/* Adds a file to the outline. MW_END when `elements_left` runs out. */
mw_status mw_outline_file(mw_outliner *o, const mw_inflow_options *options, mw_error *error);
