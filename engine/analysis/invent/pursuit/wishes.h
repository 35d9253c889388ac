/* What is wanted of a value: to lie in a range, or to make some computation give what is wanted of that. */
#pragma once

#include "engine/analysis/invent/runs/frames.h"
#include "engine/analysis/invent/values/inverses.h"
#include "engine/analysis/invent/values/lenient_arithmetic.h"

typedef enum mw_wish_form {
    MW_WISH_RANGE,
    MW_WISH_OPERAND,   /* it is the operand of `expr` at `place`, beside `operands` */
    MW_WISH_CONVERTED, /* it enters `port`, where `if_null` stands for NULL */
    MW_WISH_SUMMED,    /* it is added to `rest`, and the sum is divided by `divisor` */
    MW_WISH_PIECE,     /* it is a text, of which `piece` is taken */
} mw_wish_form;

/* A value that stands in a longer text, as in a document or between delimiters. It starts a struct that says which. */
typedef struct mw_piece {
    /* Turns the text into the piece. False when it has none. */
    bool (*take)(mw_viewer *viewer, const struct mw_piece *piece, mw_value *value);
    /* Offers texts like `whole` in which the piece is `wanted` or, without that, anything. */
    void (*put)(mw_viewer *viewer, const struct mw_piece *piece, const mw_value *whole, const mw_value *wanted,
                mw_guesses *guesses);
} mw_piece;

typedef struct mw_wish {
    mw_wish_form form;
    mw_range range;
    const struct mw_wish *outer; /* of the result, for all but a range */
    mw_type outer_type;

    const mw_expr *expr, *applied; /* the latter reads its operands from slots 0, 1 and so on */
    const mw_value *operands;
    size_t place;

    const mw_datatype *port;
    const mw_expr *if_null;

    mw_value rest;
    int64_t divisor;

    const mw_piece *piece;
} mw_wish;

/* Wishes, and all that they work out, live in the viewer's arena. */
const mw_wish *mw_wish_for(mw_viewer *viewer, mw_range range);
/* `operands` must last. */
const mw_wish *mw_wish_of_operand(mw_viewer *viewer, const mw_expr *expr, const mw_value *operands, size_t place,
                                  const mw_wish *outer);
/* `outer` itself when the step neither converts nor has a default. */
const mw_wish *mw_wish_before_step(mw_viewer *viewer, const mw_step *step, mw_type type, const mw_wish *outer);
const mw_wish *mw_wish_before_port(mw_viewer *viewer, const mw_datatype *port, const mw_wish *outer);
const mw_wish *mw_wish_of_addend(mw_viewer *viewer, mw_value rest, int64_t divisor, mw_type type, const mw_wish *outer);
/* `piece` must last. */
const mw_wish *mw_wish_of_whole(mw_viewer *viewer, const mw_piece *piece, mw_type type, const mw_wish *outer);

/* By the real evaluator. The value has the type that the wish was made for, or is NULL. */
bool mw_grants(mw_viewer *viewer, const mw_wish *wish, const mw_value *value);
/* The same for a test's 1 or 0, or for NULL with -1. */
bool mw_grants_truth(mw_viewer *viewer, const mw_wish *wish, int truth);
/* A few values of the type that grant it, the most natural first. NULL is among them only if nothing else is. */
mw_guesses mw_guess_values(mw_viewer *viewer, const mw_wish *wish, mw_type type, const mw_value *present);
/* False when the value cannot be made one of this type. It may be rounded. */
bool mw_as_type(mw_viewer *viewer, mw_value *value, mw_type type);
