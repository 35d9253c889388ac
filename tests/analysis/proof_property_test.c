/* The proofs against brute force. Random conditions are run by the evaluator on every row of a grid, which has a value
 * from each stretch that their constants can tell apart. */
#include "tests/support/documents.h"

#include "engine/analysis/proof/proof.h"
#include "engine/model/check/check.h"
#include "engine/value/order/compare.h"

enum { MAX_PORTS = 3, MAX_GROUPS = 4, MAX_VALUES = 24, MAX_DEPTH = 3, TRIALS = 4000 };

typedef struct family {
    const char *constants[12];    /* as in a condition */
    const char *grid[MAX_VALUES]; /* the first equals no constant */
    const char *wrapper;          /* a function that proofs know nothing of */
} family;

#define DAY(text) "TO_DATE('2024-01-" text "')"

static const family numbers = {.constants = {"2e0", "-1", "0", "0.5", "0.55", "1", "1.0", "2", "9", "9.9", "10"},
                               .grid = {"5",
                                        "-2",
                                        "-1",
                                        "-0.5",
                                        "0",
                                        "0.2",
                                        "0.5",
                                        "0.52",
                                        "0.55",
                                        "0.7",
                                        "1",
                                        "1.5",
                                        "1.99999999999999999999",
                                        "2",
                                        "2.00000000000000000001",
                                        "9",
                                        "9.5",
                                        "9.9",
                                        "9.95",
                                        "10",
                                        "11"},
                               .wrapper = "ABS"};
static const family texts = {
    .constants = {"'b'", "''", "'a'", "'A'", "'ab'", "'a!'", "'b'"},
    .grid = {"c", "", " ", "A", "A!", "AB", "B", "C", "a", "a ", "a!", "aB", "aa", "ab", "ac", "b"},
    .wrapper = "UPPER"};
static const family dates = {.constants = {DAY("04"), DAY("01"), DAY("02"), DAY("02 12:00:00"), DAY("04")},
                             .grid = {"2024-01-05", "2023-12-31", "2024-01-01", "2024-01-01 06:00:00", "2024-01-02",
                                      "2024-01-02 06:00:00", "2024-01-02 12:00:00", "2024-01-03", "2024-01-04"},
                             .wrapper = "LAST_DAY"};

static const struct port_type {
    const char *attributes;
    const family *family;
} port_types[] = {
    {"type='integer'", &numbers}, {"type='integer' precision='1'", &numbers},
    {"type='decimal'", &numbers}, {"type='decimal' precision='2' scale='1'", &numbers},
    {"type='double'", &numbers},  {"type='string'", &texts},
    {"type='date'", &dates},      {"type='string' precision='1'", &texts},
    {"type='datetime'", &dates},
};

typedef struct port {
    const family *family;
    const mw_port *planned;
    mw_value values[MAX_VALUES + 1]; /* the last is NULL */
    size_t count, stride;
    bool is_ordered, is_cut; /* by some comparison with a constant */
} port;

typedef enum shape { ROUTER, FIRST_MATCH, MAP, FILTER, SHAPES } shape;

typedef struct trial {
    uint64_t seed;
    mw_arena arena;
    mw_buf xml;
    shape shape;
    bool may_stray; /* out of the fragment, where a proof may be missed but not false */
    port ports[MAX_PORTS];
    size_t port_count, group_count, row_count;
    unsigned compared[MAX_GROUPS]; /* a bit for each port */

    mw_plan *plan;
    const mw_node *node;
    mw_value *slots;
    unsigned *meets;  /* by row, a bit for each group */
    unsigned suspect; /* the groups with a warning */
} trial;

static size_t pick(trial *t, size_t bound)
{
    return random_below(&t->seed, bound);
}

/* A list skips the first, which would make a double of every number in it. */
static const char *pick_constant(trial *t, port *subject, size_t skipped)
{
    size_t count = 0;
    while (subject->family->constants[count])
        count++;
    if (!pick(t, 40))
        return "NULL";
    subject->is_cut = true;
    return subject->family->constants[skipped + pick(t, count - skipped)];
}

static void add_stray(trial *t, size_t group, char name, const char *op)
{
    port *subject = &t->ports[name - 'a'];
    size_t other = pick(t, t->port_count);
    t->compared[group] = UINT32_MAX;
    if (t->ports[other].family == subject->family && pick(t, 2))
        mw_buf_printf(&t->xml, "%c %s %c", name, op, (char)('a' + other));
    else if (pick(t, 2))
        mw_buf_printf(&t->xml, "%s(%c)", subject->family->wrapper, name);
    else
        mw_buf_printf(&t->xml, "IIF(ISNULL(%c), %s, %c)", (char)('a' + other), subject->family->constants[1], name);
    if (t->xml.data[t->xml.size - 1] == ')')
        mw_buf_printf(&t->xml, " %s %s", op, pick_constant(t, subject, 0));
}

