/* Bytes go down through three layers: the encoding, gzip, and the staged file. */
#include "engine/io/files/outflow.h"

#include "engine/base/file.h"
#include "engine/io/bytes/encoding.h"
#include "engine/io/bytes/paths.h"
#include "engine/io/bytes/peek.h"
#include "engine/run/commit/commit.h"
#include "engine/run/run.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

enum { PACKED_STEP = 128 << 10, WITH_GZIP_HEADER = MAX_WBITS + 16, DEFAULT_MEMORY_LEVEL = 8 };

struct mw_outflow {
    mw_staged *staged; /* NULL when the bytes only go to the observer */
    const mw_observer *observer;
    const mw_node *node;
    mw_recoder encoder;
    mw_buf encoded, packed;
    z_stream zlib;
    bool is_gzip, is_mid_line;
};

bool mw_is_same_output(const char *a, const char *b)
{
    if (!a || !b || strcmp(mw_path_base(a), mw_path_base(b)) != 0)
        return false;
    mw_arena arena = {0};
    bool is_same = strcmp(a, b) == 0 || strcmp(mw_real_path(&arena, a), mw_real_path(&arena, b)) == 0;
    mw_arena_free(&arena);
    return is_same;
}

static const mw_endpoint *sharer_at(const mw_node *target, const mw_node *node)
{
    const mw_endpoint *other = node->kind->role == MW_TARGET && node != target ? mw_endpoint_of(node) : NULL;
    return other && mw_is_same_output(other->path, mw_endpoint_of(target)->path) ? other : NULL;
}

const mw_node *mw_target_sharing(const mw_node *target)
{
    MW_EACH (node, &target->plan->nodes)
        if (sharer_at(target, *node))
            return *node;
    return NULL;
}

/* A file that one of its targets replaces is replaced, and those that append then add to the new one. Files that the
 * data names each have one writer. */
static mw_stage_mode mode_of(const mw_node *target)
{
    const mw_endpoint *endpoint = mw_endpoint_of(target);
    if (endpoint->staged || !(endpoint->appends || endpoint->shares))
        return endpoint->appends ? MW_APPEND : MW_REPLACE;
    MW_EACH (node, &target->plan->nodes) {
        const mw_endpoint *other = sharer_at(target, *node);
        if (other && other->shares)
            return MW_SHARE;
    }
    return endpoint->shares ? MW_SHARE : MW_APPEND;
}

bool mw_outflow_appends(const mw_node *target)
{
    return mode_of(target) == MW_APPEND;
}

/* An encoder starts with a byte-order mark if its encoding has one, so the first result is thrown away. */
static mw_str encode_alone(mw_outflow *out, const char *text)
{
    if (!out->encoder.encoding)
        return mw_str_of(text);
    for (int pass = 0; pass < 2; pass++) {
        mw_str rest = mw_str_of(text);
        out->encoded.size = 0;
        mw_recode(&out->encoder, &rest, &out->encoded);
    }
    return mw_buf_str(&out->encoded);
}

static bool ends_mid_line(mw_outflow *out, const char *path)
{
    char last[sizeof(uint32_t)];
    size_t size = MW_MIN(encode_alone(out, "\n").size, sizeof last);
    int fd = out->is_gzip || mw_path_is_stream(path) ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool has_text = lseek(fd, -(off_t)size, SEEK_END) >= 0 && read(fd, last, size) == (ssize_t)size;
    close(fd);
    mw_str end = {last, size};
    return has_text && !mw_str_equal(end, encode_alone(out, "\n")) && !mw_str_equal(end, encode_alone(out, "\r"));
}

mw_status mw_outflow_open(mw_op *op, const char *encoding, mw_outflow **outflow)
{
    /* Whatever is added to a file with a byte-order mark will be read in the mark's encoding. */
    const char *path = mw_endpoint_of(op->node)->path;
    const char *marked = op->commit && mw_outflow_appends(op->node) ? mw_marked_encoding_of(path) : NULL;
    return mw_outflow_open_at(op, path, mw_mark_overrules(marked, encoding) ? marked : encoding, outflow);
}

