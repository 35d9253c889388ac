/* Styled text that wraps and scrolls. */
#include "widgets/page.h"

#include "widgets/grid.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST = 1000 };

void wg_page_add(wg_page *page, wg_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (size < 0)
        wg_out_of_memory();
    size_t start = page->text.size;
    wg_string_add(&page->text, text, (size_t)size);
    free(text);
    page->styles = wg_realloc(page->styles, page->text.capacity * sizeof *page->styles);
    for (size_t at = start; at < page->text.size; at++)
        page->styles[at] = style;
}

void wg_page_label(wg_page *page, wg_style style, int width, const char *text)
{
    wg_page_add(page, style | WG_LABEL, "%s%*s", text, WG_MAX(width - wg_width(text), 1), "");
}

int wg_page_width(const wg_page *page)
{
    int widest = 0;
    for (size_t at = 0; at < page->text.size;) {
        size_t size = strcspn(page->text.data + at, "\n");
        int width = wg_measure(page->text.data + at, size, WG_PROSE, WIDEST);
        widest = WG_MAX(widest, width);
        at += size + 1;
    }
    return widest;
}

/* Draws the lines that fall in the area, and counts them all. */
static int flow(const wg_page *page, wg_rect area)
{
    const char *text = page->text.data;
    int line = 0, indent = 0;
    for (size_t at = 0; at < page->text.size; line++) {
        bool starts = at == 0 || text[at - 1] == '\n';
        wg_pen pen = wg_pen_at(area, line - page->top);
        pen.x += starts ? 0 : indent;
        size_t size = wg_wrap(text + at, page->text.size - at, area.width - (starts ? 0 : indent));
        char last = text[at + size - 1];
        wg_put_styled(&pen, text + at, size - (last == '\n' || last == ' '), page->styles + at);
        if (starts) {
            size_t label = 0;
            while (label < size && (page->styles[at + label] & WG_LABEL))
                label++;
            int label_width = wg_measure(text + at, label, WG_PROSE, WIDEST);
            indent = WG_MIN(label_width, area.width / 2);
        }
        at += size;
    }
    return line;
}

int wg_page_height(const wg_page *page, int width)
{
    return flow(page, (wg_rect){.width = width});
}

void wg_page_draw(wg_page *page, wg_rect area)
{
    int lines = wg_page_height(page, area.width);
    page->height = area.height;
    page->top = WG_MAX(WG_MIN(page->top, lines - area.height), 0);
    flow(page, area);
    area.width++;
    if (!page->no_scrollbar)
        wg_scrollbar(area, (size_t)page->top, (size_t)lines);
}

bool wg_page_handle(wg_page *page, const wg_event *event)
{
    /* No page has more lines than bytes; drawing brings `top` back from beyond the end. */
    wg_list view = {.count = page->text.size, .cursor = (size_t)page->top, .height = page->height};
    bool handled = wg_list_handle(&view, event, true);
    page->top = (int)view.cursor;
    return handled;
}

void wg_page_free(wg_page *page)
{
    wg_string_free(&page->text);
    free(page->styles);
    *page = (wg_page){0};
}
