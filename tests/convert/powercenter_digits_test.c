/* A long key keeps every digit through an import, whether the export calls it a decimal or, as it does Oracle's plain
 * number, a double. The keys differ only in their last digit, so a double would take each pair for one. */
#include "tests/support/database.h"
#include "tests/support/export.h"

#define KEYS "9007199254740992\n9007199254740993\n1234567890123456789012345678\n1234567890123456789012345679\n"

static const char *type; /* of each port */
static bool has_high_precision;

/* With the type for each @. */
static const char *typed(const char *ports)
{
    const char *at = strchr(ports, '@');
    return at ? text_of("%.*s%s%s", (int)(at - ports), ports, type, typed(at + 1)) : ports;
}

static void add_node(const char *name, const char *kind, const char *ports, const char *inner)
{
    export_node(name, kind, typed(ports), inner);
}

static void add_table(const char *name)
{
    export_in_folder(text_of("<SOURCE DATABASETYPE ='Oracle' NAME ='%s'>"
                             "<SOURCEFIELD DATATYPE ='number' NAME ='K' PRECISION ='15' SCALE ='0'/></SOURCE>",
                             name));
    export_instance(name, "Source Definition", name);
    add_node(text_of("SQ_%s", name), "Source Qualifier", "K @", "");
    export_link(name, text_of("SQ_%s", name), "K");
}

static void assert_keys_leave(const char *node, const char *port)
{
    export_target("t", "Flat File", "K number:28", CSV);
    export_link(node, "t", text_of("%s>K", port));
    export_close("MAPPING", "m");
    export_session(has_high_precision ? ATTRIBUTE("Enable high precision", "YES") : "");
    export_write("export.xml");
    assert_exits(0, "mapwright import export.xml -o . --force && mapwright run m.xml -p Source=sqlite:shop.db");
    assert_string_equal(assert_exits(0, "sort -nu t.out").out, KEYS);
}

static void through_a_long_chain(void)
{
    const char *last = "SQ_S", *link = "K";
    for (int i = 0; i < 120; i++, link = "COPY>K") {
        const char *name = text_of("e%d", i);
        add_node(name, "Expression", "K @" IN "; COPY @" OUT("K"), "");
        export_link(last, name, link);
        last = name;
    }
    assert_keys_leave(last, "COPY");
}

static void through_expressions(void)
{
    add_node("e", "Expression", "K @" IN "; V @" VARIABLE("K") "; COPY @" OUT("V") "; TEXT string:30" OUT("TO_CHAR(K)"),
             "");
    add_node("f", "Filter", "K @ DEFAULTVALUE ='0'", SETTING("Filter Condition", "K &gt; 0"));
    add_node("text", "Expression", "K string:30", "");
    export_link("SQ_S", "e", "K");
    export_link("e", "f", "COPY>K");
    export_link("f", "text", "K");
    assert_keys_leave("text", "K");
}

static void through_a_router_and_a_union(void)
{
    add_node("r", "Router",
             "K @ GROUP ='INPUT'" IN
             "; K1 @ GROUP ='LOW' REF_FIELD ='K'" AS("OUTPUT") "; K2 @ GROUP ='REST' REF_FIELD ='K'" AS("OUTPUT"),
             "<GROUP NAME ='REST' ORDER ='3' TYPE ='OUTPUT/DEFAULT'/>"
             "<GROUP EXPRESSION ='K = 9007199254740993' NAME ='LOW' ORDER ='2' TYPE ='OUTPUT'/>");
    add_node("u", "Union Transformation",
             "N @ GROUP ='OUTPUT'" AS("OUTPUT") "; N1 @ GROUP ='A'" IN "; N2 @ GROUP ='B'" IN,
             "<GROUP NAME ='A' ORDER ='2' TYPE ='INPUT'/><GROUP NAME ='B' ORDER ='3' TYPE ='INPUT'/>");
    export_link("SQ_S", "r", "K");
    export_link("r", "u", "K1>N1 K2>N2");
    assert_keys_leave("u", "N");
}

static void through_sorting_grouping_and_ranking(void)
{
    add_node("s2", "Sorter", "K @ ISSORTKEY ='YES'", SETTING("Distinct", "YES"));
    add_node("a", "Aggregator", "K @ EXPRESSIONTYPE ='GROUPBY'; MOST @" OUT("MAX(K)"), "");
    add_node("r", "Rank", "K @ EXPRESSIONTYPE ='RANKPORT'", SETTING("Number of Ranks", "4"));
    export_link("SQ_S", "s2", "K");
    export_link("s2", "a", "K");
    export_link("a", "r", "MOST>K");
    assert_keys_leave("r", "K");
}

static void through_a_joiner(void)
{
    add_table("L");
    add_node("j", "Joiner", "K @" IN "; M @" AS("INPUT/OUTPUT/MASTER"), SETTING("Join Condition", "M = K"));
    export_link("SQ_S", "j", "K");
    export_link("SQ_L", "j", "K>M");
    assert_keys_leave("j", "M");
    assert_string_equal(read_file("t.out"), KEYS);
}

