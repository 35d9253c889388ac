/* Shapes that real mappings have, each with the branches that invented rows reach, and what those rows look like. */
#include "tests/support/documents.h"
#include "tests/support/small_mapping.h"

#include "engine/analysis/display.h"
#include "engine/analysis/invent/invent.h"

#define INTEGER(name) PORT(name, "integer")
#define STRING(name) PORT(name, "string")
#define DECIMAL(name) PORT(name, "decimal")
#define OTHER_SOURCE(name, ports) "<source name='" name "' file='" name ".csv'>" ports "</source>"
#define SALES SOURCE(INTEGER("id") INTEGER("store_id") STRING("status") DECIMAL("price") PORT("day", "date"))
#define MESSAGES SOURCE(INTEGER("id") STRING("body"))
#define VARIABLE(name, type, text) "<variable name='" name "' type='" type "'>" text "</variable>"
#define COMPUTE(from, ports) "<expression name='x'>" FROM(from) ports "</expression>"
#define TOTAL(from, keys, ports) "<aggregator name='a' group-by='" keys "'>" FROM(from) ports "</aggregator>"
#define KEEP(from, condition) "<filter name='f'>" FROM(from) CONDITION(condition) "</filter>" TO("kept", "f")
#define STORES OTHER_SOURCE("stores", INTEGER("code") STRING("city"))
#define FIND_STORE                                                                                                     \
    "<lookup name='l'>" FROM("s") "<input group='table' from='stores'/>" CONDITION("code = store_id") "</lookup>"
#define JSON_ITEMS(from, document)                                                                                     \
    "<json-parser name='j' document='" document "' row-path='items[*]'>" FROM(from)                                    \
        INTEGER("quantity") "<port name='country' type='string' path='../ship.country'/><port name='day' type='date' " \
                            "format='DD/MM/YYYY'/></json-parser>"
#define XML_LINES(ports)                                                                                               \
    "<xml-parser name='p' document='body' row-path='/order/line'>" FROM(                                               \
        "s") "<port name='sku' type='string' path='@sku'/>" ports "</xml-parser>"

/* clang-format off */
#define CHECKED SOURCE(STRING("a") STRING("b") STRING("c") STRING("d") STRING("e") STRING("f") STRING("g") STRING("h") \
                       STRING("i") STRING("j") STRING("k") STRING("l"))
#define CHECK(port, code, results) "IIF(" port " = '" code "', " results ")"
#define EACH_CHECK(results, op)                                                                                        \
    CHECK("a", "A", results) op CHECK("b", "B", results) op CHECK("c", "C", results) op CHECK("d", "D", results) op    \
    CHECK("e", "E", results) op CHECK("f", "F", results) op CHECK("g", "G", results) op CHECK("h", "H", results) op    \
    CHECK("i", "I", results) op CHECK("j", "J", results) op CHECK("k", "K", results) op CHECK("l", "L", results)
/* clang-format on */

typedef struct shape {
    const char *name, *nodes;
    size_t reached, not_found;
    const char *holds; /* the rows of the first source, somewhere; or NULL */
} shape;

