#include "tests/support/problems.h"

#include "tests/support/variants.h"

static bool holds(const problem_case *tried, bool is_mended)
{
    const char *xml = variant_of(tried->xml, is_mended);
    write_file("m.xml", *xml == '\n' ? xml + 1 : text_of("<mapping format='1' name='m'>%s</mapping>", xml));
    if (tried->before)
        assert_exits(0, "%s", variant_of(tried->before, is_mended));
    outcome got = shell("%s", variant_of(tried->command ?: "mapwright validate m.xml", is_mended));
    write_file("said", text_of("%s%s", got.out, got.err));
    const char *found =
        shell(
            "sed -nE 's/^[^ ]+: (error|warning|note): (([^ :]+): )?.* (\\[[a-z-]+\\])$/\\1 \\3 \\4/p' said | tr -s ' '")
            .out;
    const char *wanted = is_mended ? "" : text_of("%s\n", tried->problem);
    if (strcmp(found, wanted) == 0 && got.status == (strstr(wanted, "error ") == wanted))
        return true;
    print_error("%s%s: exited %d and said:\n%s\n", tried->problem, is_mended ? ", mended" : "", got.status,
                read_file("said"));
    return false;
}

static bool holds_in_new_folder(const problem_case *tried, bool takes_second)
{
    void *folder = NULL;
    assert_int_equal(enter_new_folder(&folder), 0);
    bool result = holds(tried, takes_second);
    assert_int_equal(leave_folder(&folder), 0);
    return result;
}

void assert_each_problem(const problem_case *cases, size_t count)
{
    size_t failures = 0;
    for (size_t i = 0; i < count; i++)
        failures += !holds_in_new_folder(&cases[i], false) + !holds_in_new_folder(&cases[i], true);
    assert_int_equal(failures, 0);
}
