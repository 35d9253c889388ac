#include "engine/io/formats/xlsx/writing/workbook.h"

#include "engine/base/file.h"
#include "engine/io/formats/xlsx/writing/verify.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>
#include <xlsxwriter.h>

/* The start of 2000, so that the same rows give the same bytes. */
enum { CREATED = 946684800 };
/* More than any part takes apart from rows. */
enum { ROOM_FOR_BOOK = 32 << 10, ROOM_FOR_SHEET = 2 << 10, ROOM_FOR_COLUMN = 80 };
enum { COPY_STEP = 256 << 10 };

struct mw_xlsx_out_book {
    mw_arena arena;
    lxw_workbook *book; /* NULL once it is closed */
    int fd;
    const char *path; /* of `fd` */
    MW_VEC(mw_xlsx_out_sheet *) sheets;
    uint64_t room; /* for all but the rows */
};

mw_status mw_xlsx_out_book_new(mw_xlsx_out_book **book, mw_error *error)
{
    mw_xlsx_out_book *self = *book = mw_calloc(1, sizeof *self);
    self->room = ROOM_FOR_BOOK;
    if ((self->fd = mw_open_nameless(mw_temporary_folder())) < 0)
        return mw_xlsx_fail_temporary(error);
    self->path = mw_printf(&self->arena, "/proc/self/fd/%d", self->fd);
    if (access(self->path, W_OK) != 0)
        return mw_fail_errno(error, "cannot write a workbook without /proc");
    lxw_workbook_options options = {.constant_memory = true, .tmpdir = mw_strdup(&self->arena, mw_temporary_folder())};
    self->book = workbook_new_opt(self->path, &options);
    if (!self->book || workbook_set_properties(self->book, &(lxw_doc_properties){.created = CREATED}))
        mw_out_of_memory();
    return MW_OK;
}

mw_xlsx_out_sheet *mw_xlsx_out_book_add_sheet(mw_xlsx_out_book *book, const mw_xlsx_target *t, mw_error *error)
{
    mw_xlsx_out_sheet *sheet = mw_xlsx_out_sheet_new(book->book, t, error);
    if (sheet)
        MW_PUSH(&book->arena, &book->sheets, sheet);
    book->room += ROOM_FOR_SHEET + ROOM_FOR_COLUMN * t->column_count;
    return sheet;
}

/* The library copies each sheet's rows once more before it compresses them, with two more files open. It would print if
 * it could not, so both are tried first. It empties the file as it opens it, which gives the room back. */
static mw_status check_room(const mw_xlsx_out_book *self, uint64_t size, mw_error *error)
{
    int first = dup(self->fd), second = first < 0 ? -1 : dup(first);
    int failure = second < 0 ? errno : posix_fallocate(self->fd, 0, (off_t)size);
    if (first >= 0)
        close(first);
    if (second >= 0)
        close(second);
    errno = failure;
    return failure ? mw_xlsx_fail_temporary(error) : MW_OK;
}

static void free_sheets(mw_xlsx_out_book *self, bool is_saved)
{
    MW_EACH (sheet, &self->sheets)
        mw_xlsx_out_sheet_free(*sheet, is_saved);
    self->sheets.count = 0;
}

/* In the C locale, as the library spells the columns' widths with printf. */
static mw_status close_book(mw_xlsx_out_book *self, mw_error *error)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        mw_out_of_memory();
    free_sheets(self, true);
    locale_t before = uselocale(plain);
    lxw_error result = workbook_close(self->book);
    uselocale(before);
    freelocale(plain);
    self->book = NULL;
    return result ? mw_fail(error, "cannot build the workbook in %s: %s", mw_temporary_folder(), lxw_strerror(result))
                  : MW_OK;
}

static mw_status copy_out(mw_xlsx_out_book *self, mw_outflow *outflow, mw_error *error)
{
    char *bytes = mw_alloc(&self->arena, COPY_STEP);
    ssize_t got;
    for (off_t at = 0; (got = pread(self->fd, bytes, COPY_STEP, at)) > 0; at += got)
        MW_TRY(mw_outflow_write(outflow, (mw_str){bytes, (size_t)got}, error));
    return got < 0 ? mw_fail_errno(error, "cannot read a temporary file in %s", mw_temporary_folder()) : MW_OK;
}

static mw_status finish(mw_xlsx_out_book *book, mw_error *error)
{
    size_t count = book->sheets.count;
    uint64_t *sizes = MW_NEW_ARRAY(&book->arena, uint64_t, count), largest = 0, total = book->room;
    for (size_t i = 0; i < count; i++) {
        MW_TRY(mw_xlsx_out_sheet_end(book->sheets.items[i], &sizes[i], error));
        largest = MW_MAX(largest, sizes[i]);
        total += sizes[i];
    }
    MW_TRY(check_room(book, book->room + largest, error));
    book->book->options.use_zip64 = total >= UINT32_MAX; /* only then, as older programs cannot open it */
    MW_TRY(close_book(book, error));
    if (!mw_xlsx_is_whole(book->path, sizes, count))
        return mw_fail_with(error, &(mw_fault){.code = MW_SYSTEM_ERROR},
                            "a part of the workbook was lost in %s, as when a disk fills; set TMPDIR to a folder with "
                            "room",
                            mw_temporary_folder());
    return MW_OK;
}

mw_status mw_xlsx_out_book_save(mw_xlsx_out_book *book, mw_outflow *outflow, mw_error *error)
{
    MW_TRY(finish(book, error));
    return copy_out(book, outflow, error);
}

mw_status mw_xlsx_out_book_bytes(mw_xlsx_out_book *book, mw_buf *out, mw_error *error)
{
    MW_TRY(finish(book, error));
    return mw_file_read(book->path, MW_MAX_TEXT_SIZE, out, error);
}

void mw_xlsx_out_book_free(mw_xlsx_out_book *book)
{
    if (!book)
        return;
    free_sheets(book, false);
    lxw_workbook_free(book->book);
    if (book->fd >= 0)
        close(book->fd);
    mw_arena_free(&book->arena);
    free(book);
}
