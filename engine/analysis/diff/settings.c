/* The settings that differ between two documents. Comments, layout and the order of nodes are no settings. */
#include "engine/analysis/diff/differ.h"

#include "engine/analysis/diff/unpaired.h"
#include "engine/base/name.h"
#include "engine/expr/one_line.h"
#include "engine/model/masking/masking.h"

#define NO_PARTNER SIZE_MAX

typedef struct comparer {
    mw_arena *arena;
    mw_setting_changes changes;
    mw_name_index passwords[MW_VERSIONS]; /* parameters that hold one */
    const char *mapplet;                  /* the node whose file is being compared, or NULL */
} comparer;

/* What tells an element from its siblings of the same tag. */
static const char *label_of(const mw_element *element)
{
    static const char *const keys[] = {"name", "group", "from", "port", "source", "at"};
    for (size_t i = 0; i < MW_COUNT(keys); i++)
        if (mw_given(element, keys[i]))
            return mw_given(element, keys[i]);
    return "";
}

static const char *value_of(mw_arena *arena, const mw_element *element, const mw_prop *prop)
{
    const char *value = mw_get(element, prop->key);
    return value && prop->type == MW_PROP_EXPR ? mw_on_one_line(arena, mw_str_of(value)) : value;
}

static const char *shown_value(const comparer *self, mw_version version, const mw_element *element, const mw_prop *prop)
{
    const char *value = value_of(self->arena, element, prop);
    return mw_strdup(self->arena, mw_masked_value(self->arena, &self->passwords[version], element, prop, value));
}

/* Its own settings, but for its name and any that take many lines. */
static const char *describe(const comparer *self, mw_version version, const mw_element *element)
{
    mw_arena *arena = self->arena;
    mw_strings settings = {0};
    MW_EACH_PROP (prop, element) {
        if (mw_given(element, prop->key) && strcmp(prop->key, "name") != 0 && prop->type != MW_PROP_LONG_TEXT)
            MW_PUSH(arena, &settings, mw_printf(arena, "%s: %s", prop->key, shown_value(self, version, element, prop)));
    }
    return settings.count ? mw_strings_list(arena, &settings) : NULL;
}

static void add(comparer *self, const mw_element *element, mw_setting_change change)
{
    change.element = element->schema->tag;
    change.place = mw_place_of(self->arena, element, NULL).path;
    if (self->mapplet)
        change.place = mw_printf(self->arena, "%s/%s", self->mapplet, change.place ? change.place : "");
    MW_PUSH(self->arena, &self->changes, change);
}

static void compare_properties(comparer *self, const mw_element *old, const mw_element *new)
{
    MW_EACH_SCHEMA_PROP (prop, new->schema) {
        const char *before = value_of(self->arena, old, prop), *after = value_of(self->arena, new, prop);
        if (before && after ? strcmp(before, after) != 0 : before != after)
            add(self, new,
                (mw_setting_change){
                    .change = "changed",
                    .property = prop->key,
                    .values = {shown_value(self, MW_OLD, old, prop), shown_value(self, MW_NEW, new, prop)}});
    }
}

static const char *key_of(mw_arena *arena, const mw_element *element)
{
    return mw_printf(arena, "%s %s", element->tag, label_of(element));
}

/* By label or else, as after a rename, by position. Returns the position of each new child's old one, or NO_PARTNER. */
static size_t *pair_children(comparer *self, const mw_element *old, const mw_element *new, bool *is_taken)
{
    size_t *partners = MW_NEW_ARRAY(self->arena, size_t, new->children.count);
    mw_arena scratch = {0};
    mw_unpaired unpaired = {.arena = &scratch};
    for (size_t o = 0; o < old->children.count; o++)
        if (old->children.items[o]->schema)
            mw_unpaired_add(&unpaired, key_of(&scratch, old->children.items[o]), o);
    for (size_t n = 0; n < new->children.count; n++) {
        const mw_element *child = new->children.items[n];
        partners[n] = NO_PARTNER;
        if (child->schema && mw_unpaired_take(&unpaired, key_of(&scratch, child), &partners[n]))
            is_taken[partners[n]] = true;
    }
    for (size_t n = 0; n < MW_MIN(new->children.count, old->children.count); n++) {
        const mw_schema *schema = new->children.items[n]->schema;
        if (partners[n] == NO_PARTNER && !is_taken[n] && schema && schema == old->children.items[n]->schema)
            is_taken[partners[n] = n] = true;
    }
    mw_arena_free(&scratch);
    return partners;
}

