#include "engine/value/fields/amount.h"

#include "engine/value/dates/scan.h"
#include "engine/value/fields/field.h"

#define TEXT(literal) ((mw_str){literal, sizeof(literal) - 1})

static inline bool take_start(mw_str *text, mw_str start)
{
    if (text->size < start.size || text->data[0] != start.data[0] || memcmp(text->data, start.data, start.size) != 0)
        return false;
    mw_scan_skip(text, start.size);
    return true;
}

static inline bool take_end(mw_str *text, mw_str end)
{
    if (text->size < end.size || text->data[text->size - 1] != end.data[end.size - 1] ||
        memcmp(text->data + text->size - end.size, end.data, end.size) != 0)
        return false;
    text->size -= end.size;
    return true;
}

/* French puts a narrow no-break space before the currency. */
static mw_str without_spaces(mw_str text)
{
    take_start(&text, TEXT("\u202f"));
    take_end(&text, TEXT("\u202f"));
    return mw_field_trim(text);
}

static mw_amount_sign take_sign(mw_str *text)
{
    if (take_start(text, TEXT("-")))
        return MW_MINUS;
    if (take_start(text, TEXT("+")))
        return MW_PLUS;
    if (text->size > 1 && text->data[0] == '(' && take_end(text, TEXT(")")))
        mw_scan_skip(text, 1);
    else if (!take_start(text, TEXT("\u2212")) && !take_end(text, TEXT("-")))
        return MW_NO_SIGN;
    *text = mw_str_trim(*text);
    return MW_OTHER_MINUS;
}

bool mw_amount_split(mw_str text, mw_str currency, mw_amount *amount)
{
    *amount = (mw_amount){.sign = take_sign(&text)};
    mw_str rest = amount->sign && currency.size ? mw_str_trim(text) : text;
    if (currency.size && (take_start(&rest, currency) || take_end(&rest, currency))) {
        amount->currency = currency;
        text = without_spaces(rest);
        amount->sign = amount->sign ? amount->sign : take_sign(&text);
    }
    amount->digits = text;
    return text.size && !mw_is_blank(text.data[0]) && !take_sign(&text);
}

/* $ ¢ £ ¤ ¥, and Unicode's block of currency symbols, which has € and ₹. */
static bool is_symbol(mw_str text)
{
    const unsigned char *at = (const unsigned char *)text.data;
    return (text.size == 1 && (at[0] == '$' || at[0] == '%')) ||
           (text.size == 2 && at[0] == 0xc2 && at[1] >= 0xa2 && at[1] <= 0xa5) ||
           (text.size == 3 && at[0] == 0xe2 && at[1] == 0x82 && at[2] >= 0xa0);
}

/* Letters beside a number are mostly a code, as in INV 731, so only these count. */
static bool is_known(mw_str text)
{
    enum { LONGEST = 4 };
    static const char names[][LONGEST] = {
        "AED", "ARS", "AUD", "BRL", "CAD", "CHF", "CLP", "CNY", "COP", "CZK", "DKK", "EUR", "GBP", "HKD", "HUF", "IDR",
        "ILS", "INR", "JPY", "KRW", "MXN", "MYR", "NGN", "NOK", "NZD", "PLN", "RON", "RUB", "SAR", "SEK", "SGD", "THB",
        "TRY", "TWD", "UAH", "USD", "VND", "ZAR", "kr",  "zł",  "Kč",  "Rs",  "Rp",  "円",  "元",  "฿",   "￥"};
    if (!text.size || text.size > LONGEST)
        return false;
    if (is_symbol(text) || (text.data[text.size - 1] == '$' && text.data[0] >= 'A' && text.data[0] <= 'Z'))
        return true;
    char name[LONGEST] = {0};
    memcpy(name, text.data, text.size);
    bool is_found = false;
    for (size_t i = 0; i < MW_COUNT(names); i++)
        is_found |= memcmp(name, names[i], LONGEST) == 0;
    return is_found;
}

static bool belongs_to_number(char byte)
{
    return mw_is_digit(byte) || byte == '-' || byte == '+' || byte == '(' || byte == ')' || byte == '.' || byte == ',';
}

mw_str mw_amount_find_currency(mw_str text)
{
    take_sign(&text);
    size_t before = 0, after = 0, most = MW_MIN(text.size, (size_t)MW_CURRENCY_SIZE);
    while (before < most && !belongs_to_number(text.data[before]))
        before++;
    while (!before && after < most && !belongs_to_number(text.data[text.size - 1 - after]))
        after++;
    mw_str found = before ? (mw_str){text.data, before} : (mw_str){text.data + text.size - after, after};
    take_end(&found, TEXT("\u2212"));
    found = without_spaces(found);
    return is_known(found) ? found : TEXT("");
}

bool mw_currency_is_valid(mw_str currency)
{
    for (size_t i = 0; i < currency.size; i++) {
        char byte = currency.data[i];
        if (belongs_to_number(byte) && (byte != '.' || !i))
            return false;
    }
    return currency.size && currency.size < MW_CURRENCY_SIZE && without_spaces(currency).size == currency.size;
}
