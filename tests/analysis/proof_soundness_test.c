/* No claim about functions, arithmetic and computed ports may be false. Random conditions are held against the real
 * evaluator. Most of their constants are what some row really gives, or next to it, so the rows lie on the boundaries.
 */
#include "tests/support/documents.h"

#include "engine/analysis/proof/proof.h"
#include "engine/analysis/proof/refute.h"
#include "engine/expr/functions/letters.h"
#include "engine/expr/tree.h"
#include "engine/model/check/check.h"
#include "engine/value/dates/date.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/order/compare.h"

#include <math.h>
#include <stdlib.h>

enum { SEEDS = 400, ROWS = 48, GROUPS = 3, SOURCE_PORTS = 4, PORTS = 6, MAX_PATH = 12, WHOLE_ROWS = 6 };

typedef enum family { NUMBER, TEXT, DATE, FAMILIES } family;

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NINES "9999999999999999999"

/* In a form, N, T and D after a # stand for a term of that family, and n, t and d for a constant. */
static const struct {
    const char *const *types, *const *values, *const *forms;
} families[FAMILIES] = {
    [NUMBER] = {LIST("type='integer'", "type='integer' precision='2'", "type='decimal'", "type='double'",
                     "type='decimal' precision='5' scale='2'", "type='decimal' scale='0'", "type='decimal' scale='14'"),
                LIST("0", "1", "-1", "2", "-2", "3", "-7", "10", "12", "13", "49", "50", "99", "100", "0.5", "-0.5",
                     "0.1", "1.0", "1.005", "1.50", "-2.5", "999.99", "0.30000000000000004", "10.00000000000001",
                     "10.000000000000012", "9007199254740993", "9223372036854775807", "-9223372036854775807",
                     ("0." NINES NINES), (NINES NINES), "0.00000000000000000000000000000000000001"),
                LIST("(#N + #n)", "(#N - #n)", "(#n - #N)", "(#N * #n)", "(#N / #n)", "(#n / #N)", "(#N % #n)",
                     "(#N + 1)", "(#N * 12)", "(-#N)", "(#N + #N)", "(#N - #N)", "(#N * #N)", "(#N / #N)",
                     "TO_INTEGER(#T)", "TO_INTEGER(TO_CHAR(#D, 'MM'))", "DATE_DIFF(#D, #D, 'DD')",
                     "DATE_DIFF(#D, #D, 'MM')", "(#N + $$P)", "MOD(#N, #n)", "MOD(#N, 2)", "MOD(#n, #N)", "ABS(#N)",
                     "SIGN(#N)", "SQRT(#N)", "EXP(#N)", "ROUND(#N)", "ROUND(#N, 2)", "ROUND(#N, -1)", "ROUND(#N, 16)",
                     "ROUND(#N, $$P)", "TRUNC(#N)", "TRUNC(#N, 1)", "CEIL(#N)", "FLOOR(#N)", "TO_INTEGER(#N)",
                     "TO_BIGINT(#N, 1)", "TO_FLOAT(#N)", "TO_DECIMAL(#N, 1)", "TO_DECIMAL(#T)", "LENGTH(#T)",
                     "LENGTH(#N)", "INSTR(#T, #t)", "ASCII(#T)", "IS_NUMBER(#T)", "IS_SPACES(#T)",
                     "IS_DATE(#T, 'YYYY')", "ISNULL(#T)", "INDEXOF(#T, #t, #t)", "INDEXOF(#T, #t, #T, 0)",
                     "INDEXOF(#N, #n, #N)", "GREATEST(#N, #n)", "LEAST(#N, #N, #n)", "DATE_COMPARE(#D, #D)",
                     "DATE_DIFF(#D, #d, 'DD')", "GET_DATE_PART(#D, 'YYYY')", "GET_DATE_PART(#D, 'MM')",
                     "GET_DATE_PART(#D, 'DD')", "GET_DATE_PART(#D, 'HH')", "GET_DATE_PART(#D, 'MS')",
                     "GET_DATE_PART(#D, $$PART)", "GET_DATE_PART(#d, $$PART)", "IIF(#C, #N, #n)", "IIF(#C, #N)",
                     "IIF(#C, #N, NULL)", "IIF(#C, ERROR('no'), #N)", "DECODE(#T, #t, #n, #t, #N)",
                     "DECODE(#N, #n, #N, #N, #n, #n)")},
    [TEXT] = {LIST("type='string'", "type='string' precision='2'", "type='string' precision='3' too-long='cut'"),
              LIST("", " ", "a", "A", "ab", "AB", "Ab", "abc", "B", "BC", "Bob", " a", "a ", "a b", "a-b", "ab c",
                   "007", "0", "12", "-1.5", "2024", "ß", "ẞ", "İ", "ı", "i", "ǅ", "ſ", "Σς", "é", "\u3000a", "ID-a"),
              LIST("UPPER(#T)", "LOWER(#T)", "INITCAP(#T)", "LTRIM(#T)", "RTRIM(#T)", "LTRIM(#T, #t)", "RTRIM(#T, #t)",
                   "RTRIM(#T, #T)", "SUBSTR(#T, 1, 1)", "SUBSTR(#T, 0, 2)", "SUBSTR(#T, 2)", "SUBSTR(#T, 1)",
                   "SUBSTR(#T, -2)", "SUBSTR(#T, -2, 1)", "SUBSTR(#T, 2, 2)", "SUBSTR(#T, 1, $$P)", "SUBSTR(#T, #N, 1)",
                   "LPAD(#T, 3, '0')", "RPAD(#T, 2)", "LPAD(#T, 3, #T)", "LPAD(#T, -1)", "RPAD(#T, $$P)", "REVERSE(#T)",
                   "CHR(#N)", "MD5(#T)", "SOUNDEX(#T)", "REPLACECHR(0, #T, #t, NULL)", "REPLACECHR(1, #T, #t, #t)",
                   "REPLACECHR(0, #T, #t, #t)", "REPLACECHR(1, #t, #T, #T)", "REPLACESTR(1, #T, #t, #t)", "(#t || #T)",
                   "(#T || #t)", "(#T || #t || #T)", "(#T || #T)", "CONCAT(CONCAT(#t, #T), #N)", "TO_CHAR(#N)",
                   "TO_CHAR(#D)", "TO_CHAR(#D, 'MM')", "TO_CHAR(#D, 'YYYY')", "TO_CHAR(#D, 'YY')", "TO_CHAR(#D, 'DY')",
                   "TO_CHAR(#D, 'YYYY-MM-DD')", "TO_CHAR(#D, 'YYYYDD')", "SUBSTR(TO_CHAR(#D, 'YYYYMMDD'), 5, 2)",
                   "REPLACESTR(0, #T, #t, #T)", "TO_CHAR(#D, 'MONTH DD')", "TO_CHAR(#D, 'HH12 AM, DAY')",
                   "TO_CHAR(#D, 'Q W WW D DDD SSSSS HH24MISS')", "TO_CHAR(#D, $$PART)", "GREATEST(#T, #t)",
                   "LEAST(#T, #T, 0)", "CHOOSE(#N, #t, #T)", "IIF(#C, #T, #t)", "DECODE(TRUE, #C, #T, #C, #t)")},
    [DATE] = {LIST("type='date'", "type='datetime'"),
              LIST("2024-01-31", "2024-01-30 23:00:00", "2024-01-31 01:00:00", "2024-02-29", "2024-02-01", "2023-12-31",
                   "2023-12-31 23:59:59.999999999", "2024-01-01", "2024-12-31 12:00:00", "2024-03-15 11:59:30.5",
                   "0001-01-01", "9999-12-31"),
              LIST("TRUNC(#D)", "TRUNC(#D, 'MM')", "TRUNC(#D, 'HH')", "TRUNC(#D, $$PART)", "ROUND(#D)",
                   "ROUND(#D, 'MM')", "ROUND(#D, 'YYYY')", "LAST_DAY(#D)", "ADD_TO_DATE(#D, 'DD', 1)",
                   "ADD_TO_DATE(#D, 'MM', 1)", "ADD_TO_DATE(#D, 'HH', -1)", "ADD_TO_DATE(#D, 'YYYY', -1)",
                   "ADD_TO_DATE(#D, 'DD', #N)", "ADD_TO_DATE(#D, $$PART, 1)", "SET_DATE_PART(#D, 'DD', 1)",
                   "TO_DATE(#T, 'YYYY')", "GREATEST(#D, #D)", "IIF(#C, #D, #d)")},
};

