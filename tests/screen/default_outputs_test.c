/* A default output is never a file that another mapping uses, or that nobody claims. */
#include "tests/support/terminal.h"

#define ADD_GROUP "2aG<Enter>DEPTNO = 10<Enter>"

static void write_other(const char *path, const char *inside)
{
    write_file(path, text_of("<mapping format='1'>%s</mapping>", inside));
}

/* The file that `new` gives the target of a mapping of in.csv. */
static const char *new_output(const char *mapping)
{
    write_file("in.csv", "a\n1\n");
    assert_exits(0, "mapwright new in.csv -o '%s' --force", mapping);
    return assert_exits(0, "sed -n 's/.*<target.* file=\"\\([^\"]*\\)\".*/\\1/p' '%s' | tr -d '\\n'", mapping).out;
}

static void new_leaves_a_name_to_the_mapping_that_has_it(void **state)
{
    (void)state;
    assert_string_equal(new_output("a.xml"), "out/in.csv");
    assert_string_equal(new_output("b $x.xml"), "out/b__x/in.csv");
    assert_string_equal(new_output("b__x.xml"), "out/b__x/in2.csv");
    assert_exits(0, "mapwright run a.xml");
    assert_string_equal(new_output("a.xml"), "out/in.csv");
    assert_exits(0, "rm a.xml");
    assert_string_equal(new_output("c.xml"), "out/c/in.csv");
}

static void a_claim_counts_however_it_is_spelt(void **state)
{
    (void)state;
    static const char *const others[] = {
        "<target name='t' file='./out/IN.csv'/>",
        "<target name='t' file='link/in.csv'/>",
        "<source name='s' file='out/in.csv'/>",
        "<source name='s' file='out/*.csv'/>",
        "<parameter name='Dir'>out</parameter><target name='t' file='${Dir}/in.csv'/>",
        "<parameter name='Name'/><target name='t' file='out/$$Name.csv'/>",
    };
    assert_exits(0, "mkdir out && ln -s out link");
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        write_other("other.xml", others[i]);
        assert_string_equal(new_output("m.xml"), "out/m/in.csv");
    }
    write_other("other.xml", "<target name='t' file='elsewhere/in.csv'/><source name='s' file='*.csv'/>");
    assert_string_equal(new_output("m.xml"), "out/in.csv");
}

static void data_is_not_read_and_too_many_mappings_count_as_a_claim(void **state)
{
    (void)state;
    assert_exits(0, "echo '<rows>' >data.xml && truncate -s 2G data.xml && mkfifo pipe.xml && mkdir folder.xml");
    assert_string_equal(new_output("a.xml"), "out/in.csv");
    assert_exits(0, "rm a.xml && echo '<mapping>' >large.xml && truncate -s 1M large.xml");
    assert_string_equal(new_output("a.xml"), "out/a/in.csv");
}

static void a_new_group_avoids_the_files_of_another_mapping(void **state)
{
    (void)state;
    write_staff_files();
    write_other("other.xml", "<target name='t' file='out/DEFAULT.csv'/>");
    terminal_start("mapwright emp.csv");
    assert_shows("all 6 rows");
    terminal_keys(ADD_GROUP);
    assert_shows("out/G.csv");
    assert_shows("out/emp/DEFAULT.csv");
}

static void a_name_that_is_taken_meanwhile_moves_at_a_run_or_a_save(void **state)
{
    (void)state;
    write_staff_files();
    terminal_start("mapwright emp.csv");
    assert_shows("all 6 rows");
    terminal_keys(ADD_GROUP);
    assert_shows("out/DEFAULT.csv");
    assert_exits(0, "mkdir out && echo theirs >out/DEFAULT.csv");
    terminal_keys("R<Enter>");
    assert_shows("✓ Done");
    assert_string_equal(read_file("out/DEFAULT.csv"), "theirs\n");
    terminal_keys("<Enter>s<Enter>");
    assert_shows("Saved emp.xml\\. *$");
    assert_contains(read_file("emp.xml"), "\"out/G.csv\"");
    assert_contains(read_file("emp.xml"), "\"out/emp/DEFAULT.csv\"");

    terminal_keys("aH<Enter>DEPTNO = 20<Enter>");
    assert_shows("out/H.csv");
    write_other("other.xml", "<target name='t' file='out/H.csv'/><source name='s' file='out/G.csv'/>");
    terminal_keys("s");
    assert_shows("An output moved to out/emp/H.csv");
    assert_contains(read_file("emp.xml"), "\"out/G.csv\"");
}

static void a_copy_takes_its_default_outputs_along_and_names_the_rest(void **state)
{
    (void)state;
    assert_string_equal(new_output("a.xml"), "out/in.csv");
    assert_exits(0,
                 "mkdir sub && sed -i 's|</mapping>|<target name=\"t\" file=\"x.csv\"><input from=\"in\"/></target>&|' "
                 "a.xml");
    terminal_start("mapwright a.xml");
    assert_shows("1 row");
    terminal_keys("S<C-u>b<Enter>");
    assert_shows("Like a.xml, it writes x.csv. An output moved to out/b/in.csv");
    assert_shows("^ b.xml  ");
    assert_contains(read_file("b.xml"), "\"out/b/in.csv\"");
    terminal_keys("us");
    assert_shows("Saved b.xml. An output moved");
    assert_contains(read_file("b.xml"), "\"out/b/in.csv\"");
    terminal_keys("S<C-u>sub/c<Enter>");
    assert_shows("Saved sub/c.xml");
    assert_contains(read_file("sub/c.xml"), "\"out/c/in.csv\"");
    assert_contains(read_file("sub/c.xml"), "\"../x.csv\"");
    assert_contains(read_file("a.xml"), "\"out/in.csv\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(new_leaves_a_name_to_the_mapping_that_has_it),
        folder_test(a_claim_counts_however_it_is_spelt),
        folder_test(data_is_not_read_and_too_many_mappings_count_as_a_claim),
        screen_test(a_new_group_avoids_the_files_of_another_mapping),
        screen_test(a_name_that_is_taken_meanwhile_moves_at_a_run_or_a_save),
        screen_test(a_copy_takes_its_default_outputs_along_and_names_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
