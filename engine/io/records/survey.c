/* Reading a source of records outside a run, to find its ports and their types. */
#include "engine/io/records/survey.h"

#include "engine/io/file_list.h"
#include "engine/io/port_type.h"
#include "engine/io/type_guess.h"

#include <inttypes.h>

mw_status mw_survey_paths(const mw_record_survey *survey, mw_arena *arena, mw_strings *paths)
{
    if (survey->node->kind->role != MW_SOURCE)
        return mw_fail(survey->error, "in this format only a source's ports can be inferred; add them one by one");
    MW_TRY(mw_source_files(arena, mw_endpoint_of(survey->node), paths, survey->error));
    MW_EACH (path, paths)
        if (mw_path_is_stream(*path))
            return mw_fail(survey->error, "%s can be read only once; infer the ports from a plain file", *path);
    return MW_OK;
}

static mw_status visit_blocks(const mw_record_survey *survey, mw_record_files *files, mw_record_block *block,
                              mw_record_visitor *visit, void *context)
{
    MW_TRY(mw_records_open_next(files, survey->error));
    for (uint64_t rows = 0; !survey->rows || rows < survey->rows;) {
        const mw_record *record;
        mw_str text;
        mw_status status = mw_record_block_next(files->source, block, &record, &text, survey->error);
        if (status == MW_END) {
            MW_TRY(mw_records_take(files, NULL, MW_RECORD_BLOCK_SIZE, block, survey->error));
            continue;
        }
        MW_TRY(status);
        status = visit(context, text, record->line, survey->error);
        if (status == MW_FAILED)
            mw_error_prefix(survey->error, "%s:%" PRIu64, block->name, record->line);
        MW_TRY(status);
        rows++;
    }
    return MW_OK;
}

mw_status mw_visit_records(const mw_record_survey *survey, const mw_record_source *source, mw_record_visitor *visit,
                           void *context)
{
    mw_arena arena = {0};
    mw_record_files files = {
        .source = source, .skip = survey->skip ? *survey->skip : source->skip, .cancel = survey->cancel};
    mw_record_block block = {0};
    mw_status status = mw_survey_paths(survey, &arena, &files.paths);
    if (status == MW_OK)
        status = visit_blocks(survey, &files, &block, visit, context);
    mw_record_block_free(&block);
    mw_records_close(&files);
    mw_arena_free(&arena);
    return status == MW_END ? MW_OK : status;
}

mw_element *mw_add_named_port(mw_document *document, mw_element *source, mw_name_index *taken, mw_str text)
{
    mw_arena *arena = &document->arena;
    const char *wanted = text.size ? mw_name_from_text(arena, text) : mw_printf(arena, "column%zu", taken->count + 1);
    const char *name = wanted;
    for (size_t number = 2; !mw_name_index_add(arena, taken, name, 0); number = MW_MAX(number + 1, taken->count / 2))
        name = mw_printf(arena, "%s%zu", wanted, number);
    mw_element *port = mw_add_child(document, source, "port");
    mw_set(document, port, "name", name);
    mw_set(document, port, "type", "string");
    return port;
}

void mw_set_number(mw_document *document, mw_element *element, const char *key, uint64_t number)
{
    mw_set(document, element, key, mw_printf(&document->arena, "%" PRIu64, number));
}

typedef struct typing {
    mw_arena arena;
    const mw_node *node;
    const mw_record_source *source;
    mw_guesser *guesser;
    mw_column_guess *guesses;
    bool *has_misfit;
    const mw_guessed_type *types;
} typing;

static bool fits(typing *t, size_t port, mw_str text, mw_error *error)
{
    mw_value value;
    mw_loss loss = MW_LOSS_NONE;
    return mw_field_read(&t->source->fields[port], &t->node->plan->environment.settings, text, &t->arena, &value, NULL,
                         &loss, error) == MW_OK;
}

static mw_status guess_from_record(void *context, mw_str record, uint64_t line, mw_error *error)
{
    (void)line;
    typing *t = context;
    size_t count = t->source->ports->count;
    mw_arena_mark mark = mw_arena_here(&t->arena);
    mw_split split = {.texts = MW_NEW_ARRAY(&t->arena, mw_str, count), .scratch = &t->arena, .error = error};
    bool is_row = t->source->syntax->split(t->source, record, &split) == MW_OK;
    for (size_t i = 0; is_row && i < count; i++) {
        if (!split.texts[i].data)
            continue;
        mw_guess_from(t->guesser, &t->guesses[i], split.texts[i]);
        t->has_misfit[i] = t->has_misfit[i] || !fits(t, i, split.texts[i], error);
    }
    mw_arena_rewind(&t->arena, mark);
    return MW_OK;
}

static mw_status guess_types(const mw_record_survey *survey, typing *t)
{
    t->node = survey->node;
    t->source = mw_endpoint_of(t->node)->data;
    size_t count = t->source->ports->count;
    t->guesser = mw_guesser_new(&t->arena, t->node->element, '\0');
    t->guesses = MW_NEW_ARRAY(&t->arena, mw_column_guess, count);
    t->has_misfit = MW_NEW_ARRAY(&t->arena, bool, count);
    MW_TRY(mw_visit_records(survey, t->source, guess_from_record, t));
    mw_guessed_type *types = mw_guessed_types(&t->arena, t->guesser, t->guesses, count);
    for (size_t i = 0; i < count; i++)
        if (types[i].doubt && strcmp(mw_doubt_setting(types[i].doubt), "null") == 0)
            types[i].doubt = NULL; /* only delimited files have that setting */
    t->types = types;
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
            return mw_fail(error, "%s", (*diag)->message);
    return MW_OK;
}

mw_status mw_type_new_ports(const mw_record_survey *survey, mw_document *document, mw_element *source, size_t count,
                            const mw_text_kind *kinds)
{
    mw_plan *plan = check_with_last_ports(survey->node, document, count);
    mw_record_survey again = *survey;
    again.node = mw_plan_node_of(plan, source->id);
    typing t = {0};
    mw_status status = first_error(again.node, survey->error);
    if (status == MW_OK)
        status = guess_types(&again, &t);
    for (size_t i = source->children.count, left = count; t.types && left && i--;) {
        if (!mw_element_is(source->children.items[i], "port"))
            continue;
        const mw_guessed_type *type = &t.types[--left];
        mw_text_kind kind = kinds ? kinds[left] : MW_ANY_TYPE;
        if (kind == MW_ANY_TYPE || (kind == MW_NO_NUMBER && (!mw_type_is_numeric(type->type) || type->has_currency)))
            mw_set_guessed_type(document, source->children.items[i], type);
    }
    mw_arena_free(&t.arena);
    mw_plan_free(plan);
    return status;
}

mw_status mw_widen_record_ports(const mw_node *node, mw_document *document, uint64_t rows, const atomic_bool *cancel,
                                size_t *widened, mw_error *error)
{
    const mw_endpoint *endpoint = mw_endpoint_of(node);
    if (!node->is_valid || mw_path_is_stream(endpoint->path))
        return MW_OK;
    typing t = {0};
    mw_status status =
        guess_types(&(mw_record_survey){.node = node, .rows = rows, .cancel = cancel, .error = error}, &t);
    for (size_t i = 0; t.types && i < endpoint->ports.count; i++) {
        if (!t.has_misfit[i] || !mw_has_guessed_type(endpoint->ports.items[i]->element))
            continue;
        mw_element *port = mw_document_find(document, endpoint->ports.items[i]->element->id);
        mw_set_guessed_type(document, port, &t.types[i]);
        ++*widened;
    }
    mw_arena_free(&t.arena);
    return status;
}