#define DATE_FORMAT "YYYY-MM-DD HH24:MI:SS.NS"

/* A row as the run leaves it. */
typedef struct row {
    mw_value *slots;
    bool is_computed, arrives, is_routed; /* it got through the Expression, the Filter, and the Router's conditions */
    unsigned meets;
} row;

typedef struct experiment {
    uint64_t seed, first_seed;
    mw_arena arena;
    const char *arithmetic, *source, *link, *outputs, *filter, *groups;
    bool stops_at_first;
    family family_of[PORTS];
    size_t usable_ports;
    const char *last_term[FAMILIES];
    mw_value inputs[ROWS][SOURCE_PORTS];
    mw_plan *plan; /* that is run; the one that is proved has other values for its parameters */
    mw_plan *proved;
    row rows[ROWS];
} experiment;

static size_t pick(experiment *e, size_t bound)
{
    return random_below(&e->seed, bound);
}

static const char *pick_from(experiment *e, const char *const *list)
{
    size_t count = 0;
    while (list[count])
        count++;
    return list[pick(e, MW_MAX(count, (size_t)1))];
}

static const char *mapping_text(experiment *e, const char *parameters)
{
    return mw_printf(&e->arena,
                     "<mapping format='1' arithmetic='%s' date-format='" DATE_FORMAT
                     "'>%s\n<source name='s' file='s'>%s</source>\n"
                     "<expression name='e'><input from='s'><port name='a'/><port name='b'/><port name='c'/>"
                     "<port name='d' from='z' %s/></input>%s</expression>\n"
                     "<filter name='f'><input from='e'/><condition><![CDATA[%s]]></condition></filter>\n"
                     "<router name='r' match='%s'><input from='f'/>\n%s</router></mapping>",
                     e->arithmetic, parameters, e->source, e->link, e->outputs, e->filter,
                     e->stops_at_first ? "first" : "all", e->groups);
}