static void compare_order(comparer *self, const mw_element *old, const mw_element *new, const size_t *partners)
{
    const mw_schema *schema;
    for (size_t i = 0; (schema = mw_own_child_schema_at(new, i)); i++) {
        mw_strings labels[MW_VERSIONS] = {0};
        size_t last = 0;
        bool has_moved = false;
        for (size_t n = 0; n < new->children.count; n++)
            if (partners[n] != NO_PARTNER && new->children.items[n]->schema == schema) {
                has_moved |= partners[n] < last;
                last = partners[n];
            }
        if (!has_moved)
            continue;
        MW_EACH_CHILD (child, old, schema->tag)
            MW_PUSH(self->arena, &labels[MW_OLD], label_of(child));
        MW_EACH_CHILD (child, new, schema->tag)
            MW_PUSH(self->arena, &labels[MW_NEW], label_of(child));
        add(self, new,
            (mw_setting_change){.change = "reordered",
                                .property = schema->tag,
                                .values = {mw_strings_list(self->arena, &labels[MW_OLD]),
                                           mw_strings_list(self->arena, &labels[MW_NEW])}});
    }
}

static void compare_elements(comparer *self, const mw_element *old, const mw_element *new)
{
    bool *is_taken = MW_NEW_ARRAY(self->arena, bool, old->children.count);
    const size_t *partners = pair_children(self, old, new, is_taken);
    compare_properties(self, old, new);
    if (new->parent)
        compare_order(self, old, new, partners);
    for (size_t o = 0; o < old->children.count; o++) {
        const mw_element *child = old->children.items[o];
        if (child->schema && !is_taken[o])
            add(self, child, (mw_setting_change){.change = "removed", .values[MW_OLD] = describe(self, MW_OLD, child)});
    }
    for (size_t n = 0; n < new->children.count; n++) {
        const mw_element *child = new->children.items[n];
        size_t before = self->changes.count;
        const mw_element *partner = partners[n] == NO_PARTNER ? NULL : old->children.items[partners[n]];
        if (partner)
            compare_elements(self, partner, child);
        else if (child->schema)
            add(self, child, (mw_setting_change){.change = "added", .values[MW_NEW] = describe(self, MW_NEW, child)});
        if (partner && child->schema == &mw_schema_test && self->changes.count > before) {
            self->changes.count = before; /* its rows would bury the rest */
            add(self, child, (mw_setting_change){.change = "changed"});
        }
    }
}

/* The root of the file that a mapplet's nodes come from; NULL for any other node, or for none. */
static const mw_element *inner_root(const mw_node *node)
{
    const mw_node *inner = node ? mw_last_inner_node(node) : NULL;
    return inner ? inner->element->parent : NULL;
}

void mw_compare_settings(mw_differ *differ)
{
    const mw_document *const *documents = differ->options->documents;
    mw_diff *diff = differ->diff;
    comparer self = {.arena = differ->arena};
    for (mw_version version = 0; version < MW_VERSIONS; version++)
        self.passwords[version] = mw_password_parameters(self.arena, diff->plans[version]);
    compare_elements(&self, documents[MW_OLD]->root, documents[MW_NEW]->root);
    MW_EACH (node, &diff->plans[MW_NEW]->nodes) {
        const mw_element *new = inner_root(*node);
        const mw_element *old = new ? inner_root(mw_plan_node(diff->plans[MW_OLD], (*node)->name)) : NULL;
        self.mapplet = (*node)->name;
        if (old)
            compare_elements(&self, old, new);
    }
    diff->settings = self.changes;
}
