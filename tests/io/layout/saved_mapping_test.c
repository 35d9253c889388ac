/* What a run makes of a file's layout under settings that were typed, and under those that were guessed from another.
 */
#include "tests/support/file_mapping.h"

#define TWO_STRINGS "<port name='id'/><port name='name'/>"
#define ROWS "id,name\n1,Ann\n2,Bo\n"

static void the_header_is_found_under_a_title_but_not_under_rows(void **state)
{
    (void)state;
    write_copy("", TWO_STRINGS, "", "");
    assert_string_equal(copy_of("Staff\nExported by:,Bo\nReport,May\n\n" ROWS, 0), ROWS);
    assert_string_equal(copy_of("sep=^\nid^name\n1^Ann\n2^Bo\n", 0), ROWS);
    assert_contains(copy_of("1,Ann\nid,name\nx2,Bo\n", 1), "in.csv:1: this line looks like a row (1,Ann)");
    assert_contains(copy_of("Staff\n1,Ann\n2,Bo\nid,name\n", 1), "skip=\"3\"");
    assert_contains(copy_of("a,b,c\n1,2,3\n4,5,6\n\n" ROWS, 1), "in.csv:2: this line looks like a row");
    write_copy("skip='1'", TWO_STRINGS, "", "");
    assert_string_equal(copy_of("0,Al\n" ROWS, 0), ROWS);
}

static void a_sorted_file_loses_no_row_that_is_shaped_like_a_title(void **state)
{
    (void)state;
    static const char *const files[] = {"Account Manager,Sales\nData Analyst,IT\nid,name\nwriter,Press\n",
                                        "C:,100\nD:,200\nid,name\n", "//srv/a,Ann\n//srv/b,Bo\nid,name\nx,Cy\n",
                                        "Ann,\nBo,\nCy,\nid,name\nzed,Rome\n"};
    write_copy("", TWO_STRINGS, "", "");
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        assert_contains(copy_of(files[i], 1), "in.csv:1: this line looks like a row");
    assert_string_equal(copy_of("Acme Ltd, London\nid,name\n", 0), "id,name\n");
    write_file("in.csv", "Report,May\nid,name\nx,Cy\n");
    assert_contains(assert_exits(0, "mapwright run m.xml").err, "in.csv:1 is skipped as a title: Report,May");
}

static void the_types_of_the_ports_tell_a_title_from_a_row(void **state)
{
    (void)state;
    write_copy("", ID_AND_NAME, "", "");
    assert_contains(copy_of("1,\nid,name\n", 1), "looks like a row");
    assert_string_equal(copy_of("Prepared by,Ann\nRegion,North\n" ROWS, 0), ROWS);
    assert_string_equal(copy_of("Start,2024-01-01\nStop,2024-01-31\n\nid,name\n", 0), "id,name\n");
    write_copy("", "<port name='id' type='integer'/>", "", "");
    assert_string_equal(copy_of("Customers\nid\n1\n", 0), "id\n1\n");
}

static void tomorrows_rows_are_not_taken_for_todays_remarks(void **state)
{
    (void)state;
    static const char ports[] = "<port name='name'/><port name='dept'/><port name='pay' type='integer'/>";
    static const char rows[] = "name,dept,pay\nAnn,HR,5\nBo,IT,6\n";
    write_copy("footer='1' comment='//' guessed='comment footer'", ports, "", "");
    assert_contains(copy_of(text_of("%sMisc:,IT,9\n", rows), 0), "Misc:");
    assert_contains(copy_of(text_of("%sData Corp,,\n", rows), 0), "Data Corp");
    assert_string_equal(copy_of(text_of("%sAcme Data Systems,I", rows), 3), rows);
    assert_contains(copy_of(text_of("%s\"Acme Data Systems, I", rows), 1), "never closed");
    assert_string_equal(copy_of(text_of("%s//srv/a,IT,7\n", rows), 3), rows);
    write_file("in.csv", text_of("%sEnd of report\n", rows));
    assert_contains(assert_exits(0, "mapwright run m.xml").err, "in.csv:4 is skipped as a footer: End of report");
    write_copy("header='false' skip='1' guessed='skip header'", ports, "", "");
    assert_contains(copy_of("Data Corp,,\nBo,IT,6\nCy,IT,7\n", 0), "Data Corp");
    write_copy("header-rows='2' guessed='header-rows'", ports, "", "");
    assert_string_equal(copy_of("name,dept,pay\nC,M,M\nAnn,HR,5\nBo,IT,6\n", 3), rows);
    write_copy("fields='3' missing-headings='first'", "<port name='row' column='' position='1'/><port name='x'/>", "",
               "");
    assert_contains(copy_of("x,y,z\n1,2,3\n", 1), "column 1 should have no heading");
}

