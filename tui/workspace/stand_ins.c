#include "tui/workspace/stand_ins.h"

#include "tui/workspace/revisions.h"

typedef struct stand_ins {
    mw_binding_list given;
    stand_in_list list;
} stand_ins_state;

void stand_ins_start(designer *app)
{
    app->stand_ins = MW_NEW(&app->arena, stand_ins_state);
    app->stand_ins->given = app->bindings->sources;
}

const mw_binding_list *stand_ins_given(const designer *app)
{
    return &app->stand_ins->given;
}

const stand_in_list *stand_ins_all(const designer *app)
{
    return &app->stand_ins->list;
}

bool stand_ins_are_used(designer *app)
{
    return app->bindings->sources.count > app->stand_ins->given.count;
}

bool stand_in_is_remembered(const designer *app, const mw_binding *source)
{
    MW_EACH (each, &app->stand_ins->list)
        if (each->path == source->value)
            return each->is_remembered;
    return false;
}

void stand_ins_choose_again(designer *app)
{
    MW_EACH (each, &app->stand_ins->list)
        each->is_remembered = false;
}

void stand_ins_add(designer *app, stand_in added)
{
    stand_in_list *list = &app->stand_ins->list;
    added.ref.name = mw_strdup(&app->arena, added.ref.name);
    added.path = mw_strdup(&app->arena, added.path);
    MW_EACH (each, list)
        if (each->ref.node == added.ref.node &&
            mw_name_equal(strchr(each->ref.name, '/') ?: "", strchr(added.ref.name, '/') ?: "")) {
            *each = added;
            return;
        }
    MW_PUSH(&app->arena, list, added);
}

void stand_ins_clear(designer *app)
{
    app->stand_ins->list.count = 0;
}

static bool are_same(const mw_binding_list *a, const mw_binding_list *b)
{
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (a->items[i].value != b->items[i].value || strcmp(a->items[i].name, b->items[i].name) != 0)
            return false;
    return a->count == b->count;
}

void stand_ins_bind(designer *app)
{
    mw_binding_list wanted = {0};
    MW_EACH (given, &app->stand_ins->given)
        MW_PUSH(&app->scratch, &wanted, *given);
    MW_EACH (each, &app->stand_ins->list) {
        const char *name = source_ref_name(&app->scratch, each->ref, mw_undo_current(app->undo));
        if (name && !each->is_overruled)
            MW_PUSH(&app->scratch, &wanted, {name, each->path});
    }
    if (are_same(&wanted, &app->bindings->sources))
        return;
    mw_bindings *bindings = designer_rebind(app);
    bindings->sources = (mw_binding_list){0};
    MW_EACH (source, &wanted)
        MW_PUSH(&app->arena, &bindings->sources, {mw_strdup(&app->arena, source->name), source->value});
}
