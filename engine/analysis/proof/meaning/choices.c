/* The meaning of IIF, DECODE and the other functions that choose among their arguments or a few constants. */
#include "engine/analysis/proof/meaning/meaning.h"

enum { MAX_LISTED_ARGUMENTS = 1000, MAX_RIVALS = 6 };

static void add_branch(mw_reader *reader, mw_cases *cases, mw_formula when, const mw_expr *branch, bool is_compared)
{
    mw_cases values = mw_read_cases(reader, branch, is_compared);
    MW_EACH (each, &values)
        mw_add_case(reader, cases, when, *each);
}

static mw_cases cases_of_iif(mw_reader *reader, const mw_expr *iif, bool is_compared)
{
    enum { TEST, THEN, OTHERWISE };
    mw_formula holds = mw_read_test(reader, iif->operands[TEST]).holds;
    mw_cases cases = {0};
    add_branch(reader, &cases, holds, iif->operands[THEN], is_compared);
    if (iif->child_count > OTHERWISE)
        add_branch(reader, &cases, mw_not(holds), iif->operands[OTHERWISE], is_compared);
    else if (iif->children[THEN]->varies_by_run) /* what is left out depends on its type */
        mw_add_case(reader, &cases, mw_not(holds), mw_read_opaque(reader, iif).items[0]);
    else
        mw_add_case(reader, &cases, mw_not(holds),
                    (mw_case){.constant = mw_type_is_date(iif->type) ? mw_null() : mw_value_initial(iif->type)});
    return cases;
}

mw_formula mw_read_match(mw_reader *reader, const mw_cases *sought, const mw_expr *search)
{
    mw_logic *logic = reader->logic;
    mw_cases item = mw_read_cases(reader, search, false);
    return MW_OR(logic, mw_compare_cases(reader, sought, &item, MW_SAME),
                 MW_AND(logic, mw_not(mw_has_value(reader, sought)), mw_not(mw_has_value(reader, &item))));
}

static mw_cases cases_of_decode(mw_reader *reader, const mw_expr *decode, bool is_compared)
{
    mw_logic *logic = reader->logic;
    mw_cases sought = mw_read_cases(reader, decode->operands[0], false), cases = {0};
    mw_formula unmatched = MW_ALWAYS;
    size_t at = 1;
    for (; at + 1 < decode->child_count; at += 2) {
        mw_formula matches = mw_read_match(reader, &sought, decode->operands[at]);
        add_branch(reader, &cases, MW_AND(logic, unmatched, matches), decode->operands[at + 1], is_compared);
        unmatched = MW_AND(logic, unmatched, mw_not(matches));
    }
    if (at < decode->child_count)
        add_branch(reader, &cases, unmatched, decode->operands[at], is_compared);
    else
        mw_add_case(reader, &cases, unmatched, (mw_case){0});
    return cases;
}

static mw_cases cases_of_choose(mw_reader *reader, const mw_expr *choose, bool is_compared)
{
    mw_cases index = mw_read_operand(reader, choose->operands[0]), cases = {0};
    mw_formula unmatched = MW_ALWAYS;
    for (size_t at = 1; at < choose->child_count; at++) {
        mw_cases place = mw_one_case(reader, (mw_case){.constant = mw_integer((int64_t)at)});
        mw_formula matches = mw_compare_cases(reader, &index, &place, MW_SAME);
        add_branch(reader, &cases, MW_AND(reader->logic, unmatched, matches), choose->operands[at], is_compared);
        unmatched = MW_AND(reader->logic, unmatched, mw_not(matches));
    }
    mw_add_case(reader, &cases, unmatched, (mw_case){0});
    return cases;
}

