#include "tui/editor/cleaning.h"

#include "engine/model/edit/ports/cleaning.h"
#include "tui/editor/expression.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/shell_calls.h"
#include "tui/workspace/text.h"

/* The editor's preview is of the node that cleans, which only the copy may have. */
static bool ask_at_its_node(designer *app, mw_document *copy, mw_element *output, const char *title)
{
    if (!(app->draft = plan_of_copy(app, copy)))
        return false;
    uint32_t node = app->node;
    size_t selected_output = app->output;
    app->node = mw_element_top(output)->id;
    bool is_accepted = ask_expression(app, copy, output, schema_main_expression(output->schema), title);
    app->node = node;
    app->output = selected_output;
    return is_accepted;
}

void cleaning_ask(designer *app, const mw_port *port)
{
    mw_document *copy = edit_begin(app);
    mw_error error;
    mw_element *output = mw_edit_clean_port(copy, app->current->plan, port, &error);
    if (!output) {
        edit_refuse(app, copy, &error);
        return;
    }
    const char *name = scratch_text(app, "%s", port->name);
    const char *place = scratch_text(app, "%s.%s", mw_name(mw_element_top(output)), mw_name(output));
    if (!ask_at_its_node(app, copy, output, scratch_text(app, "Clean %s", place)))
        mw_document_release(copy);
    else if (edit_commit(app, copy, "clean %s", name))
        say(app, WG_GOOD, "%s now gives the clean value. = edits it again.", place);
    notify_shell(app, (notice){.kind = NOTICE_SHOW_PORT, .port = name});
}
