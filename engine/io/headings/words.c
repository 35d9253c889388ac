#include "engine/io/headings/words.h"

#include "engine/value/numbers/digits.h"

#include <ctype.h>

enum { HEADING_WORDS = 4, LONGEST_WORD = 24 };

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
    "source sources statement table to trailer transmission updated version iban konto kontonummer kontostand quelle "
    "stand zeitraum compte ";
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

bool mw_is_among(const char *list, mw_str word)
{
    char spaced[LONGEST_WORD + 3] = " ";
    if (!word.size || word.size > LONGEST_WORD || memchr(word.data, ' ', word.size))
        return false;
    for (size_t i = 0; i < word.size; i++)
        spaced[i + 1] = isascii(word.data[i]) ? (char)tolower(word.data[i]) : word.data[i];
    spaced[word.size + 1] = ' ';
    return strlen(spaced) == word.size + 2 && strstr(list, spaced);
}

bool mw_is_letter_byte(char byte)
{
    return !isascii(byte) || isalpha(byte);
}

mw_str mw_take_word(mw_str *text)
{
    const char *at = text->data, *end = at + text->size;
    while (at < end && !mw_is_letter_byte(*at))
        at++;
    const char *start = at;
    while (at < end && mw_is_letter_byte(*at) &&
           !(at > start && *at >= 'A' && *at <= 'Z' && at[-1] >= 'a' && at[-1] <= 'z'))
        at++;
    *text = (mw_str){at, (size_t)(end - at)};
    return (mw_str){start, (size_t)(at - start)};
}

static bool has_word_among(const char *list, mw_str text, size_t first_words)
{
    for (mw_str word; first_words-- && (word = mw_take_word(&text)).size;)
        if (word.size > 1 && mw_is_among(list, word))
            return true;
    return false;
}

size_t mw_count_words(mw_str text)
{
    size_t count = 0;
    for (size_t at = 0; at < text.size; at++)
        count += mw_is_letter_byte(text.data[at]) && (!at || text.data[at - 1] == ' ');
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
    mw_str rest = text, first = mw_take_word(&rest), second = mw_take_word(&rest), last = second.size ? second : first;
    for (mw_str word; (word = mw_take_word(&rest)).size;)
        last = word;
    bool starts_so = mw_is_among(remark_words, first),
         has_more = memchr(text.data, ':', text.size) || mw_is_among(joining_words, second);
    return mw_is_among(remark_words, last) || mw_opens_remark(text) ||
           (starts_so && (has_more || mw_count_words(text) > HEADING_WORDS)) ||
           (mw_is_among(remark_words, second) && mw_count_words(text) > 2);
}

bool mw_opens_remark(mw_str text)
{
    mw_str rest = text, first = mw_take_word(&rest);
    bool is_label = rest.size && rest.data[0] == ':',
         starts_with_count = first.data > text.data + (text.data[0] == '(');
    mw_str second = mw_take_word(&rest);
    if (mw_str_holds(text, "©") || mw_is_among(opening_words, first) || mw_is_among(" eof ", text))
        return true;
    if (is_label)
        return mw_is_among(label_words, first) || mw_is_among(remark_words, first);
    return (mw_is_among(" end ", first) && mw_is_among(" of ", second) && has_word_among(remark_words, rest, 2)) ||
           (starts_with_count && mw_is_digit(text.data[text.data[0] == '(']) && mw_is_among(counted_words, first));
}

bool mw_sounds_like_total(mw_str text)
{
    enum { MOST_WORDS = 3 };
    return mw_count_words(text) <= MOST_WORDS && has_word_among(total_words, text, 2);
}

bool mw_sounds_like_unit(mw_str text)
{
    if (text.size < 2)
        return mw_is_among(unit_words, text);
    char first = text.data[0], last = text.data[text.size - 1];
    return (first == '[' && last == ']') || (first == '(' && last == ')') || mw_is_among(unit_words, text);
}
