#include "engine/io/formats/delimited/guess/other_files.h"

/* Files that are not text, for which advice on encodings would mislead. */
static const struct {
    const char *start, *advice;
} other_files[] = {
    {"PK\x03\x04", "a workbook or a zip archive; save the sheet as CSV, or unpack it"},
    {"\xD0\xCF\x11\xE0", "a workbook; save the sheet as CSV"},
    {"PAR1\x15", "a Parquet file; export it as CSV"},
    {"SQLite format 3", "a database; give the source connection=\"sqlite:FILE\" and a table in place of a file"},
};

mw_status mw_refuse_other_file(mw_str text, mw_error *error)
{
    for (size_t i = 0; i < MW_COUNT(other_files); i++) {
        mw_str start = mw_str_of(other_files[i].start);
        if (text.size > start.size && memcmp(text.data, start.data, start.size) == 0)
            return mw_row_error(error, "this is %s", other_files[i].advice);
    }
    return MW_OK;
}