static mw_cases cases_of_indexof(mw_reader *reader, const mw_expr *indexof, bool is_compared)
{
    mw_cases sought = mw_read_cases(reader, indexof->operands[0], is_compared), cases = {0};
    mw_formula unmatched = mw_has_value(reader, &sought);
    mw_add_case(reader, &cases, mw_not(unmatched), (mw_case){0});
    for (size_t at = 1; at < indexof->child_count; at++) {
        mw_cases item = mw_read_operand(reader, indexof->operands[at]);
        mw_formula matches = mw_compare_cases(reader, &sought, &item, MW_SAME);
        mw_add_case(reader, &cases, MW_AND(reader->logic, unmatched, matches),
                    (mw_case){.constant = mw_integer((int64_t)at)});
        unmatched = MW_AND(reader->logic, unmatched, mw_not(matches));
    }
    mw_add_case(reader, &cases, unmatched, (mw_case){.constant = mw_integer(0)});
    return cases;
}

static mw_cases cases_of_date_compare(mw_reader *reader, const mw_expr *call, bool is_compared)
{
    static const unsigned orders[] = {MW_BELOW, MW_SAME, MW_ABOVE};
    mw_cases a = mw_read_cases(reader, call->operands[0], is_compared), cases = {0};
    mw_cases b = mw_read_cases(reader, call->operands[1], is_compared);
    for (int sign = -1; sign <= 1; sign++)
        mw_add_case(reader, &cases, mw_compare_cases(reader, &a, &b, orders[sign + 1]),
                    (mw_case){.constant = mw_integer(sign)});
    mw_add_case(reader, &cases, mw_not(MW_AND(reader->logic, mw_has_value(reader, &a), mw_has_value(reader, &b))),
                (mw_case){0});
    return cases;
}

/* GREATEST or LEAST. Of equal values, the first is given. */
static mw_cases cases_of_extreme(mw_reader *reader, const mw_expr *call, unsigned beats, bool is_compared)
{
    mw_cases rivals[MAX_RIVALS], cases = {0};
    mw_formula has_values = MW_ALWAYS;
    for (size_t i = 0; i < call->child_count; i++) {
        rivals[i] = mw_read_cases(reader, call->operands[i], is_compared);
        has_values = MW_AND(reader->logic, has_values, mw_has_value(reader, &rivals[i]));
    }
    for (size_t i = 0; i < call->child_count; i++) {
        mw_formula wins = has_values;
        for (size_t j = 0; j < call->child_count; j++)
            if (j != i)
                wins = MW_AND(reader->logic, wins,
                              mw_compare_cases(reader, &rivals[i], &rivals[j], j < i ? beats : beats | MW_SAME));
        MW_EACH (each, &rivals[i])
            mw_add_case(reader, &cases, wins, *each);
    }
    mw_add_case(reader, &cases, mw_not(has_values), (mw_case){0});
    return cases;
}

bool mw_read_choice(mw_reader *reader, const mw_expr *expr, bool is_compared, mw_cases *cases)
{
    if (expr->kind != MW_EXPR_CALL || expr->child_count > MAX_LISTED_ARGUMENTS)
        return false;
    bool is_greatest = mw_is_call_of(expr, "GREATEST");
    if (mw_is_call_of(expr, "IIF"))
        *cases = cases_of_iif(reader, expr, is_compared);
    else if (mw_is_call_of(expr, "DECODE"))
        *cases = cases_of_decode(reader, expr, is_compared);
    else if (mw_is_call_of(expr, "CHOOSE"))
        *cases = cases_of_choose(reader, expr, is_compared);
    else if (mw_is_call_of(expr, "DATE_COMPARE"))
        *cases = cases_of_date_compare(reader, expr, is_compared);
    else if (mw_is_call_of(expr, "INDEXOF") && !mw_has_case_flag(expr))
        *cases = cases_of_indexof(reader, expr, is_compared);
    else if ((is_greatest || mw_is_call_of(expr, "LEAST")) && expr->child_count <= MAX_RIVALS &&
             !mw_has_case_flag(expr))
        *cases = cases_of_extreme(reader, expr, is_greatest ? MW_ABOVE : MW_BELOW, is_compared);
    else
        return false;
    return true;
}
