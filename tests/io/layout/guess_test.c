/* The layout that `new` finds, what it says of it, and the rows that its mapping then copies. */
#include "tests/support/test.h"

#include <stdio.h>

typedef struct layout_case {
    const char *data;
    const char *settings; /* of the source, after its file and before its list of guesses */
    const char *copy;
    const char *note; /* part of one; NULL where there must be none on the layout */
} layout_case;

static const char *source_settings(void)
{
    const char *start = strstr(read_file("m.xml"), "in.csv\"") + strlen("in.csv\"");
    const char *guessed = strstr(start, "guessed="), *end = strstr(start, ">\n");
    char *text = (char *)text_of("%.*s", (int)((guessed && guessed < end ? guessed : end) - start), start), *to = text;
    for (const char *at = text; *at; at++)
        if (*at != '"' && (!strchr(" \n", *at) || (to > text && to[-1] != ' ')))
            *to++ = *at == '\n' ? ' ' : *at;
    to[-(to > text && to[-1] == ' ')] = '\0';
    return text;
}

static void assert_cases(const layout_case *cases, size_t count)
{
    size_t failures = 0;
    for (const layout_case *one = cases; one < cases + count; one++) {
        write_file("in.csv", one->data);
        outcome made = shell("mapwright new in.csv -o m.xml --force"), ran = shell("mapwright run m.xml");
        bool is_noted = one->note ? strstr(made.err, one->note) != NULL : !strstr(made.err, "--set KEY");
        if (made.status || ran.status || !is_noted || strcmp(source_settings(), one->settings) != 0 ||
            strcmp(read_file("out/in.csv"), one->copy) != 0) {
            failures++;
            print_error("for\n%s\nnew said\n%s\nand set [%s]; the run said\n%s\nand wrote\n%s", one->data, made.err,
                        made.status ? "" : source_settings(), ran.err,
                        made.status || ran.status == 1 ? "" : read_file("out/in.csv"));
        }
    }
    assert_int_equal(failures, 0);
}

#define ASSERT_CASES(...)                                                                                              \
    assert_cases((const layout_case[]){__VA_ARGS__}, sizeof((const layout_case[]){__VA_ARGS__}) / sizeof(layout_case))
#define STAFF "id,name,pay\n1,Ada,2.5\n"

static void the_table_is_found_below_a_title(void **state)
{
    (void)state;
    ASSERT_CASES(
        {STAFF, "", STAFF, NULL}, {"\xef\xbb\xbfid;name;pay\r\n1;Ada;2.5\r\n", "delimiter=;", STAFF, NULL},
        {"Staff,,\n,,\n id , name , pay \n1,Ada,2.5\n", "skip=2", STAFF,
         "lines 1 to 2 are skipped (skip=\"2\"): Staff"},
        {"Staff, by name\nof May\nid\tname\tpay\n1\tAda\t2.5\n", "delimiter=\\t skip=2", STAFF,
         "lines 1 to 2 are skipped (skip=\"2\"): Staff, by name / of May"},
        {"Exported,2024-01-31,\n\n" STAFF, "skip=2", STAFF, "Exported,2024-01-31"},
        {"# staff, by name, all\n# of May\n" STAFF, "skip=2", STAFF, "# of May"},
        {" \n\"\",\"\"\n" STAFF, "skip=2", STAFF, NULL}, {"\"Staff of 5\" ranks\n" STAFF, "skip=1", STAFF, "line 1"},
        {"\"Staff\n" STAFF, "skip=1", STAFF, "line 1"},
        {"Account:,12\nFrom:,2024-01-01\nTo:,2024-01-31\nBalance:,1.50\n\n" STAFF, "skip=5", STAFF, "lines 1 to 5"},
        {"Bank,Account,Currency\nHSBC,1234,GBP\n\n" STAFF "2,Li,3\n", "skip=3", STAFF "2,Li,3\n", "HSBC,1234,GBP"},
        {"Staff, by name\nid,name\na1,y\n", "skip=1", "id,name\na1,y\n", "Staff, by name"},
        {"Report\n\npay\n5\n", "skip=2", "pay\n5\n", "Report"},
        {"Staff list\n\n1,Ada\n2,Li\n", "delimiter=, header=false skip=2", "column1,column2\n1,Ada\n2,Li\n",
         "Staff list"});
}

