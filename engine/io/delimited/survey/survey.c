/* The layout is guessed from the start of the first file, and the rows are then read just as a run would read them.
 * Where they show that the guess fell short, it is revised and they are read again. */
#include "engine/io/delimited/survey/survey.h"

#include "engine/io/delimited/layout/footer.h"
#include "engine/io/delimited/layout/guess.h"
#include "engine/io/delimited/survey/notes.h"
#include "engine/io/file_list.h"

enum { MOST_PASSES = 4, NOTED_FILES = 20 };

/* One reading of the rows. */
typedef struct pass {
    mw_survey *survey;
    mw_layout_guess *guess; /* NULL: the columns are the source's ports, and its settings stay */
    mw_strings paths;
    const atomic_bool *cancel;
    uint64_t rows;
    mw_csv_file *open_file; /* the first, while it is still at its start; or NULL */
    mw_str text;            /* if there is any, it is read in place of the files */
    bool is_cut, finds_types;
    bool is_for_run;           /* which counts its own rejects */
    const mw_csv_wants *known; /* by which the first file's header is found */

    mw_inference skipped; /* its notes */
    size_t footer;        /* the longest */
    size_t unnoted_files;
    bool has_read_all;
} pass;

/* A heading that is blank, or that XML cannot hold, is no way to find a column. */
static bool can_name_column(const char *heading)
{
    for (const char *at = heading; *at; at++)
        if ((unsigned char)*at < ' ' && !strchr("\t\n\r", *at))
            return false;
    return heading[0];
}

/* Adds a want for each column that has none, and marks as optional those that some file lacks. */
static void want_every_column(mw_row_survey *rows, mw_csv_layout *layout, bool is_first)
{
    size_t known = rows->wants.count;
    int32_t *columns = MW_NEW_ARRAY(rows->arena, int32_t, known + layout->width);
    bool *is_wanted = MW_NEW_ARRAY(rows->arena, bool, layout->width);
    for (size_t i = 0; i < known; i++) {
        columns[i] = layout->columns[i];
        rows->wants.items[i].is_optional |= columns[i] < 0;
        if (columns[i] >= 0)
            is_wanted[columns[i]] = true;
    }
    for (size_t i = 0; i < layout->width; i++) {
        const char *heading = layout->has_header ? layout->headings.items[i] : "";
        if (is_wanted[i])
            continue;
        columns[rows->wants.count] = (int32_t)i;
        MW_PUSH(rows->arena, &rows->wants,
                {mw_strdup(rows->arena, heading), can_name_column(heading) ? 0 : i + 1, .is_optional = !is_first});
        MW_PUSH(rows->arena, &rows->guesses, {0});
    }
    layout->columns = columns;
}

static mw_status read_layout(pass *p, mw_csv_file *file, bool is_first, mw_arena *arena, mw_csv_layout *layout,
                             mw_error *error)
{
    mw_survey *survey = p->survey;
    mw_csv_wants wants = p->guess && is_first ? *p->known : survey->rows.wants;
    if (p->guess && !is_first) {
        wants = (mw_csv_wants){0};
        MW_EACH (want, &survey->rows.wants)
            MW_PUSH(arena, &wants, {want->heading, want->position, .is_optional = true});
    }
    MW_TRY(mw_csv_read_layout(file, &survey->settings, &wants, NULL, arena, layout, error));
    if (layout->width > MW_MAX_COLUMNS)
        return mw_fail(error, "%s has more columns than the limit of %d", file->name, MW_MAX_COLUMNS);
    if (p->guess)
        want_every_column(&survey->rows, layout, is_first);
    if (is_first)
        survey->first = *layout;
    if (is_first && p->finds_types)
        survey->rows.guesser =
            mw_guesser_new(survey->arena, mw_endpoint_of(survey->node)->is_plain_csv ? NULL : survey->node->element,
                           layout->dialect.delimiter.data[0]);
    return MW_OK;
}

