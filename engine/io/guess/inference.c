#include "engine/io/guess/inference.h"

void mw_inference_note(mw_inference *inference, const char *setting, const char *format, ...)
{
    if (!inference->arena)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *text = mw_vprintf(inference->arena, format, arguments);
    va_end(arguments);
    MW_PUSH(inference->arena, &inference->notes, {setting, text});
}

void mw_inference_doubt(mw_inference *inference, const mw_element *port, const mw_doubt *doubt)
{
    mw_arena *arena = inference->arena;
    if (!arena || !doubt)
        return;
    mw_doubt copy = {port->id, mw_strdup(arena, doubt->text), doubt->property, .is_for_source = doubt->is_for_source};
    MW_EACH (choice, &doubt->choices) {
        mw_choice own = {.meaning = choice->meaning};
        MW_EACH (setting, &choice->settings)
            MW_PUSH(arena, &own.settings, {setting->key, mw_strdup(arena, setting->value)});
        MW_PUSH(arena, &copy.choices, own);
    }
    MW_PUSH(arena, &inference->doubts, copy);
}

mw_status mw_fail_on_diag(mw_error *error, const mw_document *document, const mw_diag *diag)
{
    const mw_element *element = mw_document_find(document, diag->place.element);
    const mw_prop *prop =
        element && diag->place.property ? mw_schema_prop(element->schema, diag->place.property) : NULL;
    mw_fault fault = {.code = MW_BAD_SETTING, .element = diag->place.element, .property = prop ? prop->key : NULL};
    return mw_fail_with(error, &fault, "%s", diag->message);
}

const char *mw_choice_value(const mw_choice *choice, const char *key)
{
    MW_EACH (setting, &choice->settings)
        if (strcmp(setting->key, key) == 0)
            return setting->value;
    return NULL;
}

void mw_follow_doubt(mw_document *document, mw_element *element, const mw_doubt *doubt)
{
    const char *chosen = mw_given(element, doubt->property);
    MW_EACH (choice, &doubt->choices) {
        if (!chosen || strcmp(mw_choice_value(choice, doubt->property), chosen) != 0)
            continue;
        MW_EACH (setting, &choice->settings)
            mw_set(document, element, setting->key, setting->value);
        return;
    }
}
