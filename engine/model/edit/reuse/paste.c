/* What every paste does: it moves the clip's paths to the mapping's folder, and brings its parameters along. */
#include "engine/base/file.h"
#include "engine/model/check/graph.h"
#include "engine/model/edit/parts.h"
#include "engine/model/edit/reuse/excerpt.h"
#include "engine/model/edit/reuse/pasting.h"
#include "engine/model/parameters/namesakes.h"
#include "engine/model/parameters/syntax.h"

void mw_paste_remark(mw_paste *paste, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    MW_PUSH(paste->arena, &paste->remarks, mw_vprintf(paste->arena, format, arguments));
    va_end(arguments);
}

const char *mw_paste_name(mw_paste *paste, const char *wanted, const mw_strings *here, const mw_strings *pasted)
{
    if (strcmp(mw_name_unique(paste->arena, wanted, here), wanted) == 0)
        return wanted;
    mw_arena_mark mark = mw_arena_here(paste->arena);
    mw_strings taken = {0};
    MW_EACH (name, here)
        MW_PUSH(paste->arena, &taken, *name);
    MW_EACH (name, pasted)
        MW_PUSH(paste->arena, &taken, *name);
    /* g1 becomes g1_2, since g12 would read as another number. */
    bool ends_in_digit = *wanted && strchr("0123456789", wanted[strlen(wanted) - 1]);
    const char *stem = ends_in_digit ? mw_printf(paste->arena, "%s_", wanted) : wanted;
    MW_PUSH(paste->arena, &taken, stem);
    const char *name = mw_strdup(&paste->document->arena, mw_name_unique(paste->arena, stem, &taken));
    mw_arena_rewind(paste->arena, mark);
    return name;
}

static mw_strings parameter_names(mw_arena *arena, const mw_document *document)
{
    mw_strings names = {0};
    MW_EACH_CHILD (parameter, document->root, mw_schema_parameter.tag)
        MW_PUSH(arena, &names, mw_name(parameter));
    return names;
}

/* A mapping shares its parameters with its mapplets and its caller, so a declaration in any of them counts. */
static bool is_different_here(const mw_paste *paste, const mw_element *parameter)
{
    const mw_element *root = paste->document->root, *last = NULL;
    if (mw_child_named(root, parameter->tag, mw_name(parameter)) && paste->is_same_mapping)
        return false;
    MW_EACH (node, &paste->plan->nodes) {
        const mw_element *file = (*node)->element->parent;
        bool is_overruled = !paste->plan->bindings.caller && mw_child_named(root, parameter->tag, mw_name(parameter));
        if (file != last && !is_overruled && mw_differing_namesake(file, parameter))
            return true;
        last = file;
    }
    return mw_differing_namesake(root, parameter);
}

/* Why the mapping's parameter of the same name cannot serve, or NULL when it can. */
static const char *obstacle_to_sharing(const mw_paste *paste, const mw_element *parameter, const mw_name_index *set)
{
    mw_str name = mw_str_of(mw_name(parameter));
    if (!mw_environment_parameter(&paste->plan->environment, name))
        return NULL;
    if (mw_name_index_find(set, name, &(size_t){0}))
        return "is set by what was pasted, which now keeps a value of its own in";
    return is_different_here(paste, parameter) ? "is different here, so what was pasted uses" : NULL;
}

static void rename_parameter(mw_paste *paste, mw_element *parameter)
{
    mw_document *clip = paste->clip->document;
    mw_strings here = parameter_names(paste->arena, paste->document), pasted = parameter_names(paste->arena, clip);
    MW_EACH (shared, &paste->plan->environment.parameters)
        MW_PUSH(paste->arena, &here, (*shared)->name);
    mw_error cannot_clash;
    mw_edit_rename(clip, NULL, parameter, mw_paste_name(paste, mw_name(parameter), &here, &pasted), &cannot_clash);
}

static void rename_unshared_parameters(mw_paste *paste)
{
    mw_element *root = paste->clip->document->root;
    mw_name_index set = {0};
    mw_find_variables(paste->arena, root, &set);
    MW_EACH_CHILD (parameter, root, mw_schema_parameter.tag) {
        const char *old = mw_name(parameter), *obstacle = obstacle_to_sharing(paste, parameter, &set);
        if (!obstacle)
            continue;
        rename_parameter(paste, parameter);
        mw_paste_remark(paste, "$$%s %s $$%s.", old, obstacle, mw_name(parameter));
    }
}

