#include "cli/inputs/new_data.h"

#include "engine/base/file.h"
#include "engine/base/name.h"
#include "engine/io/files/file_list.h"
#include "engine/io/infer/infer.h"
#include "engine/io/infer/source_format.h"

const cli_flag cli_flag_set = {.name = "set",
                               .value = "KEY=VALUE",
                               .help = "A setting of the source, such as encoding=windows-1252 or header=false."};

static mw_status apply_setting(mw_arena *arena, mw_document *document, mw_element *source, const char *setting,
                               mw_error *error)
{
    const char *value = strchr(setting, '=') + 1, *key = mw_str_copy(arena, (mw_str){setting, strcspn(setting, "=")});
    const mw_prop *prop = mw_schema_prop(source->schema, key);
    if (!prop) {
        mw_nearest nearest = {.wanted = key};
        MW_EACH_SCHEMA_PROP (known, source->schema)
            mw_nearest_offer(&nearest, known->key);
        return mw_fail(error, "a source has no setting \"%s\"%s", key, mw_nearest_phrase(arena, &nearest));
    }
    if (!mw_prop_accepts(prop, value, error))
        return MW_FAILED;
    mw_set_firmly(document, source, prop, value);
    return MW_OK;
}

static bool was_set(const cli_arguments *arguments, const char *start)
{
    MW_EACH (given, &arguments->flags)
        if (given->flag == &cli_flag_set && strncmp(given->value, start, strlen(start)) == 0)
            return true;
    return false;
}

static bool settings_apply(const mw_element *source)
{
    MW_EACH (attribute, &source->attributes)
        if (!mw_prop_applies(source, attribute->key))
            return false;
    return true;
}

/* A setting such as delimiter or copybook says more about the format than a guess does. The guess's own kin are tried
 * first. */
static void suit_format_to_settings(mw_document *document, mw_element *source)
{
    const char *guessed = mw_given(source, "format");
    const mw_format *first = mw_format_of(source);
    for (size_t i = 0; !settings_apply(source) && mw_format_at(i); i++)
        if (mw_formats_share_extension(first, mw_format_at(i)))
            mw_set(document, source, "format", mw_format_at(i)->name);
    for (size_t i = 0; !settings_apply(source) && mw_source_format_at(i); i++)
        mw_set(document, source, "format", mw_source_format_at(i));
    if (!settings_apply(source))
        mw_set(document, source, "format", guessed);
}

/* The copy lies elsewhere, so the names in it must not be relative. */
static mw_str spell_list(mw_arena *arena, const mw_strings *paths)
{
    mw_buf list = {0};
    const char *here = mw_real_path(arena, ".");
    MW_EACH (path, paths)
        mw_buf_printf(&list, "%s\n", mw_path_join(arena, here, *path));
    return mw_str_of(mw_buf_finish(&list, arena));
}

static mw_status open_list(mw_arena *arena, const char *path, cli_new_data *data, mw_error *error)
{
    mw_strings paths;
    MW_TRY(mw_source_files(arena, &(mw_endpoint){.path = path, .is_list = true}, &paths, error));
    data->format = mw_format_for_files(&paths, error);
    if (!data->format)
        return MW_FAILED;
    return mw_path_is_stream(path) ? mw_pipe_copy_make(NULL, spell_list(arena, &paths), &data->copy, error) : MW_OK;
}

static mw_status open_data(mw_arena *arena, const char *path, cli_new_data *data, mw_error *error)
{
    const mw_element *source = data->source;
    if (mw_get_bool(source, "list")) {
        MW_TRY(open_list(arena, path, data, error));
    } else if (mw_path_is_stream(path)) {
        MW_TRY(mw_pipe_copy_make(path, (mw_str){0}, &data->copy, error));
        data->format = mw_format_for_copy(path, mw_pipe_copy_kept(data->copy));
        MW_PUSH(arena, &data->bindings.copied_paths, {mw_name(source), path});
    }
    return MW_OK;
}

int cli_open_new_data(const cli_arguments *arguments, mw_document *document, const char *path, cli_new_data *data)
{
    mw_error error;
    mw_element *source = mw_add_source(document, path, &error);
    *data = (cli_new_data){.source = source};
    if (!source)
        return cli_fail("%s", error.text);
    bool is_database = !mw_path_is_stream(path) && mw_is_sqlite_file(path);
    if (is_database)
        mw_connect_to_own_file(document, source);
    MW_EACH (given, &arguments->flags)
        if (given->flag == &cli_flag_set &&
            apply_setting(arguments->arena, document, source, given->value, &error) != MW_OK)
            return cli_wrong_usage(arguments, "--set: %s", error.text);
    if (is_database)
        return mw_given(source, "table")
                   ? CLI_DONE
                   : cli_fail("%s is a SQLite database; name one of its tables with --set table=NAME", path);
    if (open_data(arguments->arena, path, data, &error) != MW_OK)
        return cli_fail("%s", error.text);
    if (!was_set(arguments, "format=")) {
        if (data->format)
            mw_set(document, source, "format", data->format->name);
        suit_format_to_settings(document, source);
    }
    return CLI_DONE;
}

/* The default format infers its ports in one reading, so a long pipe of it need take no room. */
mw_status cli_bind_new_data(mw_arena *arena, cli_new_data *data, bool is_read_again, mw_error *error)
{
    if (!data->copy)
        return MW_OK;
    const mw_element *source = data->source;
    bool keeps_all = is_read_again || mw_get_bool(source, "list") || mw_format_of(source) != mw_format_at(0);
    MW_TRY(mw_pipe_copy_finish(data->copy, keeps_all, error));
    MW_PUSH(arena, &data->bindings.sources, {mw_name(source), mw_strdup(arena, mw_pipe_copy_path(data->copy))});
    return MW_OK;
}

int cli_fail_to_infer(const mw_error *error, const mw_element *source)
{
    const mw_fault *fault = &error->fault;
    bool is_mended_by_setting =
        fault->property && fault->code != MW_CANNOT_OPEN && (!fault->element || fault->element == source->id);
    return cli_fail("%s%s", error->text, is_mended_by_setting ? " (with --set KEY=VALUE)" : "");
}
