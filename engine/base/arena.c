#include "engine/base/arena.h"

#include <stdio.h>
#include <stdlib.h>

#if MW_ARENA_IS_CHECKED
#include <sanitizer/asan_interface.h>
#endif

enum { SMALLEST_CHUNK = 8 << 10, LARGEST_CHUNK = 1 << 20 };

struct mw_chunk {
    struct mw_chunk *older;
    size_t size;
    char bytes[];
};

static void free_chunk(mw_arena *arena, struct mw_chunk *chunk)
{
    if (chunk)
        arena->held -= chunk->size;
    free(chunk);
}

static struct mw_chunk *new_chunk(mw_arena *arena, size_t size)
{
    struct mw_chunk *chunk = mw_realloc(NULL, sizeof *chunk + size);
    chunk->size = size;
    arena->held += size;
    return chunk;
}

/* Makes it the newest, with `used` bytes taken. */
static void *start_chunk(mw_arena *arena, struct mw_chunk *chunk, size_t used)
{
    chunk->older = arena->chunk;
    arena->chunk = chunk;
    arena->next = chunk->bytes + used;
    arena->end = chunk->bytes + chunk->size;
    return chunk->bytes;
}

#if MW_ARENA_IS_CHECKED
void *mw_arena_grow(mw_arena *arena, size_t size)
{
    enum { FENCE = 8 }; /* or an access just before the allocation would land in the chunk's header, unseen */
    char *bytes = start_chunk(arena, new_chunk(arena, FENCE + size), FENCE + size);
    ASAN_POISON_MEMORY_REGION(bytes, FENCE);
    return bytes + FENCE;
}
#else
void *mw_arena_grow(mw_arena *arena, size_t size)
{
    struct mw_chunk *spare = arena->spare;
    if (spare && spare->size >= size) {
        arena->spare = NULL;
        return start_chunk(arena, spare, size);
    }
    /* An eighth of what is held keeps both the waste and the number of chunks small. */
    size_t usual = MW_MIN(MW_MAX(arena->held / 64 * 8, (size_t)SMALLEST_CHUNK), (size_t)LARGEST_CHUNK);
    return start_chunk(arena, new_chunk(arena, MW_MAX(size, usual)), size);
}
#endif

void mw_arena_drop_chunks(mw_arena *arena, mw_arena_mark mark)
{
    while (arena->chunk && arena->chunk->bytes + arena->chunk->size != mark.end) {
        struct mw_chunk *dropped = arena->chunk;
        arena->chunk = dropped->older;
        free_chunk(arena, MW_ARENA_IS_CHECKED ? dropped : arena->spare);
        arena->spare = MW_ARENA_IS_CHECKED ? NULL : dropped;
    }
    arena->end = mark.end;
}

void mw_arena_free(mw_arena *arena)
{
    mw_arena_drop_chunks(arena, (mw_arena_mark){0});
    free(arena->spare);
    *arena = (mw_arena){0};
}

void *mw_alloc_zeroed(mw_arena *arena, size_t size)
{
    return memset(mw_alloc(arena, size), 0, size);
}

char *mw_str_copy(mw_arena *arena, mw_str text)
{
    char *copy = mw_alloc(arena, text.size + 1);
    if (text.size)
        memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return copy;
}

char *mw_strdup(mw_arena *arena, const char *text)
{
    return text ? mw_str_copy(arena, mw_str_of(text)) : NULL;
}

char *mw_vprintf(mw_arena *arena, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);
    char *text = mw_alloc(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *mw_printf(mw_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = mw_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void *mw_vec_reserve(mw_arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = count ? count * 2 : 4;
    void *grown = mw_alloc(arena, *capacity * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}
