/* The table of profiles. */
#include "engine/io/database/profile.h"

static const mw_db_profile *const profiles[] = {
    &mw_db_profile_postgresql, &mw_db_profile_sqlite,     &mw_db_profile_mariadb, &mw_db_profile_mysql,
    &mw_db_profile_oracle,     &mw_db_profile_sql_server, &mw_db_profile_db2,
};

const mw_db_profile *mw_db_profile_of(const char *product)
{
    for (size_t i = 0; i < MW_COUNT(profiles); i++)
        if (strcasestr(product, profiles[i]->product))
            return profiles[i];
    return &mw_db_profile_other;
}
