/* Copybooks as people save them, through `new` and `run`. */
#include "tests/support/test.h"

static outcome start(const char *copybook, const char *record)
{
    write_file("in.cpy", copybook);
    write_file("text", record);
    return shell("rm -rf m.xml out; iconv -t IBM037 text > in.ebc && mapwright new in.ebc -o m.xml");
}

static const char *copied(const char *copybook, const char *record)
{
    outcome made = start(copybook, record);
    if (made.status)
        fail_msg("%s\nis refused: %s", copybook, made.err);
    assert_exits(0, "mapwright run m.xml");
    return read_file("out/in.csv");
}

static const char *refusal(const char *copybook)
{
    outcome made = start(copybook, "0");
    assert_int_equal(made.status, 1);
    return made.err;
}

static void margins_and_tags_change_nothing(void **state)
{
    (void)state;
    const char *const books[] = {
        "CHG01  01 R.\nCHG01      05 A PIC X(3).\n0020       05 B PIC S99.\n",
        "10     01 R.\n20         05 A PIC X(3).\n  30  *    05 OLD PIC X.\n35\n 4 Ö       05 B PIC S99.\n",
        "*NEW*      05 A PIC X(3).\n* a remark\n1.06A      05 B PIC S99.\n",
        "       01 R.\r\n          05 A PIC X(3).\r\n          05 B PIC S99.\r\n\x1a",
        "01 R. 05 A PIC X(3). 05 B PIC S99.\x1a",
        "000100\t05 A\tPIC X(3).\n\f\n000200D    05 OLD PIC X.\n000300/ page\n\t05\u00a0B PIC S99.\n",
        "      01 R.\n000200     05 A PIC X(\n000300-    3).\n000400     05 B PIC S99.\n",
        "DATA DIVISION.\nFD F RECORDING MODE F.\n01 R.\n78 K VALUE 3.\n05 A PIC X(3).\n05 B PIC S99.\n",
        text_of("%-72sTAG00010\n%-72s00000020\n%72s00000030\n", "       01 R.", "        05 A PIC X(3).",
                "05 B PIC S99."),
        text_of("%-72sTAG1\n%-72sTAG2\n%-72sTAG3\n", "01 R.", "    05 A PIC X(3).", "    05 B PIC S99."),
        text_of("000100%67s00000010\n000200-%-65s00000020\n", "05 A PIC X(3) VALUE 'é. ", "    'x'. 05 B PIC S99."),
        text_of("000100     05 A PIC X(3).\n000200 %66s9.\n", "05 B PIC S9"),
    };
    for (size_t i = 0; i < sizeof books / sizeof *books; i++)
        assert_string_equal(copied(books[i], "ABC4K"), "A,B\nABC,-42\n");
}

static void no_entry_is_dropped_on_a_guess(void **state)
{
    (void)state;
    assert_string_equal(copied("05 ABCD PIC X.\n05 ABC-D PIC X.\n000300 05 E PIC X.\n", "xyz"),
                        "ABCD,ABC_D,E\nx,y,z\n");
    assert_contains(refusal("       05 A PIC X.\n*CHG1  05 B PIC X.\n       05 C PIC X.\n"),
                    "in.cpy:2: a * before column 7");
    assert_contains(refusal("05 A PIC X.\n88 YES VALUE 'Y'\n05 B PIC X.\n"),
                    "in.cpy:2: the entry has no closing full stop");
    assert_contains(refusal(text_of("%-72sTAG1\n%-72sCOMP-3.\n", "       05 A PIC X.", "       05 B PIC 999")),
                    "in.cpy:2: the entry has no closing full stop before column 73");
    assert_contains(refusal("CHG01  01 R.\nCHG01      05 A PIC X.\nCHG01      05 B PIC 9 COMP SYNC.\n"),
                    "in.cpy:3: SYNCHRONIZED");
    assert_contains(refusal("\xf0\xf1\x40\xd9\x4b"), "in.cpy:1: byte 0xF0 is not UTF-8");
}

