#include "engine/analysis/testing/junit.h"

#include "engine/base/file.h"
#include "engine/base/utf8.h"
#include "engine/io/bytes/peek.h"

/* Characters that XML cannot hold are spelt out, as on a terminal. */
static void add_line(mw_buf *out, mw_str line)
{
    mw_buf printable = {0};
    mw_utf8_add_printable(&printable, line);
    for (mw_str rest = mw_buf_str(&printable); rest.size;) {
        int32_t character = mw_utf8_take(&rest);
        if (character == '&' || character == '<' || character == '>' || character == '"')
            mw_buf_printf(out, "&#%d;", (int)character);
        else if (character == 0xFFFE || character == 0xFFFF)
            mw_buf_printf(out, "\\u%x", (unsigned)character);
        else
            mw_utf8_add(out, character);
    }
    mw_buf_free(&printable);
}

static void add_attribute(mw_buf *out, const char *key, const char *value)
{
    mw_buf_printf(out, " %s=\"", key);
    add_line(out, mw_str_of(value));
    mw_buf_add_byte(out, '"');
}

static void add_fault(mw_buf *out, const char *tag, const char *message, const char *lines)
{
    mw_buf_printf(out, "\n      <%s", tag);
    add_attribute(out, "message", message);
    mw_buf_add_byte(out, '>');
    for (size_t size; *lines; lines += size + (lines[size] != '\0')) {
        size = strcspn(lines, "\n");
        add_line(out, (mw_str){lines, size});
        mw_buf_add_byte(out, '\n');
    }
    mw_buf_printf(out, "</%s>\n    ", tag);
}

static void open_case(mw_buf *out, const char *file, const char *name, double seconds)
{
    mw_buf_add_text(out, "    <testcase");
    add_attribute(out, "name", name);
    add_attribute(out, "classname", file);
    add_attribute(out, "file", file);
    mw_buf_printf(out, " time=\"%.3f\">", seconds);
}

static void add_case(mw_buf *out, const char *file, const mw_test_result *result)
{
    mw_arena arena = {0};
    mw_outline details = {.arena = &arena};
    mw_buf lines = {0};
    mw_test_details(result, &details);
    mw_outline_write(&details, &lines);
    open_case(out, file, result->name, result->seconds);
    if (result->verdict == MW_TEST_ERROR)
        add_fault(out, "error", result->error, mw_buf_text(&lines));
    else if (result->verdict == MW_TEST_FAILED)
        add_fault(out, "failure", result->failures.items[0].message, mw_buf_text(&lines));
    mw_buf_add_text(out, "</testcase>\n");
    mw_buf_free(&lines);
    mw_arena_free(&arena);
}

void mw_junit_add_suite(mw_buf *suites, const char *file, const mw_test_report *report, const char *problems)
{
    mw_buf_add_text(suites, "  <testsuite");
    add_attribute(suites, "name", file);
    mw_buf_printf(suites, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n", report ? report->results.count : 1,
                  report ? report->counts[MW_TEST_FAILED] : 0, report ? report->counts[MW_TEST_ERROR] : 1);
    for (size_t i = 0; report && i < report->results.count; i++)
        add_case(suites, file, &report->results.items[i]);
    if (!report) {
        open_case(suites, file, "the mapping can be tested", 0);
        add_fault(suites, "error", "the mapping could not be tested", problems);
        mw_buf_add_text(suites, "</testcase>\n");
    }
    mw_buf_add_text(suites, "  </testsuite>\n");
}

mw_status mw_junit_save(const char *path, mw_str suites, mw_error *error)
{
    mw_arena arena = {0};
    const char *xml = mw_printf(&arena, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n%.*s</testsuites>\n",
                                MW_STR_ARG(suites));
    mw_status status = mw_make_folders(mw_path_folder(&arena, path), error);
    if (status == MW_OK)
        status = mw_file_replace(path, mw_str_of(xml), error);
    mw_arena_free(&arena);
    return status;
}

bool mw_junit_may_replace(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !file.st_size)
        return true;
    mw_buf start = {0};
    mw_error unreadable;
    mw_read_start(path, &start, &unreadable);
    const char *root = mw_buf_text(&start);
    if (strncmp(root, "<?xml", strlen("<?xml")) == 0)
        root = strstr(root, "?>") ? strstr(root, "?>") + strlen("?>") : "";
    bool is_report = strncmp(root + strspn(root, " \t\r\n"), "<testsuite", strlen("<testsuite")) == 0;
    mw_buf_free(&start);
    return is_report;
}
