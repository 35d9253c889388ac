/* A database for tests, and mappings that use it. */
#pragma once

#include "tests/support/test.h"

typedef struct test_database {
    const char *connection; /* for mappings */
    /* Runs statements through the database's own library. Gives rows as a,b;c,d with - for NULL. */
    const char *(*sql)(const char *statements);
} test_database;

/* The one that the functions below use. */
extern test_database database;

/* For shop.db in the current folder. */
const char *sqlite_sql(const char *statements);

/* Writes m.xml, in which $$DB is the connection. */
void write_database_mapping(const char *attributes, const char *nodes);
/* Runs m.xml, and gives what it said. */
#define run_database_mapping(status) said_by(assert_exits(status, "mapwright run m.xml"))
const char *said_by(outcome run);
#define assert_rows(query, rows) assert_string_equal(database.sql(query), rows)

/* The source "in", which reads in.csv, with the ports id and label. */
#define ITEM_PORTS "<port name='id' type='integer'/><port name='label' type='string'/>"
#define ITEM_FILE "<source name='in' file='in.csv'>" ITEM_PORTS "</source>"
#define ITEM_TABLE "CREATE TABLE item (id INTEGER PRIMARY KEY, label TEXT CHECK (label <> 'bad'))"
/* A target on the table item, whose key is id. */
const char *item_target(const char *from, const char *attributes, const char *children);
/* Fills in.csv with the ids from 1 to `count`. Each multiple of `bad`, unless that is 0, has the label "bad". */
void write_items(int count, int bad);

/* Writes m.xml, which loads in.csv into item. */
void write_item_load(const char *attributes, const char *children);
/* The same, for a file whose third column, op, has the DD_ constant of each row. */
void write_flagged_item_load(const char *attributes);

/* Infers the ports of m.xml's source "s", and gives the mapping as it would then be saved. */
const char *with_inferred_ports(void);
