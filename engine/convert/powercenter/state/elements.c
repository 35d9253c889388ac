/* Building the document's elements, and noting what was done. */
#include "engine/base/password.h"
#include "engine/convert/powercenter/state/conversion.h"

#include <ctype.h>
#include <inttypes.h>

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || byte == '#';
}

const char *mw_pc_find_word(const char *text, const char *name)
{
    for (const char *at = text; *name && (at = strcasestr(at, name)); at++)
        if ((at == text || !is_word_byte(at[-1])) && !is_word_byte(at[strlen(name)]))
            return at;
    return NULL;
}

bool mw_pc_is_secret(mw_pc_conversion *c, const char *name, const char *value)
{
    /* Any of the name's words may tell, as in PWD_HR and PasswordOfHr. */
    for (size_t end = 1; name[end - 1]; end++)
        if (!islower((unsigned char)name[end]) && mw_is_password_name((mw_str){name, end}))
            return true;
    return mw_find_passwords(c->arena, value).count > 0;
}

const char *mw_pc_tidy(mw_pc_conversion *c, const char *text)
{
    mw_str trimmed = mw_str_trim(mw_str_of(text));
    mw_buf out = {0};
    for (size_t i = 0; i < trimmed.size; i++)
        if (trimmed.data[i] != '\r')
            mw_buf_add_byte(&out, trimmed.data[i]);
        else if (trimmed.data[i + 1] != '\n')
            mw_buf_add_byte(&out, '\n');
    return mw_buf_finish(&out, c->arena);
}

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

void mw_pc_list(mw_pc_conversion *c, mw_element *element, const char *key, const char *name)
{
    const char *listed = mw_given(element, key);
    mw_pc_set(c, element, key, listed ? mw_printf(c->arena, "%s %s", listed, name) : name);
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

mw_element *mw_pc_start(mw_pc_conversion *c, mw_pc_node *node, const char *tag)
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
    mw_pc_comment(c, parent, "%s, which is not run: %s", what, mw_without_passwords(c->arena, command));
    mw_pc_note(c, MW_WARNING, node, "a shell command is kept as a comment, and is never run (%s)", what);
}

static void keep_settings(mw_pc_conversion *c, const mw_pc_node *node)
{
    MW_PC_EACH(setting, node->definition, "TABLEATTRIBUTE")
    {
        const char *name = mw_pc_get(setting, "NAME"), *value = mw_pc_setting(c, node, name);
        if (value && !mw_pc_is_secret(c, name, value))
            mw_pc_comment(c, node->element, "%s: %s", name, value);
    }
    MW_PC_EACH(extension, node->definition, "METADATAEXTENSION") /* holds the code of a Java or SQL transformation */
    if (*mw_pc_get(extension, "VALUE") &&
        !mw_pc_is_secret(c, mw_pc_get(extension, "NAME"), mw_pc_get(extension, "VALUE")))
        mw_pc_comment(c, node->element, "%s: %s", mw_pc_get(extension, "NAME"), mw_pc_get(extension, "VALUE"));
}

static void add_grouped_inputs(mw_pc_conversion *c, mw_pc_node *node)
{
    mw_pc_ports inputs = mw_pc_input_ports(c, node);
    mw_name_index seen = {0};
    MW_EACH (first, &inputs) {
        const char *group = mw_pc_get((*first)->item, "GROUP");
        if (!mw_name_index_add(c->arena, &seen, group, 0))
            continue;
        mw_pc_ports members = {0};
        bool is_linked = false;
        MW_EACH (port, &inputs)
            if (mw_pc_is((*port)->item, "GROUP", group)) {
                MW_PUSH(c->arena, &members, *port);
                is_linked |= (*port)->from != NULL;
            }
        if (is_linked)
            mw_pc_add_inputs(c, node->element, &members, *group ? mw_name_from_text(c->arena, mw_str_of(group)) : NULL,
                             NULL);
        else
            MW_EACH (port, &members)
                (*port)->is_output = true;
    }
}

void mw_pc_write_placeholder(mw_pc_conversion *c, mw_pc_node *node, const char *what)
{
    mw_element *element = mw_pc_start(c, node, "placeholder");
    mw_pc_outlet *outlet = mw_pc_new_outlet(c, node->name);
    mw_pc_set(c, element, "for", what);
    MW_EACH (port, &node->ports) /* a qualifier's placeholder stands for its sources too */
        if ((*port)->from && (*port)->from->node->role == MW_PC_SOURCE)
            (*port)->from = NULL;
    add_grouped_inputs(c, node);
    MW_EACH (port, &node->ports)
        if ((*port)->is_output || !(*port)->is_input) {
            mw_pc_add_column(c, element, *port, (*port)->name, (*port)->datatype);
            (*port)->carried = (*port)->datatype;
            mw_pc_offer(c, outlet, *port);
        }
    keep_settings(c, node);
}
