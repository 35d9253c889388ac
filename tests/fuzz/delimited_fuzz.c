/* Infers ports from any bytes under a few settings, and reads the bytes with them. Beyond not crashing, inferred types
 * must fit every value, and the rows must be the same for any block size. */
#include "engine/io/endpoint/guessed_settings.h"
#include "engine/io/formats/delimited/dialect/scan.h"
#include "engine/io/infer/infer.h"
#include "tests/fuzz/reading.h"

#include <unistd.h>

static void compare_scanners(mw_str text)
{
    const mw_dialect dialect = {.delimiter = {";", 1}, .quote = '"'};
    mw_csv_scan slow = {0}, fast = {0};
    mw_csv_scan_text(MW_SCAN_BYTES, &dialect, text, true, &slow);
    mw_csv_scan_text(mw_best_scanner(), &dialect, text, true, &fast);
    require(slow.size == fast.size && slow.lines == fast.lines);
    require(memcmp(slow.marks.data, fast.marks.data, (text.size / MW_CHUNK_SIZE + 1) * sizeof(mw_csv_marks)) == 0);
    mw_buf_free(&slow.marks);
    mw_buf_free(&fast.marks);
}

/* Only a row's shape may reject it, and never its values. */
static bool is_excused(const char *reason)
{
    return strstr(reason, "field") || strstr(reason, "comment") || strstr(reason, "header");
}

static void choose_settings(mw_document *document, mw_element *source, uint8_t choice)
{
    static const char *const settings[][2] = {{"escape", "\\"}, {"delimiter", "||"},       {"quote", "none"},
                                              {"null", "N"},    {"header", "false"},       {"encoding", "UTF-16"},
                                              {"skip", "1"},    {"missing-fields", "null"}};
    for (size_t i = 0; i < MW_COUNT(settings); i++)
        if (choice >> i & 1)
            mw_set(document, source, settings[i][0], settings[i][1]);
}

/* The first byte picks the settings. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    mw_str text = {(const char *)data + 1, size - 1};
    compare_scanners(text);
    mw_error error;
    int fd = file_holding(text);
    mw_document *document = mw_document_new("m");
    mw_element *source = add_copying_nodes(document, fd);
    choose_settings(document, source, data[0]);
    /* A run may refuse to skip what a guess took for a title, so it must succeed only where titles are ruled out. */
    if (mw_infer_ports(document, source, &(mw_inference){0}, &error) == MW_OK)
        read_twice(document, size, NULL);
    mw_forget_guessed_settings(document, source);
    if (!mw_given(source, "skip"))
        mw_set(document, source, "skip", "0");
    if (mw_infer_ports(document, source, &(mw_inference){0}, &error) == MW_OK)
        require(read_twice(document, size, is_excused));
    mw_document_release(document);
    close(fd);
    return 0;
}
