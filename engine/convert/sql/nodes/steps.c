/* The steps of a stream, each of which adds a column. */
#include "engine/convert/sql/nodes/nodes.h"

void mw_sql_fill(mw_sql *g, uint32_t slot, const char *name, mw_sql_term term)
{
    term.sql = term.type == MW_NULL ? NULL : mw_sql_add_column(g, name, term.sql);
    g->slots[slot] = term;
}

static mw_sql_term converted(mw_sql *g, const mw_step *step, mw_sql_term term)
{
    return step->convert_to ? mw_sql_convert(g, term, step->convert_to->datatype, step->convert_to) : term;
}

/* The value of `other` where the test holds, and otherwise the term. */
static mw_sql_term replaced(mw_sql *g, const mw_step *step, mw_sql_term term, const char *test, const mw_expr *other)
{
    mw_sql_only_where(g, test);
    mw_sql_term terms[] = {term, converted(g, step, mw_sql_expression(g, other))};
    g->where = NULL;
    term = mw_sql_unify(g, terms, MW_COUNT(terms), step->convert_to->type);
    term.sql = MW_SQL(g, "CASE WHEN $1 THEN $2 ELSE $3 END", test, terms[1].sql, terms[0].sql);
    return term;
}

/* NULL when the step can have none. */
static const char *test_for_row_errors(mw_sql *g)
{
    mw_strings conditions = {0};
    MW_EACH (check, &g->checks)
        if (check->fault == MW_SQL_ROW_ERROR)
            MW_PUSH(g->arena, &conditions, MW_SQL(g, "($1)", check->condition));
    return conditions.count ? MW_SQL_BIND(g, "(($1) IS TRUE)", mw_sql_list(g, &conditions, " OR ")) : NULL;
}

static mw_sql_term value_of(mw_sql *g, const mw_step *step)
{
    const mw_port *port = step->convert_to;
    if (!step->expr)
        return mw_sql_slot(g, step->from);
    return port && mw_applies_scale(&port->datatype, &g->plan->environment.settings)
               ? mw_sql_to_be_rounded(g, step->expr, port->datatype.scale)
               : mw_sql_expression(g, step->expr);
}

void mw_sql_step(mw_sql *g, const mw_step *step)
{
    if (step->recalls) {
        mw_sql_refuse(g, "the variable is read before it is set, and so depends on the previous row");
        return;
    }
    mw_sql_term given = value_of(g, step);
    mw_sql_term term = converted(g, step, given);
    if (step->if_null)
        term = replaced(g, step, term, MW_SQL(g, "($1 IS NULL)", given.sql), step->if_null);
    const char *has_failed = step->if_error ? test_for_row_errors(g) : NULL;
    if (has_failed) {
        mw_sql_settle_checks(g, true);
        term = replaced(g, step, term, has_failed, step->if_error);
    }
    mw_sql_settle_checks(g, false);
    mw_sql_fill(g, step->slot, step->name,
                g->is_condition[step->slot] ? mw_sql_test(mw_sql_truth(g, term)) : mw_sql_value(g, term));
}

static void draw_number(mw_sql *g, const mw_step *step)
{
    const mw_element *element = step->node->element;
    size_t links = 0;
    MW_EACH (stream, &g->plan->streams)
        MW_EACH (other, &(*stream)->steps)
            links += other->node == step->node;
    if (!mw_get_bool(element, "reset"))
        mw_sql_refuse(g, "the sequence continues from run to run, which needs saved state; set reset");
    else if (links > 1 || mw_given(element, "end") || mw_get_bool(element, "cycle") ||
             !mw_name_equal(mw_get(element, "ports"), "nextval"))
        mw_sql_refuse(g, "a sequence is translated only with one link, and no end, cycle or CURRVAL");
    mw_sql_fill(g, step->slot, "NEXTVAL",
                mw_sql_of(MW_INTEGER, MW_SQL(g, "($1 + (CAST(@nth(ORDER BY `_row`) AS BIGINT) - 1) * $2)",
                                             mw_sql_number(g, mw_get_int(element, "start")),
                                             mw_sql_number(g, mw_get_int(element, "increment")))));
}

const mw_sql_kind mw_sql_expression_kind = {
    .element = {.tag = "expression", MW_SQL_CHILDREN(&mw_sql_input, &mw_sql_dynamic, &mw_sql_variable, &mw_sql_output)},
    .limits = "no variable that reads the previous row",
};

const mw_sql_kind mw_sql_sequence = {
    .element = {.tag = "sequence",
                .translated = "start increment end cycle reset ports",
                .ignored = MW_SQL_REASONS({"cycle-start", "it goes with cycle, which is refused"})},
    .limits = "with `reset`, one link, and no `end`, `cycle` or `CURRVAL`",
    .run = draw_number,
};

/* The plan has a mapplet's nodes in its place, and steps that convert at its edges. */
const mw_sql_kind mw_sql_mapplet = {
    .element = {.tag = "mapplet", .translated = "file", MW_SQL_CHILDREN(&mw_sql_input)},
};

const mw_sql_kind mw_sql_mapplet_input = {
    .element = {.tag = "mapplet-input",
                .translated = "ports",
                MW_SQL_CHILDREN(
                    &(const mw_sql_element){.tag = "port", .translated = MW_SQL_DATATYPE " convert required"})},
};

const mw_sql_kind mw_sql_mapplet_output = {
    .element = {.tag = "mapplet-output", MW_SQL_CHILDREN(&mw_sql_input)},
};
