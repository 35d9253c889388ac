#include "tui/invented/choices_file.h"

#include "engine/analysis/invent/invent.h"
#include "engine/analysis/test_table.h"
#include "engine/base/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

enum { FORMAT_VERSION = 1, FILE_SIZE_MAX = 64 << 20 };
enum { SOURCE, READS, FILE_PATH, CLOSED, ROWS, MATCHED, FIELDS };

static const char format_name[] = "mapwright sources ";
static const char *const headings[FIELDS] = {"source", "reads", "file", "closed", "rows", "matched"};

static bool is_word(mw_str cell, const char *word)
{
    return cell.data && mw_str_equal(cell, mw_str_of(word));
}

static bool read_record(mw_arena *arena, const mw_str *cells, choices_file *read)
{
    if (!cells[SOURCE].data)
        return false;
    if (is_word(cells[READS], "mapping")) {
        read->mapping = cells[FILE_PATH].data;
        read->fingerprint = strtoull(cells[SOURCE].data, NULL, 16);
        return read->mapping != NULL;
    }
    source_choice choice = {.source = cells[SOURCE].data,
                            .file = is_word(cells[READS], "file") ? cells[FILE_PATH].data : NULL,
                            .rows = cells[ROWS].data,
                            .is_invented = is_word(cells[READS], "invented"),
                            .is_closed = is_word(cells[CLOSED], "yes"),
                            .matches_real = cells[ROWS].data && !is_word(cells[MATCHED], "no")};
    MW_PUSH(arena, &read->choices, choice);
    mw_test_table rows;
    mw_error error;
    return (choice.file || choice.is_invented || is_word(cells[READS], "real")) &&
           mw_test_table_read(arena, choice.rows, MW_INVENTED_NULL, &rows, &error) == MW_OK;
}

static bool read_records(mw_arena *arena, const char *csv, choices_file *read)
{
    mw_test_table table;
    mw_error error;
    if (mw_test_table_read(arena, csv, NULL, &table, &error) != MW_OK || table.header.count != FIELDS)
        return false;
    for (size_t i = 0; i < FIELDS; i++)
        if (strcmp(table.header.items[i], headings[i]) != 0)
            return false;
    MW_EACH (row, &table.rows)
        if (!read_record(arena, *row, read))
            return false;
    return true;
}

const char *choices_file_read(mw_arena *arena, const char *path, choices_file *read)
{
    *read = (choices_file){0};
    if (access(path, F_OK) != 0)
        return NULL;
    mw_buf contents = {0};
    mw_error error;
    mw_status status = mw_file_read(path, FILE_SIZE_MAX, &contents, &error);
    size_t size = contents.size;
    const char *text = mw_buf_finish(&contents, arena);
    if (status != MW_OK)
        return mw_strdup(arena, error.text);
    char *rest = NULL;
    long version = strtol(mw_text_after(text, format_name) ?: "", &rest, 10);
    if (version > FORMAT_VERSION)
        return mw_printf(arena, "%s is from a later version of Mapwright", path);
    if (version < 1 || *rest != '\n' || strlen(text) != size || text[size - 1] != '\n' ||
        !read_records(arena, rest + 1, read))
        return mw_printf(arena, "%s is damaged", path);
    return NULL;
}

static void add_record(mw_arena *arena, mw_test_table *table, const char *texts[FIELDS])
{
    mw_str *cells = MW_NEW_ARRAY(arena, mw_str, FIELDS);
    for (size_t i = 0; i < FIELDS; i++)
        cells[i] = texts[i] ? mw_str_of(texts[i]) : (mw_str){0};
    MW_PUSH(arena, &table->rows, cells);
}

static void add_choice(mw_arena *arena, mw_test_table *table, const source_choice *choice)
{
    const char *texts[FIELDS] = {[SOURCE] = choice->source, [READS] = "file", [FILE_PATH] = choice->file};
    if (!choice->file) {
        texts[READS] = choice->is_invented ? "invented" : "real";
        texts[CLOSED] = choice->is_closed ? "yes" : "no";
        texts[ROWS] = choice->rows;
        texts[MATCHED] = choice->matches_real ? "yes" : "no";
    }
    add_record(arena, table, texts);
}

const char *choices_file_text(mw_arena *arena, const choices_file *file)
{
    mw_test_table table = {0};
    for (size_t i = 0; i < FIELDS; i++)
        MW_PUSH(arena, &table.header, headings[i]);
    if (file->mapping)
        add_record(arena, &table,
                   (const char *[FIELDS]){[SOURCE] = mw_printf(arena, "%016" PRIx64, file->fingerprint),
                                          [READS] = "mapping",
                                          [FILE_PATH] = file->mapping});
    MW_EACH (choice, &file->choices)
        add_choice(arena, &table, choice);
    return mw_printf(arena, "%s%d\n%s\n", format_name, FORMAT_VERSION, mw_test_table_csv(arena, &table, NULL));
}

uint64_t source_choice_hash(mw_arena *arena, const source_choice *choice)
{
    choices_file alone = {0};
    MW_PUSH(arena, &alone.choices, *choice);
    const char *text = choices_file_text(arena, &alone);
    return XXH3_64bits(text, strlen(text));
}