#define PARAMETERS(number, part)                                                                                       \
    "<parameter name='P' type='integer'>" number "</parameter><parameter name='PART'>" part "</parameter>"

static mw_plan *plan_with(experiment *e, const char *parameters)
{
    mw_document *document = document_of(mapping_text(e, parameters));
    mw_plan *plan = mw_check(document, NULL, MW_TO_VALIDATE);
    mw_document_release(document);
    return plan;
}

static void expect(experiment *e, bool holds, const char *claim, const row *against)
{
    if (holds)
        return;
    const mw_ports *ports = &mw_plan_node(e->plan, "s")->outputs.items[0]->ports;
    print_error("%s\n", mapping_text(e, ""));
    MW_EACH (port, ports)
        print_error(
            "%s = '%.*s'\n", (*port)->name,
            MW_STR_ARG(mw_value_text(&against->slots[(*port)->slot], &e->plan->environment.settings, &e->arena)));
    fail_msg("seed %ju: false claim: %s", (uintmax_t)e->first_seed, claim);
}

static bool evaluate(experiment *e, const mw_expr *expr, const row *at, mw_value *result)
{
    mw_eval eval = {.slots = at->slots, .scratch = &e->arena, .settings = &e->plan->environment.settings};
    bool is_done = mw_expr_eval(expr, &eval, result) == MW_OK;
    mw_eval_free(&eval);
    return is_done;
}

