/* Which column of a dimension plays which role, and whether the roles make a sound load. */
#include "engine/model/edit/dimension/values.h"

#include "engine/value/dates/spelling.h"

#include <ctype.h>
#include <limits.h>
#include <regex.h>

/* A name is recognised only if it has no other words, so that contract_end_date is never taken for a version's end. */
#define FILLERS                                                                                                        \
    "(dwh?|edw|etl|pm|scd2?|dbt|sys|dim|meta|row|rec|record|version|valid|validity|eff|effective|active|date|dt|dts|"  \
    "dttm|ts|time|timestamp|utc|at|on|is|flag|flg|fl|ind|indicator|yn|num|number|nbr|nr|no|last)*"

static const struct {
    mw_column_role role;
    const char *pattern;
} usual_names[] = {
    {MW_COLUMN_END, "^" FILLERS "(to|end|until|till|thru|through|exp|expiry|expiration|expire[sd]?)" FILLERS "$"},
    {MW_COLUMN_LOAD_TIME, "^" FILLERS "(load|loaded|update|updated|modified)" FILLERS "$"},
    {MW_COLUMN_START, "^" FILLERS "(from|start|begin|since|eff|effective)" FILLERS "$"},
    {MW_COLUMN_VERSION, "^(dwh?|pm|scd|row|rec|record)?(version|ver)(num|number|nbr|nr|no)?$"},
    {MW_COLUMN_FLAG, "^" FILLERS "(current|curr|cur|latest)" FILLERS "$"},
    {MW_COLUMN_FLAG, "^" FILLERS "(active|valid)" FILLERS "$"},
};

/* CustomerID and customer_id give the same. */
static const char *bare_name(mw_arena *arena, const char *name)
{
    mw_buf bare = {0};
    for (; *name; name++)
        if (isalnum((unsigned char)*name) || (unsigned char)*name > SCHAR_MAX)
            mw_buf_add_byte(&bare, (char)tolower((unsigned char)*name));
    return mw_buf_finish(&bare, arena);
}

static bool is_match(const char *name, const char *pattern)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        return false;
    bool is_found = regexec(&compiled, name, 0, NULL, 0) == 0;
    regfree(&compiled);
    return is_found;
}

static bool is_named_as(const mw_dimension_column *column, const char *pattern)
{
    mw_arena arena = {0};
    bool is_found = is_match(bare_name(&arena, column->name), pattern);
    mw_arena_free(&arena);
    return is_found;
}

mw_dimension_column *mw_dimension_column_as(const mw_dimension *dimension, mw_column_role role)
{
    MW_EACH (column, &dimension->columns)
        if (column->role == role)
            return column;
    return NULL;
}

bool mw_dimension_can_compare(const mw_dimension_column *column)
{
    return column->spelling != MW_SPELT_ITS_OWN_WAY;
}

bool mw_dimension_allows(const mw_dimension *dimension, const mw_dimension_column *column, mw_column_role role)
{
    mw_type type = column->datatype.type;
    bool is_number = !type || (mw_type_is_numeric(type) && column->spelling != MW_SPELT_BOOLEAN);
    if (role == MW_COLUMN_UNUSED || role == MW_COLUMN_NUMBERED)
        return role == MW_COLUMN_UNUSED || column->has_default || column->is_generated;
    if (column->is_generated || (role >= MW_COLUMN_START && !dimension->keeps_history))
        return false;
    if (role == MW_COLUMN_SURROGATE || role == MW_COLUMN_VERSION)
        return is_number;
    if (role == MW_COLUMN_FLAG)
        return !mw_type_is_date(type) && type != MW_BINARY;
    return role >= MW_COLUMN_LOAD_TIME && (!type || type == MW_STRING || mw_type_is_date(type));
}

static bool is_surrogate(mw_column_role role)
{
    return role == MW_COLUMN_SURROGATE || role == MW_COLUMN_NUMBERED;
}

void mw_dimension_assign(mw_dimension *dimension, mw_dimension_column *column, mw_column_role role, const mw_port *port)
{
    if (port && mw_ports_find(&dimension->keys, port->name) &&
        (role != MW_COLUMN_COPIED || mw_dimension_can_compare(column)))
        role = MW_COLUMN_KEY;
    if (role >= MW_COLUMN_SURROGATE && role != MW_COLUMN_LOAD_TIME)
        MW_EACH (other, &dimension->columns)
            if (other->role == role || (is_surrogate(role) && is_surrogate(other->role)))
                other->role = MW_COLUMN_UNUSED;
    column->role = role;
    column->port = port;
}

