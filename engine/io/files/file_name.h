/* File names that come from data. */
#pragma once

#include "engine/base/buffer.h"

/* The path of a file that stands directly in `folder`, whatever `name` holds. Slashes, backslashes, control characters
 * and a leading dot are spelt %2F and so on, so two names never give one file. MW_ROW_ERROR when the name is empty or
 * too long, or when a link, folder or device of that name is there already. */
mw_status mw_file_name_path(mw_arena *arena, const char *folder, mw_str name, const char **path, mw_error *error);