static bool store(experiment *e, const mw_port *port, mw_value *value)
{
    mw_loss loss;
    mw_error error;
    return !port ||
           mw_convert(value, &port->datatype, &e->plan->environment.settings, &e->arena, &loss, &error) == MW_OK;
}

/* `given` has, by slot, values that stand in for what would be read or computed; or is NULL. */
static bool run_steps(experiment *e, const char *node, row *at, const mw_value *const *given)
{
    MW_EACH (step, &mw_plan_node(e->plan, node)->inputs.items[0]->stream->steps) {
        mw_value value = at->slots[step->from];
        if (given && given[step->slot])
            value = *given[step->slot];
        else if ((step->expr && !evaluate(e, step->expr, at, &value)) || !store(e, step->convert_to, &value))
            return false;
        at->slots[step->slot] = value;
    }
    return true;
}

static row run_row(experiment *e, const mw_value *inputs, const mw_value *const *given)
{
    row made = {.slots = MW_NEW_ARRAY(&e->arena, mw_value, e->plan->slot_count)};
    for (size_t i = 0; i < SOURCE_PORTS; i++) {
        uint32_t slot = mw_plan_node(e->plan, "s")->outputs.items[0]->ports.items[i]->slot;
        made.slots[slot] = given && given[slot] ? *given[slot] : inputs[i];
    }
    made.is_computed = run_steps(e, "f", &made, given);
    made.arrives =
        made.is_computed && mw_is_true(&made.slots[mw_plan_node(e->plan, "f")->outputs.items[0]->condition_slot]);
    made.is_routed = made.is_computed && run_steps(e, "r", &made, given);
    MW_EACH (group, &mw_plan_node(e->plan, "r")->outputs)
        if (made.is_routed && (*group)->condition)
            made.meets |= (unsigned)mw_is_true(&made.slots[(*group)->condition_slot]) << (*group)->index;
    return made;
}

static void make_inputs(experiment *e)
{
    for (size_t i = 0; i < SOURCE_PORTS; i++) {
        const mw_port *port = mw_plan_node(e->plan, "s")->outputs.items[0]->ports.items[i];
        for (size_t r = 0; r < ROWS; r++) {
            mw_value value = mw_string(mw_str_of(pick_from(e, families[e->family_of[i]].values)));
            if (pick(e, 10) && store(e, port, &value))
                e->inputs[r][i] = mw_value_copy(&e->arena, &value);
        }
    }
}

/* False when the mapping so far is not valid, as when a constant part overflows. */
static bool run_mapping(experiment *e)
{
    bool is_first = !e->plan;
    if (e->plan)
        mw_plan_free(e->plan);
    e->plan = plan_with(e, PARAMETERS("1", "HH"));
    if (e->plan->diags.errors)
        return false;
    if (is_first)
        make_inputs(e);
    for (size_t r = 0; r < ROWS; r++)
        e->rows[r] = run_row(e, e->inputs[r], NULL);
    return true;
}

/* Writing conditions */

static const char *any_constant(experiment *e, family of)
{
    static const char *const forms[] = {[NUMBER] = "(%s)", [TEXT] = "'%s'", [DATE] = "TO_DATE('%s')"};
    const char *form = forms[of], *gap = strchr(form, '%');
    return mw_printf(&e->arena, "%.*s%s%s", (int)(gap - form), form, pick_from(e, families[of].values), gap + 2);
}

static const char *any_condition(experiment *e, size_t depth);

static const char *any_port(experiment *e, family of)
{
    /* Mostly the same one, so that the tests bear on one another. */
    for (size_t start = pick(e, 3) ? e->first_seed % e->usable_ports : pick(e, e->usable_ports), i = 0;
         i < e->usable_ports; i++)
        if (e->family_of[(start + i) % e->usable_ports] == of)
            return mw_printf(&e->arena, "%c", (char)('a' + (start + i) % e->usable_ports));
    return any_constant(e, of);
}

