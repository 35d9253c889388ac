/* The clipboard's file: a heading with its version, a line such as "group 2", the path of the mapping that was copied
 * from, and the clip's XML. */
#include "engine/base/file.h"
#include "engine/base/line_file.h"
#include "engine/model/document/element_text.h"
#include "engine/model/edit/reuse/clip.h"
#include "engine/model/xml/xml.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define CLIPBOARD "clipboard"

enum { VERSION = 1 };

/* The file that replaces it takes over its permissions. */
static mw_status make_private(const char *folder, const char *path, mw_error *error)
{
    MW_TRY(mw_make_folders(folder, error));
    int fd = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, S_IRUSR | S_IWUSR);
    mw_status status =
        fd >= 0 && fchmod(fd, S_IRUSR | S_IWUSR) == 0 ? MW_OK : mw_fail_errno(error, "cannot write %s", path);
    if (fd >= 0)
        close(fd);
    return status;
}

static mw_status write_clip(const char *folder, const char *path, const mw_clip *clip, mw_buf *text, mw_error *error)
{
    mw_line_add_heading(text, CLIPBOARD, VERSION);
    mw_buf_printf(text, "%s %zu\n", mw_clip_noun(clip->kind), clip->count);
    mw_line_add_escaped(text, clip->document->path);
    mw_buf_add_byte(text, '\n');
    MW_TRY(mw_document_write(clip->document, text, error));
    MW_TRY(make_private(folder, path, error));
    return mw_file_replace(path, mw_buf_str(text), error);
}

mw_status mw_clipboard_write(const char *folder, const mw_clip *clip, mw_error *error)
{
    mw_arena scratch = {0};
    mw_buf text = {0};
    mw_status status = write_clip(folder, mw_path_join(&scratch, folder, CLIPBOARD), clip, &text, error);
    mw_buf_free(&text);
    mw_arena_free(&scratch);
    return status;
}

static bool read_kind(mw_arena *arena, mw_str line, mw_clip *clip)
{
    mw_str noun = mw_line_take_field(&line, ' ');
    int64_t count = 0;
    if (!mw_parse_int(mw_str_copy(arena, line), &count) || count < 1)
        return false;
    clip->count = (size_t)count;
    for (clip->kind = MW_CLIP_NODES; clip->kind <= MW_CLIP_PARAMETERS; clip->kind++)
        if (mw_str_equal(noun, mw_str_of(mw_clip_noun(clip->kind))))
            return true;
    return false;
}

static bool holds_what_it_says(mw_arena *arena, const mw_clip *clip)
{
    const mw_element *root = clip->document->root, *holder = mw_clip_holder(clip), *ports = mw_clip_port_list(clip);
    if (clip->kind == MW_CLIP_PARAMETERS)
        return mw_parts_on_tab(arena, root, MW_TAB_PROPERTIES).count == root->children.count && !holder &&
               clip->count <= root->children.count;
    if (clip->kind == MW_CLIP_PORTS)
        return ports && mw_child(ports, "port");
    mw_tab tab = clip->kind == MW_CLIP_GROUPS ? MW_TAB_GROUPS : MW_TAB_PROPERTIES;
    return holder && (clip->kind == MW_CLIP_NODES || mw_parts_on_tab(arena, holder, tab).count);
}

static mw_status read_clip(mw_arena *arena, const char *path, mw_buf *text, mw_clip *clip, mw_error *error)
{
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return MW_END;
    MW_TRY(mw_file_read(path, 2 * (size_t)MW_MOST_MAPPING_BYTES, text, error));
    if (!text->size)
        return MW_END;
    mw_str rest = mw_buf_str(text), heading = {0}, kind = {0}, origin = {0};
    long version = mw_line_take(&rest, &heading) ? mw_line_heading_version(heading, CLIPBOARD) : 0;
    if (version > VERSION)
        return mw_fail(error, "a newer release wrote the clipboard; copy again with this one");
    if (version && mw_line_take(&rest, &kind) && mw_line_take(&rest, &origin) && read_kind(arena, kind, clip))
        clip->document = mw_document_parse(rest, mw_line_unescape(arena, origin), &(mw_diags){.arena = arena});
    if (clip->document && holds_what_it_says(arena, clip))
        return MW_OK;
    mw_document_release(clip->document);
    return mw_fail(error, "the clipboard, %s, is damaged; copy again", path);
}

mw_status mw_clipboard_read(const char *folder, mw_clip *clip, mw_error *error)
{
    mw_arena scratch = {0};
    mw_buf text = {0};
    *clip = (mw_clip){0};
    mw_status status = read_clip(&scratch, mw_path_join(&scratch, folder, CLIPBOARD), &text, clip, error);
    mw_buf_free(&text);
    mw_arena_free(&scratch);
    return status;
}
