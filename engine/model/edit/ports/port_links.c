#include "engine/model/edit/ports/port_links.h"

#include "engine/model/edit/parts.h"
#include "engine/value/dates/format.h"

#include <ctype.h>

enum { LONGEST_PREFIX = 3 }; /* as in lkp_ and out_ */

/* A target's own port inherits only its type. */
mw_element *mw_edit_add_column(mw_document *document, mw_element *target, const mw_port *port)
{
    mw_element *column = mw_add_child(document, target, "port");
    mw_set(document, column, "name", port->name);
    if (!mw_given(target, "connection")) {
        mw_set(document, column, "column", port->column);
        mw_set(document, column, "format", port->format ? mw_date_format_text(port->format) : NULL);
    }
    return column;
}

void mw_edit_list_columns(mw_document *document, const mw_plan *plan, mw_element *target)
{
    if (mw_child(target, "port"))
        return;
    bool names_new_table = mw_given(target, "connection") && mw_get_bool(target, "create");
    MW_EACH (port, &mw_plan_node_of(plan, target->id)->inputs.items[0]->ports) {
        mw_element *column = (*port)->passes ? mw_edit_add_column(document, target, *port) : NULL;
        if (column && names_new_table)
            mw_set(document, column, "column", (*port)->column);
    }
}

bool mw_can_link(const mw_output *from, const mw_input *to)
{
    return !from->stream || !to->stream || from->stream->origin == to->stream->origin;
}

typedef struct linker {
    mw_document *document;
    const mw_plan *plan;
    mw_element *node;
    const char *group;
    const mw_node *checked;
    const mw_ports *present; /* the group's ports in the plan */
    mw_elements left;        /* the inputs that a port was taken from */
} linker;

static bool is_same_name(const char *a, const char *b)
{
    return a && b ? mw_name_equal(a, b) : a == b;
}

static const char *link_text(const linker *self, const mw_port_link *link)
{
    return link->from ? mw_output_link(&self->document->arena, link->from) : NULL;
}

static mw_element *input_from(const linker *self, const char *from)
{
    MW_EACH_CHILD (input, self->node, mw_schema_input.tag)
        if (is_same_name(mw_given(input, "group"), self->group) && is_same_name(mw_given(input, "from"), from))
            return input;
    return NULL;
}

static mw_element *need_input_from(const linker *self, const char *from)
{
    mw_element *input = input_from(self, from);
    if (input)
        return input;
    input = input_from(self, NULL);
    if (!input || input->children.count) {
        size_t place = 0;
        MW_EACH_CHILD (earlier, self->node, mw_schema_input.tag)
            place = mw_position(earlier) + 1;
        input = mw_add_child(self->document, self->node, mw_schema_input.tag);
        mw_move(input, place);
        mw_set(self->document, input, "group", self->group);
    }
    mw_set(self->document, input, "from", from);
    return input;
}

static mw_element *input_bringing(const linker *self, const char *name)
{
    const mw_port *port = mw_ports_find(self->present, name);
    return port && port->input ? mw_document_find(self->document, port->input->id) : NULL;
}

/* A whole link cannot gain or lose one port, so it is spelt out first. */
static mw_status list_inputs_of(const linker *self, const mw_port_link *link, mw_error *error)
{
    mw_element *old = input_bringing(self, link->name), *new = input_from(self, link_text(self, link));
    if (new)
        mw_edit_list_ports(self->document, self->plan, new);
    if (old)
        mw_edit_list_ports(self->document, self->plan, old);
    const mw_port *port = mw_ports_find(self->present, link->name);
    if (old && mw_get_bool(old, "rest") && port->from && mw_name_equal(port->from->name, link->name))
        return mw_fail(error, "the ports of %s depend on a file, so its link cannot leave %s out",
                       mw_given(old, "from"), link->name);
    return MW_OK;
}

static void keep_type(const linker *self, mw_element *element, const mw_port *port)
{
    if (mw_given(element, "type"))
        return;
    mw_arena *arena = &self->document->arena;
    mw_datatype type = port && !port->is_broken ? port->datatype : (mw_datatype){.type = MW_STRING};
    mw_set(self->document, element, "type", mw_type_name(type.type));
    if (type.precision)
        mw_set(self->document, element, "precision", mw_printf(arena, "%u", (unsigned)type.precision));
    if (type.has_scale)
        mw_set(self->document, element, "scale", mw_printf(arena, "%u", (unsigned)type.scale));
}

static mw_element *need_column(const linker *self, const mw_port_link *link)
{
    mw_element *column = mw_child_named(self->node, "port", link->name);
    if (!column) {
        column = mw_add_child(self->document, self->node, "port");
        mw_set(self->document, column, "name", link->name);
        mw_set(self->document, column, "column", link->heading);
    }
    return column;
}

/* A column's format was taken from its earlier port, or chosen for that port's type. Another port's values might lose a
 * part in it. */
