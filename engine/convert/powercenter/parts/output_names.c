#include "engine/convert/powercenter/parts/output_names.h"

#include "engine/base/file.h"
#include "engine/convert/powercenter/read/datatypes.h"
#include "engine/convert/powercenter/state/elements.h"
#include "engine/model/edit/folder_claims.h"

static bool names_output(const mw_pc_item *item, const char *file)
{
    for (const mw_pc_item *child = item->first; child; child = child->next)
        if (names_output(child, file))
            return true;
    return mw_pc_is(item, "NAME", "Output filename") && mw_name_equal(mw_path_base(mw_pc_get(item, "VALUE")), file);
}

static bool is_named_in_another_session(const mw_pc_conversion *c, const char *file)
{
    MW_EACH (session, &c->files->sessions)
        if (!mw_pc_is(*session, "MAPPINGNAME", mw_pc_get(c->mapping, "NAME")) && names_output(*session, file))
            return true;
    return false;
}

/* The first mapping of the export that would get the name keeps it. */
static bool is_default_of_earlier_mapping(mw_pc_conversion *c, const mw_pc_node *target)
{
    for (const mw_import_entry *entry = c->files->entries.items; entry->item != c->mapping; entry++)
        MW_PC_EACH (instance, entry->item, "INSTANCE") {
            if (!mw_pc_is(instance, "NAME", target->original) ||
                !mw_pc_is(instance, "TRANSFORMATION_TYPE", "Target Definition"))
                continue;
            const char *name = mw_pc_get(instance, "TRANSFORMATION_NAME");
            if (!mw_pc_is_relational(mw_pc_find_object(c->files, instance, "TARGET", name, NULL)))
                return true;
        }
    return false;
}

/* NAME.xml is this same mapping, also while the export is opened without importing it. */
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

const char *mw_pc_free_output_name(mw_pc_conversion *c, const mw_pc_node *target, const char *usual)
{
    mw_folder_claims claims = claims_of_others(c);
    bool is_taken = claims.is_partial || is_default_of_earlier_mapping(c, target);
    char *prefix = mw_strdup(c->arena, mw_name(c->document->root));
    for (char *sign; (sign = strchr(prefix, '$'));)
        *sign = '_';
    const char *file = usual;
    for (; is_taken || mw_folder_claims_on(&claims, file) & MW_CLAIM_WRITES || is_named_in_another_session(c, file);
         is_taken = false)
        file = mw_printf(c->arena, "%s.%s", prefix, file);
    if (file != usual)
        mw_pc_note(c, MW_WARNING, target, "another mapping may write %s, so this target's file is %s", usual, file);
    return file;
}
