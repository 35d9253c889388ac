#include "engine/io/formats/database/zone.h"

#include "engine/value/dates/date.h"
#include "engine/value/fields/field.h"

#include <ctype.h>

enum { DECIMAL_BASE = 10, SIXTY = 60, SECONDS_AN_HOUR = 3600 };

bool mw_db_take_offset(mw_str *text, int *seconds)
{
    const char *end = text->data + text->size, *sign = end;
    while (sign > text->data && (isdigit((unsigned char)sign[-1]) || sign[-1] == ':'))
        sign--;
    if (sign == end || sign-- == text->data || (*sign != '+' && *sign != '-') ||
        !memchr(text->data, ':', (size_t)(sign - text->data)))
        return false;
    int total = 0;
    const char *at = sign + 1;
    for (int unit = SECONDS_AN_HOUR; unit && end - at >= 2 && *at != ':' && at[1] != ':'; unit /= SIXTY) {
        total += unit * ((at[0] - '0') * DECIMAL_BASE + at[1] - '0');
        at += 2 + (end - at > 2 && at[2] == ':');
    }
    if (at != end)
        return false;
    *seconds = *sign == '-' ? -total : total;
    *text = mw_str_trim((mw_str){text->data, (size_t)(sign - text->data)});
    return true;
}

mw_str mw_db_in_utc(mw_arena *arena, mw_str text)
{
    mw_str local = text;
    int offset = 0;
    if (!mw_db_take_offset(&local, &offset))
        return text;
    if (!offset)
        return local;
    mw_value time;
    mw_loss loss;
    mw_error ignored;
    const mw_field field = {.datatype.type = MW_DATETIME};
    if (mw_field_read(&field, &(mw_settings){0}, local, arena, &time, NULL, &loss, &ignored) != MW_OK ||
        !mw_date_add(time.date, MW_SECOND, -offset, &time.date))
        return text;
    mw_buf spelt = {0};
    mw_value_write(&time, &spelt);
    return mw_str_of(mw_buf_finish(&spelt, arena));
}
