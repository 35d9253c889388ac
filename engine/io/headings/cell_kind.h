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