static void add_new_column(mw_arena *arena, mw_dimension *dimension, mw_strings *taken, const char *name,
                           mw_column_role role, mw_type type)
{
    name = mw_name_unique(arena, name, taken);
    MW_PUSH(arena, taken, name);
    MW_PUSH(arena, &dimension->columns,
            {.name = name,
             .datatype.type = type,
             .second_digits = dimension->new_second_digits,
             .is_unique = role == MW_COLUMN_SURROGATE,
             .role = role});
}

static void add_new_columns(mw_arena *arena, mw_dimension *dimension)
{
    const mw_ports *ports = &dimension->source->ports;
    mw_strings taken = {0};
    MW_EACH (port, ports)
        MW_PUSH(arena, &taken, (*port)->name);
    const char *dot = strrchr(dimension->table, '.');
    const char *surrogate = mw_printf(arena, "%s_key", dot ? dot + 1 : dimension->table);
    add_new_column(arena, dimension, &taken, mw_name_from_text(arena, mw_str_of(surrogate)), MW_COLUMN_SURROGATE,
                   MW_INTEGER);
    MW_EACH (port, ports) {
        mw_datatype datatype = (*port)->datatype;
        MW_PUSH(arena, &dimension->columns,
                {.name = (*port)->name,
                 .datatype = {.type = datatype.type ?: MW_STRING,
                              .precision = datatype.precision,
                              .has_scale = datatype.has_scale,
                              .scale = datatype.scale},
                 .second_digits = dimension->new_second_digits});
        mw_dimension_assign(dimension, &dimension->columns.items[dimension->columns.count - 1], MW_COLUMN_TRACKED,
                            *port);
    }
    if (!dimension->keeps_history)
        return;
    add_new_column(arena, dimension, &taken, "valid_from", MW_COLUMN_START, MW_DATETIME);
    add_new_column(arena, dimension, &taken, "valid_to", MW_COLUMN_END, MW_DATETIME);
    add_new_column(arena, dimension, &taken, "is_current", MW_COLUMN_FLAG, MW_INTEGER);
}

bool mw_dimension_loads(const mw_dimension *dimension, const mw_port *port)
{
    MW_EACH (column, &dimension->columns)
        if (column->port == port)
            return true;
    return false;
}

static void match_ports(mw_arena *arena, mw_dimension *dimension, bool is_loose)
{
    mw_name_index columns = {0};
    for (size_t i = 0; i < dimension->columns.count; i++) {
        const mw_dimension_column *column = &dimension->columns.items[i];
        /* A source's id is not the id that numbers the versions. */
        bool numbers_versions = dimension->keeps_history && column->is_unique && column->has_default;
        if (!column->port && !column->is_generated && !numbers_versions)
            mw_name_index_add(arena, &columns, is_loose ? bare_name(arena, column->name) : column->name, i);
    }
    MW_EACH (port, &dimension->source->ports) {
        const char *names[] = {(*port)->name, (*port)->column ?: (*port)->name};
        size_t at;
        for (size_t i = 0; i < MW_COUNT(names) && !mw_dimension_loads(dimension, *port); i++)
            if (mw_name_index_find(&columns, mw_str_of(is_loose ? bare_name(arena, names[i]) : names[i]), &at) &&
                !dimension->columns.items[at].port)
                mw_dimension_assign(dimension, &dimension->columns.items[at], MW_COLUMN_TRACKED, *port);
    }
}

static bool looks_like_surrogate(const mw_dimension_column *column, bool by_name)
{
    return by_name ? is_match(column->name, "(^|_)(sk|skey)$|^sk_|^id$|(surrogate_?(key|id)|primary_?key)$") ||
                         (column->is_unique && is_match(column->name, "key$"))
                   : column->is_primary;
}

static void recognise_surrogate(mw_dimension *dimension)
{
    for (int by_name = 0; by_name < 2; by_name++)
        MW_EACH (column, &dimension->columns) {
            bool is_numbered = column->is_generated || (column->has_default && column->is_unique);
            mw_column_role role = is_numbered ? MW_COLUMN_NUMBERED : MW_COLUMN_SURROGATE;
            if (!column->role && looks_like_surrogate(column, by_name) &&
                mw_dimension_allows(dimension, column, role)) {
                column->role = role;
                return;
            }
        }
}

static void recognise_roles(mw_dimension *dimension)
{
    recognise_surrogate(dimension);
    for (size_t i = 0; i < MW_COUNT(usual_names); i++) {
        mw_column_role role = usual_names[i].role;
        MW_EACH (column, &dimension->columns)
            if (!column->role && !mw_dimension_column_as(dimension, role) &&
                mw_dimension_allows(dimension, column, role) && is_named_as(column, usual_names[i].pattern))
                column->role = role;
    }
}

