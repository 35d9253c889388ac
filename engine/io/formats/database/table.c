/* Puts the catalogue's answers about a table together. */
#include "engine/io/formats/database/table.h"

#include "engine/io/bytes/encoding.h"
#include "engine/io/formats/database/catalogue.h"
#include "engine/model/document/schema.h"

static bool is_set(const char *flag)
{
    return flag && strcmp(flag, "0") != 0;
}

static mw_status read_facts(mw_db *db, mw_db_table *table, mw_error *error)
{
    mw_db_answers answers = {0};
    MW_TRY(mw_db_look_up(db, MW_DB_ASK_FACTS, &table->name, &answers, error));
    table->has_triggers = true;
    if (!answers.count)
        return MW_OK;
    const char **facts = answers.items[0].text;
    table->has_triggers = is_set(*facts++);
    table->takes_single_rows = is_set(*facts++);
    table->passes_rows_on = is_set(*facts++);
    table->engine_without_transactions = *facts++;
    table->identity = *facts++;
    table->conflict_clause = *facts;
    return MW_OK;
}

/* The names that standard SQL and ODBC have, for the types that a profile does not list. */
static const mw_db_type_rule standard_rules[] = {
    {"char", MW_STRING, {.form = MW_DB_TEXT}, 1},
    {"varchar", MW_STRING, {.form = MW_DB_TEXT}, 1},
    {"varbinary", MW_BINARY, {.form = MW_DB_BYTES}, 0},
    {"smallint", MW_INTEGER, {.form = MW_DB_INTEGER}, 0},
    {"integer", MW_INTEGER, {.form = MW_DB_INTEGER}, 0},
    {"bigint", MW_INTEGER, {.form = MW_DB_INTEGER}, 0},
    {"decimal", MW_DECIMAL, {.form = MW_DB_DECIMAL}, 2},
    {"numeric", MW_DECIMAL, {.form = MW_DB_DECIMAL}, 2},
    {"real", MW_DOUBLE, {.form = MW_DB_FLOAT}, 0},
    {"double", MW_DOUBLE, {.form = MW_DB_DOUBLE}, 0},
    {"date", MW_DATE, {.form = MW_DB_DATE}, 0},
    {"time", MW_STRING, {.form = MW_DB_TIME}, 1},
    {"timestamp", MW_DATETIME, {.form = MW_DB_TIMESTAMP, .limit = 6}, 1},
    {0},
};

static void classify(mw_db *db, mw_db_column *column)
{
    const mw_db_type_rule *rules = db->profile->type_rules;
    if (!rules)
        mw_db_classify_by_affinity(column);
    else if (!mw_db_classify(&db->arena, rules, column) && !mw_db_classify(&db->arena, standard_rules, column))
        column->datatype.type = MW_STRING;
}

static mw_status read_columns(mw_db *db, mw_db_table *table, mw_error *error)
{
    mw_db_answers answers = {0};
    MW_TRY(mw_db_look_up(db, MW_DB_ASK_COLUMNS, &table->name, &answers, error));
    MW_EACH (answer, &answers) {
        const char **next = answer->text;
        mw_db_column column = {0};
        column.name = *next++ ?: "";
        column.declared = *next++ ?: "";
        column.is_required = is_set(*next++);
        column.has_default = is_set(*next++);
        column.is_numbered = is_set(*next++);
        column.is_generated = is_set(*next++);
        column.changes_when = *next++;
        column.keeps_spelling = is_set(*next);
        classify(db, &column);
        MW_PUSH(&db->arena, &table->columns, column);
    }
    return answers.count ? MW_OK : mw_fail(error, "the database shows no column of table %s", table->name.quoted);
}

static const char *encoding_of(mw_db *db, const char *code_page)
{
    for (const char *const *pair = db->profile->code_pages; *pair; pair += 2)
        if (strcmp(pair[0], code_page) == 0)
            return pair[1];
    const char *encoding = mw_printf(&db->arena, "CP%s", code_page);
    return mw_encoding_is_known(encoding) ? encoding : NULL;
}

