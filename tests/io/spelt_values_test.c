/* Amounts, exponents, short years and marks as people save them: each gets its type, or a note whose settings read it.
 */
#include "engine/base/basics.h"
#include "tests/support/file_mapping.h"

/* What `new` says of in.csv. */
static const char *started(const char *file, const char *data, const char *options)
{
    write_file(file, data);
    outcome got = assert_exits(0, "rm -f m.xml; mapwright new %s -o m.xml %s", file, options);
    return text_of("%s%s", got.out, got.err);
}

/* The copy's rows, without its header. */
static const char *copied(void)
{
    return assert_exits(0, "rm -rf copy; mapwright run m.xml --out-dir copy && tail -n +2 copy/*").out;
}

static const char *column_of(const char *values)
{
    char *text = (char *)text_of("k;v\na;%s\n", values);
    for (char *bar; (bar = strchr(text, '|'));)
        text = (char *)text_of("%.*s\na;%s", (int)(bar - text), text, bar + 1);
    return text;
}

static void the_settings_in_a_note_read_the_column(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"1.250|980", "type=\"decimal\" decimal-mark=\".\" for fractions", "1.250\n980\n"},
        {"1.250|980", "type=\"decimal\" decimal-mark=\",\" thousands=\".\" for thousands", "1250\n980\n"},
        {"1,250|980", "type=\"decimal\" decimal-mark=\".\" thousands=\",\" for thousands", "1250\n980\n"},
        {"$1,234.56|-$5|$-5|($5.00)|7", "type=\"decimal\" currency=\"$\" thousands=\",\".",
         "1234.56\n-5\n-5\n-5.00\n7\n"},
        {"1.234,56\u00a0€|5,00- €", "type=\"decimal\" currency=\"€\" decimal-mark=\",\" thousands=\".\".",
         "1234.56\n-5.00\n"},
        {"R$ 5,50|R$ -1,00", "type=\"decimal\" currency=\"R$\" decimal-mark=\",\".", "5.50\n-1.00\n"},
        {"EUR 5|7EUR", "type=\"decimal\" currency=\"EUR\".", "5\n7\n"},
        {"12%|-0.5 %", "type=\"decimal\" currency=\"%\".", "12\n-0.5\n"},
        {"(87.65)|1,000.00", "type=\"decimal\" thousands=\",\".", "-87.65\n1000.00\n"},
        {"5-|7", "type=\"decimal\".", "-5\n7\n"},
        {"+12.50|3.00", "type=\"decimal\".", "12.50\n3.00\n"},
        {"12,34,567.50|1.00", "type=\"decimal\" thousands=\",\".", "1234567.50\n1.00\n"},
        {"1E5|2", "type=\"decimal\".", "100000\n2\n"},
        {"1e-50|0.12345678901234567890", "type=\"double\".", "1e-50\n0.12345678901234568\n"},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        assert_contains(started("in.csv", column_of(cases[i][0]), ""), cases[i][1]);
        int size = (int)(strrchr(cases[i][1], '"') + 1 - cases[i][1]);
        write_copy("", text_of("<port name='v' %.*s/>", size, cases[i][1]), "", "");
        assert_string_equal(copy_of(column_of(cases[i][0]), 0), text_of("v\n%s", cases[i][2]));
    }
}

static void a_short_year_is_left_to_a_format_that_the_note_gives(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"12/25/23|1/5/98", "MM/DD/RR", "2023-12-25 00:00\n1998-01-05 00:00\n"},
        {"03/04/24", "DD/MM/RR", "2024-04-03 00:00\n"},
        {"03/04/24", "MM/DD/RR", "2024-03-04 00:00\n"},
        {"24-03-05", "RR-MM-DD", "2024-03-05 00:00\n"},
        {"25.12.23 9:05", "DD.MM.RR HH24:MI", "2023-12-25 09:05\n"},
        {"05-MAR-24|29-FEB-00", "DD-MON-RR", "2024-03-05 00:00\n2000-02-29 00:00\n"},
        {"05-MAR-24 01.15.00.000000 PM", "DD-MON-RR HH12.MI.SS.US AM", "2024-03-05 13:15\n"},
        {"12/25/23 1:15:00 PM", "MM/DD/RR HH12:MI:SS AM", "2023-12-25 13:15\n"},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        const char *settings =
            text_of("type=\"%s\" format=\"%s\"", strstr(cases[i][1], "HH") ? "datetime" : "date", cases[i][1]);
        assert_contains(started("in.csv", column_of(cases[i][0]), ""), settings);
        write_copy("", text_of("<port name='v' %s/>", settings), "",
                   "<port name='v' type='datetime' format='YYYY-MM-DD HH24:MI'/>");
        assert_string_equal(copy_of(column_of(cases[i][0]), 0), text_of("v\n%s", cases[i][2]));
    }
}