static const char *any_term(experiment *e, family of, size_t depth)
{
    if (!depth)
        return any_port(e, of);
    mw_buf text = {0};
    for (const char *form = pick_from(e, families[of].forms); *form; form++) {
        if (*form != '#') {
            mw_buf_add_byte(&text, *form);
            continue;
        }
        char letter = *++form;
        family inner = strchr("Nn", letter) ? NUMBER : strchr("Tt", letter) ? TEXT : DATE;
        mw_buf_add_text(&text, letter == 'C'   ? any_condition(e, 0)
                               : letter >= 'a' ? any_constant(e, inner)
                                               : any_term(e, inner, pick(e, depth)));
    }
    return mw_buf_finish(&text, &e->arena);
}

static void nudge(mw_value *value, int direction)
{
    mw_value step = mw_decimal(direction, value->scale);
    mw_error error;
    if (value->type == MW_DOUBLE)
        value->real = nextafter(value->real, direction * HUGE_VAL);
    else if (mw_type_is_date(value->type))
        mw_date_add(value->date, value->type == MW_DATE ? MW_DAY : MW_NANOSECOND, direction, &value->date);
    else if (mw_type_is_numeric(value->type) && mw_add(value, &step, &step, &error) == MW_OK)
        *value = step;
}

/* What the term gives on one of the first rows, which several terms so come to share. */
static const char *constant_near(experiment *e, const char *term, family of)
{
    mw_diags diags = {.arena = &e->arena};
    const mw_expr *expr = mw_expr_compile(&e->arena, term, mw_plan_node(e->plan, "f")->scope, (mw_place){0}, &diags);
    const row *at = &e->rows[pick(e, 3)];
    mw_value value;
    if (!expr || !pick(e, 5) || !evaluate(e, expr, at, &value) || mw_is_null(&value))
        return any_constant(e, of);
    if (!pick(e, 4))
        nudge(&value, pick(e, 2) ? 1 : -1);
    if (value.type == MW_DOUBLE)
        return mw_printf(&e->arena, "TO_FLOAT('%.17g')", value.real);
    mw_str text = mw_value_text(&value, &e->plan->environment.settings, &e->arena);
    for (size_t i = 0; i < text.size; i++)
        if ((unsigned char)text.data[i] < ' ' || text.data[i] == '\'')
            return any_constant(e, of);
    return mw_printf(&e->arena, of == NUMBER ? "(%.*s)" : of == TEXT ? "'%.*s'" : "TO_DATE('%.*s')", MW_STR_ARG(text));
}

static const char *any_test(experiment *e, size_t depth)
{
    family of = e->family_of[pick(e, 3) ? e->first_seed % e->usable_ports : pick(e, e->usable_ports)];
    const char *term = e->last_term[of] && !pick(e, 5) ? e->last_term[of] : any_term(e, of, pick(e, depth + 1));
    const char *op = pick_from(e, LIST("=", "=", "=", "<>", "<", "<=", ">", ">="));
    e->last_term[of] = strlen(term) < 100 ? term : NULL;
    size_t form = pick(e, 12);
    if (form == 0)
        return mw_printf(&e->arena, "ISNULL(%s)", term);
    if (form <= 2)
        return mw_printf(&e->arena, "%s %s %s", term, op, any_term(e, of, pick(e, 3) ? 0 : depth / 2));
    const char *constant = constant_near(e, term, of);
    if (form == 3)
        return mw_printf(&e->arena, "IN(%s, %s, %s%s)", term, constant, any_constant(e, of),
                         of == TEXT && pick(e, 2) ? ", 0" : "");
    return mw_printf(&e->arena, "%s %s %s", term, op, constant);
}

static const char *any_condition(experiment *e, size_t depth)
{
    const char *text = any_test(e, depth ? 3 : 0);
    for (size_t more = depth ? pick(e, 3) : 0; more; more--) {
        const char *word = pick_from(e, LIST("AND", "AND", "AND", "OR", "AND NOT"));
        text = mw_printf(&e->arena, "(%s) %s (%s)", text, word, any_test(e, 2));
    }
    return text;
}

