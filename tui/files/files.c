#include "tui/files/files.h"

#include "tui/files/state.h"

void files_start(designer *app)
{
    app->files = MW_NEW(&app->arena, file_state);
}

void files_free(designer *app)
{
    file_state *files = app->files;
    MW_EACH (revision, &files->saved_revisions)
        mw_document_release(*revision);
    wg_string_free(&files->origin);
    wg_string_free(&files->recovery);
    wg_string_free(&files->import_notes);
}
