#include "engine/base/diag.h"

#include "engine/base/utf8.h"

#include <stdlib.h>

/* A long line is shown as a window of this many bytes on each side of the fault's start. */
enum { CONTEXT = 60 };

mw_diag *mw_diags_add(mw_diags *diags, mw_level level, const char *code, mw_place place, const char *format, ...)
{
    mw_diag *diag = MW_NEW(diags->arena, mw_diag);
    va_list arguments;
    va_start(arguments, format);
    *diag = (mw_diag){.level = level, .code = code, .place = place};
    diag->message = mw_vprintf(diags->arena, format, arguments);
    va_end(arguments);
    MW_PUSH(diags->arena, &diags->list, diag);
    diags->errors += level == MW_ERROR;
    diags->warnings += level == MW_WARNING;
    return diag;
}

void mw_diag_hint(mw_diags *diags, mw_diag *diag, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag->hint = mw_vprintf(diags->arena, format, arguments);
    diag->plain_hint = NULL;
    va_end(arguments);
}

void mw_diag_example(mw_diags *diags, mw_diag *diag, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *example = mw_vprintf(diags->arena, format, arguments);
    va_end(arguments);
    const char *plain = diag->hint;
    mw_diag_hint(diags, diag, "%.*s, as in %s.", (int)strlen(plain) - 1, plain, example);
    diag->plain_hint = plain;
}

void mw_diag_underline(mw_diags *diags, mw_diag *diag, const char *expression, mw_span span)
{
    /* Several faults in one long expression share one copy of it. */
    const char *before = diags->list.count > 1 ? diags->list.items[diags->list.count - 2]->expression : NULL;
    diag->expression = before && strcmp(before, expression) == 0 ? before : mw_strdup(diags->arena, expression);
    diag->span = span;
}

const mw_diag *mw_diags_find(const mw_diags *diags, const char *code)
{
    MW_EACH (diag, &diags->list)
        if (strcmp((*diag)->code, code) == 0)
            return *diag;
    return NULL;
}

typedef struct numbered_diag {
    mw_diag *diag;
    size_t number;
} numbered_diag;

static int order_by_line(const void *left, const void *right)
{
    const numbered_diag *a = left, *b = right;
    if (a->diag->place.line != b->diag->place.line)
        return a->diag->place.line < b->diag->place.line ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

void mw_diags_sort(mw_diags *diags)
{
    size_t count = diags->list.count;
    numbered_diag *sorted = mw_calloc(count + 1, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (numbered_diag){diags->list.items[i], i};
    qsort(sorted, count, sizeof *sorted, order_by_line);
    for (size_t i = 0; i < count; i++)
        diags->list.items[i] = sorted[i].diag;
    free(sorted);
}

const char *mw_level_name(mw_level level)
{
    return level == MW_ERROR ? "error" : level == MW_WARNING ? "warning" : "note";
}

static size_t character_start(const char *text, size_t at)
{
    while (at > 0 && (text[at] & 0xC0) == 0x80)
        at--;
    return at;
}

/* Appends text[from, to) and returns the columns that it takes. */
static size_t add_excerpt(mw_buf *out, const char *text, size_t from, size_t to)
{
    size_t start = out->size;
    for (size_t at = from; at < to;) {
        const char *tab = memchr(text + at, '\t', to - at);
        size_t run = tab ? (size_t)(tab - text) - at : to - at;
        mw_utf8_add_printable(out, (mw_str){text + at, run});
        if (tab)
            mw_buf_add_byte(out, ' ');
        at += run + 1;
    }
    return mw_utf8_width((mw_str){out->data + start, out->size - start});
}

void mw_diag_render_underline(const mw_diag *diag, mw_buf *out)
{
    const char *text = diag->expression;
    size_t start = MW_MIN(diag->span.start, strlen(text));
    size_t line_start = start, line_end = start + strcspn(text + start, "\r\n");
    while (line_start > 0 && text[line_start - 1] != '\n')
        line_start--;
    size_t from = start - line_start > CONTEXT ? character_start(text, start - CONTEXT) : line_start;
    size_t to = line_end - start > CONTEXT ? MW_MAX(start, character_start(text, start + CONTEXT)) : line_end;
    size_t end = MW_MIN(MW_MAX(diag->span.end, start), to);

    const char *lead = from > line_start ? "    ..." : "    ";
    mw_buf_add_text(out, lead);
    size_t indent = strlen(lead) + add_excerpt(out, text, from, start);
    size_t carets = add_excerpt(out, text, start, end);
    add_excerpt(out, text, end, to);
    mw_buf_add_text(out, to < line_end ? "...\n" : "\n");
    mw_buf_repeat(out, ' ', indent);
    mw_buf_repeat(out, '^', MW_MAX(carets, (size_t)1));
    mw_buf_add_byte(out, '\n');
}

void mw_diag_render(const mw_diag *diag, const char *file, mw_buf *out)
{
    mw_buf line = {0};
    if (diag->place.file)
        file = diag->place.file;
    if (file && diag->place.line)
        mw_buf_printf(&line, "%s:%d: ", file, diag->place.line);
    else if (file)
        mw_buf_printf(&line, "%s: ", file);
    mw_buf_printf(&line, "%s: ", mw_level_name(diag->level));
    if (diag->place.path)
        mw_buf_printf(&line, "%s: ", diag->place.path);
    mw_buf_printf(&line, "%s [%s]", diag->message, diag->code);
    mw_utf8_add_printable(out, mw_buf_str(&line));
    mw_buf_add_byte(out, '\n');
    mw_buf_free(&line);
    if (diag->expression)
        mw_diag_render_underline(diag, out);
    if (diag->hint) {
        mw_buf_add_text(out, "    ");
        mw_utf8_add_printable(out, mw_str_of(diag->hint));
        mw_buf_add_byte(out, '\n');
    }
}