static void a_total_is_not_the_header(void **state)
{
    (void)state;
    write_copy("", "<port name='total' type='integer'/>", "", "");
    assert_string_equal(copy_of("Total,12\n\nid,total\n1,5\n2,7\n", 0), "total\n5\n7\n");
    assert_string_equal(copy_of("total\n5\n", 0), "total\n5\n");
    assert_string_equal(copy_of("total,2023\n5,6\n", 0), "total\n5\n");
    assert_contains(copy_of("id,amount\n1,5\nTotal,5\n", 1), "looks like a total");
    assert_contains(copy_of("id,amount\n1,5\nTotal,\n", 1), "looks like a row");
}

static void a_typed_footer_is_always_skipped(void **state)
{
    (void)state;
    write_copy("footer='2'", ID_AND_NAME, "", "");
    assert_string_equal(copy_of(ROWS "3,Cy\n\n\"Source: us\n,\n", 0), ROWS);
    assert_string_equal(copy_of("id,name\r1,Ann\r2,Bo\ra\rb", 0), ROWS);
    assert_string_equal(copy_of("id,name\n1,Ann\n", 0), "id,name\n");
    assert_contains(
        assert_exits(0, "(echo id,name; seq -f '%%g,x' 90000; echo a; echo b) >in.csv; mapwright run m.xml").err,
        "90000 read from in.csv, 2 skipped");
    write_copy("footer='80000'", ID_AND_NAME, "", "");
    assert_contains(assert_exits(1, "mapwright run m.xml").err, "limit of 64 KB");
}

static void guesses_follow_the_file_and_skip_no_row(void **state)
{
    (void)state;
    write_copy("delimiter=';' skip='2' footer='1' guessed='delimiter skip footer'", ID_AND_NAME, "", "");
    assert_string_equal(copy_of("Staff\n\nid;name\n1;Ann\n2;Bo\nEnd of report\n", 0), ROWS);
    assert_string_equal(copy_of(ROWS, 0), ROWS);
    assert_string_equal(copy_of("Staff\nof May\n\n\n" ROWS "End of report", 0), ROWS);
    assert_string_equal(copy_of(ROWS "3", 3), ROWS);
    assert_contains(copy_of("1;Ann\n2;Bo\nid;name\n3;Cy\n", 1), "take skip out of guessed");

    write_copy("delimiter=',' header='false' skip='2' guessed='header skip'", ID_AND_NAME, "", "");
    assert_string_equal(copy_of("Staff list\n1,Ann\n2,Bo\n", 0), ROWS);
    write_copy("delimiter=',' skip='1' guessed='skip'",
               "<port name='id' position='1'/><port name='name' position='2'/>", "", "");
    assert_string_equal(copy_of("Staff\n" ROWS, 0), ROWS);
    assert_contains(copy_of(ROWS, 1), "skip makes it the header");
    write_copy("header-rows='2' guessed='header-rows'", ID_AND_NAME, "", "");
    assert_string_equal(copy_of("id,name\n[n],[text]\n1,Ann\n2,Bo\n", 0), ROWS);
    assert_string_equal(copy_of(ROWS, 0), ROWS);
    static const char totalled[] = "id,name\na,1\nTotal,1\nEnd of report\n";
    write_copy("footer='2' guessed='footer=2'", TWO_STRINGS, "", "");
    assert_string_equal(copy_of(totalled, 0), "id,name\na,1\nTotal,1\n");
    write_copy("footer='2' guessed='footer=1'", TWO_STRINGS, "", "");
    assert_string_equal(copy_of(totalled, 0), "id,name\na,1\n");
    write_copy("guessed='file'", ID_AND_NAME, "", "");
    assert_contains(copy_of(ROWS, 1), "no setting of the layout");
}

static void comments(void **state)
{
    (void)state;
    static const char data[] = "# one,\"two\nid,name\n1,Ann\n#3,Cy\n2,Bo\n# end";
    write_copy("comment='#'", TWO_STRINGS, "", "");
    assert_string_equal(copy_of(data, 0), ROWS);
    assert_string_equal(copy_of("id,name\n1,\"a\n# b\"\n", 0), "id,name\n1,\"a\n# b\"\n");
    write_copy("comment='#' guessed='comment'", TWO_STRINGS, "", "");
    assert_string_equal(copy_of(data, 3), ROWS);
    assert_contains(read_file("m.rejects.csv"), "#3,Cy");
    write_copy("comment='--' header='false'", "<port name='id'/>", "", "");
    assert_string_equal(copy_of("-- a\n-1\n-- b\n", 0), "id\n-1\n");
}