static void a_point_before_three_digits_is_a_fraction_only_where_nothing_speaks_against_it(void **state)
{
    (void)state;
    static const char *const doubtful[] = {
        "k;v\na;1.250\nb;980\n", "k,v\n15.01.2024,1.250\n", "k\tv\n15.01.24\t-1.250\n",      "k|v\n1.250.000|1.250\n",
        "k|v\n2,50 €|1.250\n",   "k,v\n\"2,50\",1.250\n",   "k|v\n2,5|1.250\nNA|1\n3,5|2\n", "k,v\na,1.250 €\n",
    };
    for (size_t i = 0; i < MW_COUNT(doubtful); i++)
        assert_contains(started("in.csv", doubtful[i], ""), "port v is a string. If these are numbers");
    static const char *const fractions[] = {"k,v\na,1.250\nb,980\n", "k;v\na;1.250\nb;0.125\n",
                                            "k;v\na;1.250\nb;1234.567\n", "k;v\n2.5;1.250\n"};
    for (size_t i = 0; i < MW_COUNT(fractions); i++) {
        assert_lacks(started("in.csv", fractions[i], ""), "note: port");
        assert_contains(read_file("m.xml"), "name=\"v\" type=\"decimal\"");
    }
    started("in.csv", "k;v\n1.000,5;1.250\n", "");
    assert_string_equal(copied(), "1000.5,1250\n");
    started("in.csv", doubtful[0], "--set decimal-mark=, --set thousands=.");
    assert_string_equal(copied(), "a,1250\nb,980\n");
}

static void exponents_make_a_decimal_or_a_double_that_keeps_the_digits(void **state)
{
    (void)state;
    started("in.csv", column_of("0.5|1e5|1.5E10|0.00e+00|12.5e-1"), "");
    assert_string_equal(copied(), "a,0.5\na,100000\na,15000000000\na,0.00\na,1.25\n");
    started("in.csv", column_of("0.30000000000000004|3.2e-45|2.5E+300|7"), "");
    assert_contains(read_file("m.xml"), "type=\"double\"");
    assert_string_equal(copied(), "a,0.30000000000000004\na,3.2e-45\na,2.5e+300\na,7\n");
    write_file("in.csv", column_of("0.12345678901234567890|1e-400"));
    assert_exits(3, "mapwright run m.xml --out-dir later --rejects later.csv");
    assert_string_equal(assert_exits(0, "cat later.csv | grep -c 'more digits than a double holds'").out, "2\n");

    write_file("in.csv", "p\n0.5\n3.2e-45\n1.1e-120\n0.03\n");
    write_file("m.xml", "<mapping format='1' name='m'><source name='in' file='in.csv' dynamic='true'/>"
                        "<sorter name='s'><input from='in'/><key port='p'/></sorter>"
                        "<target name='t' file='t.csv'><input from='s'/></target></mapping>");
    assert_string_equal(copied(), "1.1e-120\n3.2e-45\n0.03\n0.5\n");
}

