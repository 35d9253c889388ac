/* What inventing says of random mappings, whole and broken, holds in plain runs. INVENT_MAPPINGS=5000 tries more. */
#include "engine/analysis/invent/invent.h"
#include "engine/model/check/check.h"
#include "engine/model/plan/kind.h"
#include "tests/support/every_kind_mapping.h"
#include "tests/support/random_mapping.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAPPINGS = 30, RANDOM_ROWS = 25 };

typedef struct tally {
    size_t reached, unreached, dead, broken;
} tally;

#define PICK(seed, list) (list)[random_below(seed, MW_COUNT(list))]

static void require(bool holds, const mw_document *document, const char *claim, const char *detail)
{
    if (holds)
        return;
    fputs(xml_of(document), stderr); /* longer than a failure's message may be */
    fail_msg("it is not so that %s: %s", claim, detail);
}

static const char *random_condition(uint64_t *seed, int depth)
{
    static const char *const terms[] = {"a", "b", "a", "ABS(a)", "MOD(a, 2)", "a * 2", "CHOOSE(a, 1, 3)", "2"};
    static const char *const signs[] = {"=", "!=", ">", ">=", "&lt;", "&lt;="};
    static const char *const forms[] = {"(%s AND %s)",
                                        "(%s OR %s)",
                                        "(NOT (%s) OR %s)",
                                        "IIF(%s, %s)",
                                        "IIF(%s, %s, 1)",
                                        "DECODE(TRUE, %s, 1, %s, 0, a > 1)",
                                        "IIF(%s, ERROR('no'), %s)",
                                        "DECODE(a, 1, %s, NULL, 1, 1, 0, %s)"};
    if (depth && random_below(seed, 3)) {
        const char *first = random_condition(seed, depth - 1), *second = random_condition(seed, depth - 1);
        return text_of(PICK(seed, forms), first, second);
    }
    const char *term = PICK(seed, terms), *sign = PICK(seed, signs);
    int bound = (int)random_below(seed, 4);
    return random_below(seed, 5) ? text_of("%s %s %d", term, sign, bound) : text_of("%d %s %s", bound, sign, term);
}

static const char *with_random_conditions(const char *xml, uint64_t *seed)
{
    const char *done = "";
    for (const char *at; (at = strstr(xml, "a > ")); xml = at + strlen("a > 1"))
        done = text_of("%s%.*s%s", done, (int)(at - xml), xml, random_condition(seed, 2));
    return text_of("%s%s", done, xml);
}

static void break_somewhere(mw_document *document, uint64_t *seed)
{
    mw_element *node = document->root->children.items[random_below(seed, document->root->children.count)];
    mw_element *input = mw_child(node, "input"), *port = mw_child(input ?: node, "port");
    switch (random_below(seed, 5)) {
    case 0:
        if (input)
            mw_set(document, input, "from", "nowhere");
        break;
    case 1:
        if (mw_child(node, "condition"))
            mw_set(document, node, "condition", "IIF(a > ");
        else if (mw_child(node, "output"))
            mw_child(node, "output")->text = "IIF(lost > 1, 2)";
        break;
    case 2:
        if (port)
            mw_remove(port);
        break;
    case 3:
        while ((port = mw_child(node, "port")))
            mw_remove(port);
        break;
    default:
        if (input) {
            mw_element *placeholder = mw_add_child(document, document->root, "placeholder");
            mw_set(document, placeholder, "name", text_of("p%u", placeholder->id));
            mw_add_copy(document, placeholder, input);
            mw_set(document, input, "from", mw_name(placeholder));
        }
    }
}

static mw_status add_line(void *context, const mw_output *output, const mw_row *row)
{
    mw_buf_printf(context, "%s.%zu: ", output->node->name, output->index);
    mw_row_write_csv(row, &output->ports, context);
    mw_buf_add_byte(context, '\n');
    return MW_OK;
}

static void check_counts(const mw_plan *plan, const mw_report *report, const mw_coverage *coverage)
{
    MW_EACH (branch, &coverage->branches)
        MW_EACH (node, &plan->nodes)
            MW_EACH (output, &(*node)->outputs)
                if (branch->kind <= MW_BRANCH_GROUP &&
                    strcmp(mw_output_link(coverage->arena, *output), branch->at) == 0)
                    require((mw_report_rows(report, *output) > 0) == (branch->reach == MW_REACHED), plan->document,
                            "the coverage agrees with a plain run", branch->at);
}