/* For a reading that stops early. A file that is compressed or in UTF-16 has no end to be read on its own. */
static void look_at_far_end(pass *p, const char *path, const char *name, mw_footer_search *search)
{
    mw_buf raw = {0};
    mw_csv_file end = {0};
    mw_error ignored;
    mw_read_end(path, MW_LONGEST_FOOTER, &raw);
    mw_inflow_options options = {.text = mw_buf_str(&raw), .encoding = search->settings->encoding};
    mw_take_line(&options.text);
    if (options.text.size && !memchr(raw.data, '\0', raw.size) && mw_csv_file_open(&end, &options, &ignored) == MW_OK &&
        mw_csv_file_peek(&end, NULL, (size_t)MW_LONGEST_FOOTER * 4, &ignored) == MW_OK) {
        mw_str text = mw_csv_file_ahead(&end);
        size_t start = text.size;
        mw_csv_hold_footer(&end, search);
        if (end.find_footer && end.find_footer(search, text, &start, &ignored) == MW_OK) {
            mw_str footer = {text.data + start, text.size - start};
            p->footer = MW_MAX(p->footer, mw_count_lines_with_text(&search->layout->dialect, footer));
            mw_note_footer(&p->skipped, name, search, footer, 0);
        }
    }
    mw_csv_file_close(&end);
    mw_buf_free(&raw);
}

static mw_status read_file(pass *p, mw_csv_file *file, size_t index, mw_arena *arena, mw_error *error)
{
    mw_survey *survey = p->survey;
    const char *name = p->paths.count > 1 ? file->name : NULL;
    MW_TRY(mw_csv_file_peek(file, NULL, MW_LAYOUT_SAMPLE, error));
    mw_str start = mw_csv_file_ahead(file);
    start.size = MW_MIN(start.size, MW_LAYOUT_SAMPLE);
    start.data = mw_str_copy(arena, start);
    mw_csv_layout layout;
    MW_TRY(read_layout(p, file, !index, arena, &layout, error));
    mw_footer_search search = {&survey->settings, &layout, .arena = arena};
    if (!p->is_cut)
        mw_csv_hold_footer(file, &search);
    MW_TRY(mw_survey_rows(&survey->rows, file, &layout, error));
    bool has_read_all = !p->is_cut && survey->rows.rows_left;
    p->has_read_all = has_read_all;
    if (!p->guess || !p->finds_types)
        return MW_OK;
    if (p->skipped.notes.count < NOTED_FILES)
        mw_note_lines_above(&p->skipped, name, &layout, start);
    search.doubtful_lines *= has_read_all;
    p->footer = MW_MAX(p->footer, mw_count_lines_with_text(&layout.dialect, mw_buf_str(&file->footer)));
    if (has_read_all && p->skipped.notes.count < NOTED_FILES)
        mw_note_footer(&p->skipped, name, &search, mw_buf_str(&file->footer), file->line);
    else if (!has_read_all && p->paths.items[index] && !mw_path_is_stream(p->paths.items[index]))
        look_at_far_end(p, p->paths.items[index], name, &search);
    else if (has_read_all && (layout.skipped || file->footer.size))
        p->unnoted_files++;
    return MW_OK;
}

static mw_status open_file(pass *p, size_t index, mw_csv_file *file, mw_error *error)
{
    mw_inflow_options options = mw_csv_inflow(mw_endpoint_of(p->survey->node), p->paths.items[index], p->cancel);
    if (p->text.data) {
        MW_TRY(mw_csv_file_open(file, &(mw_inflow_options){.text = p->text, .cancel = p->cancel}, error));
        file->name = p->guess->start.name;
        file->is_cut = p->is_cut;
        return MW_OK;
    }
    if (!p->open_file)
        return mw_csv_file_open(file, &options, error);
    *file = *p->open_file;
    *p->open_file = (mw_csv_file){0};
    p->open_file = NULL;
    return MW_OK;
}

static mw_status read_files(pass *p, mw_error *error)
{
    mw_survey *survey = p->survey;
    mw_row_survey *rows = &survey->rows;
    *rows = (mw_row_survey){.arena = survey->arena,
                            .node = survey->node,
                            .settings = &survey->settings,
                            .rows_left = p->rows ? p->rows : UINT64_MAX};
    p->skipped = (mw_inference){.arena = survey->arena};
    p->footer = p->unnoted_files = 0;
    if (p->guess) {
        rows->profile = p->guess->parse.lines.count ? &p->guess->parse.table.profile : NULL;
    } else {
        rows->wants = *p->known;
        rows->has_misfit = MW_NEW_ARRAY(survey->arena, bool, rows->wants.count);
        while (rows->guesses.count < rows->wants.count)
            MW_PUSH(survey->arena, &rows->guesses, {0});
    }
    mw_status status = MW_OK;
    for (size_t i = 0; i < (p->text.data ? 1 : p->paths.count) && status == MW_OK && rows->rows_left; i++) {
        mw_arena arena = {0};
        mw_csv_file file = {0};
        status = open_file(p, i, &file, error);
        if (status == MW_OK)
            status = read_file(p, &file, i, i ? &arena : survey->arena, error);
        mw_csv_file_close(&file);
        mw_arena_free(&arena);
    }
    return status;
}

