#include "engine/convert/sql/nodes/records.h"

#include "engine/base/file.h"
#include "engine/base/utf8.h"
#include "engine/io/bytes/encoding.h"

enum { FIRST_NON_ASCII = 0x80, BYTES = 0x100, MOST_REPEATS = 1000 };

/* Stands for a byte that the file's encoding lacks. */
#define NO_CHARACTER "\xef\xb7\x91"
/* Stands for a delimiter of several characters while a record is split. */
#define STAND_IN "\xef\xb7\x90"
/* Patterns for the byte-order marks of UTF-16 and UTF-32, and of UTF-8, when read as Latin-1. */
#define WIDE_MARKS "\\A\\xFF\\xFE|\\A(?:\\x00\\x00)?\\xFE\\xFF"
#define ALL_MARKS WIDE_MARKS "|\\A\\xEF\\xBB\\xBF"

static bool needs_stand_in(const mw_dialect *dialect)
{
    return mw_utf8_length(dialect->delimiter) > 1;
}

static mw_str delimiter_of(const mw_dialect *dialect)
{
    return needs_stand_in(dialect) ? mw_str_of(STAND_IN) : dialect->delimiter;
}

static const char *with_stand_in(mw_sql *g, const mw_dialect *dialect, const char *text)
{
    return needs_stand_in(dialect)
               ? MW_SQL(g, "replace($1, $2, $3)", text, mw_sql_str(g, dialect->delimiter), mw_sql_string(g, STAND_IN))
               : text;
}

static const char *quote_of(mw_sql *g, const mw_dialect *dialect)
{
    return mw_sql_str(g, (mw_str){&dialect->quote, 1});
}

/* In the pattern, O is a quoted field short of its last quote, F a whole field, and D the delimiter. */
static const char *pattern(mw_sql *g, const mw_dialect *dialect, const char *shape)
{
    const char *q = mw_sql_pattern_for(g, (mw_str){&dialect->quote, 1}),
               *d = mw_sql_pattern_for(g, delimiter_of(dialect));
    const char *open = mw_printf(g->arena, "%s[^%s]*(?:%s%s[^%s]*)*", q, q, q, q, q);
    mw_buf out = {0};
    for (const char *at = shape; *at; at++) {
        if (*at == 'F' && dialect->quote)
            mw_buf_printf(&out, "%s%s|[^%s%s\\r][^%s\\r]*|", open, q, q, d, d);
        else if (*at == 'F')
            mw_buf_printf(&out, "[^%s\\r]*", d);
        else if (*at == 'O' || *at == 'D')
            mw_buf_add_text(&out, *at == 'O' ? open : d);
        else
            mw_buf_add_byte(&out, *at);
    }
    return mw_sql_string(g, mw_buf_finish(&out, g->arena));
}

/* Whether a line ends inside quotes depends on whether it starts inside them. Where it does not, the line settles the
 * state; otherwise it keeps or flips it. So the state is the last one settled, flipped as often as it has been since.
 */
static void join_lines(mw_sql *g, const mw_dialect *dialect)
{
    mw_sql_comment(g, "Join the lines of a record whose quotes hold a line break.");
    const char *quote = quote_of(g, dialect), *open = pattern(g, dialect, "\\A(?:(?:F)D)*O\\z");
    const char *text = with_stand_in(g, dialect, MW_SQL_FIXED(g, "`_text`"));
    const char *opens = mw_sql_add_column(
        g, "_opens",
        MW_SQL(g, "CASE WHEN contains(`_text`, $1) THEN @matches($2, $3) ELSE FALSE END", quote, text, open));
    const char *stays = mw_sql_add_column(
        g, "_stays",
        MW_SQL(g, "CASE WHEN contains(`_text`, $1) THEN @matches($1 || $2, $3) ELSE TRUE END", quote, text, open));
    const char *so_far = MW_SQL_FIXED(g, "PARTITION BY `_file` ORDER BY `_line` ROWS UNBOUNDED PRECEDING");
    const char *flips = mw_sql_add_column(
        g, "_flips", MW_SQL(g, "count(CASE WHEN $1 AND NOT $2 THEN 1 END) OVER ($3)", opens, stays, so_far));
    const char *ends = mw_sql_add_column(g, "_ends",
                                         MW_SQL(g,
                                                "(coalesce(max(CASE WHEN $1 = $2 THEN CAST(`_line` AS BIGINT) * 2 + "
                                                "(CAST($1 AS INT) + $3) % 2 END) OVER ($4), 0) + $3) % 2 = 0",
                                                opens, stays, flips, so_far));
    const char *record = mw_sql_add_column(
        g, "_record", MW_SQL(g, "count(CASE WHEN $1 THEN 1 END) OVER ($2) - CAST($1 AS INT)", ends, so_far));
    const char *from = mw_sql_flush_steps(g);
    mw_sql_view(g, mw_sql_part(g, "joined"),
                MW_SQL(g,
                       "SELECT `_file`, min(`_line`) AS `_line`, @glue(@in_order(`_text`, `_line`), $1) AS "
                       "`_text`\nFROM $2\nGROUP BY `_file`, $3",
                       mw_sql_string(g, "\n"), from, record));
}