/* clang-format off */
static const shape shapes[] = {
    {"a JSON document", MESSAGES JSON_ITEMS("s", "body") KEEP("j", "quantity > 100 AND country = 'NO'"),
     5, 0, "\"\"ship\"\":{\"\"country\"\":\"\"NO\"\"}"},
    {"an XML document", MESSAGES XML_LINES(INTEGER("quantity")) KEEP("p", "sku = 'A&amp;B' AND quantity = id"),
     3, 0, "A&amp;B"},
    {"a document in a document", MESSAGES XML_LINES(STRING("payload")) JSON_ITEMS("p", "payload")
     KEEP("j", "quantity = 7 AND sku = 'X1'"),
     3, 0, "\"\"quantity\"\":7"},
    {"a group of parsed rows", MESSAGES JSON_ITEMS("s", "body") TOTAL("j", "country", OUTPUT("n", "COUNT(*)"))
     KEEP("a", "n = 3"),
     4, 0, NULL},
    {"a generated document of several rows", SALES
     "<xml-generator name='g' mode='trigger' trigger='store_id'>" FROM("s") "<node port='status' xpath='/a/@status'/>"
     "<node port='price' xpath='/a/price' repeats='true'/></xml-generator>" TO("documents", "g"),
     2, 0, NULL},
    {"a line that the mapping splits", SOURCE(STRING("line"))
     COMPUTE("s", VARIABLE("one", "integer", "INSTR(line, '|')") VARIABLE("two", "integer", "INSTR(line, '|', one + 1)")
             OUTPUT("id", "TO_INTEGER(SUBSTR(line, 1, one - 1))")
             OUTPUT("day", "TO_DATE(SUBSTR(line, one + 1, two - one - 1), 'YYYY-MM-DD')")
             OUTPUT("name", "SUBSTR(line, two + 1)"))
     KEEP("x", "id = 5 AND name = 'Ada' AND day = TO_DATE('2020-02-29', 'YYYY-MM-DD')"),
     3, 0, "5|2020-02-29|Ada"},
    {"a year after the last delimiter", SOURCE(STRING("day"))
     COMPUTE("s", VARIABLE("one", "integer", "INSTR(day, '/')") VARIABLE("two", "integer", "INSTR(day, '/', 1, 2)")
             OUTPUT("d", "TO_DATE(LPAD(SUBSTR(day, 1, one - 1), 2, '0') || "
                    "LPAD(SUBSTR(day, one + 1, two - one - 1), 2, '0') || SUBSTR(day, two + 1, 4), 'MMDDYYYY')"))
     TO("dates", "x"),
     1, 0, "/20"},
    {"a count of failed checks", CHECKED KEEP("s", EACH_CHECK("0, 1", " + ") " = 0"), 27, 0, "A,B,C,D,E,F,G,H,I,J,K,L"},
    {"a count of passed checks", CHECKED KEEP("s", EACH_CHECK("1, 0", " + ") " = 12"), 27, 0, "A,B,C,D,E,F,G,H,I,J,K,L"},
    {"messages of failed checks", CHECKED KEEP("s", "ISNULL(" EACH_CHECK("NULL, 'bad'", " || ") ")"),
     27, 0, "A,B,C,D,E,F,G,H,I,J,K,L"},
    {"a date in parts", SOURCE(STRING("y") STRING("m") STRING("d"))
     KEEP("s", "TO_DATE(y || m || d, 'YYYYMMDD') = TO_DATE('2021-11-05', 'YYYY-MM-DD')"),
     3, 0, "2021,11,05"},
    {"two equations", SOURCE(INTEGER("a") INTEGER("b")) KEEP("s", "a + b = 100 AND a - b = 20"), 3, 0, "60,40"},
    {"three equations", SOURCE(DECIMAL("a") DECIMAL("b") DECIMAL("c"))
     KEEP("s", "a + b = c AND a = 3 * b AND c = 90"),
     3, 0, "67.50,22.50,90.00"},
    {"a place in a rank", SALES "<rank name='k' port='price' top='3' group-by='store_id'>" FROM("s") "</rank>"
     KEEP("k", "RANKINDEX = 3 AND price = 9000"),
     4, 0, NULL},
    {"a pivot", SALES
     TOTAL("s", "store_id", OUTPUT("sold", "SUM(price, status = 'S')") OUTPUT("held", "MAX(price, status = 'H')")
           OUTPUT("lost", "FIRST(price, status = 'L')"))
     KEEP("a", "sold = 10 AND held = 20 AND lost = 30"),
     4, 0, NULL},
    {"a group's first and last", SALES
     TOTAL("s", "store_id", OUTPUT("was", "FIRST(status)") OUTPUT("now", "LAST(status)"))
     KEEP("a", "was = 'OPEN' AND now = 'SHUT'"),
     4, 0, NULL},
    {"a group's span", SALES TOTAL("s", "store_id", OUTPUT("since", "MIN(day)") OUTPUT("until", "MAX(day)"))
     KEEP("a", "DATE_DIFF(until, since, 'DD') > 365"),
     6, 0, NULL},
    {"a large group", SALES TOTAL("s", "store_id", OUTPUT("n", "COUNT(*)")) KEEP("a", "n = 50"), 4, 0, NULL},
    {"totals of text", SOURCE(STRING("shop") STRING("sold_on"))
     TOTAL("s", "shop", OUTPUT("latest", "MAX(TO_DATE(sold_on, 'DD.MM.YYYY'))")) TO("totals", "a"),
     2, 0, NULL},
    /* It gives one row, which cannot both pass and be dropped. */
    {"a nested total", SALES TOTAL("s", "store_id", OUTPUT("most", "MAX(SUM(price))")) KEEP("a", "most = 100000"),
     3, 1, NULL},
    {"a key in two sources", SOURCE(INTEGER("id")) OTHER_SOURCE("old", INTEGER("id"))
     COMPUTE("s", OUTPUT("side", "1")) "<expression name='y'>" FROM("old") OUTPUT("side", "2") "</expression>"
     "<union name='u'><input group='a' from='x'/><input group='b' from='y'/></union>"
     TOTAL("u", "id", OUTPUT("low", "MIN(side)") OUTPUT("high", "MAX(side)"))
     "<router name='r'>" FROM("a") GROUP("both", "low = 1 AND high = 2") GROUP("gone", "low = 2") "</router>",
     4, 0, NULL},
    {"one of a row's repeats", SOURCE(INTEGER("id") DECIMAL("q1") DECIMAL("q2") DECIMAL("q3"))
     "<normalizer name='n'>" FROM("s") "<repeat name='amount' ports='q1 q2 q3'/></normalizer>"
     "<filter name='g'>" FROM("n") CONDITION("amount != 0") "</filter>"
     TOTAL("g", "id", OUTPUT("quarters", "COUNT(*)")) KEEP("a", "quarters = 1"),
     6, 0, NULL},
    {"records of one file that are joined", SOURCE(STRING("kind") STRING("id"))
     "<router name='r'>" FROM("s") GROUP("h", "kind = 'H'") GROUP("d", "kind = 'D'") GROUP("n", "kind = 'N'") "</router>"
     "<joiner name='j'><input group='master' from='r.h' prefix='h_'/><input group='detail' from='r.d'/>"
     CONDITION("h_id = id") "</joiner>"
     "<joiner name='k'><input group='master' from='r.n' prefix='n_'/><input group='detail' from='j'/>"
     CONDITION("n_id = id") "</joiner>" TO("joined", "k"),
     11, 0, NULL},
    {"a narrow port before a fixed width", SOURCE(STRING("full_name"))
     "<target name='t' file='t.csv'>" FROM("s") "<port name='full_name' type='string' precision='6'/></target>"
     "<target name='w' file='w.txt' format='fixed-width'>" FROM("s") "<port name='full_name' width='8'/></target>",
     2, 0, "Maria\nJames\nAisha"},
    {"a count that a control file has", SALES OTHER_SOURCE("control", INTEGER("expected"))
     "<aggregator name='a'>" FROM("s") OUTPUT("n", "COUNT(*)") "</aggregator>"
     "<lookup name='l'>" FROM("a") "<input group='table' from='control'/>" CONDITION("n = expected") "</lookup>",
     2, 1, NULL},
};
/* clang-format on */