/* Until the rows have been read, any footer and any header among them is looked for. */
static void try_guess(mw_survey *survey, const mw_layout_guess *guess)
{
    mw_csv_settings *settings = &survey->settings;
    *settings = guess->settings;
    if (!settings->is_firm[MW_KEY_FOOTER])
        settings->footer = MW_ANY_FOOTER;
    if (!settings->is_firm[MW_KEY_REPEATED_HEADER] && settings->repeated_header == MW_REPEAT_REJECT &&
        (guess->width > 1 || guess->parse.table.profile.figure_columns))
        settings->repeated_header = MW_REPEAT_SKIP;
}

static bool have_same_layout(mw_arena *arena, const mw_csv_settings *a, const mw_csv_settings *b)
{
    for (mw_layout_key key = 0; key < MW_LAYOUT_KEYS; key++)
        if (strcmp(mw_csv_spell_setting(arena, a, key) ?: "", mw_csv_spell_setting(arena, b, key) ?: "") != 0)
            return false;
    return true;
}

/* Widths mean little while the quoting is wrong, or after a failure. */
static mw_status revise(pass *p, bool has_failed, bool *is_changed, mw_error *error)
{
    mw_layout_guess *guess = p->guess;
    const mw_findings *found = &p->survey->rows.found;
    const mw_csv_settings before = guess->settings;
    mw_status status = MW_OK;
    if (found->odd_comment.size)
        mw_revise_comment(guess, found->odd_comment);
    if (found->odd_quotes.size)
        mw_revise_quoting(guess, found->odd_quotes);
    if (!has_failed && have_same_layout(guess->arena, &before, &guess->settings))
        status = mw_revise_widths(guess, &found->widths, p->has_read_all, error);
    if (found->roles[MW_RECORD_HEADER].count > found->roles[MW_RECORD_ROW].count &&
        !guess->parse.table.profile.figure_columns && !before.is_firm[MW_KEY_REPEATED_HEADER])
        guess->settings.repeated_header = MW_REPEAT_KEEP;
    *is_changed = !have_same_layout(guess->arena, &before, &guess->settings);
    return status;
}

static mw_status read_until_settled(pass *p, size_t passes, mw_error *error)
{
    for (;;) {
        try_guess(p->survey, p->guess);
        mw_status status = read_files(p, error);
        if (!--passes || status == MW_CANCELLED || !p->guess->parse.lines.count)
            return status;
        bool is_changed;
        MW_TRY(revise(p, status != MW_OK, &is_changed, error));
        if (!is_changed)
            return status;
    }
}

static void note_optional_columns(const mw_survey *survey, mw_inference *inference)
{
    enum { SHOWN_COLUMNS = 10 };
    mw_buf names = {0};
    size_t count = 0;
    MW_EACH (want, &survey->rows.wants)
        if (want->is_optional && want->heading[0] && count++ <= SHOWN_COLUMNS)
            mw_buf_printf(&names, "%s%s", count > 1 ? ", " : "", count > SHOWN_COLUMNS ? "..." : want->heading);
    if (count)
        mw_inference_note(inference, NULL,
                          "only some files have %s, which the others read as NULL (optional=\"true\").",
                          mw_buf_text(&names));
    mw_buf_free(&names);
}

static void conclude(pass *p, mw_inference *inference)
{
    mw_survey *survey = p->survey;
    mw_csv_settings *settings = &survey->settings;
    const mw_findings *found = &survey->rows.found;
    if (!settings->is_firm[MW_KEY_FOOTER])
        settings->footer = p->footer;
    if (!found->roles[MW_RECORD_HEADER].count)
        settings->repeated_header = p->guess->settings.repeated_header;
    /* Whether a target can write a row of NULLs is left to a dry run, where there can be one. */
    inference->has_noted_rejects = !found->has_row_of_nulls || p->rows || mw_path_is_stream(p->paths.items[0]);
    if (!inference->arena)
        return;
    bool names_files = p->paths.count > 1;
    MW_EACH (note, &p->skipped.notes)
        mw_inference_note(inference, note->setting, "%s", note->text);
    if (p->unnoted_files)
        mw_inference_note(inference, NULL, "such lines are skipped in %zu more files.", p->unnoted_files);
    mw_note_skipped_rows(inference, names_files, found);
    MW_EACH (note, &p->guess->doubts.notes)
        mw_inference_note(inference, note->setting, "%s", note->text);
    mw_note_dialect(p->guess, inference);
    note_optional_columns(survey, inference);
    if (!p->is_for_run && inference->has_noted_rejects)
        mw_note_rejects(inference, names_files, found);
}

