/* Memory that belongs to a lifetime: a document, a plan, a run or a row. A zeroed mw_arena is empty and ready. */
#pragma once

#include "engine/base/basics.h"

#include <stdarg.h>

/* Under AddressSanitizer each allocation is a heap block of its own, freed by the rewind that gives it back, so that
 * an overrun or a late use is caught. GCC and clang announce the sanitizer differently. */
#ifdef __SANITIZE_ADDRESS__
#define MW_ARENA_IS_CHECKED 1
#elif defined(__has_feature)
#define MW_ARENA_IS_CHECKED __has_feature(address_sanitizer)
#else
#define MW_ARENA_IS_CHECKED 0
#endif

typedef struct mw_arena {
    char *next, *end;
    struct mw_chunk *chunk; /* the newest */
    struct mw_chunk *spare; /* kept by a rewind, so that a row's scratch space costs no malloc */
    size_t held;            /* bytes taken from the heap */
} mw_arena;

void *mw_arena_grow(mw_arena *arena, size_t size) __attribute__((returns_nonnull));

/* Uninitialised, and aligned to 8 bytes. */
static inline void *mw_alloc(mw_arena *arena, size_t size)
{
    if (MW_ARENA_IS_CHECKED)
        return mw_arena_grow(arena, size);
    size_t padded = (size + 7) & ~(size_t)7;
    if (MW_UNLIKELY(padded >= (size_t)(arena->end - arena->next)))
        return mw_arena_grow(arena, padded);
    void *memory = arena->next;
    arena->next += padded;
    return memory;
}

void *mw_alloc_zeroed(mw_arena *arena, size_t size) __attribute__((returns_nonnull));
#define MW_NEW(arena, type) ((type *)mw_alloc_zeroed(arena, sizeof(type)))
#define MW_NEW_ARRAY(arena, type, count) ((type *)mw_alloc_zeroed(arena, sizeof(type) * (count)))

/* Copies end in a NUL. mw_strdup passes NULL through. */
char *mw_strdup(mw_arena *arena, const char *text);
char *mw_str_copy(mw_arena *arena, mw_str text);
char *mw_printf(mw_arena *arena, const char *format, ...) MW_PRINTF(2);
char *mw_vprintf(mw_arena *arena, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

typedef struct mw_arena_mark {
    char *next, *end;
} mw_arena_mark;

static inline mw_arena_mark mw_arena_here(const mw_arena *arena)
{
    return (mw_arena_mark){arena->next, arena->end};
}

void mw_arena_drop_chunks(mw_arena *arena, mw_arena_mark mark);

/* Gives back everything allocated since the mark. */
static inline void mw_arena_rewind(mw_arena *arena, mw_arena_mark mark)
{
    if (MW_UNLIKELY(arena->end != mark.end))
        mw_arena_drop_chunks(arena, mark);
    arena->next = mark.next;
}

/* Leaves the arena empty and ready. */
void mw_arena_free(mw_arena *arena);

/* A growing array in an arena: `MW_VEC(mw_port) ports`, zeroed when empty. Growing moves the items. */
#define MW_VEC(type)                                                                                                   \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                                                  \
        size_t count, capacity;                                                                                        \
    }

void *mw_vec_reserve(mw_arena *arena, void *items, size_t count, size_t *capacity, size_t item_size);

/* `vec` is a pointer, and is evaluated more than once. */
#define MW_PUSH(arena, vec, ...)                                                                                       \
    do {                                                                                                               \
        __typeof__(*(vec)->items) pushed_ = __VA_ARGS__;                                                               \
        (vec)->items = mw_vec_reserve(arena, (vec)->items, (vec)->count, &(vec)->capacity, sizeof pushed_);            \
        (vec)->items[(vec)->count++] = pushed_;                                                                        \
    } while (0)

/* Puts the item at `place`, and moves those from there on up by one. */
#define MW_INSERT(arena, vec, place, ...)                                                                              \
    do {                                                                                                               \
        __typeof__(*(vec)->items) inserted_ = __VA_ARGS__;                                                             \
        size_t place_ = (place);                                                                                       \
        (vec)->items = mw_vec_reserve(arena, (vec)->items, (vec)->count, &(vec)->capacity, sizeof inserted_);          \
        memmove((vec)->items + place_ + 1, (vec)->items + place_, ((vec)->count++ - place_) * sizeof inserted_);       \
        (vec)->items[place_] = inserted_;                                                                              \
    } while (0)

/* Declares `item` as a pointer to each item in turn. */
#define MW_EACH(item, vec) /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */                             \
    for (__typeof__(*(vec)->items) *item = (vec)->items; item && item != (vec)->items + (vec)->count; item++)

typedef MW_VEC(const char *) mw_strings;
