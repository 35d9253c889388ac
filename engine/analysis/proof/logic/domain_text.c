/* The domains of strings and binary values. A list that ignores letter case matches spellings that lie scattered among
 * the other constants, so each gap also gets a spelling of each such item that it has. */
#include "engine/analysis/proof/logic/domain.h"

#include "engine/expr/functions/letters.h"

#include <stdlib.h>

enum { LAST_CHARACTER = 0x10FFFF, LAST_BYTE = 0xFF, BEFORE_SURROGATES = 0xD7FF, AFTER_SURROGATES = 0xE000 };
/* A few letters have a third form, such as the final sigma. The Angstrom sign is the last of those. */
enum { LAST_THIRD_FORM = 0x212B, NO_CHARACTER = LAST_CHARACTER + 1 };
enum { SPELLING_COST = 200, LETTER_COST = 20 };

typedef MW_VEC(int32_t) characters;

int mw_order_caseless(const void *a, const void *b)
{
    return mw_compare_caseless(*(const mw_str *)a, *(const mw_str *)b);
}

static mw_value finish_text(const mw_domain *domain, mw_buf *text)
{
    size_t size = text->size;
    mw_value value = mw_string((mw_str){mw_buf_finish(text, domain->arena), size});
    value.type = domain->type.type;
    return value;
}

/* Pairs of a third form and its caseless one. */
static characters find_third_forms(mw_arena *arena)
{
    characters pairs = {0};
    for (int32_t each = MW_FIRST_NON_ASCII; each <= LAST_THIRD_FORM; each++) {
        int32_t caseless = mw_caseless(each);
        if (each != caseless && each != mw_upper(caseless)) {
            MW_PUSH(arena, &pairs, each);
            MW_PUSH(arena, &pairs, caseless);
        }
    }
    return pairs;
}

static int32_t least_form_above(const characters *third_forms, int32_t letter, int32_t floor)
{
    int32_t caseless = mw_caseless(letter), upper = mw_upper(caseless);
    int32_t least = caseless > floor ? caseless : NO_CHARACTER;
    if (upper > floor && mw_caseless(upper) == caseless)
        least = MW_MIN(least, upper);
    for (size_t i = 0; i < third_forms->count; i += 2)
        if (third_forms->items[i + 1] == caseless && third_forms->items[i] > floor)
            least = MW_MIN(least, third_forms->items[i]);
    return least;
}

/* The least spelling of `item` above `low`: as much of `low` as can be kept, a greater form, then the least forms. */
static bool next_spelling(const mw_domain *domain, const characters *third_forms, mw_str item, mw_str low,
                          mw_value *spelling)
{
    mw_str kept = {0}, rest = {0}, unread = low;
    int32_t raised = NO_CHARACTER;
    for (bool is_level = true; is_level && item.size;) {
        size_t shared = low.size - unread.size;
        int32_t letter = mw_utf8_take(&item), floor = unread.size ? mw_utf8_take(&unread) : -1;
        int32_t form = least_form_above(third_forms, letter, floor);
        if (form != NO_CHARACTER) {
            kept = (mw_str){low.data, shared};
            raised = form;
            rest = item;
        }
        is_level = floor >= 0 && mw_caseless(floor) == mw_caseless(letter);
    }
    if (raised == NO_CHARACTER)
        return false;
    mw_buf text = {0};
    mw_buf_add_str(&text, kept);
    mw_utf8_add(&text, raised);
    while (rest.size)
        mw_utf8_add(&text, least_form_above(third_forms, mw_utf8_take(&rest), -1));
    *spelling = finish_text(domain, &text);
    return true;
}