#define TABLE SETTING("Lookup condition", "K = WANTED") SETTING("Lookup table name", "L")

static void through_a_lookup(void)
{
    add_node("l2", "Lookup Procedure", "K @" AS("LOOKUP/OUTPUT") "; WANTED @" IN, TABLE);
    export_link("SQ_S", "l2", "K>WANTED");
    assert_keys_leave("l2", "K");
}

static void through_an_unconnected_lookup(void)
{
    add_node("l2", "Lookup Procedure", "K @" AS("LOOKUP/RETURN/OUTPUT") "; WANTED @" IN, TABLE);
    add_node("e", "Expression", "K @" IN "; FOUND @" OUT(":LKP.l2(K)"), "");
    export_link("SQ_S", "e", "K");
    assert_keys_leave("e", "FOUND");
}

static void through_a_choice(void)
{
    add_node("e", "Expression", "K @" IN "; CHOSEN @" OUT("IIF(ISNULL(K), -1, K)"), "");
    export_link("SQ_S", "e", "K");
    assert_keys_leave("e", "CHOSEN");
}

static void through_a_normalizer(void)
{
    add_node("n", "Normalizer",
             "V_in1 @ REF_SOURCE_FIELD ='V'" IN "; V_in2 @ REF_SOURCE_FIELD ='V'" IN
             "; V @ REF_SOURCE_FIELD ='V'" AS("OUTPUT"),
             "<SOURCEFIELD NAME ='V' OCCURS ='2'/>");
    export_link("SQ_S", "n", "K>V_in1 K>V_in2");
    assert_keys_leave("n", "V");
}

static void through_a_mapplet(void)
{
    export_instance("inner", "Mapplet", "pass");
    export_link("SQ_S", "inner", "K>X");
    assert_keys_leave("inner", "Y");
}

static void define_mapplet(void)
{
    add_node("IN", "Input Transformation", "X @" AS("OUTPUT"), "");
    add_node("OUT", "Output Transformation", "Y @" IN, "");
    add_node("pass", "Mapplet",
             "X @ MAPPLETGROUP ='IN' REF_FIELD ='X'" IN "; Y @ MAPPLETGROUP ='OUT' REF_FIELD ='Y'" AS("OUTPUT"), "");
    export_link("IN", "OUT", "X>Y");
    export_close("MAPPLET", "pass");
}

static void keys_keep_every_digit(void **state)
{
    (void)state;
    void (*const ways[])(void) = {
        through_expressions,  through_a_long_chain, through_a_router_and_a_union,  through_sorting_grouping_and_ranking,
        through_a_joiner,     through_a_lookup,     through_an_unconnected_lookup, through_a_choice,
        through_a_normalizer, through_a_mapplet};
    sqlite_sql("CREATE TABLE S (K TEXT); INSERT INTO S VALUES ('9007199254740992'), ('9007199254740993'),"
               "('1234567890123456789012345678'), ('1234567890123456789012345679'); CREATE TABLE L AS SELECT * FROM S");
    for (int variant = 0; variant < 4; variant++)
        for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
            type = variant % 2 ? "double:15" : "decimal:28";
            has_high_precision = variant / 2;
            if (ways[i] == through_a_mapplet)
                define_mapplet();
            add_table("S");
            ways[i]();
        }
}

static void a_float_column_stays_a_double(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE S (K REAL); INSERT INTO S VALUES (1e300); CREATE TABLE T (K REAL)");
    export_source("S", "Microsoft SQL Server", "K double", "");
    export_target("T", "Microsoft SQL Server", "K float", "");
    export_link("SQ_S", "T", "K");
    export_write("export.xml");
    assert_exits(0, "mapwright import export.xml -o . && "
                    "mapwright run m.xml -p Source=sqlite:shop.db -p Target=sqlite:shop.db");
    assert_string_equal(sqlite_sql("SELECT K = 1e300 FROM T"), "1");
}

static void a_plain_number_keeps_its_fraction_in_a_file(void **state)
{
    (void)state;
    export_source("s", "Flat File", "K double", CSV);
    export_target("t", "Oracle", "K number:15", "");
    export_link("SQ_s", "t", "K");
    export_session(OVERRIDE("t", CSV) EXTENSION("t", "File Writer", ""));
    export_write("export.xml");
    write_file("s.dat", "12.75\n12345678901234567.25\n");
    assert_exits(0, "mapwright import export.xml -o . && mapwright run m.xml");
    assert_string_equal(read_file("t.out"), "12.75\n12345678901234567.25\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(keys_keep_every_digit),
        folder_test(a_plain_number_keeps_its_fraction_in_a_file),
        folder_test(a_float_column_stays_a_double),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
