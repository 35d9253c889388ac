/* What a path says of the bytes behind it. */
#pragma once

#include <stdbool.h>

bool mw_path_is_gzip(const char *path);
/* Whether the path ends in one of the extensions, in any letter case, before any .gz. The list ends in NULL. */
bool mw_has_extension(const char *path, const char *const *extensions);
