/* What every part of the engine uses: errors, byte slices and heap allocation. */
#pragma once

#include "engine/base/error.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define MW_COUNT(array) (sizeof(array) / sizeof *(array))
#define MW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define MW_MAX(a, b) ((a) > (b) ? (a) : (b))
#define MW_LIKELY(test) __builtin_expect(!!(test), 1)
#define MW_UNLIKELY(test) __builtin_expect(!!(test), 0)

typedef unsigned __int128 mw_uint128;

/* For a flag that cancels long work, and that a caller may leave NULL. */
static inline bool mw_is_raised(const atomic_bool *flag)
{
    return flag && *flag;
}

/* Borrowed bytes, with no terminator. */
typedef struct mw_str {
    const char *data;
    size_t size;
} mw_str;

/* The arguments for "%.*s". */
#define MW_STR_ARG(text) (int)(text).size, (text).data

static inline mw_str mw_str_of(const char *text)
{
    return (mw_str){text, strlen(text)};
}

static inline bool mw_str_equal(mw_str a, mw_str b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* Byte order, which for UTF-8 is code point order. */
static inline int mw_str_compare(mw_str a, mw_str b)
{
    size_t shared = MW_MIN(a.size, b.size);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static inline bool mw_str_holds(mw_str text, const char *part)
{
    return memmem(text.data, text.size, part, strlen(part)) != NULL;
}

/* Without ASCII white space at either end. */
mw_str mw_str_trim(mw_str text);
/* Takes the first line off the text, and gives it without its LF, CR LF or CR. */
mw_str mw_take_line(mw_str *text);
/* What follows `start`, in any ASCII letter case; NULL when the text does not begin with it. */
const char *mw_text_after(const char *text, const char *start);

/* Sets what ends the process when memory runs out, on whichever thread that is. It must not return or allocate. Call
 * this before any thread starts. Without a handler the process aborts, which leaves files as a kill would. */
void mw_on_out_of_memory(void (*handler)(void));
_Noreturn void mw_out_of_memory(void) __attribute__((cold));

/* Allocation never returns NULL: it calls mw_out_of_memory. mw_calloc's memory is zeroed. */
void *mw_calloc(size_t count, size_t size) __attribute__((malloc, returns_nonnull));
void *mw_realloc(void *memory, size_t size) __attribute__((returns_nonnull));
