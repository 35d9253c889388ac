#include "engine/base/user_folders.h"

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

const char *mw_home_folder(mw_arena *arena)
{
    enum { ENTRY_SIZE = 4096 };
    const char *home = getenv("HOME");
    if (home && *home)
        return home;
    char strings[ENTRY_SIZE];
    struct passwd entry, *user = NULL;
    getpwuid_r(getuid(), &entry, strings, sizeof strings, &user);
    return user ? mw_strdup(arena, user->pw_dir) : "";
}

/* The rules ignore a variable that is not an absolute path. */
static const char *own_folder(mw_arena *arena, const char *variable, const char *under_home)
{
    const char *base = getenv(variable);
    return base && *base == '/' ? mw_printf(arena, "%s/mapwright", base)
                                : mw_printf(arena, "%s/%s/mapwright", mw_home_folder(arena), under_home);
}

const char *mw_config_folder(mw_arena *arena)
{
    return own_folder(arena, "XDG_CONFIG_HOME", ".config");
}

const char *mw_state_folder(mw_arena *arena)
{
    return own_folder(arena, "XDG_STATE_HOME", ".local/state");
}
