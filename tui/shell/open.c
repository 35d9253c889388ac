#include "tui/shell/open.h"

#include "engine/base/file.h"
#include "engine/convert/powercenter/read/files.h"
#include "engine/io/bytes/peek.h"
#include "engine/io/formats/xml/format.h"
#include "engine/model/edit/edit.h"
#include "engine/model/xml/xml.h"
#include "tui/files/picker.h"
#include "tui/files/powercenter.h"
#include "tui/files/recovery.h"
#include "tui/files/saving.h"
#include "tui/sources/question.h"
#include "tui/sources/sources.h"
#include "tui/workspace/elements.h"
#include "widgets/dialog.h"
#include "widgets/layer.h"

#include <strings.h>
#include <unistd.h>

static bool is_mapping(const char *path)
{
    const char *extension = strrchr(mw_path_base(path), '.');
    if (extension && strcasecmp(extension, ".xml") == 0)
        return true;
    mw_buf start = {0};
    mw_error ignored;
    mw_read_start(path, &start, &ignored);
    start.size = MW_MIN(start.size, strlen("\r\n <mapping "));
    bool is_xml = strstr(mw_buf_text(&start), "<?xml") || strstr(mw_buf_text(&start), "<mapping");
    mw_buf_free(&start);
    return is_xml;
}

/* It has the path that it would be saved under, since its own paths are relative to that. */
static mw_document *new_document(designer *app, const char *path)
{
    mw_arena *arena = &app->scratch;
    const char *stem = mw_path_stem(arena, path);
    mw_document *document = mw_document_new(NULL);
    const char *name = mw_printf(arena, "%s.xml", stem);
    if (mw_is_xml_data(mw_path_join(arena, mw_path_folder(arena, path), name)))
        name = mw_printf(arena, "%s_mapping.xml", stem);
    document->path = mw_strdup(&document->arena, mw_path_join(arena, mw_path_folder(arena, path), name));
    return document;
}

static mw_document *start_from_data(designer *app, const char *path, mw_buf *complaint)
{
    mw_document *document = new_document(app, path);
    mw_error error = {0};
    const mw_element *source = sources_infer(app, document, path, &error);
    if (!source) {
        mw_buf_printf(complaint, "%s\n", error.text);
        mw_document_release(document);
        return NULL;
    }
    mw_edit_add_node(document, router_kind(), mw_free_node_name(document, "route"), mw_name(source));
    if (error.text[0])
        reading_note_unread(app, source->id, &error);
    return document;
}

/* A mapping that does not exist yet starts empty. NULL, with the reason in `complaint`, when it cannot be opened. */
static mw_document *open_file(designer *app, const char *path, const char *mapping, mw_buf *complaint)
{
    mw_error error;
    recovery_set_origin(app, path);
    if (access(path, F_OK) != 0 && is_mapping(path)) {
        say(app, WG_PLAIN, "%s is a new file.", path);
        return new_document(app, path);
    }
    if (picker_check(path, &error) != MW_OK) {
        mw_buf_printf(complaint, "%s\n", error.text);
        return NULL;
    }
    if (mw_is_powercenter_file(path))
        return powercenter_open(app, path, mapping, NULL, complaint);
    if (!is_mapping(path) || mw_is_xml_data(path))
        return start_from_data(app, path, complaint);
    mw_diags diags = {.arena = &app->scratch};
    mw_document *document = mw_document_load(path, &diags);
    MW_EACH (diag, &diags.list)
        mw_diag_render(*diag, path, complaint);
    if (document)
        saving_note_file(app, path);
    return document;
}

static void draw_backdrop(void *context, wg_rect screen)
{
    (void)context;
    wg_pen pen = wg_pen_at(screen, 0);
    wg_put(&pen, WG_BOLD, " Mapwright");
}

static void tell_complaint(mw_buf *complaint)
{
    wg_page page = {0};
    wg_page_add(&page, WG_BAD, "%s", mw_buf_text(complaint));
    if (complaint->size)
        wg_tell("It cannot be opened", &page);
    wg_page_free(&page);
}

/* NULL when the user leaves instead. */
static mw_document *pick_file(designer *app, const char *folder)
{
    mw_document *document = NULL;
    const char *path = NULL;
    while (!document &&
           (path = picker_choose(app, "Open a mapping or a data file", folder, "(start an empty mapping)"))) {
        mw_buf complaint = {0};
        const char *untitled = mw_path_join(&app->scratch, folder, "untitled.xml");
        if (!*path)
            recovery_set_origin(app, untitled);
        document = *path ? open_file(app, path, NULL, &complaint) : new_document(app, untitled);
        if (!document)
            tell_complaint(&complaint);
        mw_buf_free(&complaint);
    }
    return document;
}

mw_document *open_another(designer *app, const char *folder, const char *export)
{
    if (!export)
        return pick_file(app, folder);
    mw_buf complaint = {0};
    bool wants_file = false;
    mw_document *document = powercenter_open(app, export, NULL, &wants_file, &complaint);
    tell_complaint(&complaint);
    mw_buf_free(&complaint);
    return wants_file ? pick_file(app, folder) : document;
}

mw_document *open_path(designer *app, const char *path, const char *mapping, mw_buf *complaint)
{
    if (!is_folder(path))
        return open_file(app, path, mapping, complaint);
    wg_layer backdrop = {.draw = draw_backdrop, .opaque = true};
    wg_push_layer(&backdrop);
    mw_document *document = pick_file(app, path);
    wg_pop_layer();
    return document;
}
