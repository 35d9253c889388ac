#include "engine/io/headings/cell_kind.h"

#include "engine/io/headings/words.h"
#include "engine/value/numbers/digits.h"

enum { FIRST_YEAR = 1900, LAST_YEAR = 2100 };
enum { LONGEST_FIGURE = 48, CODE_DIGITS = 3, GROUP_DIGITS = 3, DATE_PARTS = 3, YEAR_DIGITS = 4 };

static const char null_words[] = " na n/a n.a. null nan none nil - -- --- ? . .. \\n unknown missing ";
static const char spreadsheet_errors[] = " #n/a #div/0! #name? #null! #num! #ref! #value! #nv #wert! ";
static const char month_words[] =
    " jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june "
    "july august september october november december ";
static const char time_words[] = " t z am pm utc gmt bst cet cest est edt cst cdt pst pdt mon tue wed thu fri sat sun ";
static const char money_words[] = " cr dr eur usd gbp chf cad aud jpy inr sek nok dkk pln czk kr r ";

static bool is_one_of(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

/* How the digits of a cell are parted. */
typedef struct digit_groups {
    size_t count, digits, first_size;
    size_t dashes, points, colons; /* between digits; a slash counts as a dash */
    bool are_thousands;            /* each group after a point has three digits */
    bool has_exponent, has_other_marks;
    bool is_list; /* it has more marks between digits than one number could */
} digit_groups;

static digit_groups find_digit_groups(mw_str text)
{
    digit_groups found = {.are_thousands = true};
    char mark = '\0'; /* the last between digits */
    bool has_fraction = false;
    for (size_t at = 0; at < text.size; at++) {
        size_t start = at;
        while (at < text.size && mw_is_digit(text.data[at]))
            at++;
        if (at > start) {
            found.first_size = found.count++ ? found.first_size : at - start;
            found.digits += at - start;
            found.are_thousands &= !start || text.data[start - 1] != '.' || at - start == GROUP_DIGITS;
            char before = start > 1 && mw_is_digit(text.data[start - 2]) ? text.data[start - 1] : '\0';
            if (is_one_of(before, ".,' ")) {
                bool is_group =
                    at - start == GROUP_DIGITS && found.first_size <= GROUP_DIGITS && (!mark || mark == before);
                found.is_list |= has_fraction || (!is_group && (before == mark || before == ' '));
                has_fraction = !is_group;
                mark = before;
            }
        }
        if (at == text.size)
            break;
        char byte = text.data[at], next = at + 1 < text.size ? text.data[at + 1] : '\0';
        bool is_between = at > start && mw_is_digit(next);
        found.dashes += is_between && (byte == '-' || byte == '/');
        found.points += is_between && byte == '.';
        found.colons += is_between && byte == ':';
        found.has_exponent |= at > start && (byte == 'e' || byte == 'E') && is_one_of(next, "+-0123456789");
        found.has_other_marks |= !mw_is_letter_byte(byte) && !is_one_of(byte, "+-.,/:'()$% ");
    }
    return found;
}

static bool is_currency_sign(mw_str word)
{
    return mw_is_among(" € £ ¥ ₹ \u00a0 \u202f \u00a0€ \u2212 ", word) || mw_is_among(money_words, word);
}

static mw_cell_kind kind_of_figure(mw_str text, digit_groups groups)
{
    bool has_month = false, suits_date = true, suits_number = true;
    for (mw_str word; (suits_date || suits_number) && (word = mw_take_word(&text)).size;) {
        bool is_month = mw_is_among(month_words, word);
        has_month |= is_month;
        suits_date &= is_month || mw_is_among(time_words, word);
        suits_number &= (groups.has_exponent && mw_is_among(" e ", word)) || is_currency_sign(word);
    }
    bool has_dotted_date = groups.points + 1 == DATE_PARTS && groups.count == DATE_PARTS && !groups.are_thousands;
    if (suits_date && (has_month || groups.colons || groups.dashes + 1 >= DATE_PARTS || has_dotted_date ||
                       (groups.dashes && groups.first_size == YEAR_DIGITS)))
        return MW_CELL_DATE;
    return suits_number && !groups.is_list && !groups.dashes && !groups.colons ? MW_CELL_NUMBER : MW_CELL_WORDS;
}

mw_cell_kind mw_cell_kind_of(mw_str text)
{
    if (!text.size)
        return MW_CELL_EMPTY;
    size_t digits = 0;
    while (digits < text.size && mw_is_digit(text.data[digits]))
        digits++;
    if (digits == text.size)
        return MW_CELL_NUMBER;
    digit_groups groups = find_digit_groups(text);
    if ((!groups.count || text.data[0] == '#') && text.size <= strlen("unknown") &&
        mw_is_among(text.data[0] == '#' ? spreadsheet_errors : null_words, text))
        return MW_CELL_NULL;
    bool may_be_figure = groups.count && !groups.has_other_marks && text.size <= LONGEST_FIGURE;
    mw_cell_kind kind = may_be_figure ? kind_of_figure(text, groups) : MW_CELL_WORDS;
    if (kind != MW_CELL_WORDS || memchr(text.data, ' ', text.size))
        return kind;
    bool is_address = memchr(text.data + 1, '@', text.size - 1) || mw_str_holds(text, "://");
    return is_address || groups.digits >= CODE_DIGITS ? MW_CELL_CODE : MW_CELL_WORDS;
}

int mw_small_number(mw_str text)
{
    enum { DECIMAL = 10 };
    int value = text.size && text.size <= YEAR_DIGITS ? 0 : -1;
    for (size_t i = 0; i < text.size && value >= 0; i++)
        value = mw_is_digit(text.data[i]) ? value * DECIMAL + text.data[i] - '0' : -1;
    return value;
}

bool mw_is_year(mw_str text)
{
    int number = mw_small_number(text);
    return number >= FIRST_YEAR && number <= LAST_YEAR;
}
