#include "tests/support/properties.h"

#include "tests/support/variants.h"

static bool holds(const property_case *tried, bool is_set)
{
    const char *nodes = variant_of(tried->nodes, is_set), *wanted = is_set ? tried->with : tried->without;
    write_file("m.xml", text_of("<mapping format='1' name='m'>%s</mapping>", nodes));
    write_file("s.csv", tried->input);
    if (tried->before)
        assert_exits(0, "%s", tried->before);
    outcome run = shell("mapwright run m.xml");
    const char *got = run.status == 1 ? "failed" : shell("%s", tried->after ?: "cat out.csv").out;
    if (run.status == 3)
        got = text_of(
            "%s%s", got,
            shell("printf '%%d rejected' $(sqlite3 :memory: '.import --csv m.rejects.csv r' 'SELECT count(*) FROM r')")
                .out);
    if (strcmp(got, wanted) == 0 && (run.status == 0 || run.status == 1 || run.status == 3))
        return true;
    print_error("%s\n", nodes);
    print_error("%sgave:\n%s\nnot:\n%s\n\n", run.err, got, wanted);
    return false;
}

static bool holds_in_new_folder(const property_case *tried, bool takes_second)
{
    void *folder = NULL;
    assert_int_equal(enter_new_folder(&folder), 0);
    bool result = holds(tried, takes_second);
    assert_int_equal(leave_folder(&folder), 0);
    return result;
}

void assert_each_property(const property_case *cases, size_t count)
{
    size_t failures = 0;
    for (size_t i = 0; i < count; i++) {
        assert_string_not_equal(cases[i].without, cases[i].with);
        failures += !holds_in_new_folder(&cases[i], false) + !holds_in_new_folder(&cases[i], true);
    }
    assert_int_equal(failures, 0);
}
