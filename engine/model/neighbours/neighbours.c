#include "engine/model/neighbours/neighbours.h"

#include "engine/base/file.h"
#include "engine/model/check/check.h"
#include "engine/model/state/owner.h"
#include "engine/model/xml/xml.h"

#include <fcntl.h>
#include <unistd.h>

/* Whether the first element may be <mapping>. It is enough to keep large data files unread. */
bool mw_starts_like_mapping(const char *path)
{
    enum { TELLING_SIZE = 4096 };
    char start[TELLING_SIZE];
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t size = fd < 0 ? 0 : read(fd, start, sizeof start);
    if (fd >= 0)
        close(fd);
    if (size <= 0 || memmem(start, (size_t)size, "<mapping", strlen("<mapping")))
        return size > 0;
    const char *comment = memmem(start, (size_t)size, "<!--", strlen("<!--"));
    return comment && !memmem(comment, (size_t)(start + size - comment), "-->", strlen("-->"));
}

/* The mapping is checked as if it had never run. */
static bool mapping_passes(const char *path, mw_plan_test *test, void *context)
{
    mw_arena arena = {0};
    mw_document *document = mw_starts_like_mapping(path) ? mw_document_load(path, &(mw_diags){.arena = &arena}) : NULL;
    mw_plan *plan = document ? mw_check(document, &(mw_bindings){.ignore_state = true}, MW_TO_VALIDATE) : NULL;
    bool passes = plan && test(plan, context);
    mw_plan_free(plan);
    mw_document_release(document);
    mw_arena_free(&arena);
    return passes;
}

const char *mw_find_neighbour(mw_arena *arena, const mw_document *document, mw_plan_test *test, void *context)
{
    mw_strings files = mw_files_ending(arena, mw_document_folder(arena, document), ".xml");
    MW_EACH (file, &files)
        if (!mw_is_same_file(*file, mw_owner_file(document)) && mapping_passes(*file, test, context))
            return *file;
    return NULL;
}