static void no_row_is_taken_for_a_title_or_a_header(void **state)
{
    (void)state;
    ASSERT_CASES(
        {"1\tAda\n2\tLi\n", "delimiter=\\t header=false", "column1,column2\n1,Ada\n2,Li\n", "header=\"true\""},
        {"2024-02-27,POS,-7.80\n", "delimiter=, header=false", "column1,column2,column3\n2024-02-27,POS,-7.80\n",
         "read as data"},
        {"a,1e-5\nb,2.5\n", "delimiter=, header=false", "column1,column2\na,0.00001\nb,2.5\n", "read as data"},
        {"Bo,\nAnn,3\nCy,4\n", "delimiter=, header=false", "column1,column2\nBo,\nAnn,3\nCy,4\n", "read as data"},
        {"Ann,Red\nBo,Red\nCy,Blue\nDi,Red\n", "delimiter=, header=false",
         "column1,column2\nAnn,Red\nBo,Red\nCy,Blue\nDi,Red\n", "read as data"},
        {"Rent,2000\nGas,60\n", "", "Rent,2000\nGas,60\n", "If it is a row"},
        {"id,name\n1,a\n2,b\n\nsku,price\nA,3.5\nB,4.5\n", "", "id,name\n1,a\n2,b\nsku,price\nA,3.5\nB,4.5\n",
         "another table"},
        {"Ann,Red\nBo,Blue\n", "", "Ann,Red\nBo,Blue\n", "If it is a row, set header=\"false\""},
        {"land,2019,2020\nPeru,5,6\n", "", "land,2019,2020\nPeru,5,6\n", NULL},
        {"name,age\nAnn,old\nBo,3\nCy,4\n", "", "name,age\nAnn,old\nBo,3\nCy,4\n", "header-rows=\"2\""},
        {"id,name,,,\n1,Ann,,,\n2,Bo,,,\n3,Cy,ask,her,again\n4,Di,,,\n", "",
         "id,name,,,\n1,Ann,,,\n2,Bo,,,\n3,Cy,ask,her,again\n4,Di,,,\n", NULL},
        {"name\nSmith, Jo\nLee, Al\n", "delimiter=;", "name\n\"Smith, Jo\"\n\"Lee, Al\"\n", "set delimiter=\",\""},
        {"shape,\n\"POLYGON (1 2, 3 4, 5 6)\"\n\"POLYGON (7 8, 9 1, 2 3)\"\n", "fields=1",
         "shape\n\"POLYGON (1 2, 3 4, 5 6)\"\n\"POLYGON (7 8, 9 1, 2 3)\"\n", "header="},
        {"\"id\",\"name\"\n\"\"\n", "", "id,name\n", NULL}, {"id,name\n", "", "id,name\n", NULL});
}

