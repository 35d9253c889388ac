#include "tui/editor/test_name.h"

#include "tui/workspace/text.h"
#include "widgets/dialog.h"

static const char *refuse_name(void *context, const char *text)
{
    if (!mw_str_trim(mw_str_of(text)).size)
        return "say what the test shows";
    return mw_child_named(designer_document(context)->root, mw_schema_test.tag, text) ? "another test has this name"
                                                                                      : NULL;
}

const char *test_name_ask(designer *app, const char *usual, const char *help)
{
    const char *offered = usual;
    for (unsigned number = 2; refuse_name(app, offered); number++)
        offered = scratch_text(app, "%s, %u", usual, number);
    wg_prompt prompt = {
        .title = "Name of the test", .help = help, .initial = offered, .refuse = refuse_name, .context = app};
    wg_string answer = {0};
    const char *name = wg_ask_text(&prompt, &answer) ? mw_strdup(&app->scratch, answer.data) : NULL;
    wg_string_free(&answer);
    return name;
}