static void add_atom(trial *t, size_t group)
{
    static const char *const operators[] = {"=", "<>", "<", "<=", ">", ">="};
    size_t index = pick(t, t->port_count), form = pick(t, 10), op = pick(t, MW_COUNT(operators));
    port *subject = &t->ports[index];
    char name = (char)('a' + index);
    if (form == 0) {
        mw_buf_printf(&t->xml, "ISNULL(%c)", name);
        return;
    }
    t->compared[group] |= 1U << index;
    if (form <= 2) {
        mw_buf_printf(&t->xml, "IN(%c", name);
        for (size_t items = 1 + pick(t, 3); items; items--)
            mw_buf_printf(&t->xml, ", %s", pick_constant(t, subject, 1));
        mw_buf_add_text(&t->xml, subject->family == &texts && pick(t, 2) ? ", 0)" : ")");
    } else if (form <= 5 && t->may_stray) {
        add_stray(t, group, name, operators[op]);
    } else {
        const char *constant = pick_constant(t, subject, 0);
        subject->is_ordered |= op >= 2 && strcmp(constant, "NULL") != 0;
        if (pick(t, 4))
            mw_buf_printf(&t->xml, "%c %s %s", name, operators[op], constant);
        else
            mw_buf_printf(&t->xml, "%s %s %c", constant, operators[op], name);
    }
}

static void add_condition(trial *t, size_t group, size_t depth)
{
    size_t form = depth ? pick(t, 7) : 0;
    mw_buf_add_text(&t->xml, form == 2 ? "NOT (" : "(");
    if (form < 2)
        add_atom(t, group);
    else
        add_condition(t, group, depth - 1);
    for (size_t more = form > 2 ? 1 + !pick(t, 4) : 0; more; more--) {
        mw_buf_add_text(&t->xml, form % 2 ? " AND " : " OR ");
        add_condition(t, group, depth - 1);
    }
    mw_buf_add_byte(&t->xml, ')');
}

static void write_mapping(trial *t)
{
    static const char *const tags[] = {
        [ROUTER] = "router", [FIRST_MATCH] = "router", [MAP] = "map", [FILTER] = "filter"};
    mw_buf_printf(&t->xml,
                  "<mapping format='1' arithmetic='%s' date-format='YYYY-MM-DD HH24:MI:SS'><source name='s' file='s'>",
                  pick(t, 3) ? "exact" : "double");
    for (size_t i = 0; i < t->port_count; i++) {
        const struct port_type *type = &port_types[pick(t, MW_COUNT(port_types))];
        t->ports[i].family = type->family;
        mw_buf_printf(&t->xml, "<port name='%c' %s/>", (char)('a' + i), type->attributes);
    }
    mw_buf_printf(&t->xml, "</source>\n<%s name='r'%s><input from='s'/>\n", tags[t->shape],
                  t->shape == FIRST_MATCH ? " match='first'" : "");
    for (size_t group = 0; group < t->group_count; group++) {
        if (t->shape != FILTER)
            mw_buf_printf(&t->xml, "<group name='g%zu'>", group);
        mw_buf_add_text(&t->xml, "<condition><![CDATA[");
        add_condition(t, group, pick(t, MAX_DEPTH + 1));
        mw_buf_printf(&t->xml, "]]></condition>%s\n", t->shape == FILTER ? "" : "</group>");
    }
    mw_buf_printf(&t->xml, "</%s></mapping>", tags[t->shape]);
}

static void expect(trial *t, bool holds, const char *fault)
{
    if (!holds)
        fail_msg("%s\n%s\n%s", fault, mw_buf_text(&t->xml), diags_text(&t->plan->diags));
}

static bool store(trial *t, const port *into, mw_str text, mw_value *value)
{
    mw_loss loss;
    mw_error error;
    *value = mw_string(text);
    return mw_convert(value, &into->planned->datatype, &t->plan->environment.settings, &t->arena, &loss, &error) ==
           MW_OK;
}

static size_t index_in(const port *each, size_t row)
{
    return row / each->stride % each->count;
}

static void fill_slots(trial *t, size_t row)
{
    for (const port *each = t->ports; each < t->ports + t->port_count; each++)
        t->slots[each->planned->slot] = each->values[index_in(each, row)];
}