static void add_details(mw_db *db, const char *const *details, mw_db_column *column)
{
    int64_t characters;
    column->has_default |= is_set(details[3]);
    if (!column->storage.has_code_page)
        return;
    column->storage.encoding = encoding_of(db, details[1] ?: "");
    if (mw_parse_int(details[2] ?: "", &characters)) {
        column->storage.limit = (int)characters;
        column->storage.unit = MW_DB_CHARACTERS;
    }
}

static mw_status read_details(mw_db *db, mw_db_table *table, mw_error *error)
{
    mw_db_answers answers = {0};
    MW_TRY(mw_db_look_up(db, MW_DB_ASK_DETAILS, &table->name, &answers, error));
    MW_EACH (answer, &answers)
        MW_EACH (column, &table->columns)
            if (!answer->text[0] || strcmp(answer->text[0], column->name) == 0)
                add_details(db, answer->text, column);
    return MW_OK;
}

/* The catalogue describes only what a synonym stands for. SQL goes on using the synonym. */
static mw_status follow_synonym(mw_db *db, mw_db_table_name *name, mw_error *error)
{
    mw_db_answers answers = {0};
    MW_TRY(mw_db_look_up(db, MW_DB_ASK_SYNONYM, name, &answers, error));
    if (answers.count && answers.items[0].text[1]) {
        name->schema = answers.items[0].text[0];
        name->table = answers.items[0].text[1];
    }
    return MW_OK;
}

static bool add_key_column(mw_db *db, const mw_db_table *table, mw_db_key *key, const char *name)
{
    for (size_t i = 0; name && i < table->columns.count; i++) {
        if (strcmp(table->columns.items[i].name, name) == 0) {
            MW_PUSH(&db->arena, &key->columns, i);
            return true;
        }
    }
    return false;
}

static mw_status read_keys(mw_db *db, mw_db_table *table, mw_error *error)
{
    mw_db_answers answers = {0};
    MW_TRY(mw_db_look_up(db, MW_DB_ASK_KEYS, &table->name, &answers, error));
    for (size_t i = 0; i < answers.count;) {
        const char *name = answers.items[i].text[0] ?: "";
        mw_db_key key = {.is_primary = is_set(answers.items[i].text[2])};
        bool is_plain = true;
        for (; i < answers.count && strcmp(answers.items[i].text[0] ?: "", name) == 0; i++)
            is_plain &= add_key_column(db, table, &key, answers.items[i].text[1]);
        if (is_plain)
            MW_PUSH(&db->arena, &table->keys, key);
        table->has_other_keys |= !is_plain;
    }
    return MW_OK;
}

mw_status mw_db_open_table(mw_db *db, const char *name, mw_db_table *table, mw_error *error)
{
    *table = (mw_db_table){0};
    MW_TRY(mw_db_find_table(db, name, &table->name, error));
    MW_TRY(db->profile->questions[MW_DB_ASK_SYNONYM] ? follow_synonym(db, &table->name, error) : MW_OK);
    MW_TRY(read_facts(db, table, error));
    MW_TRY(read_columns(db, table, error));
    MW_TRY(db->profile->questions[MW_DB_ASK_DETAILS] ? read_details(db, table, error) : MW_OK);
    return read_keys(db, table, error);
}

mw_status mw_db_need_transactions(const mw_db_table *table, mw_error *error)
{
    if (!table->engine_without_transactions)
        return MW_OK;
    return mw_fail(error,
                   "table %s is kept by %s, which has no transactions, so a failed run could not be undone; change it "
                   "with ALTER TABLE and ENGINE = InnoDB",
                   table->name.quoted, table->engine_without_transactions);
}

bool mw_db_covers_key(const mw_db_table *table, const bool *is_among)
{
    MW_EACH (key, &table->keys) {
        bool is_covered = true;
        MW_EACH (column, &key->columns)
            is_covered &= is_among[*column];
        if (is_covered)
            return true;
    }
    return false;
}
