#include "tui/sources/guesses.h"

#include "engine/io/endpoint/guessed_settings.h"
#include "engine/io/guess/port_type.h"
#include "engine/io/infer/infer.h"
#include "tui/files/default_outputs.h"
#include "tui/sources/state.h"

void sources_note_guesses(designer *app, const mw_element *node, const mw_document *before)
{
    MW_EACH_CHILD (port, node, "port")
        if (mw_kind_of(node)->role == MW_SOURCE && (!before || port->id > before->next_id))
            MW_PUSH(&app->arena, &app->sources->inferred_ports, port->id);
}

void sources_forget_guess(designer *app, const mw_element *port)
{
    MW_EACH (id, &app->sources->inferred_ports)
        *id = *id == port->id ? 0 : *id;
}

void sources_forget_guesses(designer *app)
{
    app->sources->inferred_ports.count = 0;
}

void sources_note_edit(designer *app, mw_document *copy, mw_element *element, const mw_prop *changed)
{
    if (mw_is_layout_setting(element, changed->key))
        mw_set_firmly(copy, element, changed, mw_given(element, changed->key));
    else if (mw_settle_port_type(copy, element, changed->key))
        sources_forget_guess(app, element);
    else if (mw_kind_of(element) && mw_kind_of(element)->role == MW_TARGET && strcmp(changed->key, "file") == 0)
        outputs_note_typed(app, element);
}
