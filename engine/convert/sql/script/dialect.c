/* The table of each dialect, and the templates that use them. */
#include "engine/convert/sql/script/dialect.h"

#include "engine/base/utf8.h"

#include <assert.h>
#include <ctype.h>

enum { MOST_ARGUMENTS = 9, DELETE = 0x7F, LAST_SHORT_ESCAPE = 0xFFFF };

/* Spark's shell splits its input at ; and fills in ${...} before it parses, so neither may stand in a string. */
static void add_spark_string(mw_buf *out, mw_str text)
{
    mw_buf_add_byte(out, '\'');
    while (text.size) {
        int32_t character = mw_utf8_take(&text);
        if (character == '\\')
            mw_buf_add_text(out, "\\\\");
        else if (character == '\n' || character == '\r' || character == '\t')
            mw_buf_add_text(out, character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\t");
        else if (character > LAST_SHORT_ESCAPE)
            mw_buf_printf(out, "\\U%08X", (unsigned)character);
        else if (character < ' ' || character >= DELETE || strchr("';$`", character))
            mw_buf_printf(out, "\\u%04X", (unsigned)character);
        else
            mw_buf_add_byte(out, (char)character);
    }
    mw_buf_add_byte(out, '\'');
}

static bool is_control(mw_str text, size_t at)
{
    return iscntrl((unsigned char)text.data[at]) != 0;
}

/* With no line break inside a string, no text can be taken for a command of DuckDB's shell. */
static void add_duckdb_string(mw_buf *out, mw_str text)
{
    bool is_joined = false;
    for (size_t i = 0; i < text.size; i++)
        is_joined |= text.size > 1 && is_control(text, i);
    mw_buf_add_text(out, is_joined ? "(" : text.size ? "" : "''");
    for (size_t i = 0; i < text.size;) {
        mw_buf_add_text(out, i ? " || " : "");
        if (is_control(text, i)) {
            mw_buf_printf(out, "chr(%d)", text.data[i++]);
            continue;
        }
        mw_buf_add_byte(out, '\'');
        for (; i < text.size && !is_control(text, i); i++)
            mw_buf_repeat(out, text.data[i], text.data[i] == '\'' ? 2 : 1);
        mw_buf_add_byte(out, '\'');
    }
    mw_buf_add_text(out, is_joined ? ")" : "");
}

static const mw_sql_word spark_words[] = {
    {"text", "STRING"},
    {"moment", "TIMESTAMP_NTZ"},
    {"now", "`_started`"},
    {"start_clock", "DECLARE OR REPLACE VARIABLE `_started` TIMESTAMP_NTZ DEFAULT localtimestamp();\n"},
    {"fail", "CAST(raise_error($1) AS STRING)"},
    {"starts", "startswith($1, $2)"},
    {"ends", "endswith($1, $2)"},
    {"matches", "regexp_like($1, $2)"},
    {"any_case", "(?iu)"},
    {"swap", "regexp_replace($1, $2, $3)"},
    {"split", "split($1, $3, -1)"},
    {"item", "try_element_at($1, CAST($2 AS INT))"},
    {"size", "size($1)"},
    {"list", "array($1)"},
    {"place", "array_position($1, $2)"},
    {"each", "transform($2, $1 -> $3)"},
    {"those", "filter($2, $1 -> $3)"},
    {"fold", "aggregate(slice($1, 2, size($1)), try_element_at($1, 1), (`_a`, `_b`) -> $2)"},
    {"range", "sequence(1, $1)"},
    {"glue", "array_join($1, $2)"},
    {"in_order", "transform(array_sort(collect_list(CASE WHEN $1 IS NOT NULL THEN "
                 "named_struct('k', $2, 'v', $1) END)), `_a` -> `_a`.v)"},
    {"last", "max_by($1, `_row`)"},
    {"characters", "split($1, '')"},
    {"character", "decode(unhex('0000FEFF' || lpad(hex($1), 8, '0')), 'UTF-32')"},
    {"reverse", "reverse($1)"},
    {"is_ascii", "(octet_length($1) = length($1))"},
    /* Spark maps some letters to two; Unicode's simple mapping keeps those, apart from Greek with an iota below. */
    {"capital", "CASE WHEN length(upper($1)) = 1 THEN upper($1) ELSE translate($1, "
                "'\\u1F80\\u1F81\\u1F82\\u1F83\\u1F84\\u1F85\\u1F86\\u1F87\\u1F90\\u1F91\\u1F92\\u1F93\\u1F94\\u1F95"
                "\\u1F96\\u1F97\\u1FA0\\u1FA1\\u1FA2\\u1FA3\\u1FA4\\u1FA5\\u1FA6\\u1FA7\\u1FB3\\u1FC3\\u1FF3', "
                "'\\u1F88\\u1F89\\u1F8A\\u1F8B\\u1F8C\\u1F8D\\u1F8E\\u1F8F\\u1F98\\u1F99\\u1F9A\\u1F9B\\u1F9C\\u1F9D"
                "\\u1F9E\\u1F9F\\u1FA8\\u1FA9\\u1FAA\\u1FAB\\u1FAC\\u1FAD\\u1FAE\\u1FAF\\u1FBC\\u1FCC\\u1FFC') END"},
    {"lower", "lower(translate($1, '\\u03A3\\u0130', '\\u03C3i'))"},
    {"quotient", "($1 div $2)"},
    {"remainder", "($1 % $2)"},
    {"is_finite", "abs($1) <= 1.7976931348623157e308"},
    {"printf", "format_string($1, $2)"},
    {"date_text", "date_format($1, $2)"},
    {"truncate_date", "CAST(date_trunc($1, $2) AS TIMESTAMP_NTZ)"},
    {"start_of", "@truncate_date($1, $2)"},
    {"weekday", "dayofweek($1)"},
    {"micros", "unix_micros(CAST($1 AS TIMESTAMP))"},
    {"of_micros", "CAST(timestamp_micros($1) AS TIMESTAMP_NTZ)"},
    {"add_months", "timestampadd(MONTH, CAST($2 AS INT), $1)"},
    {"base64", "regexp_replace(base64(CAST($1 AS BINARY)), '\\\\s', '')"},
    {"crc32", "crc32(CAST($1 AS BINARY))"},
    {"open_files", "CREATE OR REPLACE TEMPORARY VIEW $2 USING text OPTIONS (path $1, lineSep '\\n');\n"},
    {"lines", "SELECT `_file`, `_text`, row_number() OVER (PARTITION BY `_file` ORDER BY `_a`, `_b`) AS `_line`\n"
              "FROM (SELECT url_decode(replace(input_file_name(), '+', '%2B')) AS `_file`, `value` AS `_text`,\n"
              "    input_file_block_start() AS `_a`, monotonically_increasing_id() AS `_b` FROM $1)"},
    {"open_bytes", "@open_files($1, $2)"},
    {"as_latin1", "decode(CAST($1 AS BINARY), 'ISO-8859-1')"},
    {"is_utf8", "is_valid_utf8($1)"},
    {"spread", "\nDISTRIBUTE BY $1"},
    {"nth", "row_number() OVER ($1)"},
    {"numbered", "SELECT $1,\n    monotonically_increasing_id() AS `_row`\nFROM (SELECT * FROM $2 ORDER BY $3)"},
    {"view", "CREATE OR REPLACE TEMPORARY VIEW $1 AS\n$2;\n"},
    /* A cached view would carry the plan of all that led to it, which doubles wherever branches rejoin. */
    {"table", "CREATE TABLE $1 USING parquet AS\n$2;\n"},
    {"open_work",
     "CREATE DATABASE IF NOT EXISTS $1 LOCATION $2;\nDROP DATABASE $1 CASCADE;\nCREATE DATABASE $1 LOCATION $2;\n"},
    {"close_work", "DROP DATABASE $1 CASCADE;\n"},
    {"as_one_file", "(SELECT /*+ REPARTITION(1) */ * FROM $1) SORT BY `_row`"},
    {"make_folder", ""},
    {"write", "INSERT OVERWRITE DIRECTORY $1 USING text OPTIONS (compression $3)\n$2;\n"},
    {NULL, NULL},
};

static const mw_sql_word duckdb_words[] = {
    {"text", "VARCHAR"},
    {"moment", "TIMESTAMP"},
    {"now", "CAST(getvariable('_started') AS TIMESTAMP)"},
    {"start_clock", "SET VARIABLE _started = current_localtimestamp();\n"},
    {"fail", "CAST(error($1) AS VARCHAR)"},
    {"starts", "starts_with($1, $2)"},
    {"ends", "ends_with($1, $2)"},
    {"matches", "regexp_matches($1, $2)"},
    {"any_case", "(?i)"},
    {"swap", "regexp_replace($1, $2, $3, 'g')"},
    {"split", "string_split($1, $2)"},
    {"item", "list_extract($1, $2)"},
    {"size", "len($1)"},
    {"list", "[$1]"},
    {"place", "coalesce(list_position($1, $2), 0)"},
    {"each", "list_transform($2, lambda $1: $3)"},
    {"those", "list_filter($2, lambda $1: $3)"},
    {"fold", "list_reduce($1, lambda `_a`, `_b`: $2)"},
    {"range", "generate_series(1, $1)"},
    {"glue", "array_to_string($1, $2)"},
    {"in_order", "(list($1 ORDER BY $2) FILTER (WHERE $1 IS NOT NULL))"},
    {"last", "arg_max_null($1, `_row`)"},
    {"characters", "string_split($1, '')"},
    {"character", "chr(CAST($1 AS INT))"},
    {"reverse", "array_to_string(list_reverse(string_split($1, '')), '')"},
    {"is_ascii", "(strlen($1) = length($1))"},
    {"capital", "CASE WHEN $1 = 'ß' THEN $1 ELSE upper($1) END"},
    {"lower", "lower($1)"},
    {"quotient", "(CAST($1 AS HUGEINT) // CAST($2 AS HUGEINT))"},
    {"remainder", "(CAST($1 AS HUGEINT) % CAST($2 AS HUGEINT))"},
    {"is_finite", "isfinite($1)"},
    {"printf", "printf($1, $2)"},
    {"date_text", "strftime($1, $3)"},
    {"truncate_date", "CAST(date_trunc($1, $2) AS TIMESTAMP)"},
    /* DuckDB 1.5 rewrites a comparison of date_trunc() with a constant, and then gives FALSE for NULL. */
    {"start_of", "make_timestamp(epoch_us(@truncate_date($1, $2)))"},
    {"weekday", "(dayofweek($1) + 1)"},
    {"micros", "epoch_us($1)"},
    {"of_micros", "make_timestamp(CAST($1 AS BIGINT))"},
    {"add_months", "($1 + to_months(CAST($2 AS INT)))"},
    {"base64", "to_base64(encode($1))"},
    {"file_lines",
     "CREATE OR REPLACE TEMPORARY VIEW $1 AS\nSELECT `filename`, string_split(CASE WHEN ends_with(`_text`, $3) "
     "THEN left(`_text`, -length($3)) ELSE `_text` END, $3) AS `texts`\n"
     "FROM (SELECT `filename`, CAST(`content` AS VARCHAR) AS `_text` FROM $2 WHERE `size` > 0);\n"},
    {"need_files", "SET VARIABLE _found = (SELECT CASE WHEN count(*) = 0 THEN error('" MW_SQL_FAILURE
                   "cannot open ' || $1) END FROM glob($1));\n"},
    {"open_files", "@need_files($1)@file_lines($2, read_text($1), chr(10))"},
    /* As text, a BLOB spells a byte such as 0xE9 as \xE9, which is then respelt as UTF-8 in a URL: %C3%A9. */
    {"open_bytes", "@need_files($1)@file_lines($2, read_blob($1), '\\x0A')"},
    {"as_latin1", "url_decode(replace(replace(replace(replace(replace(regexp_replace(replace($1, '%', '%25'), "
                  "'\\\\x([89AB])', '%C2%\\1', 'g'), '\\xC', '%C3%8'), '\\xD', '%C3%9'), '\\xE', '%C3%A'), "
                  "'\\xF', '%C3%B'), '\\x', '%'))"},
    {"lines", "SELECT `filename` AS `_file`, unnest(`texts`) AS `_text`, generate_subscripts(`texts`, 1) AS `_line`\n"
              "FROM $1"},
    {"is_utf8", "TRUE"}, /* read_text fails otherwise */
    {"spread", ""},
    /* DuckDB 1.5 rewrites a filter on row_number() into a GROUP BY, and fails where a key is repeated. */
    {"nth", "count(*) OVER ($1 ROWS UNBOUNDED PRECEDING)"},
    {"numbered", "SELECT $1,\n    row_number() OVER (ORDER BY $3) AS `_row`\nFROM $2"},
    {"view", "CREATE OR REPLACE TEMPORARY VIEW $1 AS\n$2;\n"},
    {"table", "CREATE OR REPLACE TEMPORARY TABLE $1 AS\n$2;\n"},
    /* After a failure the transaction refuses every later statement, even in a shell that would carry on. */
    {"open_work", "BEGIN;\n"},
    {"close_work", "COMMIT;\n"},
    {"as_one_file", "$1 ORDER BY `_row`"},
    /* Only a partitioned COPY makes a folder. With no rows it leaves nothing in it. */
    {"make_folder", "COPY (SELECT 1 AS a, 2 AS b WHERE FALSE) TO $1 (PARTITION_BY a, OVERWRITE_OR_IGNORE);\n"},
    {"write", "COPY ($2)\nTO $1 (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', COMPRESSION $3);\n"},
    {NULL, NULL},
};

static const mw_sql_dialect dialects[] = {
    {.name = "spark",
     .title = "Spark",
     .name_quote = '`',
     .group_mark = '$',
     .local_scheme = "file:",
     .reads_gzip = true,
     .writes_folders = true,
     .hides_files = true,
     .opening = "SET spark.sql.ansi.enabled=true;\n"
                "SET spark.sql.parser.escapedStringLiterals=false;\n"
                "SET spark.sql.decimalOperations.allowPrecisionLoss=false;\n"
                "SET spark.sql.session.timeZone=UTC;\n"
                "SET spark.sql.legacy.timeParserPolicy=CORRECTED;\n"
                "SET spark.sql.datetime.java8API.enabled=true;\n"
                "SET spark.sql.icu.caseMappings.enabled=false;\n"
                "SET spark.sql.files.ignoreCorruptFiles=false;\n"
                "SET spark.sql.files.ignoreMissingFiles=false;\n"
                "SET spark.sql.legacy.storeAnalyzedPlanForView=true;\n"
                "SET spark.sql.constraintPropagation.enabled=false;\n"

                /* That rule copies a column of constants to wherever it is read, which doubles with each step. */
                "SET spark.sql.optimizer.excludedRules=org.apache.spark.sql.catalyst.optimizer.CollapseProject;\n"
                "SET spark.sql.maxPlanStringLength=1024;\n",
     .keeps_tables_in_files = true,
     .add_string = add_spark_string,
     .words = spark_words},
    {.name = "duckdb",
     .title = "DuckDB",
     .name_quote = '"',
     .group_mark = '\\',
     .local_scheme = "",
     .has_c_maths = true,
     .opening = "SET max_expression_depth = 100000;\n",
     .add_string = add_duckdb_string,
     .words = duckdb_words},
};

const mw_sql_dialect *mw_sql_dialect_named(const char *name)
{
    for (size_t i = 0; i < MW_COUNT(dialects); i++)
        if (strcasecmp(dialects[i].name, name) == 0)
            return &dialects[i];
    return NULL;
}

const mw_sql_word *mw_sql_word_named(const mw_sql_dialect *dialect, mw_str name)
{
    for (const mw_sql_word *word = dialect->words; word->name; word++)
        if (mw_str_equal(mw_str_of(word->name), name))
            return word;
    return NULL;
}

/* The comma or bracket that ends the argument which starts at `at`. */
static const char *argument_end(const char *at)
{
    bool in_string = false;
    for (int depth = 0; in_string || depth || (*at != ',' && *at != ')'); at++) {
        in_string ^= *at == '\'';
        depth += in_string ? 0 : (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    }
    return at;
}

/* `at` is just past the @. Returns what follows the word and its arguments. */
static const char *add_word(mw_arena *arena, const mw_sql_dialect *dialect, const char *at,
                            const char *const *arguments, mw_buf *out)
{
    mw_str name = {at, strspn(at, "abcdefghijklmnopqrstuvwxyz_0123456789")};
    const char *own[MOST_ARGUMENTS] = {0};
    at += name.size;
    if (*at == '(') {
        for (size_t count = 0; *at != ')'; count++) {
            const char *start = at + 1;
            at = argument_end(start);
            mw_str argument = mw_str_trim((mw_str){start, (size_t)(at - start)});
            own[count] = mw_sql_expand(arena, dialect, mw_str_copy(arena, argument), arguments);
        }
        at++;
    }
    const mw_sql_word *word = mw_sql_word_named(dialect, name);
    assert(word);
    mw_buf_add_text(out, mw_sql_expand(arena, dialect, word->text, own));
    return at;
}

const char *mw_sql_expand(mw_arena *arena, const mw_sql_dialect *dialect, const char *template,
                          const char *const *arguments)
{
    mw_buf out = {0};
    for (const char *at = template; *at;) {
        if (*at == '@') {
            at = add_word(arena, dialect, at + 1, arguments, &out);
        } else if (*at == '$') {
            mw_buf_add_text(&out, arguments[at[1] - '1']);
            at += 2;
        } else {
            mw_buf_add_byte(&out, (char)(*at == '`' ? dialect->name_quote : *at));
            at++;
        }
    }
    return mw_buf_finish(&out, arena);
}
