#include "engine/io/bytes/paths.h"

#include <string.h>
#include <strings.h>

bool mw_path_is_gzip(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".gz") == 0;
}

bool mw_has_extension(const char *path, const char *const *extensions)
{
    size_t size = strlen(path) - (mw_path_is_gzip(path) ? strlen(".gz") : 0);
    for (; *extensions; extensions++) {
        size_t tail = strlen(*extensions);
        if (size >= tail && strncasecmp(path + size - tail, *extensions, tail) == 0)
            return true;
    }
    return false;
}