static void rows_that_are_shaped_like_remarks_are_rows(void **state)
{
    (void)state;
    static const char *const files[] = {
        "DeviceID,Size,Free\nC:,500,100\nD:,600,200\nE:,,\n",
        "card,amount\n**** 1234,5.00\n**** 5678,6.00\n",
        "path,owner\n//srv/a,Ann\n//srv/b,Bo\n//srv/c,Cy\n",
        "Question,Answer\nHow do I export my data?,\nWhere is my account?,\n",
        "who,said\nNarrator,once\nNarrator,twice\nAnn:,hello\nBo:,bye\n",
        "name,dept,pay\nAnn,HR,5\nBo,IT,6\nData Corp,,\n",
        "name,dept,pay\nAnn,HR,5\nBo,IT,6\nRow with blanks,,\n",
        "name,,\nAnn,,\nBo,,\nCy,,\nDi,,\nEd,late,call\n",
        "day,text,amt\n2024-01-02,Fee,1\n2024-01-03,Pay,2\nPending:,Corner Cafe,7\n",
        "title,year,stars\nAlien,1979,4\nHeat,1995,4\nThe Good the Bad and the Ugly,,\nEnd of Watch,,\n",
        "id,name,price\nTBD,Widget,(TBD)\n2,Bolt,5\n3,Nut,6\n",
        "country,2019,2020\nUK,1950,2010\nFR,2300,2400\n",
        "id,10,20,30\n1,5,6,7\n2,8,9,10\n",
        "amount\n12\n#N/A\n13\n#DIV/0!\n14\n",
        "metric,q1,q2\nRevenue,1,2\n# of staff,n/a,n/a\nCosts,3,4\nMargin,5,6\n",
        "station,rain,snow\nAlbany,T,T\nBoston,0.1,0\nCary,0.2,0\n",
        "firm,sales,staff\nAcme,(D),(D)\nBolt,1,2\nCogs,3,4\n",
        "id,address\n1,\"Flat 2\n14, High St\"\n2,b\n",
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        ASSERT_CASES({files[i], "", files[i], ""});
}

static void headers_of_several_rows(void **state)
{
    (void)state;
    ASSERT_CASES(
        {"at,temp,drift\n,[C],[K]\n1,25.6,0.37\n", "header-rows=2", "at,temp,drift\n1,25.6,0.37\n",
         "lines 1 to 2 are read as the header"},
        {"name,weight,height\n,kg,cm\nAnn,60,170\n", "header-rows=2", "name,weight,height\nAnn,60,170\n", ",kg,cm"},
        {",Sales,,Costs,\nname,net,tax,net,tax\nAnn,1,2,3,4\n", "header-rows=2",
         "name,Sales net,Sales tax,Costs net,Costs tax\nAnn,1,2,3,4\n", "header-rows"},
        {"day,rate\nUnit:,Percent\nScale:,1\n2024-01-02,6.5\n2024-01-03,6.4\n2024-01-04,6.3\n", "header-rows=3",
         "day,rate\n2024-01-02,6.5\n2024-01-03,6.4\n2024-01-04,6.3\n", "lines 1 to 3"},
        {"site\tflow\n5s\t14n\nUSGS\t12.5\n", "delimiter=\\t header-rows=2", "site,flow\nUSGS,12.5\n", "14n"},
        {"id,name\n--,----\n1,Ann\n", "header-rows=2", "id,name\n1,Ann\n", "--,----"},
        {"name,city\nAnn,Bath\n\xef\xbb\xbfname,city\nBo,Kobe\n", "repeated-header=skip",
         "name,city\nAnn,Bath\nBo,Kobe\n", "line 3 is skipped as the header again"},
        {"name,city\nname,city\nname,city\n", "repeated-header=keep", "name,city\nname,city\nname,city\n", NULL},
        {"name\nAnn\nname\n", "", "name\nAnn\nname\n", NULL});
}

static void rows_wider_or_narrower_than_their_header(void **state)
{
    (void)state;
    ASSERT_CASES(
        {"a,b\n1,2,\n3,4,\n", "extra-fields=ignore-empty", "a,b\n1,2\n3,4\n", NULL},
        {"id,name,\n1,A\n2,B\n", "fields=2", "id,name\n1,A\n2,B\n", NULL},
        {"\"x\",\"y\"\n\"1\",5,6\n\"2\",7,8\n", "fields=3 missing-headings=first", ",x,y\n1,5,6\n2,7,8\n",
         "missing-headings=\"last\""},
        {"date,amount\n2024-01-02,5,a\n2024-01-03,6,b\n", "fields=3", "date,amount,\n2024-01-02,5,a\n2024-01-03,6,b\n",
         "missing-headings=\"first\""},
        {"id,qty\n1,2\n2,3\n3,4,x\n4,5,y\n5,6,z\n", "missing-fields=null fields=3",
         "id,qty,\n1,2,\n2,3,\n3,4,x\n4,5,y\n5,6,z\n", "from line 4 on"},
        {"id,qty,note\n1,2\n2,3,x\n3,4\n", "missing-fields=null", "id,qty,note\n1,2,\n2,3,x\n3,4,\n", "as on line 2"});
}

static void footers_and_comments(void **state)
{
    (void)state;
    ASSERT_CASES(
        {STAFF "*** END ***\n", "footer=1", STAFF, "line 3 is skipped (footer=\"1\"): *** END ***"},
        {STAFF ",,\nSource: payroll,,\n\"Printed \"\"today\"\",\nby Bo\",,\n\n", "footer=3", STAFF, "lines 4 to 6"},
        {STAFF "\n\"All figures are provisional", "footer=1", STAFF, "line 4"},
        {STAFF "(1 rows)\n", "footer=1", STAFF, "(1 rows)"},
        {"name,pay\nAda,2\nLi,3\nTotal,5\n", "", "name,pay\nAda,2\nLi,3\nTotal,5\n",
         "line 4 is read as a row: Total,5. If it is a total or a remark, set footer=\"1\""},
        {STAFF "# it's \"odd,\"\n  # twice\n2,Li,3\n", "comment=#", STAFF "2,Li,3\n",
         "lines 3, 4 are skipped as comments"},
        {"colour,n\n#f00,1\n#0f0,2\n", "", "colour,n\n#f00,1\n#0f0,2\n", NULL});
}

static void dialects(void **state)
{
    (void)state;
    ASSERT_CASES(
        {"sep=|\n|id|name|pay|\n|1|Ada|2.5|\n", "delimiter=| skip=1", STAFF, "sep=|"},
        {"id^name^pay\n1^Ada^2.5\n", "delimiter=^", STAFF, NULL},
        {"id\001name\001pay\n1\001Ada\0012.5\n", "delimiter=\\x01", STAFF, NULL},
        {"id|~|name|~|pay\n1|~|Ada|~|2.5\n", "delimiter=|~|", STAFF, NULL},
        {"id name pay\n1 Ada 2.5\n", "delimiter=space", STAFF, "delimiter=\",\""},
        {"id§name\n1§Ada\n", "", "id§name\n1§Ada\n", "For 2 columns, set delimiter=\"§\""},
        {"'id','name'\n'1','Li, Na'\n", "quote='", "id,name\n1,\"Li, Na\"\n", "quoted by '"},
        {"id,name\n1,'Tis\n2,O'Neil\n", "", "id,name\n1,'Tis\n2,O'Neil\n", NULL},
        {"id,name\n1,\"Jo \\\"Red\\\" Lee\"\n", "escape=\\", "id,name\n1,\"Jo \"\"Red\"\" Lee\"\n", "escape=\"none\""},
        {"id,path\n1,\"C:\\\"\n2,\\\\host\n", "", "id,path\n1,C:\\\n2,\\\\host\n", NULL},
        {"\"id\", \"name\"\n1, \"Li, Na\" \n", "trim=true", "id,name\n1,\"Li, Na\"\n", NULL},
        {"id\tname\n1\t\"Heavy\n2\tMix 12\"\n", "delimiter=\\t quote=none",
         "id,name\n1,\"\"\"Heavy\"\n2,\"Mix 12\"\"\"\n", "quotes are read as data"},
        {"id\tname\n1\t\"two\nlines\"\n", "delimiter=\\t", "id,name\n1,\"two\nlines\"\n", NULL},
        {"amount\n1,5\n2,5\n", "delimiter=;", "amount\n1.5\n2.5\n", "set delimiter=\",\""});
}

static void what_only_a_person_can_settle_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"1,a\n2,b\nid,name\n3,c\n", "skip=\"2\"", "skip=2", "id,name\n3,c\n"},
        {"name,team\nAnn,Red,Bath\nBo,Blue,Kobe\n", "missing-headings", "missing-headings=last",
         "name,team,\nAnn,Red,Bath\nBo,Blue,Kobe\n"},
        {"name,amount\nAnn,12,50\nBo,3,20\n", "needs quotes", "missing-headings=last",
         "name,amount,\nAnn,12,50\nBo,3,20\n"},
        {"name,city\nAnn,Bath\ncity,name\nKobe,Bo\n", "another order", "repeated-header=keep",
         "name,city\nAnn,Bath\ncity,name\nKobe,Bo\n"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_file("in.csv", cases[i][0]);
        assert_contains(assert_exits(1, "mapwright new in.csv -o m.xml --force").err, cases[i][1]);
        assert_exits(0, "mapwright new in.csv -o m.xml --force --set %s && mapwright run m.xml", cases[i][2]);
        assert_string_equal(read_file("out/in.csv"), cases[i][3]);
    }
}

