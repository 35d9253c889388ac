/* What is known of a column of a table or of a query's result. */
#pragma once

#include "engine/value/value.h"

/* What a column does to the values that it takes. */
typedef struct mw_db_storage {
    enum {
        MW_DB_AS_GIVEN,   /* as far as is known */
        MW_DB_TEXT,       /* `limit` is in characters */
        MW_DB_SHORT_NAME, /* and here in bytes */
        MW_DB_BYTES,
        MW_DB_FILLED_BYTES, /* with zeros, to `limit` */
        MW_DB_CHOICE,       /* one of the strings that its declaration lists */
        MW_DB_CHOICES,      /* any of them, in their order, between commas */
        MW_DB_INTEGER,
        MW_DB_FLAG,    /* it takes any number but 0 for 1 */
        MW_DB_BITS,    /* an integer, or its bytes */
        MW_DB_YEAR,    /* it gives a small number a century */
        MW_DB_DECIMAL, /* for this and the next three, `limit` is a scale, which may be below 0 */
        MW_DB_MONEY,
        MW_DB_FLOAT,
        MW_DB_DOUBLE,
        MW_DB_DATE,
        MW_DB_TIME, /* for this and the next, `limit` is the digits of a second */
        MW_DB_TIMESTAMP,
        MW_DB_SQLITE_TEXT, /* these three are SQLite's affinities */
        MW_DB_SQLITE_NUMBER,
        MW_DB_SQLITE_REAL,
    } form;
    int limit;
    bool is_limited;
    bool has_zone;    /* its values are read and written with an offset from UTC */
    bool is_instant;  /* they go through the connection's zone, and NULL becomes the time now */
    bool is_unsigned; /* it makes a large number of a negative one */
    bool takes_utc;   /* it has a zone, but is written without an offset */
    int digits;       /* the most that a decimal has; 0 when unknown */
    enum { MW_DB_EVEN_CLOCK, MW_DB_300_TICKS, MW_DB_WHOLE_MINUTES } clock;  /* a time is rounded to these */
    enum { MW_DB_CHARACTERS, MW_DB_ENCODED_BYTES, MW_DB_UTF16_UNITS } unit; /* of a text's limit */
    bool has_code_page;   /* it puts other characters in the place of those that `encoding` lacks */
    const char *encoding; /* for iconv; NULL when unknown */
    bool empty_is_null;
    const char *read_as;     /* SQL that gives a value whole where the driver would not; %s is the column */
    const char *compared_as; /* SQL for a key's placeholder, where a bare one would not equal what it stored */
} mw_db_storage;

typedef struct mw_db_column {
    const char *name;
    mw_datatype datatype; /* MW_NULL when only its values can tell */
    mw_db_storage storage;
    bool is_single; /* its doubles are the shortest decimals of 32-bit floats */
    bool is_padded; /* its decimals end in more zeros than any port has room for */

    /* A table's */
    const char *declared;     /* its type, as in "numeric(10,2)" */
    const char *changes_when; /* SQL about the text v, where only the database can tell that; or NULL */
    mw_strings choices;
    bool is_required;    /* NOT NULL */
    bool has_default;    /* an insert may leave it out */
    bool is_numbered;    /* the database gives it the next number where an insert has none */
    bool is_generated;   /* no insert may give it a value */
    bool keeps_spelling; /* it gives text back as it took it, though no type rule knows it */
} mw_db_column;

typedef MW_VEC(mw_db_column) mw_db_columns;

/* One row of a product's table of column types. */
typedef struct mw_db_type_rule {
    const char *name; /* the first words of a declaration, without what stands in brackets. The first match wins */
    mw_type type;
    mw_db_storage storage; /* when the declaration has no numbers */
    int limit_from;        /* which of its numbers is the limit, from 1; or 0 */
} mw_db_type_rule;

/* Set a column's datatype and storage from `declared`. The rules end in one with no name. False if none matches. */
bool mw_db_classify(mw_arena *arena, const mw_db_type_rule *rules, mw_db_column *column);
void mw_db_classify_by_affinity(mw_db_column *column);