static void split_records(mw_sql *g, const mw_dialect *dialect, const char *encoding)
{
    mw_sql_comment(g, "Split each record into fields.");
    const char *return_mark = mw_sql_string(g, "\r"), *delimiter = mw_sql_str(g, delimiter_of(dialect));
    mw_sql_view(
        g, mw_sql_part(g, "texts"),
        MW_SQL(g,
               "SELECT `_file`, `_line`, 'line ' || CAST(`_line` AS @text) || ' of ' || $3 AS `_origin`,\n"
               "    CASE WHEN @ends(`_text`, $1) THEN left(`_text`, length(`_text`) - 1) ELSE `_text` END AS `_text`\n"
               "FROM $2@spread(`_line`)",
               return_mark, g->from, mw_sql_string(g, g->node->name)));
    const char *text = mw_sql_bind(g, with_stand_in(g, dialect, MW_SQL_FIXED(g, "`_text`")));
    const char *is_plain = MW_SQL(g, "NOT contains($1, $2)", text, return_mark);
    if (dialect->quote)
        is_plain = MW_SQL(g, "$1 AND NOT contains($2, $3)", is_plain, text, quote_of(g, dialect));
    const char *fields =
        MW_SQL_BIND(g, "CASE WHEN $1 THEN @split($2, $3, $4) ELSE regexp_extract_all($2 || $3, $5, 1) END", is_plain,
                    text, delimiter, pattern(g, dialect, "D"), pattern(g, dialect, "(F)D"));
    if (encoding)
        mw_sql_check_that(
            g, MW_SQL_FATAL, MW_SQL(g, "`_text` = $1", mw_sql_string(g, MW_BYTE_ORDER_MARK)), NULL,
            mw_printf(g->arena,
                      "the file has a byte-order mark, so it is not %s; convert it to UTF-8, and remove encoding",
                      encoding));
    const char *is_garbled =
        MW_SQL(g, encoding ? "contains(`_text`, $1)" : "NOT @is_utf8(`_text`)", mw_sql_string(g, NO_CHARACTER));
    mw_sql_check_that(g, MW_SQL_FATAL, is_garbled, NULL,
                      mw_printf(g->arena, "the row is not %s", encoding ? encoding : "UTF-8"));
    if (needs_stand_in(dialect))
        mw_sql_fail_job_where(g, MW_SQL(g, "contains(`_text`, $1)", mw_sql_string(g, STAND_IN)), NULL,
                              "U+FDD0 cannot be read");
    mw_sql_check_that(
        g, MW_SQL_ROW_ERROR, MW_SQL(g, "@glue($1, $2) <> $3", fields, delimiter, text), NULL,
        "the row has text after a closing quote, a quote that is never closed, or a line that ends in CR alone");
    mw_sql_settle_checks(g, false);
    mw_strings columns = {0};
    MW_PUSH(g->arena, &columns, MW_SQL(g, "`_file`, `_line`, `_origin`, `_text`, $1 AS `_fields`", fields));
    mw_sql_table(g, mw_sql_part(g, "records"), &columns);
}

/* The line, for an encoding that has ASCII and a character for each other byte: Latin-1, with the differences mended.
 * A first line that starts with a byte-order mark becomes U+FEFF alone, which fails the job. */
static const char *decoded_line(mw_sql *g, const char *encoding)
{
    mw_recoder decoder = {0};
    mw_buf latin1 = {0}, own = {0}, character = {0};
    mw_error unused;
    bool is_simple = mw_decoder_open(&decoder, encoding, &unused) == MW_OK;
    for (int code = 0; is_simple && code < BYTES; code++) {
        mw_str byte = {&(char){(char)code}, 1};
        character.size = 0;
        if (!mw_recode(&decoder, &byte, &character))
            mw_buf_add_text(&character, NO_CHARACTER);
        mw_str text = mw_buf_str(&character);
        int32_t meaning = mw_utf8_length(text) == 1 ? mw_utf8_take(&text) : MW_BAD_CHARACTER;
        is_simple = meaning == code || (meaning != MW_BAD_CHARACTER && code >= FIRST_NON_ASCII);
        if (is_simple && meaning != code) {
            mw_utf8_add(&latin1, code);
            mw_utf8_add(&own, meaning);
        }
    }
    if (!is_simple)
        mw_sql_refuse(
            g, "%s is not read, as it is not ASCII with one byte for each other character; convert the file to UTF-8",
            encoding);
    mw_recoder_close(&decoder);
    mw_buf_free(&character);
    return MW_SQL(g,
                  "CASE WHEN `_line` = 1 AND @matches(@as_latin1(`_text`), $3) THEN $4\n    ELSE "
                  "translate(@as_latin1(`_text`), $1, $2) END",
                  mw_sql_string(g, mw_buf_finish(&latin1, g->arena)), mw_sql_string(g, mw_buf_finish(&own, g->arena)),
                  mw_sql_string(g, mw_mark_overrules("UTF-8", encoding) ? ALL_MARKS : WIDE_MARKS),
                  mw_sql_string(g, MW_BYTE_ORDER_MARK));
}

