/* Any bytes as an export: each mapping converts, opens again once saved, and has errors exactly when the import said
 * so. */
#include "engine/convert/powercenter/powercenter.h"
#include "engine/model/check/check.h"
#include "engine/model/plan/plan.h"
#include "engine/model/xml/xml.h"
#include "tests/fuzz/reading.h"

#include <unistd.h>

static void convert(const mw_import_files *files, const mw_import_entry *entry, mw_arena *arena)
{
    mw_diags notes = {.arena = arena}, diags = {.arena = arena};
    mw_document *document = mw_import_convert(files, entry, &(mw_import_options){.path = "m.xml"}, &notes);
    mw_buf text = {0};
    mw_error error;
    if (mw_document_write(document, &text, &error) == MW_OK) {
        mw_document *again = mw_document_parse(mw_buf_str(&text), "m.xml", &diags);
        require(again != NULL);
        mw_plan *plan = mw_check(again, &(mw_bindings){.ignore_state = true}, MW_TO_VALIDATE);
        require(!plan->diags.errors == !notes.errors);
        mw_plan_free(plan);
        mw_document_release(again);
    }
    mw_buf_free(&text);
    mw_document_release(document);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_arena arena = {0};
    mw_diags diags = {.arena = &arena};
    int fd = file_holding((mw_str){(const char *)data, size});
    const char *path = mw_printf(&arena, "/dev/fd/%d", fd);
    mw_import_files *files = mw_import_read(&(mw_strings){.items = &path, .count = 1}, &diags);
    require(!files != !diags.errors);
    for (size_t i = 0; files && mw_import_entry_at(files, i); i++)
        convert(files, mw_import_entry_at(files, i), &arena);
    mw_import_free(files);
    close(fd);
    mw_arena_free(&arena);
    return 0;
}
