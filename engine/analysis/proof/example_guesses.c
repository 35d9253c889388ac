/* Values that pass an earlier condition which the proofs do not see through, such as a > b or IS_DATE(s). */
#include "engine/analysis/proof/example_values.h"

#include "engine/value/dates/date.h"
#include "engine/value/numbers/arithmetic.h"

enum { MAX_PORTS = 8, MAX_SEEDS = 32, MAX_TRIES = 200, MAX_DEPTH = 100, MAX_PARTS = 2000 };

typedef MW_VEC(mw_value) value_list;

typedef struct guess {
    mw_node_proof *proof;
    mw_port_values *row; /* with the ports to guess at its end */
    value_list seeds;    /* the constants in the condition, and the values in the row */
    size_t parts;
    bool has_hidden_parts; /* other rows or a lookup have a say, or it is too large to look through */
} guess;

static void gather(guess *found, const mw_expr *expr, unsigned depth);

static void gather_port(guess *found, const char *name, uint32_t slot, unsigned depth)
{
    mw_reader *reader = &found->proof->reader;
    MW_EACH (each, found->row)
        if (each->slot == slot)
            return;
    const mw_step *step = depth < MAX_DEPTH ? mw_defining_step(reader, slot) : NULL;
    bool gives_way = step && (reader->logic->names_sources || mw_is_read_as_expression(reader, step));
    if (gives_way && step->expr)
        gather(found, step->expr, depth + 1);
    else if (gives_way && reader->origins[step->from].port)
        gather_port(found, reader->origins[step->from].port->name, step->from, depth + 1);
    else
        MW_PUSH(found->proof->arena, found->row, {.port = name, .slot = slot});
}

static void gather(guess *found, const mw_expr *expr, unsigned depth)
{
    found->has_hidden_parts |=
        ++found->parts > MAX_PARTS || expr->calls_lookup || expr->needs_order || expr->kind == MW_EXPR_AGGREGATE;
    if (found->has_hidden_parts)
        return;
    if (expr->kind == MW_EXPR_PORT)
        gather_port(found, expr->name, expr->slot, depth);
    /* What comes from the time would make another example on each run. */
    bool is_steady = mw_fixed_value(expr) || (expr->constant && expr->kind == MW_EXPR_PARAMETER);
    if (is_steady && found->seeds.count < MAX_SEEDS)
        MW_PUSH(found->proof->arena, &found->seeds, *expr->constant);
    for (size_t i = 0; !is_steady && i < expr->child_count; i++)
        gather(found, expr->children[i], depth + 1);
}

static void add_usual_seeds(guess *found)
{
    enum { PAST_YEAR = 2000, FUTURE_YEAR = 2100 };
    mw_arena *arena = found->proof->arena;
    mw_value past = mw_date_value((mw_date){.day = mw_day_number(PAST_YEAR, 1, 1)}, MW_DATE);
    MW_PUSH(arena, &found->seeds, mw_integer(1));
    MW_PUSH(arena, &found->seeds, past);
    MW_PUSH(arena, &found->seeds, mw_date_value((mw_date){.day = mw_day_number(FUTURE_YEAR, 1, 1)}, MW_DATE));
    static const char *const texts[] = {"A", "1", "other", "2000-01-01", "20000101", "01/01/2000", " "};
    for (size_t i = 0; i < MW_COUNT(texts); i++)
        MW_PUSH(arena, &found->seeds, mw_string(mw_str_of(texts[i])));
}

static bool move_by(mw_value *value, int step)
{
    mw_value distance = mw_integer(step);
    mw_error error;
    if (mw_type_is_date(value->type))
        return mw_date_add(value->date, MW_DAY, step, &value->date);
    return !step || (mw_type_is_numeric(value->type) && mw_add(value, &distance, value, &error) == MW_OK);
}

/* The seeds and their neighbours that the port can hold. NULL comes last. */
static value_list candidates_for(guess *found, uint32_t slot)
{
    static const int steps[] = {0, 1, -1};
    mw_node_proof *proof = found->proof;
    const mw_port *port = proof->reader.origins[slot].port;
    value_list candidates = {0};
    for (size_t i = 0; port && i < found->seeds.count * MW_COUNT(steps); i++) {
        mw_value value = found->seeds.items[i / MW_COUNT(steps)];
        mw_type common;
        mw_loss loss;
        mw_error error;
        if (!mw_is_null(&value) && mw_type_common(value.type, port->type, &common) &&
            move_by(&value, steps[i % MW_COUNT(steps)]) &&
            mw_convert(&value, &port->datatype, proof->reader.settings, proof->arena, &loss, &error) == MW_OK)
            MW_PUSH(proof->arena, &candidates, value);
    }
    if (!candidates.count || mw_null_reaches(proof, slot))
        MW_PUSH(proof->arena, &candidates, mw_null());
    return candidates;
}

static size_t common_divisor(size_t a, size_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* Each port goes through its candidates at a pace of its own, and slips by one after each round, so that many
 * combinations are met in few tries. */
static size_t place_in(size_t count, size_t port, size_t attempt)
{
    size_t pace = port + 1;
    while (common_divisor(pace, count) != 1)
        pace++;
    return (attempt * pace + attempt / count * port) % count;
}

static mw_filter_verdict try_candidates(guess *found, size_t named, const mw_upstream_filter *filter)
{
    mw_port_values *row = found->row;
    size_t count = row->count - named, combinations = 1;
    value_list candidates[MAX_PORTS];
    add_usual_seeds(found);
    for (size_t i = 0; i < count; i++) {
        candidates[i] = candidates_for(found, row->items[named + i].slot);
        combinations = MW_MIN(combinations * candidates[i].count, (size_t)MAX_TRIES);
    }
    for (size_t attempt = 0; attempt < combinations && found->proof->logic.budget > 0; attempt++) {
        for (size_t i = 0; i < count; i++)
            row->items[named + i].value = candidates[i].items[place_in(candidates[i].count, i, attempt)];
        if (mw_judge_filter(found->proof, row, filter) == MW_PASSES)
            return MW_PASSES;
    }
    return MW_CANNOT_TELL;
}

mw_filter_verdict mw_guess_passing_values(mw_node_proof *proof, mw_port_values *values,
                                          const mw_upstream_filter *filter)
{
    guess found = {.proof = proof, .row = values};
    size_t named = values->count;
    MW_EACH (term, &filter->terms)
        if (term->test.expr)
            gather(&found, term->test.expr, 0);
    proof->logic.budget -= (int64_t)found.parts;
    for (size_t i = 0; i < MW_MIN(named, (size_t)MAX_SEEDS); i++)
        MW_PUSH(proof->arena, &found.seeds, values->items[i].value);
    mw_filter_verdict verdict = MW_CANNOT_TELL;
    if (!found.has_hidden_parts && values->count == named)
        verdict = mw_judge_filter(proof, values, filter);
    else if (!found.has_hidden_parts && values->count - named <= MAX_PORTS && !mw_are_related(proof, values))
        verdict = try_candidates(&found, named, filter);
    if (verdict != MW_PASSES)
        values->count = named;
    return verdict;
}
