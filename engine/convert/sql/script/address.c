/* Tells an address on a cluster from a path on this machine. */
#include "engine/convert/sql/script/script.h"

#include <ctype.h>

const char *mw_sql_address_in(const char *path)
{
    const char *colon = strstr(path, ":/"), *start = colon;
    while (start && start > path && (isalnum((unsigned char)start[-1]) || strchr("+.-", start[-1])))
        start--;
    return start && start < colon && (start == path || start[-1] == '/') ? start : NULL;
}
