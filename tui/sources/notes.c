#include "tui/sources/notes.h"

#include "tui/sources/question.h"
#include "widgets/dialog.h"

enum { OFFERED_SETTINGS = 3 };

void source_notes_keep(designer *app, uint32_t source, const mw_source_notes *notes)
{
    app->noted = (noted_source){.id = source, .is_new = true};
    MW_EACH (note, notes)
        MW_PUSH(&app->arena, &app->noted.notes, {note->setting, mw_strdup(&app->arena, note->text)});
}

bool source_notes_exist(designer *app)
{
    return app->noted.notes.count && mw_document_find(designer_document(app), app->noted.id);
}

bool source_notes_are_new(designer *app)
{
    return app->noted.is_new && source_notes_exist(app);
}

const char *source_notes_summary(designer *app)
{
    const mw_source_notes *notes = &app->noted.notes;
    return scratch_text(app, "F shows %s on how the file is read: %s", plural_text(app, notes->count, "note"),
                        notes->items[0].text);
}

void source_notes_show(designer *app)
{
    const mw_element *source = mw_document_find(designer_document(app), app->noted.id);
    const mw_prop *props[OFFERED_SETTINGS] = {0};
    wg_button buttons[OFFERED_SETTINGS + 2] = {{"Close", 'q'}};
    wg_page page = {0};
    size_t offered = 0;
    MW_EACH (note, &app->noted.notes) {
        const mw_prop *prop = note->setting ? mw_prop_of(source, note->setting) : NULL;
        size_t at = 0;
        while (at < offered && props[at] != prop)
            at++;
        if (prop && at == offered && offered < OFFERED_SETTINGS) {
            props[offered++] = prop;
            buttons[offered] = (wg_button){scratch_text(app, "%zu %s", offered, prop->key), (wg_key)('0' + offered)};
        }
        wg_page_label(&page, WG_WARNING, 2, "·");
        wg_page_add(&page, WG_PLAIN, "%s\n", note->text);
    }
    app->noted.is_new = false;
    size_t chosen = (size_t)(wg_ask(scratch_text(app, "How %s is read", mw_name(source)), &page, buttons) - '1');
    wg_page_free(&page);
    if (chosen < offered)
        reading_edit(app, source, props[chosen]);
}