static bool write_mapping(experiment *e)
{
    e->arithmetic = pick(e, 2) ? "exact" : "double";
    e->stops_at_first = !pick(e, 3);
    e->source = e->outputs = "";
    e->filter = "TRUE";
    e->groups = "<group name='g0'><condition>TRUE</condition></group>";
    family favourite = (family)pick(e, FAMILIES);
    for (size_t i = 0; i < PORTS; i++)
        e->family_of[i] = i < FAMILIES ? (family)i : favourite;
    for (e->usable_ports = 0; e->usable_ports < SOURCE_PORTS; e->usable_ports++)
        e->source = mw_printf(&e->arena, "%s<port name='%c' %s/>", e->source, "abcz"[e->usable_ports],
                              pick_from(e, families[e->family_of[e->usable_ports]].types));
    e->link = pick(e, 2) ? pick_from(e, families[favourite].types) : "";
    run_mapping(e);
    for (size_t i = SOURCE_PORTS; i < PORTS; i++) {
        const char *type = pick(e, 3) ? pick_from(e, families[favourite].types) : "";
        family given = favourite == TEXT || !*type ? favourite : pick(e, 8) ? favourite : TEXT;
        e->outputs = mw_printf(&e->arena, "%s<output name='%c' %s><![CDATA[%s]]></output>", e->outputs, (char)('a' + i),
                               type, any_term(e, given, pick(e, 3)));
    }
    if (!run_mapping(e))
        return false;
    e->usable_ports = PORTS;
    e->filter = pick(e, 2) ? "TRUE" : any_condition(e, 1);
    e->groups = "";
    for (size_t i = 0; i < GROUPS; i++)
        e->groups = mw_printf(&e->arena, "%s<group name='g%zu'><condition><![CDATA[%s]]></condition></group>\n",
                              e->groups, i, any_condition(e, 1));
    return run_mapping(e);
}

/* Checking claims */

static bool has_null_part(experiment *e, const mw_expr *expr, const row *at)
{
    mw_value value;
    bool has_null = !expr->constant && (!evaluate(e, expr, at, &value) || mw_is_null(&value));
    for (size_t i = 0; i < expr->child_count && !has_null; i++)
        has_null = has_null_part(e, expr->children[i], at);
    return has_null;
}

static bool leaves_by(const experiment *e, const row *at, size_t group)
{
    unsigned earlier = e->stops_at_first || group == GROUPS ? (1U << group) - 1 : 0;
    return at->arrives && at->is_routed && !(at->meets & earlier) && (group == GROUPS || at->meets >> group & 1);
}

static void check_warning(experiment *e, const mw_diag *diag, size_t group)
{
    const mw_expr *condition = mw_plan_node(e->plan, "r")->outputs.items[group]->condition;
    for (const row *at = e->rows; at < e->rows + ROWS; at++) {
        bool meets = at->meets >> group & 1;
        if (strcmp(diag->code, "never-true") == 0)
            expect(e, !meets || (!at->arrives && strstr(diag->message, "of the rows from")), diag->message, at);
        else if (strcmp(diag->code, "shadowed") == 0)
            expect(e, !leaves_by(e, at, group), diag->message, at);
        else if (strcmp(diag->code, "always-true") == 0)
            expect(e,
                   meets || !at->is_routed || (strstr(diag->message, " in which ") && has_null_part(e, condition, at)),
                   diag->message, at);
    }
}

