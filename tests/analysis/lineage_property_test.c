/* Changing a source's column changes no target's column outside its lineage, in random mappings of every kind. */
#include "engine/analysis/lineage/lineage.h"
#include "engine/model/check/check.h"
#include "engine/run/op.h"
#include "engine/run/run.h"
#include "tests/support/every_kind_mapping.h"

#include <stdio.h>

enum { MAPPINGS = 300, SOURCES = 2, COLUMNS = 3, ROWS = 6, TARGETS = 2 };

typedef struct data {
    const char *cells[SOURCES][COLUMNS][ROWS];
} data;

static void fill_column(uint64_t *seed, const char **cells)
{
    static const char *const values[] = {"", "0", "1", "1", "2", "3"};
    for (size_t row = 0; row < ROWS; row++)
        cells[row] = values[random_below(seed, MW_COUNT(values))];
}

static mw_plan *plan_over(mw_arena *arena, const mw_document *document, const data *input)
{
    mw_bindings bindings = {.ignore_state = true};
    for (size_t source = 0; source < SOURCES; source++) {
        const char *text = "p,q,r,never_blank\n";
        for (size_t row = 0; row < ROWS; row++)
            text = mw_printf(arena, "%s%s,%s,%s,x\n", text, input->cells[source][0][row], input->cells[source][1][row],
                             input->cells[source][2][row]);
        MW_PUSH(arena, &bindings.source_texts, {mw_printf(arena, "s%zu", source), text});
    }
    mw_plan *plan = mw_check(document, &bindings, MW_TO_RUN);
    if (plan->diags.errors)
        fail_msg("%s\n%s", diags_text(&plan->diags), xml_of(document));
    return plan;
}

typedef struct results {
    mw_buf columns[TARGETS][COLUMNS];
    size_t rows[TARGETS];
} results;

static mw_status note_row(void *context, const mw_output *output, const mw_row *row)
{
    results *seen = context;
    size_t target = (size_t)(output->node->name[1] - '0');
    seen->rows[target]++;
    for (size_t i = 0; i < COLUMNS; i++) {
        mw_row_write_csv(row, &(mw_ports){.items = &output->ports.items[i], .count = 1}, &seen->columns[target][i]);
        mw_buf_add_byte(&seen->columns[target][i], ';');
    }
    return MW_OK;
}

static results run(const mw_plan *plan)
{
    results seen = {0};
    const mw_output *written[] = {mw_plan_node(plan, "t0")->outputs.items[0],
                                  mw_plan_node(plan, "t1")->outputs.items[0]};
    mw_observer observer = {.context = &seen, .outputs = written, .output_count = TARGETS, .row = note_row};
    mw_report *report = mw_execute(plan, &(mw_run_options){.observer = &observer, .threads = 1});
    if (report->status != MW_OK)
        fail_msg("%s\n%s", report->error.text, xml_of(plan->document));
    mw_report_free(report);
    return seen;
}

static void free_results(results *seen)
{
    for (size_t i = 0; i < (size_t)TARGETS * COLUMNS; i++)
        mw_buf_free(&seen->columns[i / COLUMNS][i % COLUMNS]);
}

/* 1 << influence, for each way in which the lineage has the port among its ends. */
static unsigned influences_with(const mw_lineage *lineage, mw_direction direction, const mw_port *port)
{
    unsigned found = 0;
    for (mw_influence influence = 0; influence < MW_INFLUENCE_COUNT; influence++)
        MW_EACH (end, &lineage->parts[direction][influence].ends)
            found |= (unsigned)((*end)->port == port) << influence;
    return found;
}

typedef struct tally {
    size_t outside, inside, changed, only_by_value;
} tally;

static void compare(const mw_lineage *from, const mw_lineage *const *columns, results *before, results *after,
                    tally *counts)
{
    const mw_port *source = from->subject->port;
    for (size_t i = 0; i < (size_t)TARGETS * COLUMNS; i++) {
        size_t target = i / COLUMNS;
        const mw_port *column = columns[i]->subject->port;
        unsigned influences = influences_with(columns[i], MW_UPSTREAM, source);
        bool has_changed = strcmp(mw_buf_text(&before->columns[target][i % COLUMNS]),
                                  mw_buf_text(&after->columns[target][i % COLUMNS])) != 0;
        const char *fault = influences != influences_with(from, MW_DOWNSTREAM, column) ? "differs by direction"
                            : has_changed && !influences                               ? "is missing"
                            : before->rows[target] != after->rows[target] && !(influences & 1U << MW_CHOOSES_ROWS)
                                ? "lacks a condition on its rows"
                                : NULL;
        if (fault) {
            fputs(xml_of(source->node->plan->document), stderr);
            fail_msg("the lineage of %s.%s and %s.%s %s", source->node->name, source->name, column->node->name,
                     column->name, fault);
        }
        *(influences ? &counts->inside : &counts->outside) += 1;
        counts->changed += has_changed;
        counts->only_by_value += has_changed && influences == 1U << MW_GIVES_VALUE;
    }
}

static void check_mapping(uint64_t *seed, tally *counts)
{
    mw_arena arena = {0};
    mw_document *document = document_of(every_kind_mapping(&arena, seed));
    data input;
    for (size_t i = 0; i < (size_t)SOURCES * COLUMNS; i++)
        fill_column(seed, input.cells[i / COLUMNS][i % COLUMNS]);
    mw_plan *plan = plan_over(&arena, document, &input);
    results before = run(plan);
    const mw_lineage *columns[TARGETS * COLUMNS];
    for (size_t i = 0; i < MW_COUNT(columns); i++)
        columns[i] = mw_lineage_of_name(&arena, plan, mw_printf(&arena, "t%zu.%c", i / COLUMNS, "abc"[i % COLUMNS]),
                                        &(mw_error){0});
    for (size_t i = 0; i < (size_t)SOURCES * COLUMNS; i++) {
        data changed = input;
        fill_column(seed, changed.cells[i / COLUMNS][i % COLUMNS]);
        mw_plan *other = plan_over(&arena, document, &changed);
        results after = run(other);
        const char *name = mw_printf(&arena, "s%zu.%c", i / COLUMNS, "pqr"[i % COLUMNS]);
        compare(mw_lineage_of_name(&arena, plan, name, &(mw_error){0}), columns, &before, &after, counts);
        free_results(&after);
        mw_plan_free(other);
    }
    free_results(&before);
    mw_plan_free(plan);
    mw_document_release(document);
    mw_arena_free(&arena);
}

static void a_column_changes_nothing_outside_its_lineage(void **state)
{
    (void)state;
    every_kind_write_mapplets();
    uint64_t seed = 20;
    tally counts = {0};
    for (size_t i = 0; i < MAPPINGS; i++)
        check_mapping(&seed, &counts);
    /* A lineage of everything would pass the rest. */
    assert_true(counts.outside > counts.inside);
    assert_true(counts.changed > counts.inside * 3 / 4);
    assert_true(counts.only_by_value > MAPPINGS);
}

static void every_kind_that_runs_is_tried(void **state)
{
    (void)state;
    const char *all = every_kind_pieces();
    for (size_t i = 0; mw_kind_at(i); i++)
        assert_contains(all, text_of("<%s ", mw_kind_at(i)->schema.tag));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_column_changes_nothing_outside_its_lineage),
        cmocka_unit_test(every_kind_that_runs_is_tried),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
