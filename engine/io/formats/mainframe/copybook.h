/* A COBOL copybook as a tree of items. */
#pragma once

#include "engine/io/formats/mainframe/picture.h"

typedef struct mw_cobol_item {
    int level, line;
    const char *name;         /* NULL for FILLER */
    const char *picture_text; /* NULL for a group, or floating point */
    mw_picture picture;       /* so far, only its usage and sign */
    bool has_sign_clause;     /* of its own */
    const char *redefines;
    mw_strings depending_on; /* the counter, and then the groups that it is OF; or none */
    size_t occurs;           /* the most; 0 when it is no table */
    struct mw_cobol_item *parent;
    MW_VEC(struct mw_cobol_item *) children;

    /* For whoever lays it out. */
    size_t offset, width; /* within its parent; of one occurrence */
    bool is_redefined;
    const char *last_port;
} mw_cobol_item;

typedef struct mw_copybook {
    mw_cobol_item *root;   /* its children are the outermost items */
    mw_strings lone_items; /* the names of level 77, which belong to no record */
} mw_copybook;

/* After a failure, `line` says where. */
mw_status mw_copybook_parse(mw_arena *arena, mw_str text, mw_copybook *book, int *line, mw_error *error);