/* False when a value is shortened or escaped, and so cannot be read back. */
static bool read_example(experiment *e, const char *message, const mw_value **given)
{
    if (strpbrk(message, "\\") || strstr(message, "…") || strstr(message, "..."))
        return false;
    for (const char *at = message + strlen("a row with "); at[1] == ' ' && at[2] == '='; at += strlen(", ")) {
        const mw_node *node = mw_plan_node(e->plan, at[0] == 'z' ? "s" : "f");
        const mw_port *port = mw_ports_find(&node->outputs.items[0]->ports, (char[]){at[0], 0});
        at += strlen("a = ");
        bool is_text = *at == '\'';
        size_t size = is_text ? strcspn(at + 1, "'") + 2 : strspn(at, "0123456789-+.:eENUL");
        if (mw_type_is_date(port->type) && at[size] == ' ' && at[size + 3] == ':')
            size += 1 + strspn(at + size + 1, "0123456789.:");
        mw_value *value = MW_NEW(&e->arena, mw_value);
        if (*at != 'N')
            *value = mw_string(is_text ? (mw_str){at + 1, size - 2} : (mw_str){at, size});
        if (port->type == MW_DOUBLE && *at != 'N')
            *value = mw_double(strtod(at, NULL));
        else if (!store(e, port, value))
            return false;
        given[port->slot] = value;
        at += size;
        if (*at != ',')
            return *at == ' ';
    }
    return false;
}

/* It must pass the Filter and go where it is said to, whatever the ports that it leaves out are. */
static bool check_example(experiment *e, const mw_diag *diag, size_t group)
{
    const mw_value **given = MW_NEW_ARRAY(&e->arena, const mw_value *, e->plan->slot_count);
    const char *other = strstr(diag->message, " goes to both g");
    unsigned wanted = other ? 1U << group | 1U << (other[strlen(" goes to both g")] - '0') : 0;
    if (!read_example(e, diag->message, given))
        return false;
    bool must_arrive = !strstr(diag->message, " that passes ") && !strstr(e->filter, "$$") && !strstr(e->outputs, "$$");
    for (size_t r = 0; r < ROWS; r += 4) {
        row at = run_row(e, e->inputs[r], given);
        expect(e, !at.is_computed || at.arrives || !must_arrive, diag->message, &at);
        expect(e, !at.is_routed || (other ? at.meets & wanted : at.meets) == wanted, diag->message, &at);
    }
    return true;
}

/* The premises as they are in each of the two plans. */
typedef struct path {
    mw_premise proved[MAX_PATH], run[MAX_PATH];
    size_t count;
} path;

static bool meets_premises(experiment *e, const path *way, const row *at)
{
    for (const mw_premise *premise = way->run; premise < way->run + way->count; premise++) {
        mw_value value;
        if (!evaluate(e, premise->expr, at, &value) || mw_is_true(&value) == premise->is_denied)
            return false;
    }
    return true;
}

static path with_premise(path way, const mw_expr *proved, const mw_expr *run, bool is_denied)
{
    way.proved[way.count] = (mw_premise){.expr = proved, .is_denied = is_denied};
    way.run[way.count++] = (mw_premise){.expr = run, .is_denied = is_denied};
    return way;
}

/* Asks about both sides of a condition of the Router, and of each term of it on the way that leads there. */
static size_t check_sides(experiment *e, mw_refuter *refuter, path way, const mw_expr *proved, const mw_expr *run)
{
    size_t refuted = 0;
    for (int is_denied = 0; is_denied <= 1; is_denied++) {
        path side = with_premise(way, proved, run, is_denied);
        const char *why =
            mw_refute(refuter, mw_plan_node(e->proved, "r")->inputs.items[0]->stream, side.proved, side.count);
        for (const row *at = e->rows; why && at < e->rows + ROWS; at++)
            expect(e, !at->arrives || !meets_premises(e, &side, at), why, at);
        refuted += why != NULL;
    }
    if (proved->op != MW_OP_AND && proved->op != MW_OP_OR)
        return refuted;
    way = with_premise(way, proved->children[0], run->children[0], proved->op == MW_OP_OR);
    return refuted + check_sides(e, refuter, way, proved->children[1], run->children[1]);
}

static void add_outcomes(experiment *e, path *way, const mw_expr *proved, const mw_expr *run, const row *at)
{
    mw_value value;
    bool is_junction = proved->op == MW_OP_AND || proved->op == MW_OP_OR;
    for (size_t i = 0; is_junction && i < proved->child_count; i++)
        add_outcomes(e, way, proved->children[i], run->children[i], at);
    if (!is_junction && evaluate(e, run, at, &value))
        *way = with_premise(*way, proved, run, !mw_is_true(&value));
}

