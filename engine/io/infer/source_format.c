#include "engine/io/infer/source_format.h"

#include "engine/base/file.h"
#include "engine/io/bytes/folder.h"
#include "engine/io/bytes/peek.h"

#include <sys/stat.h>

enum { MOST_COMPARED = 1000 };

static bool can_tell(const char *path)
{
    struct stat about;
    return !mw_is_bookkeeping(path) && (stat(path, &about) != 0 || !S_ISREG(about.st_mode) || about.st_size);
}

static bool has_kin(const mw_format *format)
{
    for (size_t i = 0; mw_format_at(i); i++)
        if (mw_format_at(i) != format && mw_formats_share_extension(format, mw_format_at(i)))
            return true;
    return false;
}

static size_t rank_of(const mw_format *format)
{
    size_t rank = 0;
    while (mw_format_at(rank) != format)
        rank++;
    return rank;
}

/* What the file would get alone; but `wanted`, which may be NULL, where that recognises it too. */
static const mw_format *format_of_file(const char *path, const mw_format *wanted, mw_error *error)
{
    mw_buf start = {0};
    const mw_format *format = NULL;
    if (mw_read_start(path, &start, error) == MW_OK)
        format = wanted && wanted->recognises && wanted->recognises(path, mw_buf_str(&start))
                     ? wanted
                     : mw_format_for_file(path, mw_buf_str(&start));
    mw_buf_free(&start);
    return format;
}

/* Of formats that share an extension, a later one reads an earlier one's files too. This is the earliest that some file
 * asks for, unless another file needs a later one. */
static const mw_format *choose_among_kin(const mw_strings *paths, const mw_format *first)
{
    const mw_format *chosen = first;
    mw_error left_to_inference;
    for (int is_raising = 0; is_raising <= 1; is_raising++)
        for (size_t i = 0; i < MW_MIN(paths->count, MOST_COMPARED); i++) {
            const mw_format *own = can_tell(paths->items[i])
                                       ? format_of_file(paths->items[i], is_raising ? chosen : NULL, &left_to_inference)
                                       : NULL;
            if (own && mw_formats_share_extension(own, first) && (rank_of(own) > rank_of(chosen)) == is_raising)
                chosen = own;
        }
    return chosen;
}

const mw_format *mw_format_for_files(const mw_strings *paths, mw_error *error)
{
    size_t telling = 0;
    while (telling < paths->count && !can_tell(paths->items[telling]))
        telling++;
    const mw_format *format = format_of_file(paths->items[telling < paths->count ? telling : 0], NULL, error);
    return format && paths->count > 1 && has_kin(format) ? choose_among_kin(paths, format) : format;
}

const mw_format *mw_format_for_copy(const char *pipe, const char *copy)
{
    mw_arena arena = {0};
    mw_buf start = {0};
    mw_error left_to_inference;
    mw_read_start(copy, &start, &left_to_inference);
    const mw_format *format = mw_format_for_file(mw_zipped_name_of(&arena, copy) ? copy : pipe, mw_buf_str(&start));
    mw_buf_free(&start);
    mw_arena_free(&arena);
    return format;
}

bool mw_is_sqlite_file(const char *path)
{
    return mw_file_starts_with(path, MW_SQLITE_SIGNATURE);
}

void mw_connect_to_own_file(mw_document *document, mw_element *source)
{
    mw_arena arena = {0};
    mw_set(document, source, "connection", mw_printf(&arena, "sqlite:%s", mw_given(source, "file")));
    mw_set(document, source, "file", NULL);
    mw_set(document, source, "format", NULL);
    mw_arena_free(&arena);
}
