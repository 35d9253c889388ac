#include "engine/io/delimited/likeness/cell_kind.h"

#include "engine/value/digits.h"

#include <ctype.h>

enum { HEADING_WORDS = 4, FIRST_YEAR = 1900, LAST_YEAR = 2100 };
enum { LONGEST_WORD = 24, LONGEST_FIGURE = 48, CODE_DIGITS = 3, GROUP_DIGITS = 3, DATE_PARTS = 3, YEAR_DIGITS = 4 };

/* Lists of words in lower case, with a space on either side of each. */
static const char null_words[] = " na n/a n.a. null nan none nil - -- --- ? . .. \\n unknown missing ";
static const char spreadsheet_errors[] = " #n/a #div/0! #name? #null! #num! #ref! #value! #nv #wert! ";
static const char month_words[] =
    " jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june "
    "july august september october november december ";
static const char time_words[] = " t z am pm utc gmt bst cet cest est edt cst cdt pst pdt mon tue wed thu fri sat sun ";
static const char money_words[] = " cr dr eur usd gbp chf cad aud jpy inr sek nok dkk pln czk kr r ";
static const char date_headings[] = " date time timestamp buchungstag datum fecha ";
static const char number_headings[] =
    " age amount balance count credit debit id lat latitude lon longitude price qty quantity score total "
    "value year bedrag betrag importe montant saldo valor ";
static const char text_headings[] =
    " address category city comment comments country currency customer desc description details kind label "
    "memo name note notes payee region state status team text title type naam nom nombre omschrijving "
    "verwendungszweck ";
static const char other_headings[] = " account code col column day email field first index item key last month num "
                                     "number phone product ref reference unit url user zip ";
static const char remark_words[] =
    " account confidential copyright created data disclaimer download downloaded end eof export exported extract file "
    "footer footnote footnotes from generated list note notes page period printed record records report row rows sheet "
    "source "
    "sources statement transmission table to trailer updated version iban konto kontonummer kontostand quelle stand "
    "zeitraum "
    "compte ";
/* After one of those, as in "Account number". */
static const char joining_words[] = " of for by on at from as with number no name type date id ";
static const char opening_words[] =
    " confidential copyright created disclaimer downloaded exported extracted footnotes generated printed ";
static const char label_words[] =
    " note notes nota notas source sources fonte fuente quelle bron remark remarks legend key ";
static const char counted_words[] = " row rows record records ";
static const char total_words[] =
    " total totals subtotal sum balance gesamt insgesamt summe saldo endsaldo kontostand totaal totale solde ";
static const char unit_words[] =
    " % $ € £ ° °c °f c f k deg degc degf degrees g kg mg t lb lbs l ml m mm cm km ft in mi s ms sec "
    "min h hr hz v mv a ma w kw kwh mw mwh n pa hpa kpa mbar bar psi ppm ppb rpm m/s km/h mph "
    "w/m2 w/m^2 mg/l m2 m3 eur usd gbp percent years days seconds metres meters units ";

static bool is_among(const char *list, mw_str word)
{
    char spaced[LONGEST_WORD + 2] = " ";
    if (!word.size || word.size > LONGEST_WORD || memchr(word.data, ' ', word.size))
        return false;
    for (size_t i = 0; i < word.size; i++)
        spaced[i + 1] = isascii(word.data[i]) ? (char)tolower(word.data[i]) : word.data[i];
    spaced[word.size + 1] = ' ';
    return memmem(list, strlen(list), spaced, word.size + 2);
}

static bool is_letter(char byte)
{
    return !isascii(byte) || isalpha(byte);
}

/* A capital after a small letter starts another word, as in orderDate. Empty when none is left. */
static mw_str take_word(mw_str *text)
{
    const char *at = text->data, *end = at + text->size;
    while (at < end && !is_letter(*at))
        at++;
    const char *start = at;
    while (at < end && is_letter(*at) && !(at > start && *at >= 'A' && *at <= 'Z' && at[-1] >= 'a' && at[-1] <= 'z'))
        at++;
    *text = (mw_str){at, (size_t)(end - at)};
    return (mw_str){start, (size_t)(at - start)};
}

