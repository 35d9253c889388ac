#include "cli/process/cxx_library.h"

#include "engine/base/file.h"
#include "engine/convert/powercenter/powercenter.h"
#include "engine/io/endpoint/format.h"
#include "engine/io/formats/parquet/duckdb/api.h"
#include "engine/model/xml/xml.h"

#include <stdlib.h>
#include <unistd.h>

#define PRELOAD "LD_PRELOAD"
/* Set in the second start, to what LD_PRELOAD was in the first. */
#define EARLIER_PRELOAD "MAPWRIGHT_EARLIER_PRELOAD"

static bool is_second_start;

void cli_restore_preload(void)
{
    const char *earlier = getenv(EARLIER_PRELOAD);
    if (!earlier)
        return;
    if (*earlier)
        setenv(PRELOAD, earlier, true);
    else
        unsetenv(PRELOAD);
    unsetenv(EARLIER_PRELOAD);
    is_second_start = true;
}

/* A transformation's file, as a mapplet's, may hold sources of its own. */
static bool node_may_load_duckdb(const mw_element *element)
{
    const mw_kind *kind = mw_kind_of(element);
    if (!kind)
        return false;
    return kind->role == MW_TRANSFORMATION ? mw_given(element, "file") != NULL : mw_format_of(element)->loads_duckdb;
}

/* A pipe can be read only once, so it is not looked into. */
static bool mapping_may_load_duckdb(mw_arena *arena, const char *path)
{
    if (mw_path_is_stream(path) || mw_names_descriptor(path))
        return true;
    if (mw_is_powercenter_file(path))
        return false;
    mw_document *document = mw_document_load(path, &(mw_diags){.arena = arena});
    if (!document)
        return true;
    bool may_load = false;
    MW_EACH (child, &document->root->children)
        may_load |= node_may_load_duckdb(*child);
    mw_document_release(document);
    return may_load;
}

static bool may_load_duckdb(const cli_arguments *arguments)
{
    cli_data data = arguments->command->data;
    size_t mappings = data == CLI_DATA_OF_ALL_OPERANDS ? arguments->operands.count : data == CLI_DATA_OF_FIRST_OPERAND;
    for (size_t i = 0; i < mappings; i++)
        if (mapping_may_load_duckdb(arguments->arena, arguments->operands.items[i]))
            return true;
    return data == CLI_ANY_DATA;
}

/* AddressSanitizer refuses to start behind another library. */
void cli_suit_cxx_library_to_duckdb(const cli_arguments *arguments, char *const *argv)
{
    if (is_second_start || MW_ARENA_IS_CHECKED)
        return;
    mw_arena *arena = arguments->arena;
    const char *library = mw_duck_newer_cxx_library(arena), *earlier = getenv(PRELOAD) ?: "";
    if (!library || strpbrk(library, " :") || !may_load_duckdb(arguments) ||
        setenv(EARLIER_PRELOAD, earlier, true) != 0)
        return;
    setenv(PRELOAD, mw_printf(arena, "%s %s", earlier, library), true);
    execv(mw_real_path(arena, "/proc/self/exe"), argv);
    cli_restore_preload();
}
