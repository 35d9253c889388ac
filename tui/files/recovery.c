/* Unsaved edits. A recovery file is a line that gives its format, then the mapping's XML. Each designer has its own
 * and holds a lock on it, which tells a file that was left behind from one that is in use. */
#include "tui/files/recovery.h"

#include "engine/base/file.h"
#include "engine/base/user_folders.h"
#include "engine/model/state/renames.h"
#include "engine/model/xml/xml.h"
#include "tui/files/state.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum { FILE_SIZE_MAX = 256 << 20 };

static const char format_line[] = "mapwright recovery 1\n";

/* What the names of all the origin's files start with. */
static const char *name_start(designer *app, const char *origin)
{
    return scratch_text(app, "%s/%016" PRIx64, mw_state_folder(&app->scratch), XXH3_64bits(origin, strlen(origin)));
}

const char *recovery_sibling_path(designer *app, const char *extension)
{
    return scratch_text(app, "%s.%s", name_start(app, wg_string_text(&app->files->origin)), extension);
}

mw_status recovery_write_privately(designer *app, const char *path, mw_str contents, mw_error *error)
{
    MW_TRY(mw_make_folders(mw_state_folder(&app->scratch), error));
    chmod(mw_state_folder(&app->scratch), S_IRWXU);
    MW_TRY(mw_file_replace(path, contents, error));
    chmod(path, S_IRUSR | S_IWUSR);
    return MW_OK;
}

static const char *origin_of(designer *app, const char *path)
{
    char *folder = realpath(mw_path_folder(&app->scratch, path), NULL);
    const char *origin = folder ? mw_path_join(&app->scratch, folder, mw_path_base(path)) : path;
    free(folder);
    return origin;
}

/* Oldest first. The caller frees them. */
static glob_t find_kept(designer *app, const char *origin)
{
    glob_t found = {0};
    glob(scratch_text(app, "%s-*.recovery", name_start(app, origin)), 0, NULL, &found);
    return found;
}

void recovery_set_origin(designer *app, const char *path)
{
    wg_string_set(&app->files->origin, origin_of(app, path));
}

const char *recovery_origin(const designer *app)
{
    return wg_string_text(&app->files->origin);
}

uint64_t recovery_origin_fingerprint(const designer *app)
{
    return app->has_file ? app->files->fingerprint : 0;
}

bool recovery_has_same_origin(const designer *a, const designer *b)
{
    const char *first = wg_string_text(&a->files->origin), *second = wg_string_text(&b->files->origin);
    return strcmp(first, second) == 0 || mw_is_same_file(first, second);
}

void recovery_discard(designer *app)
{
    if (!app->files->recovery.size)
        return;
    unlink(app->files->recovery.data);
    close(app->files->recovery_lock);
    wg_string_set(&app->files->recovery, "");
}

/* -1 when another designer has it. */
static int lock(const char *path)
{
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0) {
        close(fd);
        return -1;
    }
    return fd;
}

static mw_status keep(designer *app, mw_buf *contents, mw_error *error)
{
    file_state *file = app->files;
    mw_buf_add_text(contents, format_line);
    MW_TRY(mw_document_write(mw_undo_current(app->undo), contents, error));
    const char *path = file->recovery.size
                           ? mw_strdup(&app->scratch, file->recovery.data)
                           : scratch_text(app, "%s-%lld-%d.recovery", name_start(app, wg_string_text(&file->origin)),
                                          (long long)time(NULL), getpid());
    MW_TRY(recovery_write_privately(app, path, mw_buf_str(contents), error));
    if (file->recovery.size)
        close(file->recovery_lock);
    wg_string_set(&file->recovery, path);
    file->recovery_lock = lock(path);
    return MW_OK;
}

void recovery_update(designer *app)
{
    if (!mw_undo_is_modified(app->undo)) {
        recovery_discard(app);
        return;
    }
    mw_buf contents = {0};
    mw_error error;
    if (keep(app, &contents, &error) != MW_OK)
        say(app, WG_WARNING, "Save often: edits would not survive a hang-up, because %s.", error.text);
    mw_buf_free(&contents);
}