static unsigned evaluate(trial *t)
{
    unsigned meets = 0;
    mw_eval eval = {.slots = t->slots, .scratch = &t->arena, .settings = &t->plan->environment.settings};
    for (size_t group = 0; group < t->group_count; group++) {
        mw_value result;
        expect(t, mw_expr_eval(t->node->outputs.items[group]->condition, &eval, &result) == MW_OK, "a row failed");
        meets |= (unsigned)mw_is_true(&result) << group;
    }
    mw_eval_free(&eval);
    return meets;
}

static void run_grid(trial *t)
{
    t->row_count = 1;
    for (size_t i = 0; i < t->port_count; i++) {
        port *each = &t->ports[i];
        each->planned = t->node->inputs.items[0]->ports.items[i];
        for (const char *const *text = each->family->grid; *text; text++)
            each->count += store(t, each, mw_str_of(*text), &each->values[each->count]);
        each->values[each->count++] = mw_null();
        each->stride = t->row_count;
        t->row_count *= each->count;
    }
    t->slots = MW_NEW_ARRAY(&t->arena, mw_value, t->plan->slot_count);
    t->meets = MW_NEW_ARRAY(&t->arena, unsigned, t->row_count);
    for (size_t row = 0; row < t->row_count; row++) {
        fill_slots(t, row);
        t->meets[row] = evaluate(t);
    }
}

static const mw_diag *said(trial *t, size_t group, const char *code)
{
    const char *path = mw_output_link(&t->arena, t->node->outputs.items[group]);
    MW_EACH (diag, &t->plan->diags.list)
        if (strcmp((*diag)->code, code) == 0 && strcmp((*diag)->place.path, path) == 0)
            return *diag;
    return NULL;
}

static unsigned null_ports(const trial *t, size_t row)
{
    unsigned nulls = 0;
    for (size_t i = 0; i < t->port_count; i++)
        nulls |= (unsigned)(index_in(&t->ports[i], row) == t->ports[i].count - 1) << i;
    return nulls;
}

/* Returns whether it was claimed. */
static bool compare(trial *t, size_t group, const char *code, bool is_so)
{
    bool is_claimed = said(t, group, code) != NULL;
    expect(t, is_so || !is_claimed, mw_printf(&t->arena, "false %s on group %zu", code, group));
    expect(t, !is_so || is_claimed || t->may_stray, mw_printf(&t->arena, "missed %s on group %zu", code, group));
    return is_claimed;
}

static void check_warnings(trial *t, size_t group)
{
    unsigned own = 1U << group, rivals = t->shape == FIRST_MATCH ? (own - 1) & ~t->suspect : 0;
    bool is_met = false, is_failed = false, is_reached = false;
    for (size_t row = 0; row < t->row_count; row++) {
        bool meets = t->meets[row] & own;
        is_met |= meets;
        is_failed |= !meets && !(null_ports(t, row) & t->compared[group]);
        is_reached |= meets && !(t->meets[row] & rivals);
    }
    if (said(t, group, "constant-operand")) {
        expect(t, strstr(mw_buf_text(&t->xml), "NULL") && (is_met || t->may_stray), "false constant-operand");
        t->suspect |= own;
    } else if (compare(t, group, "never-true", !is_met) || compare(t, group, "always-true", !is_failed) ||
               compare(t, group, "shadowed", !is_reached)) {
        t->suspect |= own;
    }
}

/* Puts the message's `PORT = value` into the slots, if it has one. */
static void fill_from_example(trial *t, const char *message, size_t index)
{
    const port *each = &t->ports[index];
    const char *text = strstr(message, mw_printf(&t->arena, " %c = ", (char)('a' + index)));
    if (!text)
        return;
    text += strlen(" a = ");
    const char *verb = strstr(text, " goes") ? strstr(text, " goes") : strstr(text, " matches");
    mw_str spelt = {text, MW_MIN(strcspn(text, ","), (size_t)(verb - text))};
    mw_value *slot = &t->slots[each->planned->slot];
    *slot = mw_null();
    if (*text != 'N')
        expect(t, store(t, each, *text == '\'' ? (mw_str){text + 1, spelt.size - 2} : spelt, slot),
               "the port cannot hold the example");
}

