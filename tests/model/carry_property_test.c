/* Whatever the mapping, carrying brings a port's own values and changes nothing else. */
#include "engine/model/check/check.h"
#include "engine/model/edit/ports/carry.h"
#include "engine/model/plan/kind.h"
#include "tests/support/random_mapping.h"

#include <stdio.h>

enum { MAPPINGS = 40, CARRIES = 3, TARGETS = 4 };

typedef struct tally {
    size_t carried, asked, refused, values;
} tally;

/* No value holds a comma. NULL past the last. */
static const char *field_at(const char *line, size_t index)
{
    for (; index; index--) {
        line += strcspn(line, ",\n");
        if (*line++ != ',')
            return NULL;
    }
    return text_of("%.*s", (int)strcspn(line, ",\n"), line);
}

static size_t column_named(const char *file, const char *name)
{
    size_t index = 0;
    while (field_at(file, index) && strcmp(field_at(file, index), name) != 0)
        index++;
    return index;
}

static bool is_carried(const mw_carry *carry, const char *heading)
{
    MW_EACH (name, &carry->names)
        if (strcmp(*name, heading) == 0)
            return true;
    return false;
}

/* What differs, or NULL. A column that was NULL may have been fed. */
static const char *compare_columns(const char *before, const char *after, const mw_carry *carry)
{
    const char *headings = before;
    for (; *before && *after; before = strchr(before, '\n') + 1, after = strchr(after, '\n') + 1)
        for (size_t i = 0; field_at(before, i); i++)
            if ((*field_at(before, i) || !is_carried(carry, field_at(headings, i))) &&
                strcmp(field_at(before, i), field_at(after, i) ?: "?") != 0)
                return "an old column changed";
    return *before || *after ? "the rows changed" : NULL;
}

static const char *check_values(const char *file, const char *name, const char *origin, bool may_be_merged, tally *seen)
{
    size_t column = column_named(file, name);
    if (!field_at(file, column))
        return "the column is missing";
    for (const char *line = strchr(file, '\n') + 1; *line; line = strchr(line, '\n') + 1) {
        const char *value = field_at(line, column);
        bool is_own = strncmp(value, origin, strlen(origin)) == 0;
        seen->values += is_own;
        if (*value && !is_own && !may_be_merged)
            return "the column has other values";
    }
    return NULL;
}

static const mw_node *any_node(const mw_plan *plan, uint64_t *seed)
{
    for (;;) {
        const mw_node *node = plan->nodes.items[random_below(seed, random_below(seed, plan->nodes.count) + 1)];
        if (!node->owner && node->kind->role != MW_TARGET)
            return node;
    }
}

/* NULL when it was refused. Filling a Union's port changes what reads it, so that is declined. */
static mw_document *carry_answering(mw_carry *carry, uint64_t *seed, tally *seen)
{
    for (;;) {
        mw_document *copy = mw_document_copy(carry->to->plan->document);
        mw_error error;
        if (mw_edit_carry(copy, carry, &error) == MW_OK)
            return copy;
        mw_document_release(copy);
        const mw_carry_question *question = &carry->question;
        *(question->subject ? &seen->asked : &seen->refused) += 1;
        if (!question->subject)
            return NULL;
        size_t choice =
            strstr(question->choices.items[0].label, "Fill") ? 1 : random_below(seed, question->choices.count);
        MW_PUSH(carry->arena, &carry->answers, {question->subject, question->choices.items[choice].id});
    }
}

static void choose_ports(const mw_plan *plan, uint64_t *seed, mw_carry *carry)
{
    const mw_node *node = any_node(plan, seed);
    const mw_ports *ports =
        node->inputs.count && random_below(seed, 4) ? &node->inputs.items[0]->ports : &node->own_ports;
    MW_EACH (port, ports)
        if (random_below(seed, 2))
            MW_PUSH(carry->arena, &carry->ports, *port);
    mw_carry_destinations list = carry->ports.count ? mw_find_carry_destinations(carry->arena, carry->ports.items[0])
                                                    : (mw_carry_destinations){0};
    carry->to = list.count ? list.items[random_below(seed, random_below(seed, list.count) + 1)].node : NULL;
}

static const char *check_target(const mw_carry *carry, const char *before, const char *after, tally *seen)
{
    const char *fault = compare_columns(before, after, carry);
    bool has_union = mw_child(carry->to->plan->document->root, "union");
    for (size_t i = 0; !fault && i < carry->ports.count; i++) {
        const mw_port *port = carry->ports.items[i];
        bool is_tagged = port->node->kind->role == MW_SOURCE && port->type == MW_STRING;
        fault = check_values(after, carry->names.items[i],
                             is_tagged ? text_of("%s.%s:", port->node->name, port->name) : "", has_union, seen);
    }
    return fault;
}

static void check_run(const mw_carry *carry, const mw_document *edited, const char **files, tally *seen)
{
    random_mapping_run(edited);
    for (size_t i = 0; i < TARGETS; i++) {
        const char *name = text_of("t%zu", i), *now = read_file(text_of("%s.csv", name));
        const char *fault = strcmp(name, carry->to->name) == 0 ? check_target(carry, files[i], now, seen)
                            : strcmp(files[i], now) != 0       ? "another target changed"
                                                               : NULL;
        if (fault) {
            fprintf(stderr, "%s%s%s%s", xml_of(carry->to->plan->document), xml_of(edited), files[i], now);
            fail_msg("from %s to %s: in %s, %s", carry->ports.items[0]->node->name, carry->to->name, name, fault);
        }
        files[i] = now;
    }
}

static void try_mapping(uint64_t seed, tally *seen)
{
    mw_document *document = random_mapping(&seed);
    random_mapping_run(document);
    const char *files[TARGETS];
    for (size_t i = 0; i < TARGETS; i++)
        files[i] = read_file(text_of("t%zu.csv", i));
    for (size_t carried = 0, tries = 0; carried < CARRIES && tries < 4 * (size_t)CARRIES; tries++) {
        mw_arena arena = {0};
        mw_plan *plan = mw_check(document, NULL, MW_TO_VALIDATE);
        mw_carry carry = {.arena = &arena};
        choose_ports(plan, &seed, &carry);
        mw_document *edited = carry.to ? carry_answering(&carry, &seed, seen) : NULL;
        if (edited) {
            check_run(&carry, edited, files, seen);
            mw_document_release(document);
            document = edited;
            carried++;
            seen->carried++;
        }
        mw_plan_free(plan);
        mw_arena_free(&arena);
    }
    mw_document_release(document);
}

static void carrying_changes_nothing_else(void **state)
{
    (void)state;
    random_mapping_write_files();
    tally seen = {0};
    for (uint64_t seed = 1; seed <= MAPPINGS; seed++)
        try_mapping(seed, &seen);
    assert_true(seen.carried > MAPPINGS && seen.asked && seen.refused && seen.values > MAPPINGS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {folder_test(carrying_changes_nothing_else)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
