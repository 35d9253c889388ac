/* Finds where each tag, comment or reference ends, so that its size can be judged before libxml2 sees it. Whether it
 * is well formed is libxml2's to say. */
#pragma once

#include "engine/base/basics.h"

typedef enum mw_markup_kind {
    MW_MARKUP_TEXT,
    MW_MARKUP_START_TAG,
    MW_MARKUP_END_TAG,
    MW_MARKUP_COMMENT,
    MW_MARKUP_CDATA,
    MW_MARKUP_INSTRUCTION,
    MW_MARKUP_DOCTYPE,
} mw_markup_kind;

typedef enum mw_markup_end {
    MW_MARKUP_WHOLE,
    MW_MARKUP_UNFINISHED,      /* the text ends inside it */
    MW_MARKUP_BARE_AMPERSAND,  /* an & starts no reference */
    MW_MARKUP_BARE_LESS_THAN,  /* a <! starts no comment, section or DOCTYPE */
    MW_MARKUP_UNKNOWN_ENTITY,  /* a reference is not one of XML's own */
    MW_MARKUP_BROKEN_TAG,      /* a < stands inside a tag */
    MW_MARKUP_DECLARATIONS,    /* a DOCTYPE has declarations of its own */
    MW_MARKUP_BROKEN_DTD_NAME, /* a > stands between a DOCTYPE's quotes */
} mw_markup_end;

typedef struct mw_markup {
    mw_markup_kind kind;
    mw_markup_end end;
    size_t size;        /* up to the character at fault, where there is one */
    size_t line_breaks; /* within that size */
    size_t attributes;
} mw_markup;

/* Measures what the text starts with. It is UTF-8 with LF line ends, is not empty, and ends at its first NUL. */
mw_markup mw_measure_markup(const char *text);
