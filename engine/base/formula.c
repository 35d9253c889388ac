#include "engine/base/formula.h"

#define DIGITS "0123456789"
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LETTERS CAPITALS "abcdefghijklmnopqrstuvwxyz"

enum { MOST_COLUMN_LETTERS = 3 };

static bool starts_with_any(mw_str text, const char *bytes)
{
    return text.size && text.data[0] && strchr(bytes, text.data[0]);
}

static bool take_one(mw_str *text, const char *bytes)
{
    if (!starts_with_any(*text, bytes))
        return false;
    *text = (mw_str){text->data + 1, text->size - 1};
    return true;
}

static size_t take_all(mw_str *text, const char *bytes)
{
    size_t count = 0;
    while (take_one(text, bytes))
        count++;
    return count;
}

/* SUM(, cmd| or Sheet1!A1. A blank before the bracket is prose, but for SUM ( at the start and link (" anywhere. */
static bool reaches_out(mw_str text)
{
    mw_str start = text;
    if (take_all(&start, CAPITALS) > 1 && take_all(&start, " ") && take_one(&start, "("))
        return true;
    while (text.size) {
        if (take_all(&text, LETTERS)) {
            take_all(&text, DIGITS "_.");
            if (starts_with_any(text, "(|") || (take_all(&text, " ") && take_one(&text, "(") && take_one(&text, "\"")))
                return true;
        } else if (take_one(&text, "!")) {
            if (starts_with_any(text, LETTERS DIGITS "$'"))
                return true;
        } else {
            text = (mw_str){text.data + 1, text.size - 1};
        }
    }
    return false;
}

static bool reads_cell(mw_str text)
{
    take_one(&text, "$");
    size_t letters = take_all(&text, LETTERS);
    take_one(&text, "$");
    if (!letters || letters > MOST_COLUMN_LETTERS || !take_all(&text, DIGITS))
        return false;
    take_all(&text, " ");
    return !text.size || starts_with_any(text, "-+*/^&:)");
}

static bool take_operand(mw_str *text)
{
    if (!take_one(text, "\"")) {
        take_one(text, ".");
        return starts_with_any(*text, DIGITS) && take_all(text, DIGITS "-./() ");
    }
    const char *end = memchr(text->data, '"', text->size);
    if (!end)
        return false;
    *text = (mw_str){end + 1, text->size - (size_t)(end + 1 - text->data)};
    take_all(text, " ");
    return true;
}

static bool is_arithmetic(mw_str text)
{
    if (!take_operand(&text) || !take_one(&text, "+*^&"))
        return false;
    take_all(&text, " ");
    return starts_with_any(text, DIGITS LETTERS "-$(\".");
}

bool mw_looks_like_formula(mw_str text)
{
    take_all(&text, " \t\r\n");
    if (take_one(&text, "@"))
        return reaches_out(text);
    if (!take_one(&text, "+-"))
        return starts_with_any(text, "=");
    if (reaches_out(text))
        return true;
    take_all(&text, "-+( ");
    return reads_cell(text) || is_arithmetic(text);
}
