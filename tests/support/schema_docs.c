#include "tests/support/schema_docs.h"

#include "engine/io/endpoint/format.h"
#include "engine/model/plan/kind.h"

#include <inttypes.h>

typedef struct entry {
    const mw_schema *schema;
    const char *name; /* unique: its tag, after its parent's where tags clash */
    MW_VEC(const mw_schema *) parents;
} entry;

typedef struct catalogue {
    mw_arena arena;
    MW_VEC(entry) entries;
} catalogue;

static entry *entry_of(const catalogue *all, const mw_schema *schema)
{
    MW_EACH (each, &all->entries)
        if (each->schema == schema)
            return each;
    return NULL;
}

static void collect(catalogue *all, const mw_schema *schema, const mw_schema *parent)
{
    bool is_new = !entry_of(all, schema);
    if (is_new)
        MW_PUSH(&all->arena, &all->entries, {.schema = schema});
    if (parent)
        MW_PUSH(&all->arena, &entry_of(all, schema)->parents, parent);
    const mw_schema *child;
    for (size_t i = 0; is_new && (child = mw_schema_child_at(schema, i)); i++)
        collect(all, child, schema);
}

static catalogue make_catalogue(void)
{
    catalogue all = {0};
    collect(&all, &mw_schema_mapping, NULL);
    MW_EACH (each, &all.entries) {
        size_t namesakes = 0;
        MW_EACH (other, &all.entries)
            namesakes += strcmp(other->schema->tag, each->schema->tag) == 0;
        bool is_plain = namesakes == 1 || !each->parents.count || each->parents.items[0] == &mw_schema_mapping;
        each->name = is_plain ? each->schema->tag
                              : mw_printf(&all.arena, "%s-%s", each->parents.items[0]->tag, each->schema->tag);
    }
    return all;
}

static void add_escaped(mw_buf *out, const char *text)
{
    for (; text && *text; text++) {
        const char *escape = *text == '<' ? "&lt;" : *text == '&' ? "&amp;" : *text == '"' ? "&quot;" : NULL;
        mw_buf_add_str(out, escape ? mw_str_of(escape) : (mw_str){text, 1});
    }
}

static void add_documentation(mw_buf *out, const char *indent, const char *text)
{
    mw_buf_printf(out, "%s<xs:annotation><xs:documentation>", indent);
    add_escaped(out, text);
    mw_buf_add_text(out, "</xs:documentation></xs:annotation>\n");
}

static const char *named_xsd_type(const mw_prop *prop)
{
    switch (prop->type) {
    case MW_PROP_NAME:
        return "Name";
    case MW_PROP_BOOL:
        return "Truth";
    case MW_PROP_SIZE:
        return "Size";
    case MW_PROP_CHOICE:
        return NULL;
    case MW_PROP_INT:
        return prop->least || prop->most ? NULL : "xs:long";
    default:
        return "xs:string";
    }
}

static void add_restriction(mw_buf *out, const mw_prop *prop)
{
    mw_buf_printf(out, "      <xs:simpleType>\n        <xs:restriction base=\"xs:%s\">\n",
                  prop->type == MW_PROP_CHOICE ? "string" : "long");
    for (size_t i = 0; mw_prop_choice(prop, i); i++) {
        mw_buf_add_text(out, "          <xs:enumeration value=\"");
        add_escaped(out, mw_prop_choice(prop, i));
        mw_buf_add_text(out, "\"/>\n");
    }
    if (prop->type != MW_PROP_CHOICE)
        mw_buf_printf(out,
                      "          <xs:minInclusive value=\"%" PRId64 "\"/><xs:maxInclusive value=\"%" PRId64 "\"/>\n",
                      prop->least, prop->most);
    mw_buf_add_text(out, "        </xs:restriction>\n      </xs:simpleType>\n");
}

/* One attribute stands for the rows of all formats, so it has the help of each, where they differ. */
static void add_help(mw_buf *out, const mw_schema *schema, const mw_prop *first)
{
    mw_buf each = {0};
    bool differs = false;
    for (size_t i = 0; schema->variants && mw_format_at(i); i++) {
        const mw_prop *prop = mw_listed_prop(schema->variants->at(i), first->key);
        if (!prop)
            continue;
        differs |= strcmp(prop->help, first->help) != 0;
        mw_buf_printf(&each, "%sIn %s: %s", each.size ? " " : "", mw_format_at(i)->name, prop->help);
    }
    add_documentation(out, "      ", differs ? mw_buf_text(&each) : first->help);
    mw_buf_free(&each);
}

static void add_attribute(mw_buf *out, const mw_schema *schema, const mw_prop *prop)
{
    const char *type = named_xsd_type(prop);
    mw_buf_printf(out, "    <xs:attribute name=\"%s\"", prop->key);
    if (type)
        mw_buf_printf(out, " type=\"%s\"", type);
    bool is_required = prop->required && !prop->applies && mw_listed_prop(schema, prop->key);
    mw_buf_add_text(out, is_required ? " use=\"required\">\n" : ">\n");
    add_help(out, schema, prop);
    if (!type)
        add_restriction(out, prop);
    mw_buf_add_text(out, "    </xs:attribute>\n");
}