void mw_dimension_propose(mw_arena *arena, mw_dimension *dimension)
{
    if (dimension->is_new) {
        add_new_columns(arena, dimension);
        return;
    }
    match_ports(arena, dimension, false);
    match_ports(arena, dimension, true);
    recognise_roles(dimension);
}

bool mw_dimension_recognise_flag(mw_dimension *dimension)
{
    static const char *const pairs[][2] = {{"Y", "N"},        {"1", "0"},        {"y", "n"},       {"T", "F"},
                                           {"t", "f"},        {"Yes", "No"},     {"YES", "NO"},    {"yes", "no"},
                                           {"true", "false"}, {"True", "False"}, {"TRUE", "FALSE"}};
    const mw_dimension_column *flag = mw_dimension_column_as(dimension, MW_COLUMN_FLAG);
    bool says_current = dimension->is_new; /* and not, say, is_expired */
    for (size_t i = 0; i < MW_COUNT(usual_names); i++)
        says_current |= usual_names[i].role == MW_COLUMN_FLAG && is_named_as(flag, usual_names[i].pattern);
    for (size_t i = flag->datatype.type == MW_STRING ? 0 : 1; says_current && i < MW_COUNT(pairs); i++) {
        bool fits = true;
        MW_EACH (value, &flag->values)
            fits &= strcmp(*value, pairs[i][0]) == 0 || strcmp(*value, pairs[i][1]) == 0;
        if (fits) {
            dimension->current = pairs[i][0];
            dimension->closed = pairs[i][1];
            return true;
        }
    }
    return false;
}

static mw_status check_column(const mw_dimension_column *column, mw_error *error)
{
    if ((column->role == MW_COLUMN_KEY || column->role == MW_COLUMN_TRACKED) && !mw_dimension_can_compare(column))
        return mw_fail(error, "%s cannot be %s: the database may respell it, and every run would then find it %s",
                       column->name, column->role == MW_COLUMN_KEY ? "a key" : "compared",
                       column->role == MW_COLUMN_KEY ? "new" : "changed");
    if (column->port && column->is_generated)
        return mw_fail(error, "the database works out %s, so no port can fill it", column->name);
    if (column->port && !mw_can_convert(column->port->datatype.type, mw_stored_datatype(column).type))
        return mw_fail(error, "the %s %s cannot go into the %s column %s", mw_type_name(column->port->datatype.type),
                       column->port->name, mw_type_name(column->datatype.type), column->name);
    if (!column->role && column->refuses_null && !column->has_default && !column->is_generated)
        return mw_fail(error, "%s is NOT NULL and has no default, so it needs a port or a role", column->name);
    if (column->role != MW_COLUMN_START && column->role != MW_COLUMN_END)
        return MW_OK;
    mw_instant instant;
    MW_EACH (value, &column->values)
        if (strcmp(*value, "infinity") != 0 &&
            (strcspn(*value, "-") != strlen("YYYY") || mw_date_read_any(mw_str_of(*value), &instant, NULL) != MW_OK))
            return mw_fail(error, "%s holds \"%s\", which is no date of the form 2024-12-31", column->name, *value);
    return MW_OK;
}

static mw_status check_versions(const mw_dimension *dimension, mw_error *error)
{
    bool has[MW_COLUMN_ROLES] = {0};
    MW_EACH (column, &dimension->columns) {
        has[column->role] = true;
        if (column->role == MW_COLUMN_KEY && column->is_unique)
            return mw_fail(error, "%s is unique in the table, which can therefore hold only one version of a key",
                           column->name);
    }
    if (!has[MW_COLUMN_START] && !has[MW_COLUMN_END] && !has[MW_COLUMN_FLAG] && !has[MW_COLUMN_VERSION])
        return mw_fail(error, "no column tells the current version: one must be its start, end, flag or number");
    if (!has[MW_COLUMN_SURROGATE] && !has[MW_COLUMN_NUMBERED] && !has[MW_COLUMN_START] && !has[MW_COLUMN_VERSION])
        return mw_fail(error,
                       "no column tells a key's versions apart: one must be their surrogate key, start or number");
    return MW_OK;
}

static bool has_key_column(const mw_dimension *dimension, const mw_port *key)
{
    MW_EACH (column, &dimension->columns)
        if (column->port == key && column->role == MW_COLUMN_KEY)
            return true;
    return false;
}

mw_status mw_dimension_check(const mw_dimension *dimension, mw_error *error)
{
    if (!dimension->keys.count)
        return mw_fail(error, "a dimension needs a key");
    MW_EACH (key, &dimension->keys)
        if (!has_key_column(dimension, *key))
            return mw_fail(error, "no column takes the key %s", (*key)->name);
    MW_EACH (column, &dimension->columns)
        MW_TRY(check_column(column, error));
    return dimension->keeps_history ? check_versions(dimension, error) : MW_OK;
}