static mw_invention *invent(const char *nodes)
{
    mw_document *document = document_of(text_of("<mapping format='1'>%s</mapping>", nodes));
    mw_invention *invention = mw_invent(&(mw_invent_options){.document = document});
    mw_document_release(document);
    assert_int_equal(invention->status, MW_OK);
    assert_null(invention->failure);
    return invention;
}

static void each_shape_gets_its_branches(void **state)
{
    (void)state;
    for (const shape *each = shapes; each < shapes + MW_COUNT(shapes); each++) {
        mw_invention *invention = invent(each->nodes);
        const mw_coverage *coverage = &invention->coverage;
        static const char format[] = "%s: %zu reached, %zu not found, %zu rejected";
        assert_string_equal(text_of(format, each->name, mw_count_branches(coverage, MW_REACHED),
                                    mw_count_branches(coverage, MW_UNREACHED), (size_t)invention->rejected),
                            text_of(format, each->name, each->reached, each->not_found, (size_t)0));
        if (each->holds)
            assert_contains(invention->sources.items[0].csv, each->holds);
        mw_invention_free(invention);
    }
}

static bool is_in_column(const mw_invented_source *source, const mw_value *key)
{
    MW_EACH (row, &source->rows)
        if (!mw_is_null(key) && (*row)[0].integer == key->integer)
            return true;
    return false;
}

