/* Which text is shaped like a spreadsheet's formula. */
#include "engine/base/buffer.h"
#include "engine/base/formula.h"
#include "tests/support/test.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

static void formulas_are_told_from_signed_text(void **state)
{
    (void)state;
    static const char *const formulas[] = {"=1+1",
                                           "=",
                                           "\t=A1",
                                           " =A1",
                                           "@SUM(A1)",
                                           "+LOG10(2)",
                                           "-2+3+cmd|' /C calc'!A0",
                                           "+cmd |'x'!A0",
                                           "+A1",
                                           "-$B$2*2",
                                           "+1+1",
                                           "-2*3",
                                           "- SUM(A1)",
                                           "+Sheet1!A1",
                                           "+SUM (A1)",
                                           "+hyperlink (\"x\")",
                                           "+\"a\"&\"b\"",
                                           "-.5+1"};
    static const char *const texts[] = {"",
                                        "-",
                                        "-5",
                                        "-1.5E+03",
                                        "+44 20 7946 0958",
                                        "+1 (555) 010-0100",
                                        "@ann",
                                        "- note",
                                        "- note (see below)",
                                        "-- stop!",
                                        "a=b",
                                        "'=1",
                                        "+/-",
                                        "@a1",
                                        "@ann (Ann Lee)"};
    for (size_t i = 0; i < MW_COUNT(formulas); i++)
        if (!mw_looks_like_formula(mw_str_of(formulas[i])) || !mw_may_start_formula(formulas[i][0]))
            fail_msg("%s is a formula", formulas[i]);
    for (size_t i = 0; i < MW_COUNT(texts); i++)
        if (mw_looks_like_formula(mw_str_of(texts[i])))
            fail_msg("%s is no formula", texts[i]);
}

static void the_pattern_for_other_engines_agrees(void **state)
{
    (void)state;
    enum { ROUNDS = 200000 };
    static const char starts[] = "+-+-@= ", bytes[] = "+-@=*/^&:()|!$'\" \n._AAb1120";
    int code;
    PCRE2_SIZE offset;
    pcre2_code *pattern =
        pcre2_compile((PCRE2_SPTR)MW_FORMULA_PATTERN, PCRE2_ZERO_TERMINATED, PCRE2_ANCHORED, &code, &offset, NULL);
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        char text[9] = {starts[random_below(&seed, sizeof starts - 1)]};
        for (size_t i = 1, size = 1 + random_below(&seed, sizeof text - 1); i < size; i++)
            text[i] = bytes[random_below(&seed, sizeof bytes - 1)];
        bool matches = pcre2_match(pattern, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0, match, NULL) >= 0;
        if (matches != mw_looks_like_formula(mw_str_of(text)))
            fail_msg("they disagree on [%s]", text);
    }
    pcre2_match_data_free(match);
    pcre2_code_free(pattern);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_are_told_from_signed_text),
        cmocka_unit_test(the_pattern_for_other_engines_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
