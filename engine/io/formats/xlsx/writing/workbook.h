/* A workbook in the making. libxlsxwriter builds it in a temporary file with no name, from which it is copied once it
 * has been found whole. For one thread at a time, with all its sheets. */
#pragma once

#include "engine/io/files/outflow.h"
#include "engine/io/formats/xlsx/writing/sheet.h"

typedef struct mw_xlsx_out_book mw_xlsx_out_book;

/* Sets `book` even when it fails. */
mw_status mw_xlsx_out_book_new(mw_xlsx_out_book **book, mw_error *error);
/* After those that it has. The workbook owns it. NULL, with the reason in `error`, when it cannot. */
mw_xlsx_out_sheet *mw_xlsx_out_book_add_sheet(mw_xlsx_out_book *book, const mw_xlsx_target *t, mw_error *error);
/* Once, after every sheet's last row. It frees the sheets. */
mw_status mw_xlsx_out_book_save(mw_xlsx_out_book *book, mw_outflow *outflow, mw_error *error);
/* Instead of that, for a small one. */
mw_status mw_xlsx_out_book_bytes(mw_xlsx_out_book *book, mw_buf *out, mw_error *error);
void mw_xlsx_out_book_free(mw_xlsx_out_book *book);