static void follow_format(const linker *self, mw_element *column, const mw_port *new)
{
    const mw_port *old = mw_ports_find(self->present, mw_name(column));
    const mw_port *written = mw_ports_find(&self->checked->own_ports, mw_name(column)) ?: old;
    if (!old || !written->format || !mw_given(column, "format") || mw_given(column, "type"))
        return;
    mw_type type = new->datatype.type;
    bool was_taken = old->format && strcmp(mw_date_format_text(old->format), mw_date_format_text(written->format)) == 0;
    bool holds = (type == MW_DATE || type == MW_DATETIME) && mw_date_format_holds(written->format, new->format, type);
    if (!holds && (was_taken || type != old->datatype.type))
        mw_set(self->document, column, "format", new->format ? mw_date_format_text(new->format) : NULL);
}

static void relink(linker *self, const mw_port_link *link)
{
    mw_element *old_input = input_bringing(self, link->name);
    mw_element *old = old_input ? mw_child_named(old_input, mw_schema_input_port.tag, link->name) : NULL;
    mw_element *column = self->checked->kind->role == MW_TARGET ? need_column(self, link) : NULL;
    if (column && link->from)
        follow_format(self, column, link->port);
    if (column && !link->from) {
        keep_type(self, column,
                  mw_ports_find(&self->checked->own_ports, link->name) ?: mw_ports_find(self->present, link->name));
    } else {
        mw_element *input = need_input_from(self, link_text(self, link));
        mw_element *port = old ? mw_add_copy(self->document, input, old)
                               : mw_add_child(self->document, input, mw_schema_input_port.tag);
        mw_name_listed_port(self->document, port, link->name, link->port ? link->port->name : NULL);
        if (!link->from)
            keep_type(self, port, mw_ports_find(self->present, link->name));
        if (old && input == old_input)
            mw_move(port, mw_position(old));
    }
    if (old) {
        mw_remove(old);
        MW_PUSH(&self->document->arena, &self->left, old_input);
    }
}

mw_status mw_edit_link_ports(mw_document *document, const mw_plan *plan, mw_element *node, const char *group,
                             const mw_port_links *links, mw_error *error)
{
    const mw_node *checked = mw_plan_node_of(plan, node->id);
    const mw_input *input = mw_node_input(checked, group);
    linker self = {document, plan, node, group, checked, input ? &input->ports : &(mw_ports){0}, {0}};
    if (checked->kind->role == MW_TARGET)
        mw_edit_list_columns(document, plan, node);
    MW_EACH (link, links)
        MW_TRY(list_inputs_of(&self, link, error));
    MW_EACH (link, links)
        relink(&self, link);
    MW_EACH (left, &self.left) /* with no port listed, it would bring them all */
        if (!(*left)->is_removed && !mw_child(*left, mw_schema_input_port.tag) && !mw_get_bool(*left, "rest"))
            mw_remove(*left);
    return MW_OK;
}

static bool is_punctuation(char byte)
{
    return isascii(byte) && !isalnum(byte);
}

static bool has_same_letters(mw_str a, mw_str b)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < a.size && is_punctuation(a.data[i]))
            i++;
        while (j < b.size && is_punctuation(b.data[j]))
            j++;
        if (i == a.size || j == b.size)
            return i == a.size && j == b.size;
        if (tolower((unsigned char)a.data[i]) != tolower((unsigned char)b.data[j]))
            return false;
    }
}

/* PowerCenter numbers a Router's ports, and its users put o_ or lkp_ before theirs. */
static bool is_dressed_up(mw_str port, mw_str column)
{
    size_t prefix = strcspn(port.data, "_"), end = port.size;
    while (end && isdigit((unsigned char)port.data[end - 1]))
        end--;
    if (has_same_letters((mw_str){port.data, end}, column))
        return true;
    return prefix <= LONGEST_PREFIX && prefix < end &&
           (has_same_letters((mw_str){port.data + prefix, port.size - prefix}, column) ||
            has_same_letters((mw_str){port.data + prefix, end - prefix}, column));
}

const mw_port *mw_namesake_of_column(const mw_ports *ports, const char *name, const char *heading,
                                     mw_name_likeness *likeness)
{
    const mw_port *best = mw_ports_find(ports, name);
    *likeness = best ? MW_SAME_NAME : MW_OTHER_NAME;
    if (best)
        return best;
    MW_EACH (port, ports) {
        mw_str own = mw_str_of((*port)->name);
        bool is_same = has_same_letters(own, mw_str_of(name)) || (heading && has_same_letters(own, mw_str_of(heading)));
        mw_name_likeness its = is_same                               ? MW_SAME_NAME
                               : is_dressed_up(own, mw_str_of(name)) ? MW_NEAR_NAME
                                                                     : MW_OTHER_NAME;
        if (its >= *likeness)
            best = its > *likeness ? *port : NULL;
        *likeness = MW_MAX(*likeness, its);
    }
    return best;
}
