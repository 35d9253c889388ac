/* Times loads beside each database's own loader, upserts and reads, through every driver: `make bench-databases`.
 * A name in $ONLY is a job (load), a route (sqlite-odbc) or both (load-sqlite-odbc). */
#include "engine/base/basics.h"
#include "tests/bench/measure.h"
#include "tests/bench/shipments.h"
#include "tests/support/mariadb.h"
#include "tests/support/postgresql.h"
#include "tests/support/small_mapping.h"

#include <stdio.h>

/* An upsert gets a tenth of $ROWS, and a read twice as many. */
enum { UPSERT_SHARE = 10, READ_COPIES = 2 };

// clang-format off
#define PORTS \
    PORT("id", "integer") PORT("account", "integer") PORT("depot", "string") PORT("sent", "date") \
    PORT("service", "string") PORT("goods", "string") PORT("zone", "integer") \
    "<port name='rate' type='decimal' precision='8' scale='2'/>" \
    "<port name='rebate' type='decimal' precision='3' scale='2'/>" PORT("remark", "string")
// clang-format on

typedef struct product {
    const char *client; /* a shell command that runs the SQL on its standard input */
    const char *loader; /* its name */
    const char *load;   /* what the client is given to load shipments.csv */
    const char *mend;   /* SQL that makes what it loaded right, and is not timed */
} product;

typedef struct route {
    const char *name, *connection;
    const product *product;
} route;

static const char *client_command(const route *way, const char *script, const char *sql)
{
    write_file(script, text_of("%s\n", sql));
    return text_of("%s <%s", way->product->client, script);
}

static void run_sql(const route *way, const char *sql)
{
    assert_exits(0, "%s", client_command(way, "step.sql", sql));
}

static const char *new_table(const char *key)
{
    return text_of("DROP TABLE IF EXISTS shipments; CREATE TABLE shipments (id BIGINT %s, account BIGINT, "
                   "depot VARCHAR(20), sent DATE, service VARCHAR(20), goods VARCHAR(40), zone INTEGER, "
                   "rate NUMERIC(8,2), rebate NUMERIC(3,2), remark VARCHAR(80));",
                   key);
}

static void load_with_its_loader(const route *way)
{
    run_sql(way, text_of("%s\n%s\n%s", new_table(""), way->product->load, way->product->mend));
}

static const char *digest_of_table(const route *way)
{
    return assert_exits(0, "%s >table.txt && cksum <table.txt",
                        client_command(way, "step.sql", "SELECT * FROM shipments ORDER BY id;"))
        .out;
}

static void assert_table_is(const route *way, const char *digest)
{
    if (strcmp(digest_of_table(way), digest) != 0)
        fail_msg("%s: the table differs from the one that %s loads", way->name, way->product->loader);
}

static command run_of(const char *nodes, const char *before)
{
    write_file("m.xml", text_of("<mapping format='1'>%s</mapping>", nodes));
    return (command){{"mapwright", "run", "m.xml"}, before};
}

static command write_through(const route *way, const char *action, const char *sql_before)
{
    return run_of(text_of("<source name='s' file='shipments.csv'>" PORTS "</source>"
                          "<target name='t' connection='%s' table='shipments' treat-rows-as='%s'><input from='s'/>%s"
                          "</target>",
                          way->connection, action,
                          "<port name='id' key='true'/><port name='account'/><port name='depot'/><port name='sent'/>"
                          "<port name='service'/><port name='goods'/><port name='zone'/><port name='rate'/>"
                          "<port name='rebate'/><port name='remark'/>"),
                  client_command(way, "before.sql", sql_before));
}

static void print_cost(const char *job, const route *way, unsigned rows, cost ours)
{
    printf("| %s | %s | %u | %.2f s, %.0f MB |", job, way->name, rows, ours.seconds, ours.megabytes);
}

static void time_load(const route *way, unsigned rows)
{
    command ours = write_through(way, "insert", new_table(""));
    command theirs = {{"sh", "-c", client_command(way, "load.sql", way->product->load)}, ours.before};
    cost costs[2];
    measure((command[]){theirs, ours}, MW_COUNT(costs), costs);
    const char *digest = digest_of_table(way);
    load_with_its_loader(way);
    assert_table_is(way, digest);
    print_cost("load", way, rows, costs[1]);
    printf(" %.2f s, `%s` | %.2f |\n", costs[0].seconds, way->product->loader, costs[1].seconds / costs[0].seconds);
}

