/* Which files a source reads: one, those that match a pattern, or those that a list names. */
#include "engine/io/files/file_list.h"

#include "engine/base/file.h"
#include "engine/base/text_file.h"
#include "engine/io/bytes/inflow.h"
#include "engine/run/commit/commit.h"
#include "engine/run/run.h"

#include <sys/stat.h>

enum { LARGEST_LIST = 16 << 20, LIST_STEP = 64 << 10 };

typedef struct search {
    mw_arena *arena;
    mw_strings paths;
    MW_VEC(const mw_pattern *) patterns;
} search;

static mw_status add_matches(search *self, const char *path, const char *glob, mw_error *error)
{
    const mw_pattern *pattern = mw_pattern_of(self->arena, path, glob);
    if (!pattern) {
        MW_PUSH(self->arena, &self->paths, path);
        return MW_OK;
    }
    MW_PUSH(self->arena, &self->patterns, pattern);
    return mw_pattern_add_matches(self->arena, pattern, &self->paths, error);
}

static mw_status read_list(const char *path, mw_buf *text, mw_error *error)
{
    mw_inflow *in;
    MW_TRY(mw_inflow_open(&(mw_inflow_options){.path = path, .checks_zeros = true}, &in, error));
    mw_status status = MW_OK;
    while (status == MW_OK && text->size <= LARGEST_LIST)
        status = mw_inflow_read(in, NULL, LIST_STEP, text, error);
    mw_inflow_close(in);
    if (status == MW_OK)
        return mw_fail(error, "the list %s: it is larger than the limit of %d MB", path, LARGEST_LIST >> 20);
    mw_str names = mw_str_of(mw_buf_text(text));
    if (status == MW_END && names.size == text->size)
        return MW_OK;
    if (status == MW_END) /* any other byte can stand in a path */
        status = mw_fail_not_utf8(error, '\0');
    mw_error_prefix(error, "the list %s:%zu", path, mw_line_after(names));
    return status;
}

static mw_status add_listed(search *self, const char *list, mw_error *error)
{
    mw_arena *arena = self->arena;
    mw_buf text = {0}, escaped = {0};
    mw_status status = read_list(list, &text, error);
    const char *folder = mw_path_folder(arena, list);
    mw_glob_add_literal(&escaped, mw_str_of(folder));
    const char *folder_glob = mw_buf_finish(&escaped, arena);
    for (const char *rest = mw_buf_text(&text); status == MW_OK && *(rest += strspn(rest, "\r\n"));) {
        mw_str line = {rest, strcspn(rest, "\r\n")};
        const char *name = mw_str_copy(arena, mw_str_trim(line));
        if (*name)
            status =
                add_matches(self, mw_path_join(arena, folder, name), mw_path_join(arena, folder_glob, name), error);
        rest += line.size;
    }
    mw_buf_free(&text);
    return status == MW_OK && !self->paths.count ? mw_fail(error, "the list %s names no file", list) : status;
}

static mw_status find_files(search *self, const mw_endpoint *endpoint, mw_error *error)
{
    if (endpoint->text) {
        MW_PUSH(self->arena, &self->paths, NULL);
        return MW_OK;
    }
    mw_status status = !endpoint->path     ? mw_fail(error, "there is no file to read; set file")
                       : endpoint->is_list ? add_listed(self, endpoint->path, error)
                                           : add_matches(self, endpoint->path, endpoint->glob, error);
    if (status == MW_FAILED)
        error->fault = (mw_fault){.code = MW_CANNOT_OPEN, .property = "file"};
    return status;
}

mw_status mw_source_files(mw_arena *arena, const mw_endpoint *endpoint, mw_strings *paths, mw_error *error)
{
    search found = {.arena = arena};
    mw_status status = find_files(&found, endpoint, error);
    *paths = found.paths;
    return status;
}

static void add_found(const search *found, const mw_node *source, mw_reads *reads)
{
    const char *role = mw_printf(found->arena, "which the source %s reads", source->name);
    if (mw_endpoint_of(source)->is_list && mw_endpoint_of(source)->path)
        MW_PUSH(found->arena, reads, {.kind = MW_READS_ROWS, .path = mw_endpoint_of(source)->path, .role = role});
    MW_EACH (path, &found->paths)
        if (*path)
            MW_PUSH(found->arena, reads, {.kind = MW_READS_ROWS, .path = *path, .role = role});
    MW_EACH (pattern, &found->patterns)
        MW_PUSH(found->arena, reads, {.pattern = *pattern, .role = role});
}

void mw_add_source_reads(mw_arena *arena, const mw_node *source, mw_reads *reads)
{
    const mw_endpoint *endpoint = mw_endpoint_of(source);
    search found = {.arena = arena};
    mw_error reported_by_the_source;
    if (!endpoint || !endpoint->path)
        return;
    if (!endpoint->is_list || !mw_path_is_stream(endpoint->path))
        find_files(&found, endpoint, &reported_by_the_source);
    add_found(&found, source, reads);
}

/* The files are protected again, since a list on a pipe is known only now, and a pattern may have gained a match. */
mw_status mw_open_source_files(mw_op *op, mw_arena *arena, mw_strings *paths)
{
    search found = {.arena = arena};
    mw_reads reads = {0};
    MW_TRY(find_files(&found, mw_endpoint_of(op->node), op->error));
    *paths = found.paths;
    if (mw_protects_reads(op))
        add_found(&found, op->node, &reads);
    MW_EACH (read, &reads)
        mw_protect_read(op, read);
    MW_EACH (path, paths) {
        struct stat about;
        if (!*path || strcmp(*path, "-") == 0)
            continue;
        if (stat(*path, &about) != 0)
            return mw_fail_to_open(op->error, *path);
        if (S_ISREG(about.st_mode))
            mw_expect_bytes(op, (uint64_t)about.st_size);
    }
    return MW_OK;
}