static void a_header_among_the_rows_is_no_row(void **state)
{
    (void)state;
    static const char data[] = "id,name\n1,Ann\nid,name\n2,Bo\n";
    write_copy("", TWO_STRINGS, "", "");
    assert_string_equal(copy_of(data, 3), ROWS);
    assert_contains(copy_of("id,name\n1,Ann\nname,id\nBo,2\n", 1), "in.csv:3: the header comes again");
    assert_string_equal(copy_of("id,name\n1,Ann\n\"ID\",\"Name\"\n2,Bo\n", 3), ROWS);
    assert_contains(copy_of("id,name\n1,Ann\n\"Name\",\"id\"\nBo,2\n", 1), "in another order");
    write_copy("repeated-header='skip'", ID_AND_NAME, "", "");
    assert_string_equal(copy_of(data, 0), ROWS);
    write_copy("repeated-header='keep'", TWO_STRINGS, "", "");
    assert_string_equal(copy_of(data, 0), data);
}

static void stray_quotes_hide_no_rows(void **state)
{
    (void)state;
    static const char data[] = "id,name\n1,\"Heavy\n2,Plain\n3,Mix 12\"\n";
    write_copy("", ID_AND_NAME, "", "");
    assert_string_equal(copy_of(data, 3), "id,name\n");
    assert_string_equal(copy_of("id,name\n1,\"1 Main St\nBath, UK\"\n", 0), "id,name\n1,\"1 Main St\nBath, UK\"\n");
    write_copy("quote='\"'", ID_AND_NAME, "", "");
    assert_string_equal(copy_of(data, 0), data);
}

static void several_markers_of_null(void **state)
{
    (void)state;
    write_copy("other-nulls='NA|n/a|-999'", ID_AND_NAME, "", "");
    assert_string_equal(copy_of("id,name\nNA,a\n1,n/a\n -999 ,\"NA\"\n2,\n3,NAN\n", 0),
                        "id,name\n,a\n1,\n,NA\n2,\n3,NAN\n");
    write_copy("null='NULL' other-nulls='-'", ID_AND_NAME, "", "");
    assert_string_equal(copy_of("id,name\n1,NULL\n2,-\n3,\n", 0), "id,name\n1,\n2,\n3,\"\"\n");
}

static void trimming_and_optional_ports(void **state)
{
    (void)state;
    write_copy("trim='true'", ID_AND_NAME "<port name='pay' type='integer' optional='true'/>", "", "");
    assert_string_equal(copy_of("id , \"name\"\n 1 ,  \" a, b \"\t\n2,  \n3, c d \n", 0),
                        "id,name,pay\n1,\" a, b \",\n2,,\n3,c d,\n");
    assert_string_equal(copy_of("pay,name,id\n5,a,1\n", 0), "id,name,pay\n1,a,5\n");
    assert_contains(copy_of("pay,id\n5,1\n", 1), "no column named \"name\"");
}

static void a_dynamic_source_guesses_as_new_does(void **state)
{
    (void)state;
    write_copy("dynamic='true'", "", "", "");
    assert_string_equal(copy_of("Staff\n'id'~'name'\n1~'Ann'\n# late\n2~'Bo'\nEnd of report\n", 0), ROWS);
    assert_contains(assert_exits(0, "mapwright run m.xml").err, "line 6 is skipped (footer=\"1\"): End of report");
    assert_contains(copy_of("1,Ann\n2,Bo\n", 1), "set header=\"true\"");
    assert_contains(
        assert_exits(
            0,
            "(echo id,name; seq -f '%%.0f,abcdefghijklmnop' 900000; echo End of report) >in.csv; mapwright run m.xml")
            .err,
        "900000 read from in.csv, 1 skipped");
    write_copy("dynamic='true' header='true'", "", "", "");
    assert_string_equal(copy_of("1,Ann\n2,Bo\n", 0), "1,Ann\n2,Bo\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_header_is_found_under_a_title_but_not_under_rows),
        folder_test(a_sorted_file_loses_no_row_that_is_shaped_like_a_title),
        folder_test(the_types_of_the_ports_tell_a_title_from_a_row),
        folder_test(tomorrows_rows_are_not_taken_for_todays_remarks),
        folder_test(a_total_is_not_the_header),
        folder_test(a_typed_footer_is_always_skipped),
        folder_test(guesses_follow_the_file_and_skip_no_row),
        folder_test(comments),
        folder_test(a_header_among_the_rows_is_no_row),
        folder_test(stray_quotes_hide_no_rows),
        folder_test(several_markers_of_null),
        folder_test(trimming_and_optional_ports),
        folder_test(a_dynamic_source_guesses_as_new_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
