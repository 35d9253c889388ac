/* Inside a file name a parameter is text, and a name that the program wrote down is never a pattern. */
#include "tests/support/file_safety.h"

#define PARAMETER "<parameter name='P'/>"

static void a_value_cannot_change_the_folder(void **state)
{
    (void)state;
    static const char *const refused[][3] =
        {
            {"out/${P}.csv", "../keep", "holds a /"},  {"${P}_x.csv", "../", "holds a /"},
            {"out/$$P", "/tmp/x", "holds a /"},        {"out/$$P/x.csv", "..", "another folder"},
            {"out/.$$P/x.csv", ".", "another folder"}, {"out/$$P/x.csv", "", "names no folder"},
            {"$$P/x.csv", "", "names no folder"},      {"$$P", "", "names no file"},
        },
                             *const accepted[][3] = {
                                 {"$$P", "a/../b/x.csv", "b/x.csv"},          {"$$P/x.csv", "c/d", "c/d/x.csv"},
                                 {"out/${P}.csv", "..", "out/...csv"},        {"out/x${P}.csv", "", "out/x.csv"},
                                 {"out/$$P/x.csv", "a b*", "out/a b*/x.csv"}, {"${P}x.csv", "e/f/", "e/f/x.csv"},
                             };
    write_file("in.csv", "n\n1\n");
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        save_mapping("m.xml", text_of(PARAMETER NUMBERS("file='in.csv'") TO("file='%s'"), refused[i][0]));
        assert_refused(1, refused[i][2], "mapwright run m.xml -p 'P=%s'", refused[i][1]);
        assert_exits(0, "mapwright validate m.xml -p P=x");
    }
    for (size_t i = 0; i < sizeof accepted / sizeof *accepted; i++) {
        save_mapping("m.xml", text_of(PARAMETER NUMBERS("file='in.csv'") TO("file='%s'"), accepted[i][0]));
        assert_exits(0, "mapwright run m.xml -p 'P=%s'", accepted[i][1]);
        assert_string_equal(read_file(accepted[i][2]), "n\n1\n");
    }
}

static outcome read_with(int status, const char *file, const char *value)
{
    save_mapping("a[1]/m.xml",
                 text_of(PARAMETER NUMBERS("file='%s' header='false'") TO("file='-' header='false'"), file));
    return assert_exits(status, "mapwright run 'a[1]/m.xml' -p 'P=%s'", value);
}

static void only_the_mapping_or_a_whole_path_makes_a_pattern(void **state)
{
    (void)state;
    assert_exits(0, "mkdir -p a1 'a[1]/in' && echo 0 | tee a1/gone.csv >a1/e_1.csv && cd 'a[1]' && echo 1 >e_1.csv && "
                    "echo 2 >w_1.csv && echo 3 >'[e]_2.csv' && echo 4 >in/x.csv");
    assert_string_equal(read_with(0, "${P}_*.csv", "[e]").out, "3\n");
    assert_string_equal(read_with(0, "$$P", "?_1.csv").out, "1\n2\n");
    assert_contains(read_with(1, "${P}_1.csv", "*").err, "cannot open a[1]/*_1.csv");
    assert_contains(read_with(1, "${P}_*.csv", "?").err, "no file matches");
    assert_contains(read_with(1, "$$P/x.csv", "i?").err, "cannot open");
    assert_contains(read_with(1, "gone.csv", "").err, "cannot open a[1]/gone.csv");
}

static void exports_spell_the_same_files(void **state)
{
    (void)state;
    save_mapping("m.xml", PARAMETER NUMBERS("file='${P}_*.csv' header='false'") TO("file='out/t.csv'"));
    assert_contains(assert_exits(0, "mapwright export m.xml --to duckdb -p 'P=[a]?'").out, "/[[]a][?]_*.csv'");
    assert_contains(assert_exits(0, "mapwright export m.xml --to spark -p 'P={a}?'").out, "/\\\\{a\\\\}\\\\?_*.csv'");
}

static void a_name_from_new_is_literal(void **state)
{
    (void)state;
    assert_exits(0, "mkdir '$d*' && cd '$d*' && printf 'n\\n1\\n' >'r[1].csv' && printf 'n\\n2\\n' >r1.csv && "
                    "mapwright new 'r[1].csv' -o ../m.xml");
    assert_contains(read_file("m.xml"), "file=\"${$}d${*}/r${[}1].csv\"");
    assert_string_equal(assert_exits(0, "mapwright preview m.xml --format csv").out, "n\n1\n");
    assert_contains(assert_exits(1, "rm '$d*/r[1].csv' && mapwright run m.xml").err, "cannot open");
    assert_contains(assert_exits(0, "mapwright export m.xml --to duckdb").out, "/$d[*]/r[[]1].csv'");
    assert_exits(0, "mapwright new '$d*/r[1].csv' -o other.xml");
    assert_contains(read_file("other.xml"), "file=\"${$}d${*}/r[1].csv\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_value_cannot_change_the_folder),
        folder_test(only_the_mapping_or_a_whole_path_makes_a_pattern),
        folder_test(exports_spell_the_same_files),
        folder_test(a_name_from_new_is_literal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
