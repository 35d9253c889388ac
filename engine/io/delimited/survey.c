/* Reads the rows of a delimited source to learn what its columns hold. */
#include "engine/io/delimited/survey.h"

#include "engine/io/file_list.h"

/* A heading that is blank, or that XML cannot hold, is no way to find a column. */
static bool can_name_column(const char *heading)
{
    for (const char *at = heading; *at; at++)
        if ((unsigned char)*at < ' ' && !strchr("\t\n\r", *at))
            return false;
    return heading[0];
}

static void want_every_column(mw_survey *survey)
{
    mw_csv_layout *layout = &survey->first;
    int32_t *columns = MW_NEW_ARRAY(survey->arena, int32_t, layout->width);
    for (size_t i = 0; i < layout->width; i++) {
        const char *heading = layout->has_header ? layout->headings.items[i] : "";
        MW_PUSH(survey->arena, &survey->wants, {heading, can_name_column(heading) ? 0 : i + 1});
        columns[i] = (int32_t)i;
    }
    layout->columns = columns;
}

static void start(mw_survey *survey, const mw_csv_layout *layout)
{
    survey->first = *layout;
    if (!survey->wants.count)
        want_every_column(survey);
    survey->guesses = MW_NEW_ARRAY(survey->arena, mw_column_guess, survey->wants.count);
    survey->guesser =
        mw_guesser_new(survey->arena, mw_endpoint_of(survey->node)->is_plain_csv ? NULL : survey->node->element,
                       layout->dialect.delimiter.data[0]);
}

static bool misfits(const mw_survey *survey, const mw_field *field, mw_str text, mw_arena *scratch)
{
    mw_value value;
    mw_loss loss;
    mw_error ignored;
    const mw_settings *settings = &survey->node->plan->environment.settings;
    return field->is_guessed && mw_field_read(field, settings, text, scratch, &value, NULL, &loss, &ignored) != MW_OK;
}

static void look_at_row(mw_survey *survey, const mw_csv_layout *layout, const mw_csv_record *record, mw_arena *scratch)
{
    const mw_csv_settings *settings = mw_endpoint_of(survey->node)->data;
    for (size_t i = 0; i < survey->wants.count; i++) {
        if ((size_t)layout->columns[i] >= record->count)
            continue;
        mw_str text = mw_cell_text(&record->cells[layout->columns[i]]);
        if (mw_str_equal(mw_str_trim(text), settings->null))
            continue;
        mw_guess_from(survey->guesser, &survey->guesses[i], text);
        if (survey->has_misfit && !survey->has_misfit[i])
            survey->has_misfit[i] = misfits(survey, &settings->fields[i], text, scratch);
    }
}

/* Rows that a run would reject for their width tell nothing. */
static mw_status look_at_block(mw_survey *survey, const mw_csv_layout *layout, mw_csv_block *block, mw_error *error)
{
    mw_csv_source rules = {0};
    if (survey->node->kind->role == MW_SOURCE)
        rules = *(const mw_csv_source *)mw_endpoint_of(survey->node)->data;
    rules.extra_fields = MW_MAX(rules.extra_fields, MW_EXTRA_IGNORE_EMPTY);
    mw_arena scratch = {0};
    mw_csv_record record;
    mw_status status = MW_OK;
    while (survey->rows_left && (status = mw_csv_block_next(block, &scratch, &record, error)) != MW_END &&
           status != MW_FAILED) {
        if (status == MW_OK && mw_csv_is_blank(layout, &record))
            continue;
        survey->rows_left--;
        if (status != MW_OK || !mw_csv_fits(&rules, layout, &record))
            continue;
        survey->rows++;
        survey->rows_with_empty_extras += record.count > layout->width;
        look_at_row(survey, layout, &record, &scratch);
    }
    mw_arena_free(&scratch);
    return status == MW_FAILED ? status : MW_OK;
}

static mw_status look_at_file(mw_survey *survey, mw_csv_file *file, mw_csv_block *block, mw_error *error)
{
    const mw_endpoint *endpoint = mw_endpoint_of(survey->node);
    mw_csv_settings settings = *(const mw_csv_settings *)endpoint->data;
    bool is_first = !survey->guesser,
         may_lack_header = !survey->wants.count && !mw_given(survey->node->element, "header");
    settings.has_header = is_first ? settings.has_header : survey->first.has_header;
    mw_csv_layout layout;
    MW_TRY(mw_csv_read_layout(file, &settings, &survey->wants, may_lack_header, NULL, survey->arena, &layout, error));
    if (is_first) {
        start(survey, &layout);
        layout = survey->first;
    }
    mw_status status = MW_OK;
    while (status == MW_OK && survey->rows_left) {
        status = mw_csv_file_take(file, &layout.dialect, NULL, MW_CSV_BLOCK_SIZE, block, error);
        if (status == MW_OK)
            status = look_at_block(survey, &layout, block, error);
    }
    return status == MW_END ? MW_OK : status;
}

mw_status mw_survey_files(mw_survey *survey, const atomic_bool *cancel, mw_error *error)
{
    const mw_endpoint *endpoint = mw_endpoint_of(survey->node);
    if (survey->node->kind->role == MW_SOURCE && endpoint->ports.count) {
        survey->wants = ((const mw_csv_source *)endpoint->data)->wants;
        survey->has_misfit = MW_NEW_ARRAY(survey->arena, bool, survey->wants.count);
    }
    mw_strings paths;
    mw_csv_block block = {0};
    mw_status status = mw_source_files(survey->arena, endpoint, &paths, error);
    for (size_t i = 0; i < paths.count && status == MW_OK && survey->rows_left; i++) {
        mw_inflow_options options = mw_csv_inflow(endpoint, paths.items[i], cancel);
        mw_csv_file file;
        status = mw_csv_file_open(&file, &options, error);
        if (status == MW_OK)
            status = look_at_file(survey, &file, &block, error);
        mw_csv_file_close(&file);
    }
    mw_csv_block_free(&block);
    return status;
}

mw_status mw_survey_ahead(mw_survey *survey, mw_csv_file *file, const mw_csv_layout *layout, size_t size,
                          mw_error *error)
{
    start(survey, layout);
    MW_TRY(mw_csv_file_peek(file, NULL, size + 1, error));
    mw_str ahead = mw_csv_file_ahead(file), sample = {ahead.data, MW_MIN(ahead.size, size)};
    mw_csv_block block = {.name = file->name};
    mw_splitter_load(&block.splitter, &layout->dialect, sample, sample.size == ahead.size, file->line);
    mw_status status = look_at_block(survey, &survey->first, &block, error);
    mw_csv_block_free(&block);
    return status;
}