static size_t first_mark_from(const mw_domain *domain, size_t count, mw_str text)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (mw_str_compare(domain->marks.items[middle].value.text, text) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void mark_spellings(mw_domain *domain)
{
    qsort(domain->caseless.items, domain->caseless.count, sizeof(mw_str), mw_order_caseless);
    mw_domain_sort(domain);
    size_t count = domain->marks.count;
    characters third_forms = find_third_forms(domain->arena);
    *domain->budget -= LAST_THIRD_FORM;
    MW_EACH (item, &domain->caseless) {
        mw_value spelling;
        for (mw_str low = mw_str_of("");
             *domain->budget > 0 && next_spelling(domain, &third_forms, *item, low, &spelling);) {
            *domain->budget -= SPELLING_COST + LETTER_COST * (int64_t)item->size;
            mw_domain_mark(domain,
                           (mw_point){.value = spelling, .rank = mw_is_ascii(spelling.text) ? MW_NEARBY : MW_ODD});
            size_t next = first_mark_from(domain, count, spelling.text);
            if (next == count)
                break;
            low = domain->marks.items[next].value.text;
        }
    }
}

static void mark_text(mw_domain *domain, const mw_cuts *cuts)
{
    MW_EACH (cut, cuts) {
        mw_domain_mark_cut(domain, cut, cut->value);
        if (cut->ignores_case)
            MW_PUSH(domain->arena, &domain->caseless, cut->value.text);
    }
    if (domain->caseless.count)
        mark_spellings(domain);
}

static size_t length_of(const mw_domain *domain, mw_str text)
{
    return domain->type.type == MW_BINARY ? text.size : mw_utf8_length(text);
}

static bool holds_text(const mw_domain *domain, mw_value *value)
{
    value->type = domain->type.type;
    return !domain->type.precision || length_of(domain, value->text) <= domain->type.precision;
}

static bool offer_text(const mw_domain *domain, mw_gap gap, mw_str text, mw_example_rank rank, mw_point *point)
{
    return mw_domain_offer(domain, gap, (mw_point){.value = mw_string(text), .rank = rank}, point) &&
           !(domain->caseless.count &&
             bsearch(&text, domain->caseless.items, domain->caseless.count, sizeof text, mw_order_caseless));
}

static mw_value with_suffix(const mw_domain *domain, mw_str text, char suffix)
{
    mw_buf longer = {0};
    mw_buf_add_str(&longer, text);
    mw_buf_add_byte(&longer, suffix);
    return finish_text(domain, &longer);
}

/* Takes the last character, or byte, off text that is not empty. */
static int32_t take_last(bool is_binary, mw_str *text)
{
    size_t end = text->size--;
    if (is_binary)
        return (unsigned char)text->data[text->size];
    while (text->size && !mw_starts_character(text->data[text->size]))
        text->size--;
    return mw_utf8_take(&(mw_str){text->data + text->size, end - text->size});
}

/* Moves on to the very next value of the type; false after the last. */
static bool advance(const mw_domain *domain, mw_value *value)
{
    size_t most = domain->type.precision;
    if (!most || length_of(domain, value->text) < most) {
        *value = with_suffix(domain, value->text, '\0');
        return true;
    }
    bool is_binary = domain->type.type == MW_BINARY;
    mw_str kept = is_binary ? (mw_str){value->text.data, most} : mw_utf8_prefix(value->text, most);
    while (kept.size) {
        int32_t last = take_last(is_binary, &kept);
        if (last == (is_binary ? LAST_BYTE : LAST_CHARACTER))
            continue;
        mw_buf next = {0};
        mw_buf_add_str(&next, kept);
        if (is_binary)
            mw_buf_add_byte(&next, (char)(last + 1));
        else
            mw_utf8_add(&next, last == BEFORE_SURROGATES ? AFTER_SURROGATES : last + 1);
        *value = finish_text(domain, &next);
        return true;
    }
    return false;
}

static bool pick_text(const mw_domain *domain, mw_gap gap, mw_point *point)
{
    if (offer_text(domain, gap, mw_str_of("other"), MW_ROUND, point))
        return true;
    for (const char *letter = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"; *letter; letter++)
        if (offer_text(domain, gap, (mw_str){letter, 1}, MW_NEARBY, point))
            return true;
    mw_value next = gap.low ? *gap.low : mw_value_initial(domain->type.type);
    for (const char *suffix = "A0 "; *suffix; suffix++)
        if (offer_text(domain, gap, with_suffix(domain, next.text, *suffix).text, MW_NEARBY, point))
            return true;
    do {
        if (offer_text(domain, gap, next.text, MW_ODD, point))
            return true;
    } while (advance(domain, &next) && mw_gap_contains(gap, &next));
    return false;
}

const mw_domain_family mw_text_domain = {.mark = mark_text, .holds = holds_text, .pick = pick_text};
