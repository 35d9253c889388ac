/* Every property and every diagnostic code is named in a test, and the manual lists exactly the codes that exist. */
#include "tests/support/test.h"

#include "engine/base/arena.h"

#include <regex.h>

#define CODE "[a-z][a-z-]*"

static mw_arena arena;

static bool has(const mw_strings *set, const char *text)
{
    MW_EACH (item, set)
        if (strcmp(*item, text) == 0)
            return true;
    return false;
}

/* Adds the first group of each match to the set. */
static void collect(const char *text, const char *pattern, mw_strings *set)
{
    regex_t compiled;
    assert_int_equal(regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE), 0);
    regoff_t size = (regoff_t)strlen(text);
    for (regmatch_t at[2] = {{0, size}}; regexec(&compiled, text, 2, at, REG_STARTEND) == 0;
         at[0] = (regmatch_t){at[1].rm_eo, size}) {
        const char *found = mw_str_copy(&arena, (mw_str){text + at[1].rm_so, (size_t)(at[1].rm_eo - at[1].rm_so)});
        if (!has(set, found))
            MW_PUSH(&arena, set, found);
    }
    regfree(&compiled);
}

/* As `collect`, of what grep's Perl pattern matches in the C files of some folders. */
static void search(const char *folders, const char *pattern, const char *within_match, mw_strings *set)
{
    const char *command = "grep -rhzoP --include='*.[ch]' --exclude=coverage_test.c '%s' %s | tr '\\n\\0' ' \\n'";
    outcome found = shell(command, pattern, folders);
    assert_string_equal(found.err, "");
    collect(found.out, within_match, set);
}

static void assert_all_in(const mw_strings *wanted, const mw_strings *set, const char *fault)
{
    const char *missing = "";
    MW_EACH (item, wanted)
        if (!has(set, *item))
            missing = text_of("%s %s", missing, *item);
    if (*missing)
        fail_msg("%s:%s", fault, missing);
}

/* The literals given to each function or macro that has a parameter named `code`, in that parameter's place; and those
 * assigned to a `code`, listed in a `codes`, or defined as a macro that is then given so. */
static mw_strings codes_in_source(void)
{
    static const char source[] = "engine cli tui";
    static const char argument[] = "(?:\"(?:\\\\.|[^\"\\\\])*+\"|[^,(){}\";]|(\\((?:[^()]|(?-1))*+\\)|\\{[^{}]*\\}))*+";
    mw_strings heads = {0}, given = {0}, macros = {0}, codes = {0};
    MW_PUSH(&arena, &heads, "mw_diags_(?:error|warning|note)(diags,");
    search(source, "\\w+\\([^(){};]*,(?=\\s*const char \\*code\\b)|#define \\K\\w+\\([\\w ,]*,(?= code\\b)", "^(.+)$",
           &heads);
    MW_EACH (head, &heads) {
        const char *bracket = strrchr(*head, '(');
        assert_non_null(bracket);
        int place = 0;
        for (const char *at = bracket; *at; at++)
            place += *at == ',';
        const char *call =
            text_of("\\b%.*s\\((?:%s,){%d}\\K%s", (int)(bracket - *head), *head, argument, place, argument);
        search(source, call, "^(.+)$", &given);
    }
    MW_EACH (text, &given) {
        collect(*text, "\"(" CODE ")\"", &codes);
        collect(*text, "^ *([A-Z_]+)$", &macros);
    }
    MW_EACH (macro, &macros)
        search(source, text_of("#define %s .*", *macro), "\"(" CODE ")\"", &codes);
    search(source, "\\bcode = [^,;}]*|\\bcodes\\[\\] =[^;]*", "[=?:] \"(" CODE ")\"", &codes);
    return codes;
}

static void every_code_is_named_in_a_test(void **state)
{
    (void)state;
    mw_strings codes = codes_in_source(), named = {0};
    /* A code of one word, such as "limit", counts only in the brackets that it is printed in. */
    search("tests", "\\[[a-z]+\\]|(?<![\\w-])[a-z]+(-[a-z]+)+(?![\\w-])", "(" CODE ")", &named);
    assert_all_in(&codes, &named, "no test names these codes");
}

static void the_manual_lists_the_codes_that_exist(void **state)
{
    (void)state;
    mw_strings codes = codes_in_source(), listed = {0};
    const char *first_cells =
        assert_exits(0, "sed -n '/^| Code |/,/^$/p' docs/checks.md docs/proofs.md docs/expressions.md | cut -d'|' -f2")
            .out;
    collect(first_cells, "`(" CODE ")`", &listed);
    assert_all_in(&codes, &listed, "docs/checks.md lacks these codes");
    assert_all_in(&listed, &codes, "the manual lists codes that nothing reports");
}

/* The reference is made from the schemas, and another test holds it to them. */
static void every_property_is_named_in_a_test(void **state)
{
    (void)state;
    mw_strings properties = {0}, named = {0};
    collect(read_file("docs/reference.md"), "^\\| `<?(" CODE ")>?` \\|", &properties);
    assert_true(has(&properties, "allow-insert") && has(&properties, "condition"));
    search("tests", "(?<![\\w-])[a-z-]+=(\\x27|\\\\\")|<[a-z-]+>", "(" CODE ")", &named);
    assert_all_in(&properties, &named, "no test sets these properties");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_code_is_named_in_a_test),
        cmocka_unit_test(the_manual_lists_the_codes_that_exist),
        cmocka_unit_test(every_property_is_named_in_a_test),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mw_arena_free(&arena);
    return failures;
}
