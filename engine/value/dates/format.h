/* Date formats such as DD-MON-YY, compiled once. */
#pragma once

#include "engine/value/value.h"

#define MW_DEFAULT_DATE_FORMAT "MM/DD/YYYY HH24:MI:SS.US"

enum { MW_MAX_DATE_FORMAT_SIZE = 1000 };

typedef struct mw_date_format mw_date_format;

/* NULL, with the reason in `error`, when the text is no format. */
const mw_date_format *mw_date_format_compile(mw_arena *arena, mw_str text, mw_error *error);
const char *mw_date_format_text(const mw_date_format *format);
bool mw_date_format_has_time(const mw_date_format *format);

/* Whether it writes whole every value of the type that `other` reads. With no `other`, that is every value. */
bool mw_date_format_holds(const mw_date_format *format, const mw_date_format *other, mw_type type);

/* The date without the parts that the format leaves out. With no century it has the one that a reader would give
 * it in this `year`, and with no year it keeps its own. */
mw_date mw_date_as_formatted(mw_date date, const mw_date_format *format, int year);

void mw_date_write(mw_buf *out, mw_date date, const mw_date_format *format);
/* `year` is the current one, for YY and RR. MW_ROW_ERROR when the text does not fit or the date is impossible.
 * `error` may be NULL, which saves making the message. */
mw_status mw_date_read(mw_str text, const mw_date_format *format, int year, mw_date *date, mw_error *error);
/* As mw_date_read, for the mapping's own format: the text may end before the time, or before its fraction. */
mw_status mw_date_read_loosely(mw_str text, const mw_date_format *format, int year, mw_date *date, mw_error *error);
/* MW_ROW_ERROR when no text could be read with the format. */
mw_status mw_date_format_check_readable(const mw_date_format *format, mw_error *error);

/* As mw_date_write, with the text in `arena`. */
mw_str mw_date_text(mw_arena *arena, mw_date date, const mw_date_format *format);
