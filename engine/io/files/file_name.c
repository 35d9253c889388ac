/* Turns a name that comes from data into a path that cannot leave its folder. */
#include "engine/io/files/file_name.h"

#include <ctype.h>
#include <sys/stat.h>

/* File systems allow 255 bytes; the rest is for the temporary name that a file has until the run succeeds. */
enum { LONGEST_NAME = 200, DELETE = 0x7f };

static bool needs_escape(mw_str name, size_t at)
{
    unsigned char byte = name.data[at];
    if (byte == '%') /* only where it would read as an escape */
        return at + 2 < name.size && isxdigit((unsigned char)name.data[at + 1]) &&
               isxdigit((unsigned char)name.data[at + 2]);
    return byte < ' ' || byte == DELETE || byte == '/' || byte == '\\' || (byte == '.' && at == 0);
}

mw_status mw_file_name_path(mw_arena *arena, const char *folder, mw_str name, const char **path, mw_error *error)
{
    if (name.size == 0)
        return mw_row_error(error, "the file name is empty");
    mw_buf escaped = {0};
    for (size_t at = 0; at < name.size && escaped.size <= LONGEST_NAME; at++) {
        if (needs_escape(name, at))
            mw_buf_printf(&escaped, "%%%02X", (unsigned char)name.data[at]);
        else
            mw_buf_add_byte(&escaped, name.data[at]);
    }
    const char *base = mw_buf_finish(&escaped, arena);
    if (strlen(base) > LONGEST_NAME)
        return mw_row_error(error, "the file name is longer than %d bytes", LONGEST_NAME);

    *path = mw_printf(arena, "%s/%s", *folder ? folder : ".", base);
    struct stat there;
    if (lstat(*path, &there) == 0 && !S_ISREG(there.st_mode))
        return mw_row_error(error, "%s is there already and is not a plain file", *path);
    return MW_OK;
}
