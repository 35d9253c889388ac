#include "cli/command_line/command.h"

#include "engine/base/file.h"
#include "engine/base/utf8.h"
#include "engine/convert/powercenter/powercenter.h"
#include "engine/model/document/element_text.h"
#include "engine/model/xml/xml.h"

#include <sys/stat.h>

static const cli_flag output = {
    .name = "output", .letter = 'o', .value = "DIR", .help = "Write the mappings in this folder."};
static const cli_flag session = {
    .name = "session", .value = "NAME", .help = "Apply this session, where a mapping has several."};
static const cli_flag force = {.name = "force", .help = "Replace files that are there already and differ."};

typedef struct tally {
    size_t whole, partial, failed;
} tally;

static bool is_being_read(const cli_arguments *arguments, const char *path)
{
    MW_EACH (operand, &arguments->operands)
        if (mw_is_same_file(*operand, path))
            return true;
    return false;
}

/* Gives what was done, or NULL with the reason in `error`. */
static const char *store(const cli_arguments *arguments, const char *path, mw_str text, mw_error *error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return mw_file_replace(path, text, error) == MW_OK ? "written" : NULL;
    mw_buf old = {0};
    bool is_plain = S_ISREG(status.st_mode);
    bool is_same = is_plain && mw_file_read(path, MW_MOST_MAPPING_BYTES, &old, error) == MW_OK &&
                   mw_str_equal(mw_buf_str(&old), text);
    mw_buf_free(&old);
    if (is_same)
        return "unchanged";
    if (!is_plain)
        mw_fail(error, "a link or a folder has this name; remove it, or choose another folder with -o");
    else if (is_being_read(arguments, path) || mw_is_powercenter_file(path))
        mw_fail(error, "an export has this name; choose another folder with -o");
    else if (!cli_value(arguments, &force))
        mw_fail(error, "a different file has this name; give --force to replace it");
    else if (mw_file_replace(path, text, error) == MW_OK)
        return "replaced";
    return NULL;
}

static void add_notes(const mw_diags *notes, mw_buf *out)
{
    static const char *const labels[] = {[MW_NOTE] = "mended", [MW_WARNING] = "check", [MW_ERROR] = "cannot run"};
    for (mw_level level = MW_ERROR + 1; level-- > MW_NOTE;)
        MW_EACH (note, &notes->list) {
            const char *path = (*note)->place.path;
            if ((*note)->level != level)
                continue;
            mw_buf_printf(out, "  %s: ", labels[level]);
            mw_utf8_add_printable(
                out, mw_str_of(mw_printf(notes->arena, "%s%s%s", path ?: "", path ? ": " : "", (*note)->message)));
            mw_buf_add_byte(out, '\n');
        }
}

static void import_one(const cli_arguments *arguments, const mw_import_files *files, const mw_import_entry *entry,
                       tally *counts)
{
    mw_arena *arena = arguments->arena;
    const char *path = mw_path_join(arena, cli_value(arguments, &output), mw_printf(arena, "%s.xml", entry->name));
    mw_diags notes = {.arena = arena};
    mw_import_options options = {.path = path, .session = cli_value(arguments, &session), .has_mapplet_files = true};
    mw_document *document = mw_import_convert(files, entry, &options, &notes);
    mw_buf xml = {0}, text = {0};
    mw_error error;
    const char *done =
        mw_document_write(document, &xml, &error) == MW_OK ? store(arguments, path, mw_buf_str(&xml), &error) : NULL;
    mw_buf_free(&xml);
    mw_document_release(document);
    if (!done) {
        cli_fail("%s is not written: %s", path, error.text);
        counts->failed++;
        return;
    }
    ++*(notes.errors ? &counts->partial : &counts->whole);
    mw_utf8_add_printable(&text, mw_str_of(path));
    mw_buf_printf(&text, ": %s%s%s\n", entry->is_mapplet ? "a mapplet, " : "", done,
                  notes.errors ? ", with parts that cannot run" : "");
    add_notes(&notes, &text);
    cli_print(&text);
}

static int import_all(const cli_arguments *arguments, const mw_import_files *files)
{
    const char *wanted = cli_value(arguments, &session);
    mw_error error;
    if (wanted && !mw_import_has_session(files, wanted))
        return cli_fail("no session named \"%s\" is in these files", wanted);
    if (mw_make_folders(cli_value(arguments, &output), &error) != MW_OK)
        return cli_fail("%s", error.text);
    tally counts = {0};
    for (size_t i = 0; mw_import_entry_at(files, i); i++)
        import_one(arguments, files, mw_import_entry_at(files, i), &counts);
    mw_buf text = {0};
    mw_buf_printf(&text, "%zu whole", counts.whole);
    if (counts.partial)
        mw_buf_printf(&text, ", %zu with parts that cannot run", counts.partial);
    if (counts.failed)
        mw_buf_printf(&text, ", %zu not written", counts.failed);
    mw_buf_add_byte(&text, '\n');
    cli_print(&text);
    return counts.failed ? CLI_FAILED : counts.partial ? CLI_INCOMPLETE : CLI_DONE;
}

static int import(const cli_arguments *arguments)
{
    if (!*(cli_value(arguments, &output) ?: ""))
        return cli_wrong_usage(arguments, "say where the mappings go, with -o DIR");
    mw_diags diags = {.arena = arguments->arena};
    mw_import_files *files = mw_import_read(&arguments->operands, &diags);
    mw_buf text = {0};
    MW_EACH (diag, &diags.list)
        mw_diag_render(*diag, "mapwright", &text);
    cli_say(&text);
    int status = files ? import_all(arguments, files) : CLI_FAILED;
    mw_import_free(files);
    return status;
}

const cli_command cli_command_import = {
    .name = "import",
    .operands = "EXPORT...",
    .summary = "Write DIR/NAME.xml for each mapping and mapplet in PowerCenter exports.",
    .details =
        "Give a workflow's file together with its mappings' files, so that its sessions apply. A part that cannot "
        "run stays as a placeholder, and the exit status is then 3.",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .data = CLI_NO_DATA,
    CLI_FLAGS(&output, &session, &force),
    .run = import,
};