/* The rows at every sound output. The run has probes with `covered`, and is held to `claimed` if there is that. */
static const char *run(const mw_document *document, const mw_bindings *bindings, mw_coverage *covered,
                       const mw_coverage *claimed)
{
    mw_plan *plan = mw_check(document, bindings, MW_TO_DESIGN);
    MW_VEC(const mw_output *) outputs = {0};
    MW_EACH (node, &plan->nodes)
        MW_EACH (output, &(*node)->outputs)
            if ((*output)->stream && mw_output_is_sound(*output))
                MW_PUSH(&plan->arena, &outputs, *output);
    mw_buf lines = {0};
    mw_run_options options = {
        .observer = &(mw_observer){
            .context = &lines, .outputs = outputs.items, .output_count = outputs.count, .row = add_line}};
    mw_report *report = covered ? mw_execute_covered(plan, &options, covered) : mw_execute(plan, &options);
    if (claimed) {
        require(report->status == MW_OK, document, "a run on the rows succeeds", report->error.text);
        check_counts(plan, report, claimed);
    }
    const char *text = text_of("%s%d, %d rejected", mw_buf_text(&lines), report->status, (int)report->rejected);
    mw_buf_free(&lines);
    mw_report_free(report);
    mw_plan_free(plan);
    return text;
}

static void check_probes(const mw_invention *invention, const mw_bindings *bindings, const mw_coverage *claimed)
{
    const mw_document *document = invention->plan->document;
    mw_arena arena = {0};
    mw_coverage seen = {.arena = &arena};
    const char *plain = run(document, bindings, NULL, claimed);
    require(strcmp(plain, run(document, bindings, &seen, NULL)) == 0, document, "probes change nothing", plain);
    require(seen.branches.count == invention->coverage.branches.count, document, "the branches are the same", "");
    for (size_t i = 0; i < seen.branches.count; i++) {
        const mw_branch *branch = &invention->coverage.branches.items[i];
        require(branch->reach != MW_DEAD || seen.branches.items[i].reach != MW_REACHED, document,
                "what is proved dead gets no row", text_of("%s: %s; %s", branch->at, branch->what, branch->why));
    }
    mw_arena_free(&arena);
}

static const char *random_rows(const mw_node *source, uint64_t *seed)
{
    static const char *const values[] = {MW_INVENTED_NULL, "-1", "0", "1", "1", "2", "3", "4"};
    mw_buf csv = {0};
    for (size_t row = 0; row <= RANDOM_ROWS; row++) {
        MW_EACH (port, &source->outputs.items[0]->ports)
            mw_buf_printf(&csv, "%s,", row ? PICK(seed, values) : (*port)->name);
        mw_buf_add_text(&csv, "spare\n");
    }
    const char *text = text_of("%s", mw_buf_text(&csv));
    mw_buf_free(&csv);
    return text;
}

static void check_invention(const mw_invent_options *options, uint64_t *seed, tally *counts)
{
    mw_invention *first = mw_invent(options), *second = mw_invent(options);
    require(first->status == MW_OK, options->document, "rows are invented", first->error.text);
    for (size_t i = 0; i < first->sources.count; i++)
        require(strcmp(first->sources.items[i].csv, second->sources.items[i].csv) == 0, options->document,
                "the rows are the same twice", first->sources.items[i].csv);
    mw_bindings bindings = first->plan->bindings;
    mw_bind_invented(&first->arena, first, &bindings);
    check_probes(first, &bindings, &first->coverage);
    for (size_t i = 0; i < first->sources.count; i++)
        bindings.source_texts.items[i].value = random_rows(first->sources.items[i].node, seed);
    check_probes(first, &bindings, NULL);
    counts->reached += mw_count_branches(&first->coverage, MW_REACHED);
    counts->unreached += mw_count_branches(&first->coverage, MW_UNREACHED);
    counts->dead += mw_count_branches(&first->coverage, MW_DEAD);
    counts->broken += first->plan->diags.errors > 0;
    mw_invention_free(first);
    mw_invention_free(second);
}

static void what_is_said_of_invented_rows_is_true(void **state)
{
    (void)state;
    every_kind_write_mapplets();
    random_mapping_write_files();
    const char *asked = getenv("INVENT_MAPPINGS");
    uint64_t count = asked ? strtoull(asked, NULL, 10) : MAPPINGS;
    tally counts = {0};
    for (uint64_t number = 0; number < count; number++) {
        uint64_t seed = number;
        mw_arena arena = {0};
        mw_document *whole = number % 5 ? document_of(with_random_conditions(every_kind_mapping(&arena, &seed), &seed))
                                        : random_mapping(&seed);
        mw_document *document = mw_document_copy(whole);
        for (uint64_t faults = number % 2 * (1 + random_below(&seed, 3)); faults; faults--)
            break_somewhere(document, &seed);
        mw_invent_options options = {.document = document, .is_thorough = random_below(&seed, 2)};
        if (!random_below(&seed, 3))
            MW_PUSH(&arena, &options.kept, {"s0", "p,k,gone\n1,2,x\n\\N,0,y\n"});
        check_invention(&options, &seed, &counts);
        mw_document_release(document);
        mw_document_release(whole);
        mw_arena_free(&arena);
    }
    /* Inventing nothing, or proving nothing, would pass the rest. */
    assert_true(counts.reached > 4 * counts.unreached && counts.reached > 3 * count);
    assert_true(counts.dead > count / 10 && counts.broken > count / 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {folder_test(what_is_said_of_invented_rows_is_true)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
