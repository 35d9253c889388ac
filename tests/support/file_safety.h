/* Small mappings for the tests of what a run may do to files. */
#pragma once

#include "tests/support/test.h"

#define NUMBERS(attributes) "<source name='in' " attributes "><port name='n' type='integer'/></source>"
#define TO(attributes) "<target name='t' " attributes "><input from='in'/></target>"
#define REJECTS_HEADING "transformation,source line,reason,row\n"

static inline void save_mapping(const char *path, const char *nodes)
{
    write_file(path, text_of("<mapping format='1' name='m'>%s</mapping>", nodes));
}

/* Everything below the current folder, with its checksum. */
static inline const char *folder_snapshot(void)
{
    return shell("find . -type f -exec cksum {} + | LC_ALL=C sort -k3; find . ! -type f | LC_ALL=C sort").out;
}

/* The command must exit with `status`, say `cause`, and change nothing. */
#define assert_refused(status, cause, ...)                                                                             \
    do {                                                                                                               \
        const char *before_ = folder_snapshot();                                                                       \
        assert_contains(assert_exits(status, __VA_ARGS__).err, cause);                                                 \
        assert_string_equal(folder_snapshot(), before_);                                                               \
    } while (0)
