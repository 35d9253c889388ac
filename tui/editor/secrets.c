#include "tui/editor/secrets.h"

#include "engine/base/password.h"
#include "engine/model/parameters/passwords.h"

static void mask(void *context, char *text, bool is_finished)
{
    const typed_property *property = context;
    bool is_connection = mw_has_connection_scheme(text);
    size_t size = strlen(text), unfinished = is_connection && !is_finished ? mw_unfinished_password(text) : size;
    mw_arena arena = {0};
    mw_passwords found = is_connection ? mw_find_passwords(&arena, text) : (mw_passwords){0};
    if (property)
        mw_mask_passwords(property->element, property->key, text);
    MW_PUSH(&arena, &found, {unfinished, size});
    MW_EACH (password, &found)
        memset(text + password->start, '*', password->end - password->start);
    mw_arena_free(&arena);
}

wg_secret_mask secrets_mask_of(typed_property *property)
{
    return (wg_secret_mask){.mask = mask,
                            .context = property,
                            .refusal = "it holds a password; keep that in ~/.pgpass, ~/.odbc.ini or the environment"};
}

wg_secret_mask secrets_mask(void)
{
    return secrets_mask_of(NULL);
}
