/* What a cell's text looks like, at a glance. It is evidence of a file's layout, and never decides a port's type. */
#pragma once

#include "engine/base/basics.h"

typedef enum mw_cell_kind {
    MW_CELL_EMPTY,
    MW_CELL_NULL, /* n/a and its like */
    MW_CELL_WORDS,
    /* The rest are figures. */
    MW_CELL_NUMBER,
    MW_CELL_DATE, /* or a time */
    MW_CELL_CODE, /* such as INV-1007, or an address on the internet */
    MW_CELL_KINDS
} mw_cell_kind;

static inline bool mw_is_figure(mw_cell_kind kind)
{
    return kind >= MW_CELL_NUMBER;
}

/* `text` has no padding, here and below. */
mw_cell_kind mw_cell_kind_of(mw_str text);
/* The value of a short run of digits, or -1. */
int mw_small_number(mw_str text);
bool mw_is_year(mw_str text);
/* Those that start with a letter. */
size_t mw_count_words(mw_str text);

/* Whether it has a word that is usual in a heading. */
bool mw_sounds_like_heading(mw_str text);
/* What such a heading leads one to expect below it; MW_CELL_EMPTY when it could be anything. */
mw_cell_kind mw_kind_below_heading(mw_str text);
/* Whether it has a word that is usual in a title, an account's details or small print. */
bool mw_sounds_like_remark(mw_str text);
/* Whether it starts as only such text does. */
bool mw_opens_remark(mw_str text);
/* Whether it is the label of a total or a balance. */
bool mw_sounds_like_total(mw_str text);
/* Such as kg, % or [m/s]. */
bool mw_sounds_like_unit(mw_str text);
