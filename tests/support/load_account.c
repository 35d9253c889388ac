#include "tests/support/load_account.h"

#include "engine/base/buffer.h"
#include "engine/base/file.h"

#include <csv.h>
#include <stdio.h>
#include <stdlib.h>

enum { REJECT_COLUMNS = 8, EXIT_REJECTED = 3 };

const int batch_sizes[4] = {1, 3, 4, 300};

static mw_arena kept;

static void add_field(void *text, size_t size, void *fields)
{
    MW_PUSH(&kept, (mw_strings *)fields, text ? mw_str_copy(&kept, (mw_str){text, size}) : NULL);
}

static int is_never_a_space(unsigned char byte)
{
    (void)byte;
    return 0;
}

mw_strings read_csv_fields(const char *path)
{
    mw_buf text = {0};
    mw_error error;
    assert_int_equal(mw_file_read(path, SIZE_MAX, &text, &error), MW_OK);
    mw_strings fields = {0};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_EMPTY_IS_NULL);
    csv_set_space_func(&parser, is_never_a_space);
    assert_int_equal(csv_parse(&parser, text.data, text.size, add_field, NULL, &fields), text.size);
    csv_fini(&parser, add_field, NULL, &fields);
    csv_free(&parser);
    mw_buf_free(&text);
    return fields;
}

const char *rows_up_to(int last, int step)
{
    mw_buf text = {0};
    for (int row = step; row <= last; row += step)
        mw_buf_printf(&text, "%s%d", text.size ? " " : "", row);
    return mw_buf_finish(&text, &kept);
}

static int ascending(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static const char *rejected_rows(int *count)
{
    mw_strings fields = file_exists("m.rejects.csv") ? read_csv_fields("m.rejects.csv") : (mw_strings){0};
    MW_VEC(int) rows = {0};
    for (size_t i = REJECT_COLUMNS; i < fields.count; i += REJECT_COLUMNS)
        MW_PUSH(&kept, &rows, (int)strtol(fields.items[i + 1], NULL, 10) - 1);
    if (rows.count)
        qsort(rows.items, rows.count, sizeof *rows.items, ascending);
    mw_buf text = {0};
    MW_EACH (row, &rows)
        mw_buf_printf(&text, "%s%d", text.size ? " " : "", *row);
    *count = (int)rows.count;
    return mw_buf_finish(&text, &kept);
}

/* The first with that key, after `start`. */
static int count_in(const char *json, const char *start, const char *key)
{
    const char *label = text_of("\"%s\":", key), *part = strstr(json, start),
               *found = part ? strstr(part, label) : NULL;
    return found ? (int)strtol(found + strlen(label), NULL, 10) : 0;
}

static const char *describe(load_account account)
{
    return text_of("%d written, %d updated, %d deleted, %d rounded, rejected [%s]", account.written, account.updated,
                   account.deleted, account.rounded, account.rejected ? account.rejected : "");
}

const char *load_differs(load_account wanted)
{
    remove("m.rejects.csv");
    outcome run = shell("exec mapwright run m.xml --format json");
    const char *target = "{\"name\":\"t\"";
    int rejected = 0;
    load_account said = {.written = count_in(run.out, target, "written"),
                         .updated = count_in(run.out, target, "updated"),
                         .deleted = count_in(run.out, target, "deleted"),
                         .rounded = count_in(run.out, "\"changed_values\"", "rounded"),
                         .rejected = rejected_rows(&rejected)};
    if (run.status == (rejected ? EXIT_REJECTED : 0) && count_in(run.out, "{", "rejected") == rejected &&
        count_in(run.out, target, "dropped") == 0 && strcmp(describe(said), describe(wanted)) == 0)
        return NULL;
    if (run.status != 0 && run.status != EXIT_REJECTED)
        return text_of("exited %d: %.400s%.2000s", run.status, run.out, run.err);
    return text_of("exited %d, with %d dropped\n  said   %.2000s\n  wanted %.2000s\n%.300s\n", run.status,
                   count_in(run.out, target, "dropped"), describe(said), describe(wanted),
                   rejected ? read_file("m.rejects.csv") : "");
}

void assert_load_at(load_account wanted, const char *file, int line)
{
    const char *difference = load_differs(wanted);
    if (!difference)
        return;
    print_error("%s\n", difference);
    _fail(file, line);
}
