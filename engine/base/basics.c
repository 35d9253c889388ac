#include "engine/base/basics.h"

#include <stdlib.h>
#include <strings.h>

static bool is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

mw_str mw_str_trim(mw_str text)
{
    while (text.size && is_space(text.data[0])) {
        text.data++;
        text.size--;
    }
    while (text.size && is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

mw_str mw_take_line(mw_str *text)
{
    mw_str line = {text->data, 0};
    while (line.size < text->size && text->data[line.size] != '\n' && text->data[line.size] != '\r')
        line.size++;
    size_t taken = MW_MIN(line.size + 1, text->size);
    taken += taken < text->size && text->data[line.size] == '\r' && text->data[taken] == '\n';
    *text = (mw_str){text->data + taken, text->size - taken};
    return line;
}

const char *mw_text_after(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

/* The engine's only global. Like the heap, it belongs to the process. */
static void (*out_of_memory_handler)(void);

void mw_on_out_of_memory(void (*handler)(void))
{
    out_of_memory_handler = handler;
}

_Noreturn void mw_out_of_memory(void)
{
    if (out_of_memory_handler)
        out_of_memory_handler();
    abort();
}

void *mw_calloc(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory)
        mw_out_of_memory();
    return memory;
}

void *mw_realloc(void *memory, size_t size)
{
    memory = realloc(memory, size ? size : 1);
    if (!memory)
        mw_out_of_memory();
    return memory;
}
