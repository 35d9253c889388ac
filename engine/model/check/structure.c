#include "engine/model/check/structure.h"

#include "engine/base/name.h"
#include "engine/base/utf8.h"
#include "engine/model/document/element_text.h"
#include "engine/model/parameters/passwords.h"
#include "engine/model/plan/kind.h"

enum { EXCERPT_LENGTH = 40 };

static mw_place place_of(mw_diags *diags, const mw_element *element, const char *key)
{
    return mw_place_of(diags->arena, element, key);
}

/* Editors use these to find the XSD. */
static bool is_for_editors(const mw_element *element, const char *key)
{
    return !element->parent &&
           (strncmp(key, "xmlns:", strlen("xmlns:")) == 0 || strncmp(key, "xsi:", strlen("xsi:")) == 0);
}

static const char *nearest_prop(const mw_schema *schema, mw_prop_home home, mw_nearest *nearest)
{
    MW_EACH_SCHEMA_PROP (prop, schema)
        if (prop->home == home)
            mw_nearest_offer(nearest, prop->key);
    return nearest->best;
}

static void report_attribute(const mw_element *element, const char *key, mw_diags *diags)
{
    const mw_prop *prop = mw_schema_prop(element->schema, key);
    mw_nearest nearest = {.wanted = key};
    if (!prop)
        nearest_prop(element->schema, MW_IN_ATTRIBUTE, &nearest);
    mw_diag *diag =
        mw_diags_error(diags, "unknown-attribute", place_of(diags, element, NULL), "<%s> has no attribute \"%.80s\"%s",
                       element->tag, key, mw_nearest_phrase(diags->arena, &nearest));
    if (prop && prop->home == MW_IN_CHILD)
        mw_diag_hint(diags, diag, "Write it as a child element: <%s>...</%s>.", key, key);
    else if (prop)
        mw_diag_hint(diags, diag, "Write it between the tags: <%s ...>%s</%s>.", element->tag, key, element->tag);
}

static void report_element(const mw_element *element, mw_diags *diags)
{
    const mw_element *parent = element->parent;
    const mw_prop *prop = mw_schema_prop(parent->schema, element->tag);
    const mw_schema *allowed;
    mw_nearest nearest = {.wanted = element->tag};
    for (size_t i = 0; !prop && (allowed = mw_schema_child_at(parent->schema, i)); i++)
        mw_nearest_offer(&nearest, allowed->tag);
    if (!prop)
        nearest_prop(parent->schema, MW_IN_CHILD, &nearest);
    mw_diag *diag =
        mw_diags_error(diags, "unknown-element", place_of(diags, element, NULL), "<%s> cannot hold <%.80s>%s",
                       parent->tag, element->tag, mw_nearest_phrase(diags->arena, &nearest));
    if (prop && prop->home == MW_IN_ATTRIBUTE)
        mw_diag_hint(diags, diag, "Write it as an attribute: %s=\"...\".", prop->key);
    else if (mw_text_prop(parent))
        mw_diag_hint(diags, diag, "Write the value straight between the tags of <%s>, with < as &lt;.", parent->tag);
}

static void check_text(const mw_element *element, mw_diags *diags)
{
    mw_str text = mw_str_of(element->text ? element->text : ""), core = mw_str_trim(text);
    if (element->schema == &mw_schema_parameter && core.size && mw_text_is_wrapped(mw_text_kept(element, text))) {
        mw_diag *diag = mw_diags_warning(diags, "wrapped-value", place_of(diags, element, "value"),
                                         "the value includes the line breaks and spaces around it");
        mw_diag_hint(diags, diag, "If they are only layout, write the value straight between the tags.");
    }
    if (!core.size || mw_text_prop(element))
        return;
    core.size = mw_utf8_valid_size(core);
    mw_diag *diag =
        mw_diags_error(diags, "stray-text", place_of(diags, element, NULL), "<%s> holds stray text: \"%.*s\"",
                       element->tag, MW_STR_ARG(mw_utf8_prefix(core, EXCERPT_LENGTH)));
    MW_EACH_PROP (prop, element) {
        if (prop->home == MW_IN_CHILD && !mw_child(element, prop->key))
            mw_diag_hint(diags, diag, "If it is the %s, put it between <%s> and </%s>.", prop->key, prop->key,
                         prop->key);
    }
}