/* The guess is first tried on the start alone, which settles most files before they are read whole. */
static mw_status guess_from_start(pass *p, const mw_csv_settings *settings, mw_csv_file *file, mw_error *error)
{
    mw_arena *arena = p->survey->arena;
    MW_TRY(mw_csv_peek_start(file, NULL, error));
    mw_str ahead = mw_csv_file_ahead(file);
    mw_file_start start = {mw_strdup(arena, file->name), {mw_str_copy(arena, ahead), ahead.size}, 1, file->has_ended};
    MW_TRY(mw_guess_layout(arena, start, settings, p->guess, error));
    pass trial = *p;
    trial.text = start.text;
    trial.is_cut = !start.is_final;
    trial.finds_types = false;
    trial.rows = 0;
    mw_error ignored; /* whatever fails here will fail again, when all is read */
    return read_until_settled(&trial, MOST_PASSES, &ignored) == MW_CANCELLED ? MW_CANCELLED : MW_OK;
}

mw_status mw_survey_files(mw_survey *survey, mw_inference *inference, mw_error *error)
{
    const mw_endpoint *endpoint = mw_endpoint_of(survey->node);
    mw_layout_guess guess;
    mw_csv_file first = {0};
    pass p = {survey,
              &guess,
              .cancel = inference->cancel,
              .rows = inference->rows,
              .finds_types = true,
              .known = &(mw_csv_wants){0}};
    MW_TRY(mw_source_files(survey->arena, endpoint, &p.paths, error));
    bool has_pipe = false;
    MW_EACH (path, &p.paths)
        has_pipe |= mw_path_is_stream(*path);
    mw_status status = open_file(&p, 0, &first, error);
    if (status == MW_OK)
        status = guess_from_start(&p, endpoint->data, &first, error);
    p.open_file = &first;
    if (status == MW_OK)
        status = read_until_settled(&p, has_pipe ? 1 : MOST_PASSES, error);
    if (status == MW_OK)
        conclude(&p, inference);
    mw_csv_file_close(&first);
    return status;
}

mw_status mw_survey_start(mw_survey *survey, const char *path, mw_csv_file *file, size_t size, mw_inference *inference,
                          mw_error *error)
{
    const mw_csv_source *source = mw_endpoint_of(survey->node)->data;
    mw_csv_settings settings = source->settings;
    MW_EACH (want, &source->wants)
        settings.is_firm[MW_KEY_HEADER] |= !want->position;
    mw_layout_guess guess;
    pass p = {survey,
              &guess,
              {&path, 1, 1},
              inference->cancel,
              .finds_types = true,
              .is_for_run = true,
              .known = &source->wants};
    MW_TRY(guess_from_start(&p, &settings, file, error));
    if (!guess.settings.has_header)
        return mw_fail(error,
                       "%s:%lld: the first line looks like a row, and a dynamic source takes its ports from a header; "
                       "if it is one, set header=\"true\"",
                       file->name, (long long)MW_MAX(guess.settings.skip, 0) + 1);
    MW_TRY(mw_csv_file_peek(file, NULL, MW_MAX(size, guess.start.text.size) + 1, error));
    p.text = mw_csv_file_ahead(file);
    p.is_cut = !file->has_ended;
    MW_TRY(read_until_settled(&p, MOST_PASSES, error));
    conclude(&p, inference);
    return MW_OK;
}

mw_status mw_survey_ports(mw_survey *survey, uint64_t rows, const atomic_bool *cancel, mw_error *error)
{
    const mw_endpoint *endpoint = mw_endpoint_of(survey->node);
    const mw_csv_source *source = endpoint->data;
    pass p = {survey, .cancel = cancel, .rows = rows, .finds_types = true, .known = &source->wants};
    survey->settings = source->settings;
    MW_TRY(mw_source_files(survey->arena, endpoint, &p.paths, error));
    return read_files(&p, error);
}