/* The sharpest question: all the tests coming out as they do for a real row. */
static void check_whole_row(experiment *e, mw_refuter *refuter, const row *at)
{
    const mw_node *router = mw_plan_node(e->proved, "r");
    path way = {0};
    for (size_t i = 0; i < GROUPS; i++)
        add_outcomes(e, &way, router->outputs.items[i]->condition,
                     mw_plan_node(e->plan, "r")->outputs.items[i]->condition, at);
    const char *why = mw_refute(refuter, router->inputs.items[0]->stream, way.proved, way.count);
    expect(e, !why, why, at);
}

static size_t check_refutations(experiment *e)
{
    mw_refuter *refuter = mw_refuter_new(&e->arena, e->proved);
    size_t refuted = 0, chosen = pick(e, GROUPS);
    for (size_t r = 0, asked = 0; r < ROWS && asked < WHOLE_ROWS; r++)
        if (e->rows[r].arrives) {
            check_whole_row(e, refuter, &e->rows[r]);
            asked++;
        }
    MW_EACH (group, &mw_plan_node(e->proved, "r")->outputs) {
        const char *why = mw_refute(refuter, (*group)->stream, NULL, 0);
        for (const row *at = e->rows; why && at < e->rows + ROWS; at++)
            expect(e, !leaves_by(e, at, (*group)->index), why, at);
        if ((*group)->index == chosen)
            refuted += check_sides(e, refuter, (path){0}, (*group)->condition,
                                   mw_plan_node(e->plan, "r")->outputs.items[chosen]->condition);
    }
    return refuted;
}

typedef struct tally {
    size_t warnings, examples, refutations;
} tally;

static void check_claims(experiment *e, tally *seen)
{
    mw_prove(e->proved, MW_NOTE);
    MW_EACH (each, &e->proved->diags.list) {
        const mw_diag *diag = *each;
        const char *at = diag->place.path ?: "";
        size_t group = strncmp(at, "r.g", 3) == 0 ? (size_t)(at[3] - '0') : GROUPS;
        if (strncmp(diag->message, "a row with ", strlen("a row with ")) == 0) {
            seen->examples += check_example(e, diag, group);
        } else if (group < GROUPS && strcmp(diag->code, "unconnected") != 0) {
            check_warning(e, diag, group);
            seen->warnings++;
        }
    }
    seen->refutations += check_refutations(e);
}

static void no_row_contradicts_a_claim(void **state)
{
    (void)state;
    tally seen = {0};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        experiment e = {.seed = seed, .first_seed = seed};
        if (write_mapping(&e)) {
            e.proved = plan_with(&e, PARAMETERS("2", "MM"));
            if (!e.proved->diags.errors)
                check_claims(&e, &seen);
            mw_plan_free(e.proved);
        }
        mw_plan_free(e.plan);
        mw_arena_free(&e.arena);
    }
    assert_true(seen.warnings > SEEDS / 10 && seen.examples > SEEDS / 10 && seen.refutations > SEEDS / 10);
}

/* The proofs about letter case rest on these, for whichever version of Unicode the system has. */
static void changing_case_twice_is_changing_it_once(void **state)
{
    (void)state;
    enum { PAST_THE_LAST_CASED_LETTER = 0x20000 };
    for (int32_t each = 0; each < PAST_THE_LAST_CASED_LETTER; each++) {
        int32_t upper = mw_upper(each), lower = mw_lower(each);
        if (mw_upper(upper) != upper || mw_lower(lower) != lower || mw_caseless(upper) != mw_caseless(each) ||
            mw_caseless(lower) != mw_caseless(each))
            fail_msg("U+%04X", (unsigned)each);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_row_contradicts_a_claim),
                                       cmocka_unit_test(changing_case_twice_is_changing_it_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
