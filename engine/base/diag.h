/* Problems as data. The designer jumps to the place, the commands print the list, and tests match the code. */
#pragma once

#include "engine/base/buffer.h"

typedef enum mw_level { MW_NOTE, MW_WARNING, MW_ERROR } mw_level;

typedef struct mw_place {
    const char *file;     /* NULL: the mapping's own */
    int line;             /* 0: not from a file */
    const char *path;     /* "by_dept.EMP_10", or NULL for the mapping as a whole */
    uint32_t node;        /* element ids, or 0 */
    uint32_t element;     /* the node itself, or its group, port or input */
    const char *property; /* the key of the property at fault, or NULL */
} mw_place;

/* Byte offsets into an expression's text; `end` is one past the last. */
typedef struct mw_span {
    uint32_t start, end;
} mw_span;

typedef struct mw_diag {
    mw_level level;
    const char *code; /* stable, such as "unknown-port" */
    mw_place place;
    const char *message;    /* one line, lower case, with no full stop */
    const char *hint;       /* full sentences, or NULL */
    const char *plain_hint; /* where the hint ends in an example in XML: the hint without it. Otherwise NULL */
    const char *expression; /* the text that `span` underlines, or NULL */
    mw_span span;
    const char *remedy; /* a function that mends the fault when it is put around `remedy_span`, or NULL */
    mw_span remedy_span;
} mw_diag;

/* Set `arena`, in which the diagnostics and their messages live, and zero the rest. */
typedef struct mw_diags {
    mw_arena *arena;
    MW_VEC(mw_diag *) list;
    size_t errors, warnings;
} mw_diags;

mw_diag *mw_diags_add(mw_diags *diags, mw_level level, const char *code, mw_place place, const char *format, ...)
    MW_PRINTF(5) __attribute__((returns_nonnull));
#define mw_diags_error(diags, ...) mw_diags_add(diags, MW_ERROR, __VA_ARGS__)
#define mw_diags_warning(diags, ...) mw_diags_add(diags, MW_WARNING, __VA_ARGS__)
#define mw_diags_note(diags, ...) mw_diags_add(diags, MW_NOTE, __VA_ARGS__)

void mw_diag_hint(mw_diags *diags, mw_diag *diag, const char *format, ...) MW_PRINTF(3);
/* Ends the hint's last sentence with ", as in" and this XML, which the designer leaves out. */
void mw_diag_example(mw_diags *diags, mw_diag *diag, const char *format, ...) MW_PRINTF(3);
void mw_diag_underline(mw_diags *diags, mw_diag *diag, const char *expression, mw_span span);

/* The first with this code, or NULL. */
const mw_diag *mw_diags_find(const mw_diags *diags, const char *code);
/* By line, keeping the order of those on one line. */
void mw_diags_sort(mw_diags *diags);

const char *mw_level_name(mw_level level);
/* Appends the lines that a compiler would print, safe for a terminal. `file` names the mapping, and may be NULL. */
void mw_diag_render(const mw_diag *diag, const char *file, mw_buf *out);
/* Of those, only the line of its expression and the carets. It must have an expression. */
void mw_diag_render_underline(const mw_diag *diag, mw_buf *out);
