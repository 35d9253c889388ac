/* Table definitions. SQLite keeps each column's declaration as the name of its type, after a word for the affinity. */
#include "tests/stand_in/stand_in.h"
#include "tests/stand_in/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define NAME "(?:\"(?:[^\"]|\"\")+\"|\\w+)"
#define GENERATED_ALWAYS " (?:IDENTITY|GENERATED ALWAYS AS IDENTITY)"

struct column column_of(const struct session *self, mw_arena *arena, const char *declaration)
{
    static const char limits[] = ".*\\((\\d+)(M?)(?:, ?(\\d+))?( CHAR| CODEUNITS32)?\\).*";
    const char *size = rewritten(arena, declaration, limits, "$1");
    const char *name = replaced(arena, declaration, "^\\w+: |\\(\\d.*\\)| COLLATE \\w+|" GENERATED_ALWAYS, "");
    const column_type *type = self->base.vendor->types;
    while (type->name && (strcasecmp(type->name, name) != 0 || (size && !type->most_size)))
        type++;
    struct column made = {.type = type->name ? type : NULL,
                          .size = type->size,
                          .scale = type->scale,
                          .counts_characters = holds(declaration, "\\d (CHAR|CODEUNITS32)"),
                          .is_generated = holds(declaration, GENERATED_ALWAYS),
                          .code_page = holds(declaration, "_UTF8")      ? "UTF-8"
                                       : holds(declaration, "Cyrillic") ? "CP1251"
                                                                        : NULL};
    if (!size || !made.type)
        return made;
    long asked = strtol(size, NULL, 10) << (*rewritten(arena, declaration, limits, "$2") ? 20 : 0);
    if (asked > type->most_size)
        made.type = NULL;
    *(type->family == MOMENT ? &made.scale : &made.size) = (int)asked;
    if (type->family == FIXED)
        made.scale = (int)strtol(rewritten(arena, declaration, limits, "$3"), NULL, 10);
    return made;
}

static const char *folded(const struct vendor *vendor, mw_arena *arena, const char *name)
{
    char *copy = mw_strdup(arena, name);
    for (char *at = copy; vendor->folds_names && name[0] != '"' && *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return copy;
}

/* SQLite's affinity and collation. It sees INT anywhere in a type's name first, and then TEXT. */
static void add_type(const struct vendor *vendor, const struct column *column, const char *declaration, mw_buf *out)
{
    enum family family = column->type->family;
    bool is_text = family == TEXT || family == WIDE_TEXT;
    const char *affinity = family <= TRUTH ? "INT" : family == SINGLE || family == DOUBLE ? "BLOB" : "TEXT";
    const char *collation = family == FIXED || family == FLOATING                             ? "number"
                            : is_text && vendor->ignores_case && !holds(declaration, "_BIN2") ? "NOCASE"
                            : is_text && vendor->pads_comparisons                             ? "RTRIM"
                                                                                              : "BINARY";
    mw_buf_printf(out, " '%s: %s' COLLATE %s%s", affinity, declaration, collation,
                  column->is_generated ? " NOT NULL DEFAULT (abs(random() % 1000000000))" : "");
}

/* Gives why the column cannot be, or NULL. */
static const char *add_column(const struct session *self, mw_arena *arena, const char *text, const char *keys,
                              mw_buf *out)
{
    static const char parts[] = "(" NAME ") (.*?)( (?:NOT NULL|NULL|PRIMARY|UNIQUE|CHECK|REFERENCES|DEFAULT).*)?";
    const struct vendor *vendor = self->base.vendor;
    const char *name = rewritten(arena, text, parts, "$1"), *declaration = rewritten(arena, text, parts, "$2");
    struct column column = name ? column_of(self, arena, declaration) : (struct column){0};
    if (!column.type || (!column.size && column.type->most_size && column.type->family != MOMENT))
        return "no such type";
    const char *constraints = rewritten(arena, text, parts, "$3");
    bool is_key = holds(constraints, "PRIMARY KEY") || (keys && strstr(keys, name));
    if (is_key && column.type->is_large)
        return "this type cannot be a key";
    if (is_key && vendor->keys_need_not_null && !holds(constraints, "NOT NULL"))
        return "a key cannot contain null values";
    mw_buf_add_text(out, folded(vendor, arena, name));
    add_type(vendor, &column, declaration, out);
    mw_buf_printf(out, "%s%s", constraints, is_key ? " NOT NULL" : "");
    return NULL;
}

const char *translate_table(const struct session *self, mw_arena *arena, const char *sql, const char **reason)
{
    static const char parts[] = "CREATE TABLE (" NAME ") ?\\((.*)\\)";
    sql = replaced(arena, sql, "WITH \\(IGNORE_DUP_KEY = ON\\)", "ON CONFLICT IGNORE");
    const char *name = rewritten(arena, sql, parts, "$1");
    *reason = sql;
    if (!name)
        return NULL;
    const char *keys = rewritten(arena, sql, ".*PRIMARY KEY ?\\((.*?)\\).*", "$1");
    mw_strings items = split(arena, rewritten(arena, sql, parts, "$2"), ',');
    mw_buf out = {0};
    mw_buf_printf(&out, "CREATE TABLE %s ", folded(self->base.vendor, arena, name));
    *reason = NULL;
    for (size_t i = 0; i < items.count && !*reason; i++) {
        mw_buf_add_text(&out, i ? ", " : "(");
        const char *why = NULL;
        if (holds(items.items[i], "^(PRIMARY KEY|FOREIGN KEY|UNIQUE|CHECK) ?\\("))
            mw_buf_add_text(&out, items.items[i]);
        else if ((why = add_column(self, arena, items.items[i], keys, &out)))
            *reason = mw_printf(arena, "%s: %s", items.items[i], why);
    }
    mw_buf_add_byte(&out, ')');
    const char *translated = mw_buf_finish(&out, arena);
    return *reason ? NULL : translated;
}

struct column column_for_parameter(const struct session *self, mw_arena *arena, const char *sql, int index,
                                   bool *is_stored)
{
    const char *table = rewritten(arena, sql, ".*?\\b(?:INTO|UPDATE|FROM) (" NAME ").*", "$1");
    const char *names = rewritten(arena, sql, "INSERT INTO " NAME " ?\\((.*?)\\) VALUES .*", "$1"), *name = NULL;
    if (names) {
        mw_strings list = split(arena, names, ',');
        name = list.items[index % list.count];
        *is_stored = true;
    } else {
        const char *before = rewritten(arena, sql, mw_printf(arena, "((?:[^?]*\\?){%d}[^?]*).*", index), "$1");
        name = rewritten(arena, before, ".* \\(?(" NAME ")(?: ?[<>=]+ ?\\(?| IN \\([?, ()]*)", "$1");
        /* A bracket is what is left of a cast to the column's type. */
        *is_stored = !holds(before, "^SELECT|\\bWHERE\\b") || holds(before, "(= |, |IN \\()\\($");
    }
    sqlite3_stmt *query = NULL;
    struct column found = {0};
    if (table && name)
        sqlite3_prepare_v2(self->store, mw_printf(arena, "SELECT %s FROM %s", name, table), -1, &query, NULL);
    if (query && sqlite3_column_decltype(query, 0))
        found = column_of(self, arena, sqlite3_column_decltype(query, 0));
    sqlite3_finalize(query);
    return found;
}
