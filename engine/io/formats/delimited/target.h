/* A delimited target as checked: its endpoint->data. */
#pragma once

#include "engine/io/formats/delimited/delimited.h"
#include "engine/io/formats/delimited/dialect/quoting.h"

typedef struct mw_csv_column {
    uint32_t slot;
    bool is_string;
    bool is_always_quoted;
    bool is_verbatim;     /* its separators are the mapping's own, and reject no row */
    bool is_safe;         /* no value of it can need quotes */
    bool takes_spelling;  /* it is written plainly, so the source's own bytes will do */
    bool copies_spelling; /* and they need no look */
    const mw_field *field;
    const char *heading;
    const mw_port *counter; /* with a slot of its own, under which the run counts marks; NULL if there can be none */
} mw_csv_column;

/* Which text gets a mark before it. In the order of the choices of `spreadsheet`. */
typedef enum mw_marking { MW_MARK_FORMULAS, MW_MARK_SIGNS, MW_MARK_NOTHING } mw_marking;

typedef struct mw_csv_target {
    mw_csv_settings settings;
    mw_quoter quoter;
    mw_csv_column *columns;
    size_t column_count;
    mw_str line_end;
    char wrapper;         /* the quote around strings that go out as they are, or 0 */
    bool is_standard_csv; /* a delimiter of one byte, double quotes, and NULL as nothing */
    bool quotes_strings, has_hash_header, has_mark;
    bool is_quoted_throughout; /* a reader then takes the quoted text for NULL as NULL */
    mw_marking marking;
    mw_slots strings;
    bool needs_look[UCHAR_MAX + 1]; /* by a string's first byte: it may need a mark or quotes for that alone */
} mw_csv_target;
