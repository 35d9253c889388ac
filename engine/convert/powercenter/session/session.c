/* A session's settings: those for the whole mapping, and those that override one instance's. */
#include "engine/base/password.h"
#include "engine/convert/powercenter/state/conversion.h"
#include "engine/model/parameters/connection_file.h"

static bool is_about(const mw_pc_item *item, const mw_pc_node *node)
{
    const char *type = mw_pc_get(item, "TRANSFORMATIONTYPE");
    return mw_pc_is(item, "SINSTANCENAME", node->session_name) &&
           (!*type || mw_pc_is(node->instance, "TRANSFORMATION_TYPE", type));
}

/* Where a node's settings may stand, the strongest first. */
static mw_pc_items layers_of(const mw_pc_conversion *c, const mw_pc_node *node)
{
    mw_pc_items layers = {0};
    const mw_pc_item *const sessions[] = {c->task_instance, c->session};
    for (size_t i = 0; i < MW_COUNT(sessions); i++)
        for (const mw_pc_item *item = sessions[i] ? sessions[i]->first : NULL; item; item = item->next)
            if (is_about(item, node)) {
                if (mw_pc_child(item, "PARTITION"))
                    MW_PUSH(c->arena, &layers, mw_pc_child(item, "PARTITION"));
                MW_PUSH(c->arena, &layers, item);
            }
    MW_PUSH(c->arena, &layers, node->instance);
    MW_PUSH(c->arena, &layers, node->definition);
    return layers;
}

const char *mw_pc_setting(const mw_pc_conversion *c, const mw_pc_node *node, const char *name)
{
    mw_arena_mark mark = mw_arena_here(c->arena);
    mw_pc_items layers = layers_of(c, node);
    const char *value = NULL;
    MW_EACH (layer, &layers)
        value = value ?: mw_pc_own_setting(*layer, name);
    mw_arena_rewind(c->arena, mark);
    return value;
}

bool mw_pc_setting_is(const mw_pc_conversion *c, const mw_pc_node *node, const char *name, const char *value)
{
    return mw_name_equal(mw_pc_setting(c, node, name) ?: "", value);
}

const char *mw_pc_session_setting(const mw_pc_conversion *c, const char *name)
{
    const mw_pc_item *reference = mw_pc_child(c->session, "CONFIGREFERENCE");
    const mw_pc_item *const layers[] = {
        c->task_instance, mw_pc_child(c->task_instance, "CONFIGREFERENCE"), c->session, reference,
        reference ? mw_pc_find_object(c->files, reference, "CONFIG", mw_pc_get(reference, "REFOBJECTNAME"), NULL)
                  : NULL};
    const char *value = NULL;
    for (size_t i = 0; i < MW_COUNT(layers); i++)
        value = value ?: mw_pc_own_setting(layers[i], name);
    return value;
}

bool mw_pc_session_uses(const mw_pc_conversion *c, const mw_pc_node *node, const char *word)
{
    mw_pc_items layers = layers_of(c, node);
    MW_EACH (layer, &layers)
        if (*mw_pc_get(*layer, "SUBTYPE"))
            return strcasestr(mw_pc_get(*layer, "SUBTYPE"), word) != NULL;
    return false;
}

const mw_pc_item *mw_pc_flat_file(const mw_pc_conversion *c, const mw_pc_node *node)
{
    mw_pc_items layers = layers_of(c, node);
    MW_EACH (layer, &layers)
        if (mw_pc_child(*layer, "FLATFILE"))
            return mw_pc_child(*layer, "FLATFILE");
    return NULL;
}

void mw_pc_check_partitions(mw_pc_conversion *c, const mw_pc_node *node)
{
    mw_pc_items layers = layers_of(c, node);
    bool reads = node->role == MW_PC_SOURCE || mw_pc_has_type(node, "Source Qualifier");
    MW_EACH (layer, &layers)
        MW_PC_EACH(partition, *layer, "PARTITION")
        {
            if (partition == mw_pc_child(*layer, "PARTITION") || !mw_pc_child(partition, "ATTRIBUTE"))
                continue;
            if (reads)
                mw_pc_note(c, MW_ERROR, node, "the rows that %s of %s reads", mw_pc_get(partition, "NAME"), node->name);
            else if (node->role == MW_PC_TARGET)
                mw_pc_note(c, MW_WARNING, node, "the rows of %s go where those of the first partition do",
                           mw_pc_get(partition, "NAME"));
            MW_PC_EACH(setting, partition, "ATTRIBUTE")
            if (reads && *mw_pc_get(setting, "VALUE"))
                mw_pc_comment(c, c->document->root, "%s: %s", mw_pc_get(setting, "NAME"),
                              mw_without_passwords(c->arena, mw_pc_get(setting, "VALUE")));
        }
}

static const char *named_connection(const mw_pc_conversion *c, const mw_pc_node *node)
{
    mw_pc_items layers = layers_of(c, node);
    MW_EACH (layer, &layers) {
        const mw_pc_item *reference = mw_pc_child(*layer, "CONNECTIONREFERENCE");
        if (*mw_pc_get(reference, "VARIABLE"))
            return mw_pc_get(reference, "VARIABLE");
        if (*mw_pc_get(reference, "CONNECTIONNAME"))
            return mw_pc_get(reference, "CONNECTIONNAME");
    }
    return mw_pc_setting(c, node, "Connection Information");
}

