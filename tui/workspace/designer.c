#include "tui/workspace/designer.h"

checked_plan *designer_shown(const designer *app)
{
    return app->draft ? app->draft : app->current;
}

const mw_plan *designer_plan(const designer *app)
{
    return designer_shown(app)->plan;
}

const mw_document *designer_document(const designer *app)
{
    return designer_plan(app)->document;
}

invented_rows *designer_invented_rows(const designer *app)
{
    return invented_rows_are_used(app->invented) ? app->invented : NULL;
}

check_request designer_request(const designer *app, const mw_document *document, proof_scope proofs)
{
    return (check_request){
        .document = document, .bindings = app->bindings, .proofs = proofs, .invented = designer_invented_rows(app)};
}

void say(designer *app, wg_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wg_string_set(&app->message, mw_vprintf(&app->scratch, format, arguments));
    va_end(arguments);
    app->message_style = style;
}