static void new_counts_the_rows_that_its_mapping_would_reject(void **state)
{
    (void)state;
    write_file("in.csv", "id,name,pay\n1,Ada,2\n2,Li, Na,3\n3,\"a\"b,4\n4,Bo,5\n5,Cy, Di,6\n6,Ed,7\n7,F");
    const char *said = assert_exits(0, "mapwright new in.csv -o m.xml").err;
    assert_contains(said, "reject 2 rows, on lines 3, 6: the row has 4 fields");
    assert_contains(said, "reject 1 row, on line 4: field 2 has text after");
    assert_contains(said, "reject 1 row, on line 8: the row has 2 fields");
    assert_contains(assert_exits(3, "mapwright run m.xml").err, "4 rejected");
    write_file("in.csv", "id,qty\n1,2\n3,4\nid,qty,rebate\n5,6,7\n8,9,1\n");
    said = assert_exits(0, "mapwright new in.csv -o m.xml --force").err;
    assert_contains(said, "line 4 is read as a row: id,qty,rebate");
    assert_contains(said, "reject 3 rows");
    write_file("in.csv", "id,amount\n1,980\n2,2,500\n3,3,750\n");
    assert_contains(assert_exits(0, "mapwright new in.csv -o m.xml --force").err, "reject 2 rows");
    write_file("in.jsonl", "{\"a\": 1}\n{\"a\": \n");
    assert_contains(assert_exits(0, "mapwright new in.jsonl -o j.xml").err, "reject 1 row");
    write_file("in.jsonl", "{\"a\": \"x\"}\n{\"a\": \"y\", \"a\": \"z\"}\n{}\n");
    assert_contains(assert_exits(0, "mapwright new in.jsonl -o j.xml --force").err, "reject 2 rows");
    write_file("in.csv", "name,city\nAnn,Bath\nNA,NA\n");
    assert_contains(assert_exits(0, "mapwright new in.csv -o m.xml --force --set other-nulls=NA").err,
                    "every field is empty");
}