/* The example must hold whatever the ports that it leaves out are. */
static void check_example(trial *t, const char *message, unsigned groups, unsigned wanted)
{
    mw_value given[MAX_PORTS] = {0};
    bool is_given[MAX_PORTS] = {0};
    for (size_t i = 0; i < t->port_count; i++) {
        is_given[i] = strstr(message, mw_printf(&t->arena, " %c = ", (char)('a' + i))) != NULL;
        fill_from_example(t, message, i);
        given[i] = t->slots[t->ports[i].planned->slot];
    }
    for (size_t row = 0; row < t->row_count; row++) {
        bool is_repeat = false;
        fill_slots(t, row);
        for (size_t i = 0; i < t->port_count; i++)
            if (is_given[i]) {
                is_repeat |= index_in(&t->ports[i], row) != 0;
                t->slots[t->ports[i].planned->slot] = given[i];
            }
        expect(t, is_repeat || (evaluate(t) & groups) == wanted, "false example");
    }
}

static void check_overlap(trial *t, size_t group)
{
    unsigned own = 1U << group, others = t->shape == FIRST_MATCH || t->suspect & own ? 0 : (own - 1) & ~t->suspect;
    bool is_shared = false;
    for (size_t row = 0; row < t->row_count; row++)
        is_shared |= t->meets[row] & own && t->meets[row] & others;
    const mw_diag *note = said(t, group, "overlap");
    if (!t->may_stray)
        compare(t, group, "overlap", is_shared);
    if (!note)
        return;
    unsigned both = own | 1U << (strstr(note->message, "both g")[strlen("both g")] - '0');
    check_example(t, note->message, both, both);
}

static size_t with_value(const port *each, size_t row, size_t index)
{
    return row - index_in(each, row) * each->stride + index * each->stride;
}

static bool divides_groups(const trial *t, const port *each)
{
    unsigned swayed = 0;
    for (size_t row = 0; row < t->row_count; row++)
        swayed |= t->meets[row] ^ t->meets[with_value(each, row, 0)];
    return each->is_ordered && swayed & (swayed - 1);
}

static bool has_gap(const trial *t, const port *each)
{
    bool is_divided = divides_groups(t, each);
    for (size_t row = 0; row < t->row_count; row++) {
        const mw_value *value = &each->values[index_in(each, row)];
        if (t->meets[row])
            continue;
        if (mw_is_null(value) && each->is_cut && t->meets[with_value(each, row, 0)])
            return true;
        bool below = false, above = false;
        for (size_t i = 0; is_divided && !mw_is_null(value) && i + 1 < each->count; i++)
            if (t->meets[with_value(each, row, i)])
                *(mw_value_compare(&each->values[i], value) < 0 ? &below : &above) = true;
        if (below && above)
            return true;
    }
    return false;
}

static void check_gap(trial *t)
{
    const mw_diag *note = mw_diags_find(&t->plan->diags, "falls-through");
    if (note)
        check_example(t, note->message, UINT32_MAX, 0);
    bool has_rest = t->shape == ROUTER || t->shape == FIRST_MATCH;
    for (size_t i = 0; !note && !t->suspect && !t->may_stray && (has_rest || t->group_count > 1) && i < t->port_count;
         i++)
        expect(t, !has_gap(t, &t->ports[i]), "missed falls-through");
}

static void the_proofs_agree_with_brute_force(void **state)
{
    (void)state;
    static const char *const codes[] = {"never-true", "always-true", "shadowed", "overlap", "falls-through"};
    size_t seen[MW_COUNT(codes)] = {0};
    for (uint64_t seed = 1; seed <= TRIALS; seed++) {
        trial t = {.seed = seed, .shape = seed % SHAPES};
        t.may_stray = !pick(&t, 5);
        t.port_count = pick(&t, 20) ? 1 + pick(&t, 2) : MAX_PORTS;
        t.group_count = t.shape == FILTER ? 1 : 1 + pick(&t, MAX_GROUPS);
        write_mapping(&t);
        mw_document *document = document_of(mw_buf_text(&t.xml));
        t.plan = mw_check(document, NULL, MW_TO_VALIDATE);
        expect(&t, !t.plan->diags.errors, "not valid");
        t.node = mw_plan_node(t.plan, "r");
        mw_prove(t.plan, MW_NOTE);
        run_grid(&t);
        for (size_t group = 0; group < t.group_count; group++) {
            check_warnings(&t, group);
            check_overlap(&t, group);
        }
        check_gap(&t);
        for (size_t i = 0; i < MW_COUNT(codes); i++)
            seen[i] += mw_diags_find(&t.plan->diags, codes[i]) != NULL;
        mw_plan_free(t.plan);
        mw_document_release(document);
        mw_buf_free(&t.xml);
        mw_arena_free(&t.arena);
    }
    for (size_t i = 0; i < MW_COUNT(codes); i++)
        assert_true(seen[i] > TRIALS / 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_proofs_agree_with_brute_force)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