static void level_77_is_no_part_of_the_record(void **state)
{
    (void)state;
    const char *book = "77 I PIC S9(4) COMP SYNC.\n01 R.\n 05 A PIC X.\n77 J PIC X(9).\n 88 DONE VALUE 'Y'.\n";
    assert_string_equal(copied(book, "xy"), "A\nx\ny\n");
    assert_contains(refusal("77 I PIC 9."), "only level 77");
    assert_contains(refusal("77 N PIC 9. 01 R. 05 T PIC X OCCURS 2 DEPENDING N."),
                    "does not name a field of the record");
}

static void a_separate_sign_takes_its_byte_without_an_s(void **state)
{
    (void)state;
    assert_string_equal(
        copied("05 A PIC 9(3) SIGN LEADING SEPARATE. 05 B PIC 9V9 TRAILING SEPARATE. 05 C PIC X.", "-01225+x"),
        "A,B,C\n-12,2.5,x\n");
    assert_string_equal(copied("01 R SIGN LEADING SEPARATE. 05 B PIC 9(3). 05 C PIC S9(3).", "012-012"),
                        "B,C\n12,-12\n");
}

/* The fields are as GnuCOBOL 3.1 prints them. */
static void an_edited_picture_keeps_its_implied_point(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"ZZ9V99", " 1250", "12.50"},
        {"+999V99", "-01250", "-12.50"},
        {"9(3)V99-", "01250-", "-12.50"},
        {"9(3)V99-", "01250 ", "12.50"},
        {"$$,$$9V99CR", "   $1250CR", "-12.50"},
        {"-(4)9V9", "  -125", "-12.5"},
        {"**,**9V99DB", "*1,23450  ", "1234.50"},
        {"ZZZPP", " 12", "1200"},
        {"++V++", " +05", "0.05"},
        {"ZZ9.99", " 12.50", " 12.50"},
        {"990V9", "1205", "12.5"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_string_equal(copied(text_of("05 A PIC %s. 05 B PIC X.", cases[i][0]), text_of("%sx", cases[i][1])),
                            text_of("A,B\n%s,x\n", cases[i][2]));
    assert_int_equal(start("05 A PIC ZZ9V99.", " 1 50").status, 0);
    assert_contains(assert_exits(3, "mapwright run m.xml").err, "not an edited number");
    assert_exits(0, "sed -i s/decimal/string/ m.xml && mapwright run m.xml");
    assert_string_equal(read_file("out/in.csv"), "A\n 1 50\n");
}

static const char *with_counter(const char *clause)
{
    return text_of("01 R.\n 05 G1.\n  10 H.\n   15 N PIC 9.\n 05 G2.\n  10 H.\n   15 N PIC 9.\n"
                   " 05 T PIC X OCCURS 0 TO 3 %s.\n",
                   clause);
}

static void a_qualified_counter_is_the_one_in_that_group(void **state)
{
    (void)state;
    static const char *const first[] = {"DEPENDING ON N OF G1", "depending n in h of g1 in r INDEXED BY I",
                                        "INDEXED BY I DEPENDING ON N IN G1"};
    for (size_t i = 0; i < sizeof first / sizeof *first; i++)
        assert_string_equal(copied(with_counter(first[i]), "13abc"), "N,N2,T_1,T_2,T_3\n1,3,a,,\n");
    assert_string_equal(copied(with_counter("DEPENDING ON N OF G2"), "12abc"), "N,N2,T_1,T_2,T_3\n1,2,a,b,\n");
    assert_contains(refusal(with_counter("DEPENDING ON N OF H")),
                    "in.cpy:8: DEPENDING ON N OF H: could mean the field of line 4 or that of line 7");
    assert_contains(refusal(with_counter("DEPENDING ON N")), "could mean");
    assert_contains(refusal(with_counter("DEPENDING ON N OF G1 OF H")), "does not name a field");
    assert_contains(refusal("05 N PIC 9 OCCURS 2. 05 T PIC X OCCURS 2 DEPENDING N."), "any occurrence");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(margins_and_tags_change_nothing),
        folder_test(no_entry_is_dropped_on_a_guess),
        folder_test(level_77_is_no_part_of_the_record),
        folder_test(a_separate_sign_takes_its_byte_without_an_s),
        folder_test(an_edited_picture_keeps_its_implied_point),
        folder_test(a_qualified_counter_is_the_one_in_that_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
