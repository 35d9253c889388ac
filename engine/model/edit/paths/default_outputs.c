/* Choosing default outputs, and keeping them apart from other mappings' files. */
#include "engine/model/edit/paths/default_outputs.h"

#include "engine/base/file.h"
#include "engine/model/edit/parts.h"
#include "engine/model/edit/paths/folder_claims.h"
#include "engine/value/numbers/digits.h"

#include <sys/stat.h>

#define OUTPUT_FOLDER "out/"
#define EXTENSION ".csv"

static char *without_dollars(mw_arena *arena, const char *name)
{
    char *plain = mw_strdup(arena, name);
    for (char *dollar = plain; (dollar = strchr(dollar, '$'));)
        *dollar = '_'; /* it would start a parameter */
    return plain;
}

static const char *own_folder(mw_arena *arena, const char *mapping)
{
    const char *stem = mw_name_from_text(arena, mw_str_of(mapping ? mw_path_stem(arena, mapping) : "mapping"));
    return mw_printf(arena, OUTPUT_FOLDER "%s/", without_dollars(arena, stem));
}

static bool is_named_by_another(const mw_document *document, const mw_element *node, const char *path)
{
    MW_EACH (child, &document->root->children) {
        const char *file = *child == node ? NULL : mw_given(*child, "file");
        if (file && mw_name_equal(file, path))
            return true;
    }
    return false;
}

static const char *numbered(mw_arena *arena, const char *folder, const char *stem, unsigned number)
{
    return number > 1 ? mw_printf(arena, "%s%s%u" EXTENSION, folder, stem, number)
                      : mw_printf(arena, "%s%s" EXTENSION, folder, stem);
}

const char *mw_default_output(mw_document *document, const char *name)
{
    const char *stem = without_dollars(&document->arena, name), *path;
    unsigned number = 1;
    do
        path = numbered(&document->arena, OUTPUT_FOLDER, stem, number++);
    while (is_named_by_another(document, NULL, path));
    return path;
}

/* Without the numbers that keep names apart, and the _out of a target that is named after its input. */
static const char *bare_name(mw_arena *arena, const char *name)
{
    char *bare = without_dollars(arena, name);
    for (size_t size = strlen(bare);; bare[size] = '\0') {
        if (size && mw_is_digit(bare[size - 1]))
            size--;
        else if (size >= strlen("_out") && strcmp(bare + size - strlen("_out"), "_out") == 0)
            size -= strlen("_out");
        else
            return bare;
    }
}

static bool has_default_shape(mw_arena *arena, const mw_document *document, const mw_element *target, const char *file)
{
    const char *stem = mw_path_stem(arena, file), *bare = bare_name(arena, stem);
    if (strchr(file, '$') || (strcmp(file, numbered(arena, OUTPUT_FOLDER, stem, 1)) != 0 &&
                              strcmp(file, numbered(arena, own_folder(arena, document->path), stem, 1)) != 0))
        return false;
    const mw_element *input = mw_child(target, mw_schema_input.tag);
    const char *link = input ? mw_given(input, "from") : NULL;
    const char *feeder = !link ? NULL : mw_link_group(link) ? mw_link_group(link) : link;
    return strcmp(bare, bare_name(arena, mw_name(target))) == 0 ||
           (feeder && strcmp(bare, bare_name(arena, feeder)) == 0);
}

static bool lists(const mw_strings *list, const char *text)
{
    MW_EACH (each, list)
        if (strcmp(*each, text) == 0)
            return true;
    return false;
}

bool mw_has_default_output(const mw_document *document, const mw_element *node, const mw_output_memory *memory)
{
    const mw_kind *kind = mw_kind_of(node);
    const char *file = kind && kind->role == MW_TARGET ? mw_given(node, "file") : NULL;
    if (!file || (memory && lists(&memory->typed, file)))
        return false;
    mw_arena scratch = {0};
    bool is_default = has_default_shape(&scratch, document, node, file) && !is_named_by_another(document, node, file);
    mw_arena_free(&scratch);
    return is_default;
}

const char *mw_default_output_at(mw_arena *arena, const mw_element *target, const char *path)
{
    const char *file = mw_given(target, "file"), *base = mw_path_base(file);
    return base == file + strlen(OUTPUT_FOLDER) ? file : mw_printf(arena, "%s%s", own_folder(arena, path), base);
}

const char *mw_output_place(mw_arena *arena, const mw_document *document, const mw_element *target)
{
    return mw_path_join(arena, mw_document_folder(arena, document), mw_given(target, "file"));
}

typedef struct settling {
    mw_arena arena;
    mw_document *document;
    const mw_output_memory *memory;
    mw_folder_claims claims;
} settling;

static bool is_free(settling *s, const char *file, unsigned claims)
{
    const char *place = mw_path_join(&s->arena, s->claims.folder, file);
    struct stat status;
    if (claims & MW_CLAIM_WRITES)
        return false;
    if (claims & MW_CLAIM_OWN_OUTPUT)
        return true;
    return !claims && (lstat(place, &status) != 0 || (s->memory && lists(&s->memory->written, place)));
}

/* When not every mapping of the folder could be read, any name in out/ may be taken, but hardly one in this mapping's
 * own folder. Patterns do not count there, as one that covers the folder would leave no name free. */
static unsigned claims_on(settling *s, const char *file)
{
    unsigned claims = mw_folder_claims_on(&s->claims, file);
    if (mw_path_base(file) != file + strlen(OUTPUT_FOLDER))
        return claims & ~(unsigned)MW_CLAIM_PATTERN;
    return s->claims.is_partial ? claims | MW_CLAIM_PATTERN : claims;
}

static void move_to_own_folder(settling *s, mw_element *target)
{
    const char *folder = own_folder(&s->arena, s->document->path), *file;
    const char *stem = mw_path_stem(&s->arena, mw_given(target, "file"));
    unsigned number = 1;
    do
        file = numbered(&s->arena, folder, stem, number++);
    while (is_named_by_another(s->document, target, file) || !is_free(s, file, claims_on(s, file)));
    mw_set(s->document, target, "file", file);
}

size_t mw_edit_settle_outputs(mw_document *document, mw_file_standing standing, const mw_output_memory *memory)
{
    settling s = {.document = document, .memory = memory};
    size_t moved = 0;
    MW_EACH (node, &document->root->children) {
        if (!mw_has_default_output(document, *node, memory))
            continue;
        if (!s.claims.folder)
            s.claims = mw_folder_claims_find(&s.arena, document, standing != MW_ANOTHER_MAPPING);
        const char *file = mw_given(*node, "file");
        unsigned claims = claims_on(&s, file);
        if ((standing == MW_SAVED_BEFORE && claims & MW_CLAIM_OWN_OUTPUT) || is_free(&s, file, claims))
            continue;
        move_to_own_folder(&s, *node);
        moved++;
    }
    mw_arena_free(&s.arena);
    return moved;
}
