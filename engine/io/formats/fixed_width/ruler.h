/* What the designer's ruler edits: the columns of a fixed-width source or target, over its first rows. */
#pragma once

#include "engine/io/guess/type_guess.h"
#include "engine/io/records/layout.h"
#include "engine/model/plan/plan.h"

typedef struct mw_ruler_column {
    size_t width;
    const char *name;        /* NULL: a gap, which no port takes */
    const char *hidden_name; /* that it had before it became a gap */
    uint32_t element;        /* its <port>, or 0 until it has one */
    size_t port;             /* a target's: which of a row's texts it holds */
    mw_guessed_type type;
    bool is_right;
    bool is_guessed; /* its type follows its values */
} mw_ruler_column;

/* The columns follow each other from the record's first character to its last. */
typedef struct mw_ruler {
    mw_arena arena;
    bool is_target;
    bool has_length; /* that the node sets, so that it cannot change here */
    MW_VEC(mw_ruler_column) columns;
    MW_VEC(const mw_str *) rows; /* a source's have one text, the record */
    mw_guesser *guesser;
    mw_strings names; /* all that any column has had */
} mw_ruler;

/* `ruler` is zeroed. Free its arena afterwards, also after a failure. */
mw_status mw_ruler_load(mw_ruler *ruler, const mw_node *node, const atomic_bool *cancel, mw_error *error);
/* Writes the columns to the node's element in `document`, an unshared copy. */
mw_status mw_ruler_apply(const mw_ruler *ruler, const mw_node *node, mw_document *document, mw_error *error);

/* `column` may be the count, for the record's length. */
size_t mw_ruler_offset(const mw_ruler *ruler, size_t column);
size_t mw_ruler_column_at(const mw_ruler *ruler, size_t position);
/* The record as it is read, or with a target's values in their columns. */
mw_str mw_ruler_record(const mw_ruler *ruler, size_t row, mw_arena *arena);
/* The characters in the longest of a target column's values. */
size_t mw_ruler_longest(const mw_ruler *ruler, size_t column);

/* In a source the next column gives or takes the difference. Stops at what is possible. */
void mw_ruler_resize(mw_ruler *ruler, size_t column, size_t width);
/* The rest are for sources. Starts a column at the position or, if one starts there, joins it to the one before. */
void mw_ruler_toggle_break(mw_ruler *ruler, size_t position);
void mw_ruler_toggle_gap(mw_ruler *ruler, size_t column);
mw_status mw_ruler_rename(mw_ruler *ruler, size_t column, const char *name, mw_error *error);
/* For whoever fills the columns. */
mw_ruler_column mw_ruler_new_column(mw_ruler *ruler, size_t width);
/* Types all the guessed columns again, since one column can show what the marks of another mean. */
void mw_ruler_guess(mw_ruler *ruler);
