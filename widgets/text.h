/* Text as a terminal may safely show it: what each character looks like, how wide it is, and where lines break. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WG_COUNT(array) (sizeof(array) / sizeof *(array))
#define WG_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WG_MAX(a, b) ((a) > (b) ? (a) : (b))
#define WG_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Sets what ends the process when memory runs out. Without it, the process aborts. */
void wg_on_out_of_memory(void (*handler)(void));
_Noreturn void wg_out_of_memory(void);
/* Calls wg_out_of_memory rather than return NULL. */
void *wg_realloc(void *memory, size_t size) __attribute__((returns_nonnull));

/* Growing bytes on the heap, followed by a NUL. A zeroed string is empty. */
typedef struct wg_string {
    char *data;
    size_t size, capacity;
} wg_string;

/* Replaces the bytes from `start` up to `end`. `text` must not point into the string. */
void wg_string_splice(wg_string *string, size_t start, size_t end, const char *text, size_t size);
void wg_string_add(wg_string *string, const char *text, size_t size);
void wg_string_set(wg_string *string, const char *text);
const char *wg_string_text(const wg_string *string);
void wg_string_free(wg_string *string);

/* In ASCII mode lines and marks get plain stand-ins, and other characters are spelt out. */
void wg_set_ascii(bool ascii);
bool wg_is_ascii(void);

typedef enum wg_reading {
    WG_PROSE, /* tabs and line ends are spaces */
    WG_DATA,  /* whatever cannot be seen is spelt out */
} wg_reading;

enum { WG_GLYPH_BYTES = 12, WG_UTF8_MAX = 4 };

typedef struct wg_glyph {
    size_t size; /* the bytes of text that it stands for */
    int width;
    bool spelt; /* `shown` is an escape such as \n, not the character itself */
    char shown[WG_GLYPH_BYTES];
} wg_glyph;

/* The first character of non-empty text. */
wg_glyph wg_glyph_at(const char *text, size_t size, wg_reading reading);
/* Stops counting once it has passed `limit`. */
int wg_measure(const char *text, size_t size, wg_reading reading, int limit);
int wg_width(const char *text);

/* The size of the first line of text wrapped to `width`, with the space or line end that closes it. */
size_t wg_wrap(const char *text, size_t size, int width);

/* Whether `part` occurs in `text`, in any letter case. */
bool wg_contains(const char *text, const char *part);
bool wg_starts_with(const char *text, const char *part);
