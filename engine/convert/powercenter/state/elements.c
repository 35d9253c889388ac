#include "engine/convert/powercenter/state/elements.h"

#include "engine/convert/powercenter/state/names.h"
#include "engine/convert/powercenter/state/text.h"
#include "engine/model/masking/masking.h"

#include <inttypes.h>

void mw_pc_set(mw_pc_conversion *c, mw_element *element, const char *key, const char *value)
{
    mw_set(c->document, element, key, value);
}

void mw_pc_set_number(mw_pc_conversion *c, mw_element *element, const char *key, uint64_t number)
{
    mw_pc_set(c, element, key, mw_printf(c->arena, "%" PRIu64, number));
}

void mw_pc_set_flag(mw_pc_conversion *c, mw_element *element, const char *key, bool value)
{
    mw_pc_set(c, element, key, value ? "true" : "false");
}

void mw_pc_set_list(mw_pc_conversion *c, mw_element *element, const char *key, const mw_strings *names)
{
    mw_buf list = {0};
    MW_EACH (name, names)
        mw_buf_printf(&list, "%s%s", list.size ? " " : "", *name);
    if (list.size)
        mw_pc_set(c, element, key, mw_buf_text(&list));
    mw_buf_free(&list);
}

mw_element *mw_pc_add(mw_pc_conversion *c, mw_element *parent, const char *tag, const char *name)
{
    mw_element *element = mw_add_child(c->document, parent, tag);
    element->line = parent->line;
    if (name)
        mw_pc_set(c, element, "name", name);
    return element;
}

void mw_pc_describe(mw_pc_conversion *c, mw_element *element, const mw_pc_item *item)
{
    const char *description = mw_pc_tidy(c, mw_pc_get(item, "DESCRIPTION"));
    if (*description)
        mw_pc_set(c, element, "description", description);
    element->line = item ? item->line : element->line;
}

mw_element *mw_pc_add_node_element(mw_pc_conversion *c, mw_pc_node *node, const char *tag)
{
    node->element = mw_pc_add(c, c->document->root, tag, node->name);
    mw_pc_describe(c, node->element, node->definition);
    mw_pc_describe(c, node->element, node->instance);
    return node->element;
}

void mw_pc_comment(mw_pc_conversion *c, mw_element *parent, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = mw_pc_tidy(c, mw_vprintf(c->arena, format, arguments));
    va_end(arguments);
    mw_add_child(c->document, parent, NULL)->text = mw_printf(&c->document->arena, " %s ", text);
}

void mw_pc_note(mw_pc_conversion *c, mw_level level, const mw_pc_node *node, const char *format, ...)
{
    static const char *const codes[] = {[MW_NOTE] = "mended", [MW_WARNING] = "differs"};
    va_list arguments;
    va_start(arguments, format);
    const char *message = mw_vprintf(c->arena, format, arguments);
    va_end(arguments);
    if (level == MW_ERROR) { /* the last check reports it, and so does every later one */
        const char *name = mw_pc_claim_name(c, "left_out");
        mw_pc_set(c, mw_pc_add(c, c->document->root, "placeholder", name), "for", message);
        return;
    }
    mw_place place = {.line = node ? node->instance->line : c->mapping->line,
                      .path = node ? mw_strdup(c->notes->arena, node->name ?: node->original) : NULL};
    mw_diags_add(c->notes, level, codes[level], place, "%s", message);
}

void mw_pc_keep_command(mw_pc_conversion *c, const mw_pc_node *node, mw_element *parent, const char *what,
                        const char *command)
{
    if (!command || !*command)
        return;
    mw_pc_comment(c, parent, "%s, which is not run: %s", what, mw_masked_prose(c->arena, command));
    mw_pc_note(c, MW_WARNING, node, "a shell command is kept as a comment, and is never run (%s)", what);
}

void mw_pc_set_datatype(mw_pc_conversion *c, mw_element *element, mw_datatype datatype)
{
    mw_pc_set(c, element, "type", mw_type_name(datatype.type));
    if (datatype.precision)
        mw_pc_set_number(c, element, "precision", datatype.precision);
    if (datatype.has_scale)
        mw_pc_set_number(c, element, "scale", datatype.scale);
}

mw_element *mw_pc_add_column(mw_pc_conversion *c, mw_element *source, const mw_pc_port *port, const char *name,
                             mw_datatype datatype)
{
    mw_element *element = mw_pc_add(c, source, "port", name);
    mw_pc_set_datatype(c, element, datatype);
    mw_pc_describe(c, element, port->item);
    return element;
}