static bool has_word_among(const char *list, mw_str text, size_t first_words)
{
    for (mw_str word; first_words-- && (word = take_word(&text)).size;)
        if (word.size > 1 && is_among(list, word))
            return true;
    return false;
}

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
        found.has_other_marks |= !is_letter(byte) && !is_one_of(byte, "+-.,/:'()$% ");
    }
    return found;
}

static bool is_currency_sign(mw_str word)
{
    return is_among(" € £ ¥ ₹ \u00a0 \u202f \u00a0€ \u2212 ", word) || is_among(money_words, word);
}

static mw_cell_kind kind_of_figure(mw_str text, digit_groups groups)
{
    bool has_month = false, suits_date = true, suits_number = true;
    for (mw_str word; (suits_date || suits_number) && (word = take_word(&text)).size;) {
        bool is_month = is_among(month_words, word);
        has_month |= is_month;
        suits_date &= is_month || is_among(time_words, word);
        suits_number &= (groups.has_exponent && is_among(" e ", word)) || is_currency_sign(word);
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
    if (!digits && text.size <= strlen("unknown") &&
        is_among(text.data[0] == '#' ? spreadsheet_errors : null_words, text))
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

size_t mw_count_words(mw_str text)
{
    size_t count = 0;
    for (size_t at = 0; at < text.size; at++)
        count += is_letter(text.data[at]) && (!at || text.data[at - 1] == ' ');
    return count;
}

mw_cell_kind mw_kind_below_heading(mw_str text)
{
    return has_word_among(date_headings, text, HEADING_WORDS)     ? MW_CELL_DATE
           : has_word_among(text_headings, text, HEADING_WORDS)   ? MW_CELL_WORDS
           : has_word_among(number_headings, text, HEADING_WORDS) ? MW_CELL_NUMBER
                                                                  : MW_CELL_EMPTY;
}

bool mw_sounds_like_heading(mw_str text)
{
    return mw_count_words(text) <= HEADING_WORDS &&
           (mw_kind_below_heading(text) != MW_CELL_EMPTY || has_word_among(other_headings, text, HEADING_WORDS));
}

/* A name such as Data Corp or Account Manager starts with such a word too. */
bool mw_sounds_like_remark(mw_str text)
{
    mw_str rest = text, first = take_word(&rest), second = take_word(&rest), last = second.size ? second : first;
    for (mw_str word; (word = take_word(&rest)).size;)
        last = word;
    bool starts_so = is_among(remark_words, first),
         has_more = memchr(text.data, ':', text.size) || is_among(joining_words, second);
    return is_among(remark_words, last) || mw_opens_remark(text) ||
           (starts_so && (has_more || mw_count_words(text) > HEADING_WORDS)) ||
           (is_among(remark_words, second) && mw_count_words(text) > 2);
}

bool mw_opens_remark(mw_str text)
{
    mw_str rest = text, first = take_word(&rest);
    bool is_label = rest.size && rest.data[0] == ':',
         starts_with_count = first.data > text.data + (text.data[0] == '(');
    mw_str second = take_word(&rest);
    if (mw_str_holds(text, "©") || is_among(opening_words, first) || is_among(" eof ", text))
        return true;
    if (is_label)
        return is_among(label_words, first) || is_among(remark_words, first);
    return (is_among(" end ", first) && is_among(" of ", second) && has_word_among(remark_words, rest, 2)) ||
           (starts_with_count && mw_is_digit(text.data[text.data[0] == '(']) && is_among(counted_words, first));
}

bool mw_sounds_like_total(mw_str text)
{
    enum { MOST_WORDS = 3 };
    return mw_count_words(text) <= MOST_WORDS && has_word_among(total_words, text, 2);
}

bool mw_sounds_like_unit(mw_str text)
{
    if (text.size < 2)
        return is_among(unit_words, text);
    char first = text.data[0], last = text.data[text.size - 1];
    return (first == '[' && last == ']') || (first == '(' && last == ')') || is_among(unit_words, text);
}
