#include "engine/base/tree.h"

#include "engine/base/basics.h"

#include <search.h>

void **mw_tree_add(const void *item, void **tree, int (*compare)(const void *, const void *))
{
    void **found = tsearch(item, tree, compare);
    if (!found)
        mw_out_of_memory();
    return found;
}

int mw_tree_compare_text(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void keep_item(void *item)
{
    (void)item;
}

void mw_tree_free(void *tree)
{
    tdestroy(tree, keep_item);
}