static void rows_whose_values_have_moved_are_rejected(void **state)
{
    (void)state;
    static const char *const files[] = {
        "day,sum,kind\n2024-01-01,980.00,cr\n2024-01-02,1,250.50,cr\n2024-01-03,2,400.00,cr\n",
        "day,text,amt,\n2024-01-01,x,5\n2024-01-02,Rent,1,250\n2024-01-03,y,6\n",
        "id,name,city,amt\n1,Ann,Bath,5\n2,Bo,6\n3,Cy,7\n4,Di,8\n"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        write_file("in.csv", files[i]);
        assert_contains(assert_exits(3, "mapwright new in.csv -o m.xml --force && mapwright run m.xml").err,
                        "would reject");
    }
}

static void write_long_file(const char *header, const char *row, const char *late)
{
    FILE *file = fopen("in.csv", "w");
    fputs(header, file);
    for (int i = 0; i < 60000; i++)
        fputs(row, file);
    fputs(late, file);
    fclose(file);
}

static void what_shows_only_far_down_revises_the_guess(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"1\tAda\n", "2\t\"Heavy\n3\tPlain\n4\tMix 12\"\n", "delimiter=\\t quote=none", "60003"},
        {"1\tAda\n", "2\t\"Heavy\n3\tPlain\n", "delimiter=\\t quote=none", "60002"},
        {"1\tAda\n", "2\t\"a \\\"b\\\"\"\n", "delimiter=\\t escape=\\", "60001"},
        {"1\tAda\n", "# late\n2\tLi\n", "delimiter=\\t comment=#", "60001"},
        {"1\tAda\n", "2\tLi\tx\n3\tBo\ty\n", "delimiter=\\t missing-fields=null fields=3", "60002"},
        {"1\tAda\n", "id\tname\n2\tLi\nEnd of report\n", "delimiter=\\t footer=1 repeated-header=skip", "60001"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_long_file("id\tname\n", cases[i][0], cases[i][1]);
        assert_exits(0, "mapwright new in.csv -o m.xml --force");
        assert_string_equal(source_settings(), cases[i][2]);
        assert_contains(read_file("m.xml"), "name=\"id\" type=\"integer\"");
        assert_contains(assert_exits(0, "mapwright run m.xml").err, text_of("%s written", cases[i][3]));
    }
}

static void a_pattern_has_the_columns_of_all_its_files(void **state)
{
    (void)state;
    write_file("sales_1.csv", "id,qty,old\n1,2,x\n");
    write_file("sales_2.csv", "Sales of May\nqty;rebate;id\n3;77;2\nEnd of report\n");
    const char *said = assert_exits(0, "mapwright new 'sales_*.csv' -o m.xml && mapwright run m.xml").err;
    assert_contains(said, "only some files have old, rebate");
    assert_contains(said, "line 1 of sales_2.csv is skipped");
    assert_string_equal(read_file("out/sales.csv"), "id,qty,old,rebate\n1,2,x,\n2,3,,77\n");
}

static void a_pipe_is_guessed_in_one_reading(void **state)
{
    (void)state;
    write_long_file("Staff\nid;name\n", "1;Ada;\n", "End of report\n");
    assert_contains(assert_exits(0, "cat in.csv | mapwright new - -o m.xml").err, "line 60003 is skipped");
    assert_contains(assert_exits(0, "gzip -c in.csv | mapwright run m.xml").err, "60000 written");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_table_is_found_below_a_title),
        folder_test(no_row_is_taken_for_a_title_or_a_header),
        folder_test(rows_that_are_shaped_like_remarks_are_rows),
        folder_test(headers_of_several_rows),
        folder_test(rows_wider_or_narrower_than_their_header),
        folder_test(footers_and_comments),
        folder_test(dialects),
        folder_test(what_only_a_person_can_settle_is_refused),
        folder_test(new_counts_the_rows_that_its_mapping_would_reject),
        folder_test(rows_whose_values_have_moved_are_rejected),
        folder_test(what_shows_only_far_down_revises_the_guess),
        folder_test(a_pattern_has_the_columns_of_all_its_files),
        folder_test(a_pipe_is_guessed_in_one_reading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