/* A misspelt attribute is reported once, and not again as a missing one. */
static bool is_misspelt(const mw_element *element, const mw_prop *prop)
{
    MW_EACH (attribute, &element->attributes) {
        mw_nearest nearest = {.wanted = attribute->key};
        if (strcmp(attribute->key, prop->key) == 0 ||
            (!mw_schema_prop(element->schema, attribute->key) &&
             nearest_prop(element->schema, prop->home, &nearest) == prop->key))
            return true;
    }
    return false;
}

static void check_prop(const mw_element *element, const mw_prop *prop, mw_diags *diags)
{
    const char *value = mw_given(element, prop->key);
    if (!value && !prop->required)
        return;
    bool applies = mw_prop_applies(element, prop->key);
    mw_error error;
    if (value && !mw_prop_accepts(prop, value, &error)) {
        mw_diags_error(diags, "bad-value", place_of(diags, element, prop->key), "%s", error.text);
    } else if (value && !applies && !(prop->initial && mw_name_equal(value, prop->initial))) {
        mw_diags_warning(diags, "unused-property", place_of(diags, element, prop->key),
                         "%s has no effect with this %s's other settings; remove it", prop->key, element->tag);
    } else if (!value && applies && !is_misspelt(element, prop)) {
        mw_diag *diag = mw_diags_error(diags, "missing-property", place_of(diags, element, prop->key), "<%s> has no %s",
                                       element->tag, prop->key);
        if (!element->parent)
            mw_diag_hint(diags, diag, "Start the file with <mapping format=\"%d\">.", MW_FORMAT_VERSION);
    }
}

/* Such as a source filter on a source that has come to read a file, and would now give every row. */
static void warn_of_other_variant(const mw_element *child, mw_diags *diags)
{
    const mw_element *parent = child->parent;
    const mw_schema *own = NULL;
    if (!parent->schema || !parent->schema->variants || !child->schema)
        return;
    for (size_t i = 0; (own = mw_own_child_schema_at(parent, i)); i++)
        if (strcmp(own->tag, child->tag) == 0)
            return;
    mw_diags_warning(diags, "unused-property", place_of(diags, child, NULL),
                     "<%s> has no effect with this %s's other settings; remove it", child->tag, parent->tag);
}

static void check_element(const mw_element *element, bool with_nodes, mw_diags *diags)
{
    MW_EACH (attribute, &element->attributes) {
        const mw_prop *prop = mw_schema_prop(element->schema, attribute->key);
        if ((!prop || prop->home != MW_IN_ATTRIBUTE) && !is_for_editors(element, attribute->key))
            report_attribute(element, attribute->key, diags);
    }
    MW_EACH_PROP (prop, element)
        check_prop(element, prop, diags);
    check_text(element, diags);
    MW_EACH (each, &element->children) {
        const mw_element *child = *each;
        if (!child->tag || (!with_nodes && mw_kind_of(child)))
            continue;
        const mw_prop *prop = mw_schema_prop(element->schema, child->tag);
        bool is_property = prop && prop->home == MW_IN_CHILD;
        if (!is_property)
            warn_of_other_variant(child, diags);
        if (is_property && mw_child(element, child->tag) != child)
            mw_diags_error(diags, "repeated-element", place_of(diags, child, NULL),
                           "<%s> has a second <%s>; keep only one", element->tag, child->tag);
        else if (is_property || child->schema)
            check_element(child, true, diags);
        else
            report_element(child, diags);
    }
}

bool mw_check_structure(const mw_element *element, mw_diags *diags)
{
    size_t errors = diags->errors;
    check_element(element, true, diags);
    return diags->errors == errors;
}

bool mw_check_mapping_structure(const mw_element *root, mw_diags *diags)
{
    size_t errors = diags->errors;
    check_element(root, false, diags);
    mw_check_passwords(root, diags);
    return diags->errors == errors;
}
