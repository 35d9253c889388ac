/* Guesses the types of a source's ports from the texts that its records split into. */
#include "engine/io/guess/port_type.h"
#include "engine/io/guess/type_guess.h"
#include "engine/io/records/survey.h"
#include "engine/model/check/check.h"

/* What some records show of each port. */
typedef struct findings {
    mw_arena arena;
    mw_column_guess *guesses;
    bool *has_misfit; /* a value that its guessed type rejects */
    bool has_odd_row; /* one that does not split, or that has no value */
} findings;

typedef struct typing {
    findings all;
    const mw_node *node;
    const mw_record_source *source;
    mw_guesser *guesser;
    const mw_guessed_type *types;
} typing;

static void start_findings(findings *found, mw_arena *arena, size_t count)
{
    found->guesses = MW_NEW_ARRAY(arena, mw_column_guess, count);
    found->has_misfit = MW_NEW_ARRAY(arena, bool, count);
}

static void free_findings(void *found)
{
    mw_arena_free(&((findings *)found)->arena);
}

static bool fits(const typing *t, size_t port, mw_str text, mw_arena *scratch, mw_error *error)
{
    mw_value value;
    mw_loss loss = MW_LOSS_NONE;
    return mw_field_read(&t->source->fields[port], &t->node->plan->environment.settings, text, scratch, &value, NULL,
                         &loss, error) == MW_OK;
}

static mw_status guess_from_record(void *context, void *state, mw_str record, mw_error *error)
{
    const typing *t = context;
    findings *found = state;
    size_t count = t->source->ports->count;
    if (!found->guesses)
        start_findings(found, &found->arena, count);
    mw_arena_mark mark = mw_arena_here(&found->arena);
    mw_split split = {.texts = MW_NEW_ARRAY(&found->arena, mw_str, count), .scratch = &found->arena, .error = error};
    bool is_row = t->source->syntax->split(t->source, record, &split) == MW_OK, has_value = false;
    for (size_t i = 0; is_row && i < count; i++) {
        if (!split.texts[i].data)
            continue;
        has_value = has_value || mw_field_trim(split.texts[i]).size;
        mw_guess_from(t->guesser, &found->guesses[i], split.texts[i]);
        if (t->source->fields[i].is_guessed && !found->has_misfit[i])
            found->has_misfit[i] = !fits(t, i, split.texts[i], &found->arena, error);
    }
    found->has_odd_row |= !has_value;
    mw_arena_rewind(&found->arena, mark);
    return MW_OK;
}

static mw_status merge_findings(void *context, void *state, mw_error *error)
{
    (void)error;
    typing *t = context;
    findings *found = state;
    t->all.has_odd_row |= found->has_odd_row;
    for (size_t i = 0; i < t->source->ports->count; i++) {
        mw_guess_merge(&t->all.guesses[i], &found->guesses[i]);
        mw_guess_resume(&found->guesses[i], &t->all.guesses[i]);
        t->all.has_misfit[i] |= found->has_misfit[i];
    }
    return MW_OK;
}

static mw_status guess_types(const mw_record_survey *survey, mw_arena *arena, typing *t)
{
    static const mw_record_lanes lanes = {sizeof(findings), guess_from_record, merge_findings, free_findings};
    t->node = survey->node;
    t->source = mw_endpoint_of(t->node)->data;
    size_t count = t->source->ports->count;
    t->guesser = mw_guesser_new(arena, t->node->element, '\0');
    start_findings(&t->all, arena, count);
    MW_TRY(mw_visit_in_lanes(survey, t->source, &lanes, t));
    for (size_t i = 0; t->source->syntax->has_literals && i < count; i++)
        if (!t->source->fields[i].currency && t->source->fields[i].datatype.type != MW_STRING)
            mw_guess_as_literals(&t->all.guesses[i]);
    t->types = mw_guessed_types(arena, t->guesser, t->all.guesses, count);
    return MW_OK;
}

static mw_plan *check_with_last_ports(const mw_node *node, const mw_document *document, size_t count)
{
    mw_document *copy = mw_document_copy(document);
    mw_element *source = mw_document_find(copy, node->element->id);
    size_t ports = 0;
    for (size_t i = source->children.count; i--;)
        if (mw_element_is(source->children.items[i], "port") && ++ports > count)
            mw_remove(source->children.items[i]);
    mw_plan *plan = mw_check(copy, &node->plan->bindings, MW_TO_VALIDATE);
    mw_document_release(copy);
    return plan;
}

static mw_status first_error(const mw_node *node, mw_error *error)
{
    MW_EACH (diag, &node->plan->diags.list)
        if ((*diag)->level == MW_ERROR && (*diag)->place.node == node->element->id)
            return mw_fail_on_diag(error, node->plan->document, *diag);
    return MW_OK;
}

mw_status mw_type_new_ports(const mw_record_survey *survey, mw_document *document, mw_element *source, size_t count)
{
    mw_plan *plan = check_with_last_ports(survey->node, document, count);
    mw_record_survey again = *survey;
    again.node = mw_plan_node_of(plan, source->id);
    typing t = {0};
    mw_status status = first_error(again.node, survey->error);
    if (status == MW_OK)
        status = guess_types(&again, &t.all.arena, &t);
    if (survey->rejects_none)
        *survey->rejects_none = !t.all.has_odd_row;
    mw_elements ports = mw_port_elements(&t.all.arena, source);
    for (size_t i = 0; t.types && i < count; i++) {
        mw_element *port = ports.items[ports.count - count + i];
        mw_set_guessed_type(document, port, &t.types[i]);
        mw_inference_doubt(survey->inference, port, t.types[i].doubt);
    }
    free_findings(&t.all);
    mw_plan_free(plan);
    return status;
}

mw_status mw_guess_record_types(const mw_node *node, const mw_inference *inference, mw_port_guesses *found,
                                mw_error *error)
{
    if (!node->is_valid)
        return MW_OK;
    typing t = {0};
    mw_record_survey survey = {.node = node, .rows = inference->rows, .cancel = inference->cancel, .error = error};
    MW_TRY(guess_types(&survey, inference->arena, &t));
    *found = (mw_port_guesses){t.types, t.all.has_misfit};
    return MW_OK;
}