static mw_document *load(designer *app, const char *path)
{
    mw_buf contents = {0};
    mw_error error;
    mw_diags diags = {.arena = &app->scratch};
    size_t skip = strlen(format_line);
    mw_document *document = NULL;
    if (mw_file_read(path, FILE_SIZE_MAX, &contents, &error) == MW_OK &&
        strncmp(mw_buf_text(&contents), format_line, skip) == 0)
        document = mw_document_parse((mw_str){contents.data + skip, contents.size - skip}, designer_document(app)->path,
                                     &diags);
    mw_buf_free(&contents);
    return document;
}

static wg_key ask(designer *app, const char *path, bool is_in_use)
{
    struct stat kept = {0}, original = {0};
    stat(path, &kept);
    char when[sizeof "2000-01-01 00:00"];
    strftime(when, sizeof when, "%Y-%m-%d %H:%M", localtime_r(&kept.st_mtime, &(struct tm){0}));
    wg_page page = {0};
    wg_page_add(&page, WG_PLAIN, "Edits to %s from %s were not saved.\n", mw_path_base(designer_document(app)->path),
                when);
    if (is_in_use)
        wg_page_add(&page, WG_WARNING, "The designer that made them is still running, perhaps on a dead connection.\n");
    if (app->has_file && stat(app->files->origin.data, &original) == 0 && original.st_mtime > kept.st_mtime)
        wg_page_add(&page, WG_WARNING, "The file has changed since, and they do not include that change.\n");
    static const wg_button left_behind[] = {{"Recover", 'r'}, {"Discard them", 'd'}, {"Ask next time", 'a'}, {0}};
    static const wg_button in_use[] = {{"Recover", 'r'}, {"Leave them", 'a'}, {0}};
    wg_key answer = wg_ask("Recover unsaved edits?", &page, is_in_use ? in_use : left_behind);
    wg_page_free(&page);
    return answer;
}

typedef enum offer_outcome { RECOVERED, LEFT_ALONE, TRY_OLDER } offer_outcome;

static offer_outcome offer(designer *app, const char *path, bool is_in_use)
{
    mw_document *document = load(app, path);
    if (!document) {
        say(app, WG_WARNING, "%s holds unsaved edits that this version cannot read.", path);
        return TRY_OLDER;
    }
    wg_key answer = ask(app, path, is_in_use);
    if (answer != 'r') {
        mw_document_release(document);
        return answer == 'd' && unlink(path) == 0 ? TRY_OLDER : LEFT_ALONE;
    }
    mw_document_inherit_ids(document, designer_document(app)); /* so that saved state follows its renames */
    /* An export's mapping has its saved state under the export's name. */
    document->export_path = mw_strdup(&document->arena, designer_document(app)->export_path);
    edit_commit(app, document, "recover unsaved edits");
    /* They are in this designer's own file now. One that is still running writes its own again at its next edit. */
    if (app->files->recovery.size || !mw_undo_is_modified(app->undo)) {
        unlink(path);
        say(app, WG_GOOD, "Your edits are back. s saves them; u returns to the file as it is.");
    }
    return RECOVERED;
}

bool recovery_offer(designer *app)
{
    glob_t found = find_kept(app, wg_string_text(&app->files->origin));
    offer_outcome outcome = TRY_OLDER;
    for (size_t i = found.gl_pathc; outcome == TRY_OLDER && i-- > 0;) { /* newest first */
        int fd = lock(found.gl_pathv[i]);
        outcome = offer(app, found.gl_pathv[i], fd < 0);
        if (fd >= 0)
            close(fd);
    }
    globfree(&found);
    return outcome == RECOVERED;
}

void recovery_mention_mapplets(designer *app)
{
    MW_EACH (node, &designer_plan(app)->nodes) {
        const mw_node *call = *node;
        if (call->owner || !call->location || !call->kind->takes_any_groups)
            continue;
        glob_t found = find_kept(app, origin_of(app, call->location));
        bool has_edits = found.gl_pathc > 0;
        globfree(&found);
        if (has_edits) {
            const char *said = mw_strdup(&app->scratch, wg_string_text(&app->message));
            say(app, WG_WARNING, "%s has unsaved edits; M on %s offers them. %s", mw_path_base(call->location),
                call->name, said);
            return;
        }
    }
}
