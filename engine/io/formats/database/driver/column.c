/* Reads a column's declared type. */
#include "engine/io/formats/database/driver/column.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { DECIMAL_BASE = 10 };

typedef struct declaration {
    const char *words;
    long numbers[2];
    size_t count;
} declaration;

/* "timestamp(3) with time zone" has the words "timestamp with time zone". */
static declaration take_apart(mw_arena *arena, const char *text)
{
    const char *open = strchr(text, '('), *close = strrchr(text, ')');
    if (!open || close < open)
        return (declaration){.words = text};
    mw_str start = mw_str_trim((mw_str){text, (size_t)(open - text)});
    declaration parts = {.words = mw_printf(arena, "%.*s%s", MW_STR_ARG(start), close + 1)};
    for (char *end; parts.count < MW_COUNT(parts.numbers) && open < close; open = end, parts.count++) {
        parts.numbers[parts.count] = strtol(open + 1, &end, DECIMAL_BASE);
        if (end == open + 1)
            break;
    }
    return parts;
}

/* As in enum('a','it''s'), where a backslash escapes too. */
static mw_strings read_choices(mw_arena *arena, const char *text)
{
    mw_strings choices = {0};
    while ((text = strchr(text, '\''))) {
        mw_buf choice = {0};
        for (text++; *text && (*text != '\'' || text[1] == '\''); text++) {
            bool is_escaped = *text == '\\' && text[1];
            text += is_escaped || *text == '\'';
            mw_buf_add_byte(&choice, (char)(is_escaped && *text == 'n'   ? '\n'
                                            : is_escaped && *text == 'r' ? '\r'
                                                                         : *text));
        }
        text += *text != 0;
        MW_PUSH(arena, &choices, mw_buf_finish(&choice, arena));
    }
    return choices;
}

static bool starts_with_words(const char *words, const char *start)
{
    size_t size = strlen(start);
    return strncasecmp(words, start, size) == 0 && (!words[size] || words[size] == ' ');
}

static void apply(const mw_db_type_rule *rule, const declaration *parts, mw_db_column *column)
{
    column->datatype = (mw_datatype){.type = rule->type};
    column->storage = rule->storage;
    if (rule->storage.form == MW_DB_DECIMAL && parts->count)
        column->storage.digits = (int)parts->numbers[0];
    if (!rule->limit_from || !parts->count || parts->numbers[0] < 0)
        return;
    long precision = parts->numbers[0], limit = parts->numbers[rule->limit_from - 1];
    column->storage.limit = (int)limit;
    column->storage.is_limited = true;
    if (rule->storage.form == MW_DB_TEXT)
        column->datatype.precision = (uint32_t)precision;
    if (rule->storage.form == MW_DB_DECIMAL && precision <= MW_DECIMAL_DIGITS && limit >= 0 && limit <= precision)
        column->datatype = (mw_datatype){
            .type = MW_DECIMAL, .precision = (uint32_t)precision, .has_scale = true, .scale = (uint8_t)limit};
}

bool mw_db_classify(mw_arena *arena, const mw_db_type_rule *rules, mw_db_column *column)
{
    declaration parts = take_apart(arena, column->declared);
    bool is_array = strchr(parts.words, '[') != NULL;
    for (const mw_db_type_rule *rule = rules; !is_array && rule->name; rule++) {
        if (!starts_with_words(parts.words, rule->name))
            continue;
        apply(rule, &parts, column);
        if (rule->storage.form == MW_DB_CHOICE || rule->storage.form == MW_DB_CHOICES)
            column->choices = read_choices(arena, column->declared);
        return true;
    }
    return false;
}

/* By SQLite's rules, in their order. It enforces no length or scale, so none is taken from the declaration. */
void mw_db_classify_by_affinity(mw_db_column *column)
{
    static const struct {
        const char *part;
        mw_db_storage storage;
    } affinities[] = {{"INT", {.form = MW_DB_SQLITE_NUMBER}}, {"CHAR", {.form = MW_DB_SQLITE_TEXT}},
                      {"CLOB", {.form = MW_DB_SQLITE_TEXT}},  {"TEXT", {.form = MW_DB_SQLITE_TEXT}},
                      {"BLOB", {.form = MW_DB_AS_GIVEN}},     {"REAL", {.form = MW_DB_SQLITE_REAL}},
                      {"FLOA", {.form = MW_DB_SQLITE_REAL}},  {"DOUB", {.form = MW_DB_SQLITE_REAL}},
                      {"", {.form = MW_DB_SQLITE_NUMBER}}};
    static const struct {
        const char *part;
        mw_type type;
    } meanings[] = {{"INT", MW_INTEGER},        {"DEC", MW_DECIMAL}, {"NUM", MW_DECIMAL},  {"CHAR", MW_STRING},
                    {"CLOB", MW_STRING},        {"TEXT", MW_STRING}, {"BLOB", MW_BINARY},  {"REAL", MW_DOUBLE},
                    {"FLOA", MW_DOUBLE},        {"DOUB", MW_DOUBLE}, {"BOOL", MW_INTEGER}, {"DATETIME", MW_DATETIME},
                    {"TIMESTAMP", MW_DATETIME}, {"DATE", MW_DATE},   {"", MW_NULL}};
    column->datatype = (mw_datatype){0};
    if (!*column->declared)
        return;
    size_t meaning = 0, affinity = 0;
    while (!strcasestr(column->declared, meanings[meaning].part))
        meaning++;
    while (!strcasestr(column->declared, affinities[affinity].part))
        affinity++;
    column->datatype.type = meanings[meaning].type;
    column->storage = affinities[affinity].storage;
}
