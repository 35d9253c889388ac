#include "tui/diagram/layout/picture.h"

#include "widgets/text.h"

void picture_add_item(mw_arena *arena, picture *drawn, picture_item item)
{
    item.width = item.width ? item.width : wg_width(item.text);
    MW_PUSH(arena, &drawn->items, item);
    drawn->width = MW_MAX(drawn->width, item.x + item.width - (item.role == ITEM_NODE)); /* less its bracket */
    drawn->height = MW_MAX(drawn->height, item.y + item_height(&item));
}

void picture_add_line(mw_arena *arena, picture *drawn, picture_line owner, int x1, int y1, int x2, int y2)
{
    owner.x1 = MW_MIN(x1, x2);
    owner.y1 = MW_MIN(y1, y2);
    owner.x2 = MW_MAX(x1, x2);
    owner.y2 = MW_MAX(y1, y2);
    if (x1 != x2 || y1 != y2)
        MW_PUSH(arena, &drawn->lines, owner);
}

const picture_item *picture_find(const picture *drawn, const mw_node *node, const mw_output *group)
{
    const picture_item *found = NULL;
    MW_EACH (item, &drawn->items)
        if (item_is_stop(item) && item->node->node == node &&
            (item->role == ITEM_NODE || node->outputs.items[item->outlet] == group))
            found = item; /* a group comes after its node */
    return found;
}