static bool is_mentioned(mw_arena *arena, const mw_element *parameter)
{
    mw_setting_list settings = mw_settings_below(arena, parameter->parent);
    MW_EACH (setting, &settings)
        if (mw_mentions_parameter(arena, setting, mw_name(parameter)))
            return true;
    return false;
}

/* A mapplet's file cannot follow a new name, so what was set for it comes only where it changes nothing else. */
static void settle_mapplet_parameters(mw_paste *paste)
{
    mw_elements parameters = {0};
    MW_EACH_CHILD (parameter, paste->clip->document->root, mw_schema_parameter.tag)
        MW_PUSH(paste->arena, &parameters, parameter);
    MW_EACH (each, &parameters) {
        if (!is_different_here(paste, *each) || is_mentioned(paste->arena, *each))
            continue;
        mw_paste_remark(paste, "$$%s is different here, and the pasted mapplet gets this mapping's.", mw_name(*each));
        mw_remove(*each);
    }
}

static void paste_parameters(mw_paste *paste)
{
    mw_element *root = paste->clip->document->root;
    size_t chosen = paste->clip->kind == MW_CLIP_PARAMETERS ? paste->clip->count : 0;
    for (size_t i = 0; i < chosen; i++)
        rename_parameter(paste, root->children.items[i]);
    if (paste->clip->kind == MW_CLIP_NODES)
        settle_mapplet_parameters(paste);
    rename_unshared_parameters(paste);
    mw_buf brought = {0};
    MW_EACH_CHILD (parameter, root, mw_schema_parameter.tag) {
        if (mw_child_named(paste->document->root, parameter->tag, mw_name(parameter)))
            continue;
        mw_element *copy = mw_add_copy(paste->document, paste->document->root, parameter);
        mw_place_parameter(copy);
        if (mw_position(parameter) < chosen)
            MW_PUSH(paste->arena, &paste->added, copy);
        else
            mw_buf_printf(&brought, "%s$$%s", brought.size ? ", " : "", mw_name(copy));
    }
    if (brought.size)
        mw_paste_remark(paste, "%s came along.", mw_buf_text(&brought));
    mw_buf_free(&brought);
}

static void mention_other_settings(mw_paste *paste)
{
    const mw_element *here = paste->document->root, *there = paste->clip->document->root;
    const char *key;
    for (size_t i = 0; (key = mw_computing_setting_at(i)); i++)
        if (!mw_name_equal(mw_get(here, key), mw_get(there, key)))
            mw_paste_remark(paste, "Here %s is %s, not %s.", key, mw_get(here, key), mw_get(there, key));
}

/* A run may give the parameter any value, so such a path or connection cannot be rewritten. */
static void mention_paths_that_stay(mw_paste *paste)
{
    mw_document *clip = paste->clip->document;
    if (mw_is_same_file(mw_document_folder(paste->arena, clip), mw_document_folder(paste->arena, paste->document)))
        return;
    mw_setting_list settings = mw_settings_below(paste->arena, clip->root);
    mw_name_index connections = {0};
    MW_EACH (setting, &settings) {
        bool is_given_later = setting->value[0] == '$' && !mw_escaped_mark(setting->value);
        if (setting->type == MW_PROP_PATH && is_given_later &&
            mw_kind_of(mw_enclosing_node(setting->element))->role != MW_TARGET)
            mw_paste_remark(paste, "If %s is relative, it now starts from this folder.", setting->value);
        if (setting->prop && strcmp(setting->prop->key, "connection") == 0 &&
            (is_given_later || !strchr(setting->value, ':')) &&
            mw_name_index_add(paste->arena, &connections, setting->value, 0))
            mw_paste_remark(paste, "Seen from this folder, %s may be another database.", setting->value);
    }
}

mw_status mw_edit_paste(mw_paste *paste, mw_clip *clip, mw_error *error)
{
    const char *path = paste->document->path ?: "mapping.xml";
    paste->clip = clip;
    paste->is_same_mapping = strcmp(mw_real_path(paste->arena, path), clip->document->path) == 0;
    mention_paths_that_stay(paste);
    mw_edit_relocate(clip->document, path);
    if (clip->kind == MW_CLIP_NODES) /* first, since an expression parameter may call a Lookup */
        mw_fit_pasted_nodes(paste);
    paste_parameters(paste);
    if (clip->kind == MW_CLIP_PARAMETERS)
        return MW_OK;
    if (clip->kind == MW_CLIP_NODES)
        mw_paste_nodes(paste);
    else
        MW_TRY(mw_paste_parts(paste, error));
    if (!paste->is_same_mapping)
        mention_other_settings(paste);
    return MW_OK;
}
