/* Databases that the driver in tests/stand_in plays. Their rows are in shop.db, where `database.sql` sees them. */
#pragma once

#include "tests/support/database.h"

typedef struct played_product {
    const char *keyword;
    const char *integer, *text; /* its types for the table item */
} played_product;

extern const played_product played_oracle, played_sql_server, played_db2, played_unknown;

/* Sets `database` to a new, empty one. `settings` are the stand-in's, as in "CodePage=CP1252". */
void play(const played_product *product, const char *settings);
/* Commits one statement in the product's own SQL. */
void played_sql(const char *statement);
/* With the key id, and a label that may not be "bad". */
void create_played_items(void);
void create_played_procedure(const char *name, const char *body);

/* A test in a new folder, for which one product is played already. Its state is that product. */
int start_playing(void **state);
int stop_playing(void **state);
#define played_test(test, product)                                                                                     \
    ((struct CMUnitTest){#test " (" #product ")", test, start_playing, stop_playing, (void *)&played_##product})
#define vendor_tests(test) played_test(test, oracle), played_test(test, sql_server), played_test(test, db2)
#define played_tests(test) vendor_tests(test), played_test(test, unknown)