static void add_children(mw_buf *out, const catalogue *all, const mw_schema *schema)
{
    mw_buf children = {0};
    const mw_schema *child;
    for (size_t i = 0; (child = mw_schema_child_at(schema, i)); i++)
        mw_buf_printf(&children, "      <xs:element name=\"%s\" type=\"%s\"/>\n", child->tag,
                      entry_of(all, child)->name);
    MW_EACH_SCHEMA_PROP (prop, schema)
        if (prop->home == MW_IN_CHILD && !mw_schema_child(schema, prop->key))
            mw_buf_printf(&children, "      <xs:element name=\"%s\" type=\"xs:string\"/>\n", prop->key);
    if (children.size)
        mw_buf_printf(out, "    <xs:choice minOccurs=\"0\" maxOccurs=\"unbounded\">\n%s    </xs:choice>\n",
                      mw_buf_text(&children));
    mw_buf_free(&children);
}

static bool holds_text(const entry *element)
{
    bool holds = false;
    MW_EACH_SCHEMA_PROP (prop, element->schema)
        holds |= prop->home == MW_IN_TEXT;
    MW_EACH (parent, &element->parents) {
        const mw_prop *prop = mw_schema_prop(*parent, element->schema->tag);
        holds |= prop && prop->home == MW_IN_CHILD;
    }
    return holds;
}

static void add_pattern_type(mw_buf *out, const char *name, const char *facets)
{
    mw_buf_printf(out, "  <xs:simpleType name=\"%s\">\n    <xs:restriction base=\"xs:string\">%s</xs:restriction>\n",
                  name, facets);
    mw_buf_add_text(out, "  </xs:simpleType>\n");
}

void write_mapping_xsd(mw_buf *out)
{
    catalogue all = make_catalogue();
    mw_buf_add_text(out,
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                    "<!-- Made from the engine's schemas by: MAPWRIGHT_UPDATE_DOCS=1 make test TESTS=schema_docs -->\n"
                    "<xs:schema xmlns:xs=\"http://www.w3.org/2001/XMLSchema\">\n"
                    "  <xs:element name=\"mapping\" type=\"mapping\"/>\n");
    /* Validators disagree on what a letter is, so all that lies beyond ASCII passes. */
    add_pattern_type(out, "Name",
                     "<xs:pattern value=\"[A-Za-z_&#xAA;-&#x10FFFF;][A-Za-z0-9_$#@&#xAA;-&#x10FFFF;]*\"/>");
    add_pattern_type(out, "Truth", "<xs:enumeration value=\"true\"/><xs:enumeration value=\"false\"/>");
    add_pattern_type(out, "Size", "<xs:pattern value=\"[0-9]+ *[KMGTkmgt]?[Bb]?\"/>");
    MW_EACH (each, &all.entries) {
        const mw_schema *schema = each->schema;
        mw_buf_printf(out, "  <xs:complexType name=\"%s\"%s>\n", each->name, holds_text(each) ? " mixed=\"true\"" : "");
        add_documentation(out, "    ", schema->summary);
        add_children(out, &all, schema);
        MW_EACH_SCHEMA_PROP (prop, schema)
            if (prop->home == MW_IN_ATTRIBUTE)
                add_attribute(out, schema, prop);
        mw_buf_add_text(out, "  </xs:complexType>\n");
    }
    mw_buf_add_text(out, "</xs:schema>\n");
    mw_arena_free(&all.arena);
}

static void add_markdown(mw_buf *out, const char *text)
{
    for (; text && *text; text++) {
        if (strchr("\\|<*$`", *text))
            mw_buf_add_byte(out, '\\');
        mw_buf_add_byte(out, *text);
    }
}

static void add_values(mw_buf *out, const mw_prop *prop)
{
    static const char *const words[] = {
        [MW_PROP_TEXT] = "text",          [MW_PROP_NAME] = "name",     [MW_PROP_BOOL] = "`true`, `false`",
        [MW_PROP_INT] = "whole number",   [MW_PROP_SIZE] = "size",     [MW_PROP_PATH] = "path",
        [MW_PROP_EXPR] = "expression",    [MW_PROP_PORT] = "port",     [MW_PROP_PORTS] = "ports",
        [MW_PROP_LINK] = "node or group", [MW_PROP_LONG_TEXT] = "text"};
    if (prop->type == MW_PROP_CHOICE)
        for (size_t i = 0; mw_prop_choice(prop, i); i++)
            mw_buf_printf(out, "%s`%s`", i ? ", " : "", mw_prop_choice(prop, i));
    else if (prop->type == MW_PROP_INT && prop->most >= INT32_MAX)
        mw_buf_printf(out, "%" PRId64 " or more", prop->least);
    else if (prop->type == MW_PROP_INT && prop->most)
        mw_buf_printf(out, "%" PRId64 " to %" PRId64, prop->least, prop->most);
    else
        mw_buf_add_text(out, words[prop->type]);
}