static void a_source_with_a_currency_has_amounts(void **state)
{
    (void)state;
    const char *data = "a;b;phone;n;other\n$1,234.56;(87.65);+44;1;€5\n($5.00);+1.00;+45;2;€6\n";
    assert_contains(started("in.csv", data, "--set 'currency=$'"),
                    "port other is a string. The numbers have a currency");
    assert_string_equal(copied(), "1234.56,-87.65,+44,1,€5\n-5.00,1.00,+45,2,€6\n");
    assert_contains(started("in.csv", column_of("$5|€6"), "--set 'currency=$'"),
                    "different signs beside them, such as $ and €");
    started("in.csv", column_of("Rs. 5|Rs.-6.50"), "--set currency=Rs.");
    assert_string_equal(copied(), "a,5\na,-6.50\n");
    started("in.jsonl", "{\"v\":\"$1,234.56\",\"id\":\"12\"}\n{\"v\":\"($5)\",\"id\":\"13\"}\n", "--set 'currency=$'");
    assert_contains(read_file("m.xml"), "name=\"id\" type=\"string\"");
    assert_contains(copied(), "-5");

    write_copy("dynamic='true' currency='€' decimal-mark=','", "", "", "");
    assert_string_equal(copy_of(column_of("1,50 €|(2 €)"), 0), "k,v\na,1.50\na,-2\n");
}

static void a_currency_is_no_licence_for_other_text(void **state)
{
    (void)state;
    write_copy("currency='$'", "<port name='v' type='decimal'/>", "", "");
    assert_string_equal(copy_of(column_of("€5|$|$$5|$5$|-$-5|($-5)|R$5|$ 5"), 3), "v\n5\n");
    write_copy("currency='$'", "<port name='v' type='decimal' currency='none'/>", "", "");
    assert_string_equal(copy_of(column_of("$5|6"), 3), "v\n6\n");
    write_copy("currency='1'", "<port name='v' type='decimal'/>", "", "");
    assert_contains(assert_exits(1, "mapwright validate m.xml 2>&1").out, "must be one short sign");
    write_copy("currency='$'", "<port name='v' type='decimal'/>", "", "");
    assert_contains(assert_exits(1, "mapwright validate m.xml --engine duckdb 2>&1").out, "not read with a currency");
}

static void a_note_names_each_marker_of_null(void **state)
{
    (void)state;
    assert_contains(started("in.csv", column_of("1|NA|2|n/a|3|-|NA|4|5"), ""),
                    "'NA', 'n/a' and '-' are not. If they stand for NULL, set null=\"NA\" other-nulls=\"n/a|-\"");
    assert_contains(started("in.csv", column_of("1|NA|2|n/a"), "--set null=NA"), "set other-nulls=\"n/a\"");
    assert_contains(started("in.csv", column_of("1|NULL|NULL|NULL"), ""), "set null=\"NULL\"");
    assert_contains(started("in.csv", column_of("1|2|3|4|5|a|b|c|d"), ""), "'c' and others are not");
    assert_contains(started("in.csv", "a,b\n1,NA\n-,2\n3,4\n", ""),
                    "'NA' is not. If it stands for NULL, set null=\"-\" other-nulls=\"NA\"");
}

static void codes_and_text_get_no_note(void **state)
{
    (void)state;
    static const char *const columns[] = {
        "12E3|45E6", "INV 731|INV 732",   "+4420|+4421",           "00731|12345|NA", "1.2.3|1.10.0",
        "Ann|Bo|7",  "555-0100|555-0101", "(020) 7946|(020) 7947", "10:30|11:45",    "A1|B2"};
    for (size_t i = 0; i < MW_COUNT(columns); i++) {
        assert_lacks(started("in.csv", column_of(columns[i]), ""), "note: port");
        assert_contains(read_file("m.xml"), "name=\"v\" type=\"string\"");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_settings_in_a_note_read_the_column),
        folder_test(a_short_year_is_left_to_a_format_that_the_note_gives),
        folder_test(a_point_before_three_digits_is_a_fraction_only_where_nothing_speaks_against_it),
        folder_test(exponents_make_a_decimal_or_a_double_that_keeps_the_digits),
        folder_test(a_source_with_a_currency_has_amounts),
        folder_test(a_currency_is_no_licence_for_other_text),
        folder_test(a_note_names_each_marker_of_null),
        folder_test(codes_and_text_get_no_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
