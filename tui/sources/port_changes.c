/* Lists the differences between two versions of a source or target, and what they do downstream. */
#include "tui/sources/port_changes.h"

#include "engine/analysis/display.h"
#include "engine/io/endpoint/format.h"
#include "engine/io/guess/port_type.h"
#include "engine/model/edit/ports/source_ports.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

enum { LABEL_WIDTH = sizeof "Change  " - 1 };

typedef struct listing {
    designer *app;
    mw_strings drops, changes, additions;
} listing;

static const mw_element *same_child(const mw_element *node, const mw_element *child)
{
    MW_EACH (other, &node->children)
        if ((*other)->id == child->id)
            return *other;
    return NULL;
}

static void list_settings(listing *all, const mw_element *old, const mw_element *now)
{
    designer *app = all->app;
    MW_EACH_PROP (prop, old) {
        const char *before = mw_get(old, prop->key) ?: "not set", *after = mw_get(now, prop->key) ?: "not set";
        bool goes_with_type = mw_is_part_of_type(prop->key) || strcmp(prop->key, "description") == 0;
        if (strcmp(before, after) != 0 && !(old->schema->declares_port && goes_with_type))
            MW_PUSH(&app->scratch, &all->changes,
                    scratch_text(app, "%s: %s from %s to %s", mw_name(old), prop->key, before, after));
    }
}

static void list_port(listing *all, const mw_element *old, const mw_element *now)
{
    designer *app = all->app;
    const char *before = mw_describe_port_type(&app->scratch, old), *description = mw_given(old, "description");
    if (!now) {
        MW_PUSH(
            &app->scratch, &all->drops,
            scratch_text(app, "%s, whose column is gone%s", mw_name(old), description ? ", with its description" : ""));
        return;
    }
    const char *after = mw_describe_port_type(&app->scratch, now);
    if (strcmp(before, after) != 0)
        MW_PUSH(&app->scratch, &all->changes, scratch_text(app, "%s: from %s to %s", mw_name(old), before, after));
    list_settings(all, old, now);
}

static const char *settings_of_children(designer *app, const mw_element *node, const char *tag)
{
    mw_buf text = {0};
    MW_EACH_CHILD (child, node, tag)
        MW_EACH (attribute, &child->attributes)
            mw_buf_printf(&text, "%s ", attribute->value);
    return mw_buf_finish(&text, &app->scratch);
}

static listing list_changes(designer *app, const mw_element *node, const mw_element *changed)
{
    listing all = {.app = app};
    list_settings(&all, node, changed);
    const mw_schema *child;
    for (size_t i = 0; (child = mw_own_child_schema_at(node, i)); i++)
        if (mw_is_always_inferred(node, child->tag) &&
            strcmp(settings_of_children(app, node, child->tag), settings_of_children(app, changed, child->tag)) != 0)
            MW_PUSH(&app->scratch, &all.changes,
                    scratch_text(app, "%s: each %s", mw_name(node), lower_text(app, child->label)));
    MW_EACH_CHILD (port, node, "port")
        list_port(&all, port, same_child(changed, port));
    MW_EACH_CHILD (port, changed, "port")
        if (!same_child(node, port))
            MW_PUSH(&app->scratch, &all.additions,
                    scratch_text(app, "%s: %s%s", mw_name(port), mw_describe_port_type(&app->scratch, port),
                                 mw_given(port, "key") ? ", a key" : ""));
    return all;
}

static void add_lines(wg_page *page, const char *label, wg_style style, const mw_strings *lines)
{
    MW_EACH (line, lines) {
        wg_page_label(page, style, LABEL_WIDTH, label);
        wg_page_add(page, style == WG_FAINT ? style : WG_PLAIN, "%s\n", *line);
    }
}

static void say_nothing_changes(designer *app, const mw_element *node, const mw_strings *kept)
{
    if (!kept->count)
        say(app, WG_GOOD, "Nothing would change: the ports of %s are up to date.", mw_name(node));
    else
        say(app, WG_PLAIN, "Nothing would change. As set by hand, %s%s.", kept->items[0],
            kept->count > 1 ? scratch_text(app, "; and %zu more", kept->count - 1) : "");
}

/* Returns whether holding the new ports back would spare any node. */
static bool add_knock_ons(designer *app, wg_page *page, const mw_element *node, const mw_plan *after)
{
    mw_knock_ons all = mw_find_knock_ons(&app->scratch, app->current->plan, after);
    bool can_spare = false;
    MW_EACH (one, &all) {
        bool is_target = one->node->kind->role == MW_TARGET;
        wg_page_label(page, WG_WARNING, LABEL_WIDTH, is_target ? "Target" : "Rows");
        wg_page_add(page, WG_PLAIN, "%s", one->node->name);
        if (one->gained.count)
            wg_page_add(page, WG_PLAIN, " gains %s%s", mw_list_phrase(&app->scratch, &one->gained),
                        one->lost.count ? ", and" : "");
        if (one->lost.count)
            wg_page_add(page, WG_PLAIN, " loses %s", mw_list_phrase(&app->scratch, &one->lost));
        wg_page_add(page, WG_PLAIN, is_target ? "\n" : ", so other rows may be distinct\n");
        can_spare |= one->gained.count && one->node->element->id != node->id;
    }
    if (all.count)
        wg_page_add(page, WG_PLAIN, "\n");
    return can_spare;
}

static void hold_back_new_ports(designer *app, mw_document *copy, const mw_element *node)
{
    mw_elements added = {0};
    MW_EACH_CHILD (port, mw_document_find(copy, node->id), "port")
        if (!same_child(node, port))
            MW_PUSH(&app->scratch, &added, port);
    mw_edit_hold_back_ports(copy, app->current->plan, &added);
}

bool port_changes_confirm(designer *app, const mw_element *node, mw_document *copy, const mw_strings *kept)
{
    listing all = list_changes(app, node, mw_document_find(copy, node->id));
    if (!all.drops.count && !all.changes.count && !all.additions.count) {
        say_nothing_changes(app, node, kept);
        return false;
    }
    checked_plan *after = plan_of_copy(app, copy);
    if (!after)
        return false;
    wg_page page = {0};
    wg_page_add(&page, WG_PLAIN, "%zu to drop, %zu to change, %zu to add. What was set by hand stays.\n\n",
                all.drops.count, all.changes.count, all.additions.count);
    wg_button buttons[4] = {{"Accept", 'a'}}, *next = buttons + 1;
    if (add_knock_ons(app, &page, node, after->plan))
        *next++ = (wg_button){"Hold back", 'b'};
    *next = (wg_button){"Cancel", 'c'};
    checked_release(after);
    add_lines(&page, "Drop", WG_BAD, &all.drops);
    add_lines(&page, "Change", WG_WARNING, &all.changes);
    add_lines(&page, "Add", WG_GOOD, &all.additions);
    add_lines(&page, "Keep", WG_FAINT, kept);
    wg_key key = wg_ask(scratch_text(app, "Ports of %s", mw_name(node)), &page, buttons);
    wg_page_free(&page);
    if (key == 'b')
        hold_back_new_ports(app, copy, node);
    else if (key != 'a')
        say(app, WG_PLAIN, "The ports are as they were.");
    return key == 'a' || key == 'b';
}