static void the_first_row_is_ordinary_and_only_one_row_misses(void **state)
{
    (void)state;
    mw_invention *invention = invent(SALES STORES FIND_STORE KEEP("l", "ISNULL(id) AND price &lt; 0"));
    const mw_invented_source *sales = &invention->sources.items[0], *stores = &invention->sources.items[1];
    size_t misses = 0;
    assert_int_equal(mw_count_branches(&invention->coverage, MW_UNREACHED), 0);
    assert_false(mw_is_null(&sales->rows.items[0][0]));
    assert_true(is_in_column(stores, &sales->rows.items[0][1]));
    MW_EACH (row, &sales->rows)
        misses += !is_in_column(stores, &(*row)[1]);
    assert_int_equal(misses, 1);
    mw_invention_free(invention);
}

static void values_are_odd_only_where_they_must_be(void **state)
{
    (void)state;
    mw_invention *invention = invent(SOURCE(DECIMAL("price") DECIMAL("cost")) KEEP("s", "price - cost = -5000"));
    assert_int_equal(mw_count_branches(&invention->coverage, MW_UNREACHED), 0);
    assert_null(strchr(invention->sources.items[0].csv, '-'));
    mw_invention_free(invention);
}

static void rows_that_are_all_rejected_give_the_reason(void **state)
{
    (void)state;
    mw_invention *invention =
        invent("<parameter name='since' type='string'/>" SALES KEEP("s", "day > TO_DATE($$since, 'YYYY')"));
    assert_contains(invention->coverage.branches.items[0].why, "the rows on their way to it are rejected at f");
    mw_invention_free(invention);
}

static void a_parameter_with_no_value_is_named_where_it_is_in_the_way(void **state)
{
    (void)state;
    static const struct {
        const char *nodes, *named;
    } cases[] = {
        {COMPUTE("s", OUTPUT("copy", "$$p") OUTPUT("other", "$$idle")) KEEP("x", "status = copy"), "p"},
        {COMPUTE("s", OUTPUT("since", "TO_DATE($$p, 'YYYY')")) TO("all", "x"), "p"},
        {COMPUTE("s", OUTPUT("batch", "IIF($$p = '', ABORT('none'), $$p)")) TO("all", "x"), "p"},
        {COMPUTE("s",
                 OUTPUT("name", "$$p")) "<target name='t' file='t.csv' file-name-port='name'>" FROM("x") "</target>",
         "p"},
        {KEEP("s", "GET_DATE_PART(day, 'YYYY') = $$year AND status != $$set"), "year"},
        {KEEP("s", "RTRIM(status) = $$p AND id > $$year"), ""},
        {COMPUTE("s", OUTPUT("other", "$$idle")) KEEP("x", "MD5(status) = '0123456789abcdef0123456789abcdef'"), ""},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_invention *invention =
            invent(text_of("<parameter name='p' type='string'/><parameter name='idle' type='string'/>"
                           "<parameter name='year' type='integer'/><parameter name='set' type='string'>x</parameter>"
                           "<source name='s' file='s.csv' quote='none'>" INTEGER("id") STRING("status")
                               PORT("day", "date") "</source>%s",
                           cases[i].nodes));
        assert_string_equal(mw_strings_list(&invention->arena, &invention->unset_parameters), cases[i].named);
        const mw_branch *last = &invention->coverage.branches.items[invention->coverage.branches.count - 1];
        if (*cases[i].named)
            assert_contains(last->why, text_of("$$%s has no value", cases[i].named));
        mw_invention_free(invention);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_gets_its_branches),
        cmocka_unit_test(the_first_row_is_ordinary_and_only_one_row_misses),
        cmocka_unit_test(values_are_odd_only_where_they_must_be),
        cmocka_unit_test(rows_that_are_all_rejected_give_the_reason),
        cmocka_unit_test(a_parameter_with_no_value_is_named_where_it_is_in_the_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