mw_status mw_outflow_open_at(mw_op *op, const char *path, const char *encoding, mw_outflow **outflow)
{
    const mw_endpoint *endpoint = mw_endpoint_of(op->node);
    mw_commit *commit = op->commit;
    const mw_observer *observer = mw_options(op)->observer;
    mw_outflow *out = *outflow = commit || (observer && observer->bytes) ? mw_calloc(1, sizeof *out) : NULL;
    if (!out)
        return MW_OK;
    *out = (mw_outflow){.observer = observer, .node = op->node};
    if (!mw_encoding_is_utf8(encoding))
        MW_TRY(mw_encoder_open(&out->encoder, encoding, op->error));
    if (!commit)
        return MW_OK;
    MW_TRY(mw_commit_stage(commit, path, mode_of(op->node), op->node->name, &out->staged, op->error));
    if (endpoint->staged)
        *endpoint->staged = out->staged;
    if (mw_path_is_gzip(path)) {
        int result = deflateInit2(&out->zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED, WITH_GZIP_HEADER, DEFAULT_MEMORY_LEVEL,
                                  Z_DEFAULT_STRATEGY);
        if (result == Z_MEM_ERROR)
            mw_out_of_memory();
        out->is_gzip = result == Z_OK;
        if (!out->is_gzip)
            return mw_fail(op->error, "cannot start compressing %s", path);
    }
    if (mw_outflow_continues(out)) {
        const mw_node *other = mw_target_sharing(op->node);
        out->is_mid_line = ends_mid_line(out, path) && (!other || other->index > op->node->index);
    }
    return MW_OK;
}

mw_staged *mw_outflow_staged(const mw_outflow *outflow)
{
    return outflow ? outflow->staged : NULL;
}

bool mw_outflow_continues(const mw_outflow *outflow)
{
    return outflow && outflow->staged && mw_staged_has_earlier_bytes(outflow->staged);
}

bool mw_outflow_is_mid_line(const mw_outflow *outflow)
{
    return outflow && outflow->is_mid_line;
}

static mw_status write_encoded(mw_outflow *out, mw_str bytes, int flush, mw_error *error)
{
    if (!out->staged) {
        out->observer->bytes(out->observer->context, out->node, bytes);
        return MW_OK;
    }
    if (!out->is_gzip)
        return bytes.size ? mw_staged_write(out->staged, bytes, error) : MW_OK;
    out->zlib.next_in = (Bytef *)bytes.data;
    out->zlib.avail_in = (uInt)bytes.size;
    do {
        char *room = mw_buf_reserve(&out->packed, PACKED_STEP);
        out->zlib.next_out = (Bytef *)room;
        out->zlib.avail_out = PACKED_STEP;
        deflate(&out->zlib, flush);
        MW_TRY(mw_staged_write(out->staged, (mw_str){room, PACKED_STEP - out->zlib.avail_out}, error));
    } while (!out->zlib.avail_out);
    return MW_OK;
}

mw_status mw_outflow_write(mw_outflow *outflow, mw_str bytes, mw_error *error)
{
    if (!outflow || !bytes.size)
        return MW_OK;
    if (!outflow->encoder.encoding)
        return write_encoded(outflow, bytes, Z_NO_FLUSH, error);
    outflow->encoded.size = 0;
    if (mw_encode(&outflow->encoder, bytes, &outflow->encoded, error) != MW_OK)
        return MW_FAILED;
    return write_encoded(outflow, mw_buf_str(&outflow->encoded), Z_NO_FLUSH, error);
}

mw_status mw_outflow_finish(mw_outflow *outflow, mw_error *error)
{
    if (!outflow)
        return MW_OK;
    outflow->encoded.size = 0;
    if (outflow->encoder.encoding)
        mw_recode_end(&outflow->encoder, &outflow->encoded);
    MW_TRY(write_encoded(outflow, mw_buf_str(&outflow->encoded), Z_FINISH, error));
    return outflow->staged ? mw_staged_close(outflow->staged, error) : MW_OK;
}

void mw_outflow_close(mw_outflow *outflow)
{
    if (!outflow)
        return;
    if (outflow->is_gzip)
        deflateEnd(&outflow->zlib);
    mw_recoder_close(&outflow->encoder);
    mw_buf_free(&outflow->encoded);
    mw_buf_free(&outflow->packed);
    free(outflow);
}
