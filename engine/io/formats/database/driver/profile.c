/* The table of profiles. */
#include "engine/io/formats/database/driver/profile.h"

#include <stdlib.h>

/* The first that matches wins. */
static const mw_db_profile *const profiles[] = {
    &mw_db_profile_postgresql, &mw_db_profile_sqlite, &mw_db_profile_mariadb,
    &mw_db_profile_mysql,      &mw_db_profile_oracle, &mw_db_profile_sql_server,
    &mw_db_profile_db2_for_i,  &mw_db_profile_db2,    &mw_db_profile_db2_for_z,
};

const mw_db_profile *mw_db_profile_of(const char *product)
{
    for (size_t i = 0; i < MW_COUNT(profiles); i++)
        if (strcasestr(product, profiles[i]->product))
            return profiles[i];
    return &mw_db_profile_other;
}

/* What stands before a dot is the user's language, which stays. */
void mw_db_set_environment(void)
{
    mw_arena arena = {0};
    for (size_t i = 0; i < MW_COUNT(profiles); i++) {
        const mw_odbc_quirks *quirks = &profiles[i]->odbc;
        if (!quirks->variable)
            continue;
        const char *given = quirks->utf8[0] == '.' ? getenv(quirks->variable) : NULL;
        int kept = given ? (int)strcspn(given, ".") : 0;
        setenv(quirks->variable, mw_printf(&arena, "%.*s%s", kept, given ?: "", quirks->utf8), true);
    }
    mw_arena_free(&arena);
}