void mw_sql_read_records(mw_sql *g, const mw_endpoint *endpoint, const mw_dialect *dialect, int64_t skip,
                         size_t barred_width)
{
    const char *files = mw_sql_relation_name(g, mw_sql_part(g, "files"));
    const char *encoding = ((const mw_csv_settings *)endpoint->data)->encoding;
    mw_sql_comment(g, "Read whole lines, since the engine's CSV reader would pass rows that a local run rejects.");
    mw_buf_add_text(&g->text, MW_SQL(g, encoding ? "@open_bytes($1, $2)" : "@open_files($1, $2)",
                                     mw_sql_source_path(g, endpoint, encoding), files));
    const char *wanted = MW_SQL(g, "`_line` > $1", mw_sql_number(g, skip));
    /* CR alone would end one of the skipped lines, and another encoding's mark governs the rest. Such lines stay, to
     * fail the job. */
    if (skip)
        wanted = MW_SQL(g, "($1 OR @matches(`_text`, $2) OR $3)", wanted, mw_sql_string(g, "\\r[^\\n]"),
                        MW_SQL(g, encoding ? "`_text` = $1" : "(`_line` = 1 AND NOT @is_utf8(`_text`))",
                               mw_sql_string(g, MW_BYTE_ORDER_MARK)));
    if (skip && barred_width > 1 && dialect->delimiter.size == 1) {
        const char *row =
            mw_printf(g->arena, "\\A[^D]+(?:D[^D ][^D]*){%zu}\\z", MW_MIN(barred_width - 1, MOST_REPEATS));
        wanted = MW_SQL(g, "($1 OR @matches(`_text`, $2))", wanted, pattern(g, dialect, row));
    }
    if (mw_pattern_of(g->arena, endpoint->path, endpoint->glob) && !g->dialect->hides_files &&
        mw_path_base(endpoint->path)[0] != '.')
        wanted = MW_SQL(g, "$1 AND NOT @matches(`_file`, $2)", wanted, mw_sql_string(g, "/\\.[^/]*\\z"));
    const char *line =
        encoding ? decoded_line(g, encoding)
                 : MW_SQL(g, "CASE WHEN `_line` = 1 AND @starts(`_text`, $1) THEN substr(`_text`, 2) ELSE `_text` END",
                          mw_sql_string(g, "\ufeff"));
    mw_sql_view(g, mw_sql_part(g, "lines"),
                MW_SQL(g, "SELECT * FROM (SELECT `_file`, `_line`, $1 AS `_text`\nFROM (@lines($2)))\nWHERE $3", line,
                       files, wanted));
    if (dialect->quote)
        join_lines(g, dialect);
    split_records(g, dialect, encoding);
}

const char *mw_sql_field_text(mw_sql *g, const mw_dialect *dialect, const char *field)
{
    const char *text = field;
    if (dialect->quote)
        text =
            MW_SQL(g, "CASE WHEN @starts($1, $2) THEN replace(substr($1, 2, length($1) - 2), $2 || $2, $2) ELSE $1 END",
                   field, quote_of(g, dialect));
    return needs_stand_in(dialect)
               ? MW_SQL(g, "replace($1, $2, $3)", text, mw_sql_string(g, STAND_IN), mw_sql_str(g, dialect->delimiter))
               : text;
}

/* A delimiter may also start in the text and end in the one that follows it. */
const char *mw_sql_needs_quotes(mw_sql *g, const mw_dialect *dialect)
{
    const char marks[] = {'\n', '\r', dialect->quote, '\0'};
    const mw_str delimiter = dialect->delimiter;
    mw_buf text = {0};
    mw_buf_printf(&text, "[%s%s]|%s", mw_sql_pattern_for(g, mw_str_of(marks)),
                  mw_sql_pattern_for(g, (mw_str){&dialect->escape, dialect->escape != 0}),
                  mw_sql_pattern_for(g, delimiter));
    for (size_t within = 1; within < delimiter.size; within++)
        if (memcmp(delimiter.data, delimiter.data + within, delimiter.size - within) == 0)
            mw_buf_printf(&text, "|%s\\z", mw_sql_pattern_for(g, (mw_str){delimiter.data, within}));
    return mw_sql_string(g, mw_buf_finish(&text, g->arena));
}