static void add_row(mw_buf *out, const mw_prop *prop)
{
    mw_buf_printf(out,
                  prop->home == MW_IN_TEXT    ? "| its text | "
                  : prop->home == MW_IN_CHILD ? "| `<%s>` | "
                                              : "| `%s` | ",
                  prop->key);
    add_values(out, prop);
    if (prop->initial && prop->initial[0])
        mw_buf_printf(out, " | `%s` | ", prop->initial);
    else
        mw_buf_add_text(out, prop->required ? " | required | " : " | | ");
    add_markdown(out, prop->help);
    mw_buf_add_text(out, " |\n");
}

/* The introduction explains these once. */
static bool is_common(const mw_prop *prop)
{
    return strcmp(prop->key, "description") == 0 || (prop->type == MW_PROP_NAME && strcmp(prop->key, "name") == 0);
}

static void add_children_line(mw_buf *out, const catalogue *all, const mw_schema *part)
{
    mw_schema listed = {.listed_children = part->listed_children};
    const mw_schema *holder = part->variants ? &listed : part, *child;
    for (size_t i = 0; (child = mw_schema_child_at(holder, i)); i++)
        mw_buf_printf(out, "%s[%s](#%s)", i ? ", " : "\nHolds ", child->tag, entry_of(all, child)->name);
    mw_buf_add_text(out, mw_schema_child_at(holder, 0) ? ".\n" : "\n");
}

/* Whether the common rows, or those of a format before this one, explain it in the same words. */
static bool is_explained(const mw_schema *schema, size_t format, const mw_prop *prop)
{
    for (size_t i = 0; i <= format; i++) {
        const mw_prop *earlier = mw_listed_prop(i ? schema->variants->at(i - 1) : schema, prop->key);
        if (earlier && strcmp(earlier->help, prop->help) == 0)
            return true;
    }
    return false;
}

#define TABLE_HEADING "\n| Property | Values | Default | Meaning |\n|---|---|---|---|\n"

static void add_format(mw_buf *out, const catalogue *all, const mw_schema *schema, size_t index)
{
    const mw_schema *part = schema->variants->at(index);
    const mw_format *format = mw_format_at(index);
    if (!part->listed_count && !part->listed_children)
        return;
    mw_buf_printf(out, format->uses_connection ? "\n**In a %s,** with `connection`:" : "\n**With `format=\"%s\"`:**",
                  format->name);
    mw_buf rows = {0};
    size_t repeated = 0;
    MW_EACH_SCHEMA_PROP (prop, part)
        if (!is_explained(schema, index, prop))
            add_row(&rows, prop);
        else if (!mw_listed_prop(schema, prop->key))
            mw_buf_printf(out, "%s `%s`", repeated++ ? "," : "", prop->key);
    mw_buf_add_text(out, !repeated ? "" : rows.size ? " as above, and those below." : " as above.");
    add_children_line(out, all, part);
    mw_buf_printf(out, "%s%s", rows.size ? TABLE_HEADING : "", mw_buf_text(&rows));
    mw_buf_free(&rows);
}

static void add_section(mw_buf *out, const catalogue *all, const entry *element)
{
    const mw_schema *schema = element->schema;
    bool is_top = !element->parents.count || element->parents.items[0] == &mw_schema_mapping;
    mw_buf_printf(out, "\n%s %s\n\n`<%s", is_top ? "##" : "###", element->name, schema->tag);
    MW_EACH_SCHEMA_PROP (prop, schema)
        if (is_common(prop))
            mw_buf_printf(out, " %s", prop->key);
    mw_buf_add_text(out, ">`: ");
    add_markdown(out, schema->summary);
    add_children_line(out, all, schema);
    const char *heading = TABLE_HEADING;
    MW_EACH_SCHEMA_PROP (prop, schema) {
        if (is_common(prop) || !mw_listed_prop(schema, prop->key))
            continue;
        mw_buf_add_text(out, heading);
        heading = "";
        add_row(out, prop);
    }
    for (size_t i = 0; schema->variants && mw_format_at(i); i++)
        add_format(out, all, schema, i);
}

void write_reference(mw_buf *out)
{
    catalogue all = make_catalogue();
    mw_buf_add_text(
        out,
        "# Reference\n\n"
        "<!-- Made from the engine's schemas by: MAPWRIGHT_UPDATE_DOCS=1 make test TESTS=schema_docs -->\n\n"
        "Every element of a [mapping](mapping.md) and its properties. A property is an attribute unless it is shown\n"
        "as `<child>` or as the element's text. `name` and `description` are shown in the tag of each element that\n"
        "takes them. A size is bytes, or a number with `K`, `M`, `G` or `T`; several ports stand between spaces.\n");
    MW_EACH (each, &all.entries)
        add_section(out, &all, each);
    mw_arena_free(&all.arena);
}
