/* The C library's search trees, for items that live in an arena. NULL is an empty tree; tfind searches one. */
#pragma once

/* The place of the item that equals `item`, which is added if there is none. */
void **mw_tree_add(const void *item, void **tree, int (*compare)(const void *, const void *));
/* For a tree of strings. */
int mw_tree_compare_text(const void *a, const void *b);
/* Leaves the items alone. */
void mw_tree_free(void *tree);
