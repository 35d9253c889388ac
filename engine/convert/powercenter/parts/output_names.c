#include "engine/convert/powercenter/parts/output_names.h"

#include "engine/base/file.h"
#include "engine/convert/powercenter/state/elements.h"
#include "engine/model/edit/paths/folder_claims.h"

static bool is_named_in_another_session(const mw_pc_conversion *c, const char *file)
{
    mw_pointers sessions = mw_multimap_find(&c->files->sessions_writing, file);
    MW_EACH (session, &sessions)
        if (!mw_pc_is(*session, "MAPPINGNAME", mw_pc_get(c->mapping, "NAME")))
            return true;
    return false;
}

/* The first mapping of the export that would get the name keeps it. */
static bool is_default_of_earlier_mapping(const mw_pc_conversion *c, const mw_pc_node *target)
{
    const mw_import_entry *first = mw_multimap_first(&c->files->file_targets, target->original);
    return first && first < mw_pc_entry_of(c->files, c->mapping);
}

/* NAME.xml in the folder counts as this mapping itself, even when the mapping is only opened and not imported. */
static mw_folder_claims claims_of_others(mw_pc_conversion *c)
{
    const char *name = mw_name(c->document->root);
    mw_document *empty = mw_document_new(name);
    empty->path =
        c->wanted_path
            ?: mw_path_join(c->arena, mw_document_folder(c->arena, c->document), mw_printf(c->arena, "%s.xml", name));
    mw_folder_claims claims = mw_folder_claims_find(c->arena, empty, true);
    mw_document_release(empty);
    return claims;
}

const char *mw_pc_unclaimed_output_name(mw_pc_conversion *c, const mw_pc_node *target, const char *default_name)
{
    if (!c->claims) {
        c->claims = MW_NEW(c->arena, mw_folder_claims);
        *c->claims = claims_of_others(c);
    }
    bool is_taken = c->claims->is_partial || is_default_of_earlier_mapping(c, target);
    char *prefix = mw_strdup(c->arena, mw_name(c->document->root));
    for (char *sign; (sign = strchr(prefix, '$'));)
        *sign = '_';
    const char *file = default_name;
    for (; is_taken || mw_folder_claims_on(c->claims, file) & MW_CLAIM_WRITES || is_named_in_another_session(c, file);
         is_taken = false)
        file = mw_printf(c->arena, "%s.%s", prefix, file);
    if (file != default_name)
        mw_pc_note(c, MW_WARNING, target, "another mapping may write %s, so this target's file is %s", default_name,
                   file);
    return file;
}
