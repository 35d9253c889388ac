/* The manual's keys and pictures are those of the real designer. */
#include "tests/support/terminal.h"

#include "engine/base/basics.h"

#include <ctype.h>

static size_t type_span(const char *span)
{
    static const char *const named[] = {"Tab", "Enter", "Esc", "Space", "Down"};
    for (size_t i = 0; i < MW_COUNT(named); i++)
        if (strcmp(span, named[i]) == 0)
            return terminal_keys(text_of("<%s>", span));
    if (strncmp(span, "Ctrl-", strlen("Ctrl-")) == 0)
        return terminal_keys(text_of("<C-%c>", tolower((unsigned char)span[strlen("Ctrl-")])));
    return terminal_keys(span);
}

/* They are the code spans in the first column of each table. `shown` has what each row leads to, or is NULL. */
static size_t type_tutorial(const char *page, const char *const *shown)
{
    size_t count = 0;
    for (const char *at = page; (at = strstr(at, "\n| `"));) {
        for (at += strlen("\n| "); *at == '`';) {
            const char *end = strchr(at + 1, '`');
            count += type_span(text_of("%.*s", (int)(end - at - 1), at + 1));
            at = end + strlen("` ");
        }
        if (shown) {
            assert_non_null(*shown);
            assert_shows(*shown++);
        }
    }
    assert_true(!shown || !*shown);
    return count;
}

static void the_tutorial_takes_under_100_keys_and_gives_the_right_files(void **state)
{
    (void)state;
    const char *page = read_file(project_path("docs/tutorial.md"));
    write_file("customers.csv", read_file(project_path("samples/customers/customers.csv")));
    terminal_start("mapwright customers.csv");
    assert_shows("country");
    size_t keys = type_tutorial(page, NULL);
    assert_shows("✓ Done");
    assert_in_range(keys, 1, 99);
    assert_contains(page, text_of("takes %zu keys", keys));
    terminal_keys("<Enter>q");
    assert_int_equal(terminal_finish(), 0);

    const char *commonest =
        "tail -n +2 customers.csv | cut -d, -f3 | sort | uniq -c | sort -rn | head -3 | awk '{ print $2 \".csv\" }'";
    assert_exits(0, "cd out && ls DEFAULT.csv $(cd .. && %s)", commonest);
    assert_string_equal(shell("ls out | wc -l").out, "5\n");
    assert_string_equal(shell("grep -hv ^id, $(grep -l ^id,.*,bonus out/*) | wc -l").out,
                        shell("tail -n +2 customers.csv | wc -l").out);
    const char *totals = read_file("out/aggregator_out.csv");
    assert_contains(totals, "country,total\n");
    assert_contains(
        totals,
        shell("awk -F, '$3 == \"Japan\" { s += $5 } END { printf \"Japan,%%.3f\\n\", s / 10 }' customers.csv").out);
}

static void the_second_tutorial_loads_every_row_once_with_its_new_column(void **state)
{
    (void)state;
    static const char *const shown[] = {
        "▸ amount +decimal",
        "Its value comes from +web_orders.quantity",
        "Overview +fact_sales.amount",
        "Preview: fact_sales",
        "no port reads the column \"segment\"",
        "Mended customers",
        "Carried segment to fact_sales",
        "Done, with 3 rows rejected",
        "3 +fact_sales +store",
        "7013,2024-03-04",
        "yes +7004",
        "yes +7010",
        "yes +7013",
        "fact_sales +3 written",
        "▸ store +integer",
        "valid · all 61 rows *$",
        "Settings: [0-9]+ changes",
        "Saved sales_warehouse.xml",
        NULL,
    };
    const char *page = read_file(project_path("docs/tutorial-inherited.md"));
    assert_exits(0, "cp '%1$s'/*.csv '%1$s'/*.xml . && rm -f *.rejects*.csv && cp sales_warehouse.xml before.xml",
                 project_path("samples/sales_warehouse"));
    terminal_start("mapwright sales_warehouse.xml");
    assert_shows("all 61 rows · 3 rejected");
    assert_contains(page, text_of("takes %zu keys", type_tutorial(page, shown)));
    terminal_keys("q");
    assert_int_equal(terminal_finish(), 0);

    const char *query = "SELECT count(*), count(DISTINCT order_id), max(sale_id), count(segment), count(store),"
                        " round(sum(amount) - (SELECT sum(total) FROM daily_sales), 2) = 0 FROM fact_sales";
    assert_string_equal(shell("sqlite3 out/warehouse.db '%s'", query).out, "38|38|38|38|38|1\n");
    assert_contains(shell("mapwright lineage sales_warehouse.xml fact_sales.segment").out, "from customers.segment\n");
    const char *review = assert_exits(4, "mapwright diff before.xml sales_warehouse.xml").out;
    assert_contains(review, "different in 1 of 5 targets");
    assert_contains(review, "3 gained");
}

static void assert_shows_picture_in(const char *page)
{
    const char *line = strstr(read_file(project_path(page)), "\n customers.xml ");
    assert_non_null(line);
    for (line++; *line != '`'; line += strcspn(line, "\n") + 1) {
        const char *pattern = "^";
        for (const char *at = line; *at != '\n'; at++)
            pattern = text_of("%s%s%c", pattern, strchr("[]()|*+?.$", *at) ? "\\" : "", *at);
        assert_shows(text_of("%s *$", pattern));
    }
}

static void the_pictures_are_real(void **state)
{
    (void)state;
    assert_exits(0, "cp '%s'/customers.* .", project_path("samples/customers"));
    terminal_start("mapwright customers.xml");
    assert_shows("all 3,000 rows");
    terminal_keys("j");
    assert_shows_picture_in("docs/designer.md");
    terminal_keys("j");
    assert_shows("Mei Cohen");
    terminal_keys("<Tab>");
    assert_shows("1 of 2,318");
    terminal_keys("jjjjj");
    assert_shows_picture_in("README.md");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(the_tutorial_takes_under_100_keys_and_gives_the_right_files),
        screen_test(the_second_tutorial_loads_every_row_once_with_its_new_column),
        screen_test(the_pictures_are_real),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