/* Every second row is there already, with another remark. */
static void time_upsert(const route *way, unsigned rows)
{
    load_with_its_loader(way);
    const char *digest = digest_of_table(way);
    run_sql(way, "CREATE TABLE stale AS SELECT * FROM shipments WHERE id % 2 = 0; UPDATE stale SET remark = 'due';");
    command ours = write_through(way, "upsert",
                                 text_of("%s INSERT INTO shipments SELECT * FROM stale;", new_table("PRIMARY KEY")));
    cost spent;
    measure(&ours, 1, &spent);
    assert_table_is(way, digest);
    run_sql(way, "DROP TABLE stale;");
    print_cost("upsert", way, rows, spent);
    puts(" | |");
}

static void time_read(const route *way, unsigned rows)
{
    load_with_its_loader(way);
    run_sql(way, "INSERT INTO shipments SELECT * FROM shipments;");
    command ours = run_of(text_of("<source name='s' connection='%s' table='shipments'>" PORTS "</source>"
                                  "<target name='t' file='out/all.csv' header='false'><input from='s'/></target>",
                                  way->connection),
                          NULL);
    cost spent;
    measure(&ours, 1, &spent);
    assert_string_equal(assert_exits(0, "LC_ALL=C sort out/all.csv | cksum").out,
                        assert_exits(0, "tail -qn +2 shipments.csv shipments.csv | LC_ALL=C sort | cksum").out);
    print_cost("read", way, READ_COPIES * rows, spent);
    puts(" | |");
}

static void time_routes(const route *routes, size_t count, const char *job, void (*time_job)(const route *, unsigned),
                        unsigned rows)
{
    write_shipments(rows);
    for (const route *way = routes; way < routes + count; way++) {
        if (is_chosen(job) || is_chosen(way->name) || is_chosen(text_of("%s-%s", job, way->name)))
            time_job(way, rows);
        fflush(stdout);
    }
}

static void beside_their_loaders(void **state)
{
    (void)state;
    unsigned rows = setting("ROWS", UINT32_MAX / READ_COPIES);
    const product sqlite = {"sqlite3 -init /dev/null -bail shop.db", "sqlite3 .import",
                            ".import --csv --skip 1 shipments.csv shipments",
                            "UPDATE shipments SET rebate = NULL WHERE rebate = '';"};
    const product postgresql = {
        text_of("PGCLIENTENCODING=UTF8 psql -XAtq -v ON_ERROR_STOP=1 -v FETCH_COUNT=10000 -h %s postgres tester",
                create_postgresql()),
        "psql \\copy", "\\copy shipments FROM 'shipments.csv' (FORMAT csv, HEADER)", ""};
    const product mariadb = {
        text_of("mariadb --no-defaults --default-character-set=utf8mb4 --local-infile --quick -S %s -u root shop",
                create_mariadb()),
        "LOAD DATA",
        "LOAD DATA LOCAL INFILE 'shipments.csv' INTO TABLE shipments CHARACTER SET utf8mb4 FIELDS TERMINATED BY ',' "
        "OPTIONALLY ENCLOSED BY '\"' ESCAPED BY '' IGNORE 1 LINES (id, account, depot, sent, service, goods, zone, "
        "rate, @rebate, remark) SET rebate = NULLIF(@rebate, '');",
        ""};
    const route routes[] = {
        {"sqlite", "sqlite:shop.db", &sqlite},
        {"sqlite-odbc", "odbc:Driver=SQLite3;Database=shop.db", &sqlite},
        {"postgresql", postgresql_connection(), &postgresql},
        {"postgresql-odbc", postgresql_odbc_connection(), &postgresql},
        {"mariadb", mariadb_odbc_connection(), &mariadb},
    };
    puts("| Job | Route | Rows | Mapwright | Its own loader | Times as long |\n|---|---|---|---|---|---|");
    time_routes(routes, MW_COUNT(routes), "load", time_load, rows);
    time_routes(routes, MW_COUNT(routes), "upsert", time_upsert, rows / UPSERT_SHARE);
    time_routes(routes, MW_COUNT(routes), "read", time_read, rows);
    remove_mariadb();
    remove_postgresql();
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(beside_their_loaders)};
    return cmocka_run_group_tests(tests, enter_folder, NULL);
}
