#include "engine/convert/powercenter/nodes/cobol_source.h"

#include "engine/convert/powercenter/nodes/generated_ports.h"
#include "engine/convert/powercenter/nodes/placeholder.h"
#include "engine/convert/powercenter/nodes/sources.h"
#include "engine/convert/powercenter/parts/file_layout.h"
#include "engine/convert/powercenter/parts/file_paths.h"
#include "engine/convert/powercenter/state/elements.h"
#include "engine/convert/powercenter/state/nodes.h"
#include "engine/convert/powercenter/state/outlets.h"

enum { MOST_OCCURRENCES = 20000 };

static bool says(const mw_pc_item *field, const char *key, const char *word)
{
    return strcasestr(mw_pc_get(field, key), word) != NULL;
}

static void set_storage(mw_pc_conversion *c, mw_element *port, const mw_pc_item *field)
{
    static const struct {
        const char *theirs, *ours;
    } usages[] = {{"COMP-3", "packed"}, {"PACKED", "packed"}, {"COMP-1", "comp-1"},
                  {"COMP-2", "comp-2"}, {"COMP", "binary"},   {"BINARY", "binary"}};
    for (size_t i = MW_COUNT(usages); i--;)
        if (says(field, "USAGE", usages[i].theirs))
            mw_pc_set(c, port, "usage", usages[i].ours);
    const char *picture = mw_pc_get(field, "PICTURETEXT");
    if (*picture)
        mw_pc_set(c, port, "picture", picture);
    if (says(field, "USAGE_FLAGS", "SIGNED") && !mw_given(port, "usage"))
        mw_pc_set(c, port, "sign",
                  mw_printf(c->arena, "%s%s", says(field, "USAGE_FLAGS", "LEADING") ? "leading" : "trailing",
                            says(field, "USAGE_FLAGS", "SEPARATE") ? "-separate" : ""));
    const mw_pc_item *record = field;
    for (; strcmp(record->parent->tag, "SOURCEFIELD") == 0; record = record->parent)
        if (*mw_pc_get(record, "REDEFINES"))
            mw_pc_set_flag(c, port, "redefined", true);
    if (mw_pc_from(mw_pc_child(record->parent, "SOURCEFIELD")->next, "SOURCEFIELD"))
        mw_pc_set_flag(c, port, "redefined", true);
}

/* The field, or the group around it, that has OCCURS. NULL when none has. */
static const mw_pc_item *repeated_part(const mw_pc_item *field)
{
    for (; strcmp(field->tag, "SOURCEFIELD") == 0; field = field->parent)
        if (mw_pc_number(mw_pc_get(field, "OCCURS")) > 1)
            return field;
    return NULL;
}

/* The bytes of one occurrence. */
static uint64_t size_of(const mw_pc_item *part)
{
    uint64_t start = mw_pc_number(mw_pc_get(part, "PHYSICALOFFSET")), end = start;
    if (!mw_pc_child(part, "SOURCEFIELD"))
        return mw_pc_number(mw_pc_get(part, "PHYSICALLENGTH"));
    MW_PC_EACH (field, part, "SOURCEFIELD")
        end = MW_MAX(end, mw_pc_number(mw_pc_get(field, "PHYSICALOFFSET")) +
                              size_of(field) * MW_MAX(mw_pc_number(mw_pc_get(field, "OCCURS")), 1));
    return end - start;
}

static bool is_simple(const mw_pc_node *normalizer)
{
    MW_EACH (port, &normalizer->ports) {
        const mw_pc_item *part =
            (*port)->is_read && (*port)->from && (*port)->from->item ? repeated_part((*port)->from->item) : NULL;
        if (part && (repeated_part(part->parent) || mw_pc_number(mw_pc_get(part, "OCCURS")) > MOST_OCCURRENCES))
            return false;
    }
    return true;
}

typedef struct cobol {
    mw_element *source;
    mw_element *normalizer; /* NULL until it is needed */
    uint64_t end;           /* of the last port */
} cobol;

static mw_element *need_normalizer(mw_pc_conversion *c, mw_pc_node *node, cobol *made)
{
    if (!made->normalizer) {
        made->normalizer = mw_pc_add_node_element(c, node, "normalizer");
        mw_pc_set(c, mw_pc_add(c, made->normalizer, "input", NULL), "from", mw_name(made->source));
    }
    return made->normalizer;
}

static void add_field(mw_pc_conversion *c, cobol *made, const mw_pc_port *port)
{
    const mw_pc_item *field = port->from->item, *part = repeated_part(field);
    mw_element *repeat = part ? mw_pc_add(c, need_normalizer(c, port->node, made), "repeat", port->name) : NULL;
    mw_strings names = {0};
    uint64_t step = part ? size_of(part) : 0;
    for (uint32_t i = 0; i < (part ? mw_pc_number(mw_pc_get(part, "OCCURS")) : 1); i++) {
        const char *name = part ? mw_printf(c->arena, "%s_%u", port->name, i + 1) : port->name;
        mw_element *element = mw_pc_add_column(c, made->source, port, name, port->datatype);
        uint64_t offset = mw_pc_number(mw_pc_get(field, "PHYSICALOFFSET")) + i * step;
        if (offset != made->end)
            mw_pc_set_number(c, element, "offset", offset);
        made->end = offset + size_of(field);
        set_storage(c, element, field);
        MW_PUSH(c->arena, &names, name);
    }
    if (repeat)
        mw_pc_set_list(c, repeat, "ports", &names);
}

void mw_pc_write_cobol_source(mw_pc_conversion *c, mw_pc_node *node)
{
    mw_pc_node *source = mw_pc_source_of(c, node);
    if (!source || !source->definition || source->element || !is_simple(node)) {
        mw_pc_write_placeholder(c, node,
                                source && source->definition ? "a COBOL record with one OCCURS inside another"
                                                             : "a Normalizer with no COBOL source");
        return;
    }
    cobol made = {.source = mw_pc_start_source(c, node, source)};
    mw_pc_set(c, made.source, "format", "mainframe");
    mw_pc_set_source_file(c, source, made.source);
    mw_pc_set_records(c, source, made.source);
    mw_pc_set_code_page(c, source, made.source, "code-page");
    uint64_t length = 0;
    MW_PC_EACH (record, source->definition, "SOURCEFIELD")
        length = MW_MAX(length, mw_pc_number(mw_pc_get(record, "PHYSICALOFFSET")) + size_of(record));
    mw_pc_outlet *outlet = mw_pc_new_outlet(c, NULL);
    MW_EACH (port, &node->ports)
        if ((*port)->is_read && (*port)->from) {
            add_field(c, &made, *port);
            mw_pc_add_to_outlet(c, outlet, *port);
        }
    if (length != made.end)
        mw_pc_set_number(c, made.source, "record-length", length);
    MW_EACH (port, &node->ports)
        if ((*port)->is_read && mw_pc_has_port_type(*port, "GENERATED"))
            need_normalizer(c, node, &made);
    if (made.normalizer)
        mw_pc_add_generated_ports(c, node, outlet);
    outlet->link = mw_name(made.normalizer ?: made.source);
}
