#include "tui/sources/notes.h"

#include "tui/sources/state.h"
#include "tui/workspace/text.h"

void source_notes_keep(designer *app, uint32_t source, const mw_source_notes *notes)
{
    app->sources->noted = (noted_source){.id = source, .is_new = true};
    MW_EACH (note, notes)
        MW_PUSH(&app->arena, &app->sources->noted.notes, {note->setting, mw_strdup(&app->arena, note->text)});
}

bool source_notes_exist(designer *app)
{
    return app->sources->noted.notes.count && mw_document_find(designer_document(app), app->sources->noted.id);
}

bool source_notes_are_new(designer *app)
{
    return app->sources->noted.is_new && source_notes_exist(app);
}

const char *source_notes_summary(designer *app)
{
    const mw_source_notes *notes = &app->sources->noted.notes;
    return scratch_text(app, "F shows %s on how %s is read: %s", plural_text(app, notes->count, "note"),
                        mw_name(mw_document_find(designer_document(app), app->sources->noted.id)),
                        notes->items[0].text);
}