/* What $Source or $Target means: the session's value for it, or else the one connection that all such nodes have. */
static const char *resolve(const mw_pc_conversion *c, const char *variable, bool is_target)
{
    const char *found = mw_pc_session_setting(c, is_target ? "$Target connection value" : "$Source connection value");
    if (found)
        return found;
    MW_EACH (node, &c->nodes) {
        bool counts = is_target ? (*node)->role == MW_PC_TARGET : mw_pc_has_type(*node, "Source Qualifier");
        const char *name = counts ? named_connection(c, *node) : NULL;
        if (name && found && !mw_name_equal(name, found))
            return variable;
        found = name ?: found;
    }
    return found ?: variable;
}

void mw_pc_set_connection(mw_pc_conversion *c, const mw_pc_node *node, mw_element *element, const char *otherwise)
{
    const char *name = named_connection(c, node) ?: otherwise;
    if (mw_name_equal(name, "$Source") || mw_name_equal(name, "$Target"))
        name = resolve(c, name, mw_name_equal(name, "$Target"));
    name = mw_without_passwords(c->arena, name);
    name = strchr(name, ':') ? strchr(name, ':') + 1 : name;
    name += strspn(name, "$");
    const char *own = *name ? name : "Database";
    name = mw_name_from_text(c->arena, mw_str_of(own));
    MW_EACH (variable, &c->variables)
        if (mw_pc_is(*variable, "NAME", mw_printf(c->arena, "$$%s", name)))
            name = mw_printf(c->arena, "%s_connection", name);
    /* With no value it takes the connection of its own name, so one that had to be renamed keeps that as its value. */
    mw_pc_need_parameter(c, mw_str_of(name), strcmp(own, name) != 0 && mw_is_connection_name(own) ? own : NULL,
                         "A connection, or its name. With no value, the one of this name in connections.ini.");
    mw_pc_set(c, element, "connection", mw_printf(c->arena, "$$%s", name));
}

static void choose_session(mw_pc_conversion *c)
{
    mw_pc_items sessions = mw_pc_sessions_of(c->arena, c->files, c->mapping);
    MW_EACH (session, &sessions)
        if (!c->session || (c->options->session && mw_pc_is(*session, "NAME", c->options->session)))
            c->session = *session;
    MW_EACH (session, &sessions)
        if (*session != c->session)
            mw_pc_note(c, MW_WARNING, NULL, "the session %s is applied; for another, import with --session %s",
                       mw_pc_get(c->session, "NAME"), mw_pc_get(*session, "NAME"));
    if (c->session)
        c->task_instance = mw_pc_task_instance_of(c->files, c->session);
    else if (strcmp(c->mapping->tag, "MAPPING") == 0)
        mw_pc_note(c, MW_NOTE, NULL,
                   "no session is in the export, so file names and settings are PowerCenter's defaults");
}

void mw_pc_apply_session(mw_pc_conversion *c)
{
    mw_element *root = c->document->root;
    choose_session(c);
    c->is_exact = mw_name_equal(mw_pc_session_setting(c, "Enable high precision") ?: "", "YES");
    mw_pc_set(c, root, "arithmetic", c->is_exact ? "exact" : "double");
    mw_pc_set(c, root, "too-long", "cut");
    mw_pc_set(c, root, "convert", "lenient");
    mw_pc_set(c, root, "date-format", mw_pc_session_setting(c, "DateTime Format String"));
    if (mw_name_equal(mw_pc_session_setting(c, "Pre 85 Timestamp Compatibility") ?: "", "YES"))
        mw_pc_set(c, root, "date-format", "MM/DD/YYYY HH24:MI:SS");
    uint32_t fatal_error = mw_pc_number(mw_pc_session_setting(c, "Stop on errors") ?: "");
    if (fatal_error)
        mw_pc_set_number(c, root, "max-errors", fatal_error - 1);
    if (*mw_pc_get(c->session, "SORTORDER") && !mw_pc_is(c->session, "SORTORDER", "Binary"))
        mw_pc_note(c, MW_WARNING, NULL, "strings sort by code point, not in the order %s",
                   mw_pc_get(c->session, "SORTORDER"));
    if (mw_name_equal(mw_pc_session_setting(c, "Enable Test Load") ?: "", "YES"))
        mw_pc_note(c, MW_WARNING, NULL, "the session is a test load, but a run here writes every row; try preview");
    const char *file = mw_pc_session_setting(c, "Parameter Filename")
                           ?: mw_pc_own_setting(c->session ? c->session->parent : NULL, "Parameter Filename");
    if (file)
        mw_pc_note(c, MW_WARNING, NULL, "the session reads parameters from %s; give that file with --param-file", file);
    if (mw_name_equal(mw_pc_session_setting(c, "Constraint based load ordering") ?: "", "YES"))
        mw_pc_note(c, MW_WARNING, NULL,
                   "tables do not load in the order of their constraints; give a parent the lower load-order");
    mw_pc_keep_tasks(c);
}
