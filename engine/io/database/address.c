/* Checks and compares connection strings, without connecting. */
#include "engine/io/database/address.h"

#include "engine/base/file.h"
#include "engine/base/password.h"
#include "engine/io/database/connection_text.h"
#include "engine/model/passwords.h"
#include "engine/model/reference.h"

#include <errno.h>
#include <libpq-fe.h>
#include <unistd.h>

/* libpq's own complaint would quote the text. */
static bool check_postgresql(mw_builder *builder, const mw_node *node, const char *text)
{
    if (!strchr(text, '=') && !strstr(text, "://"))
        return true; /* only a database's name */
    PQconninfoOption *options = PQconninfoParse(text, NULL);
    bool is_readable = options != NULL;
    PQconninfoFree(options);
    if (!is_readable)
        mw_error_at(builder, node->element, "connection", "bad-value",
                    "PostgreSQL cannot read the connection; write postgresql://USER@HOST/DATABASE or "
                    "postgresql:host=HOST dbname=DATABASE");
    return is_readable;
}

/* SQLite keeps committed rows in the files beside it too. They are named after the real file, not after a link to it.
 */
static mw_db_address sqlite_address(mw_builder *builder, const mw_node *node, const char *path)
{
    static const char *const suffixes[] = {"", "-wal", "-shm", "-journal"};
    const char *real = mw_real_path(builder->arena, path);
    for (size_t i = 0; i < MW_COUNT(suffixes); i++)
        MW_PUSH(builder->arena, &builder->plan->named_files,
                {.path = i ? mw_printf(builder->arena, "%s%s", real, suffixes[i]) : path,
                 .role = mw_printf(builder->arena, "%sthe database of the %s %s", i ? "part of " : "",
                                   node->kind->schema.tag, node->name)});
    return (mw_db_address){.driver = &mw_db_sqlite, .text = path};
}

static mw_db_address parse(mw_builder *builder, const mw_node *node, const char *text)
{
    const char *rest = NULL;
    if ((rest = mw_text_after(text, "sqlite:")) && *rest)
        return sqlite_address(builder, node, mw_path_join(builder->arena, node->folder, rest));
    if ((rest = mw_text_after(text, "odbc:")) && *rest)
        return (mw_db_address){.driver = &mw_db_odbc, .text = rest};
    if ((rest = mw_text_after(text, "postgresql:")) || (rest = mw_text_after(text, "postgres:"))) {
        rest = mw_text_after(rest, "//") ? mw_printf(builder->arena, "postgresql:%s", rest) : rest;
        return (mw_db_address){.driver = check_postgresql(builder, node, rest) ? &mw_db_postgresql : NULL,
                               .text = rest};
    }
    mw_error_at(builder, node->element, "connection", "bad-value",
                "the connection must be sqlite:FILE, postgresql:SETTINGS or odbc:SETTINGS");
    return (mw_db_address){0};
}

static bool refuses_password(mw_builder *builder, const mw_node *node, const char *text)
{
    if (!mw_find_passwords(builder->arena, text).count)
        return false;
    mw_refuse_password(builder->diags, mw_at(builder, node->element, "connection"), "the connection");
    return true;
}

mw_db_address mw_db_check_address(mw_builder *builder, const mw_node *node)
{
    const char *typed = mw_given(node->element, "connection");
    if (refuses_password(builder, node, typed))
        return (mw_db_address){0};
    const char *unset = mw_unset_parameter(builder->plan, typed);
    if (unset)
        return (mw_db_address){.text = typed, .unset = unset};
    mw_place place = mw_at(builder, node->element, "connection");
    /* A password is looked for before escapes can disguise it. */
    const char *text = mw_fill_parameters(builder, typed, place);
    if (!text || refuses_password(builder, node, text) || !(text = mw_db_fill_connection(builder, typed, place)))
        return (mw_db_address){0};
    typed = mw_str_copy(builder->arena, mw_str_trim(mw_str_of(typed)));
    if (mw_text_after(text, "sqlite:") &&
        !mw_check_path_parameters(builder, node->element, "connection", mw_text_after(typed, "sqlite:") ?: typed))
        return (mw_db_address){0};
    return parse(builder, node, text);
}

bool mw_db_same_address(const mw_db_address *a, const mw_db_address *b)
{
    if (a->driver != b->driver || !a->text || !b->text)
        return false;
    if (a->driver != &mw_db_sqlite)
        return strcmp(a->text, b->text) == 0;
    mw_arena arena = {0};
    bool is_same = strcmp(mw_real_path(&arena, a->text), mw_real_path(&arena, b->text)) == 0;
    mw_arena_free(&arena);
    return is_same;
}

bool mw_db_may_overlap(const mw_db_address *a, const mw_db_address *b)
{
    if (a->driver == &mw_db_odbc || b->driver == &mw_db_odbc)
        return true;
    return a->driver == &mw_db_sqlite ? mw_db_same_address(a, b) : a->driver == b->driver;
}

bool mw_db_is_absent(const mw_db_address *address)
{
    return address->driver == &mw_db_sqlite && access(address->text, F_OK) != 0 && errno == ENOENT;
}
