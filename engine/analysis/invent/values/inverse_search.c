/* Working back through the functions that find and replace plain text. */
#include "engine/analysis/invent/values/guesser.h"
#include "engine/analysis/invent/values/text_edits.h"
#include "engine/expr/functions/letters.h"

enum { TEXT, SOUGHT, START, OCCURRENCE };

static const mw_str nothing = {"", 0};

/* The same length, with other characters wherever `sought` stood. */
static mw_str hidden(mw_arena *arena, mw_str text, mw_str sought)
{
    const char *filler = "x0yz";
    while (filler[1] && mw_set_holds(sought, *filler, true))
        filler++;
    return mw_text_replaced(arena, text, sought, mw_text_repeated(arena, (mw_str){filler, 1}, mw_utf8_length(sought)));
}

/* The occurrences that the search meets first stand between where it starts and `place`. */
static void offer_with_match_at(const mw_guesser *guesser, mw_str sought, size_t place)
{
    enum { MOST_OCCURRENCES = 50 };
    mw_arena *arena = guesser->arena;
    int64_t start = mw_whole_operand(guesser, START, 1), nth = mw_whole_operand(guesser, OCCURRENCE, 1);
    size_t others = (size_t)MW_MIN(MW_MAX(nth, 1) - 1, (int64_t)MOST_OCCURRENCES), size = mw_utf8_length(sought);
    mw_str present = mw_present_text(guesser), text = hidden(arena, present, sought);
    if (start < 0) {
        text = mw_text_overwritten(arena, text, 0, mw_utf8_prefix(present, place));
        for (size_t i = 0; i <= others; i++)
            text = mw_text_overwritten(arena, text, place + i * (size + 1), sought);
        size_t needed = place + others * (size + 1) + (size_t)-start;
        mw_offer_text(guesser, mw_text_resized(arena, text, MW_MAX(needed, mw_utf8_length(text))));
        return;
    }
    size_t from = MW_MIN((size_t)MW_MAX(start, 1) - 1, place), stride = MW_MAX((place - from) / (others + 1), size);
    text = mw_text_joined(arena, mw_utf8_prefix(present, from), mw_text_from(mw_utf8_prefix(text, place), from),
                          mw_text_from(present, place));
    text = mw_text_overwritten(arena, text, place, sought);
    for (size_t i = 1; i <= others && i * stride <= place; i++)
        text = mw_text_overwritten(arena, text, place - i * stride, sought);
    mw_offer_text(guesser, text);
}

static void instr_text(const mw_guesser *guesser, int64_t position)
{
    mw_arena *arena = guesser->arena;
    mw_str sought = mw_text_operand(guesser, SOUGHT, "A"), present = mw_present_text(guesser);
    if (position < 1) {
        mw_offer_text(guesser, hidden(arena, present.size ? present : sought, sought));
        mw_offer_text(guesser, mw_text_replaced(arena, present, sought, nothing));
    } else if (position <= MW_LONGEST_GUESS) {
        offer_with_match_at(guesser, sought, (size_t)position - 1);
        mw_str head = mw_text_resized(arena, present, (size_t)position - 1);
        mw_offer_text(guesser, mw_text_joined(arena, head, sought, mw_text_from(present, (size_t)position - 1)));
        /* Any place may do, as for INSTR(...) > 0, while the first is too early for a later start or occurrence. */
        int64_t nth = MW_MIN(MW_MAX(mw_whole_operand(guesser, OCCURRENCE, 1), 1), (int64_t)MW_LONGEST_GUESS);
        size_t earliest = (size_t)MW_MAX(mw_whole_operand(guesser, START, 1), 1) - 1;
        size_t roomy = MW_MAX(earliest + (size_t)nth * (mw_utf8_length(sought) + 1) - 1, mw_utf8_length(present) / 2);
        if (roomy >= (size_t)position && roomy < MW_LONGEST_GUESS)
            offer_with_match_at(guesser, sought, roomy);
    }
}

/* INSTR('EUR,GBP,USD', code) tests for a member of a list, so whole words come first. */
static void instr_sought(const mw_guesser *guesser, int64_t position)
{
    mw_str present = mw_present_text(guesser);
    if (position < 1) {
        mw_offer_neighbours(guesser, mw_string(present));
        mw_offer_text(guesser, mw_text_repeated(guesser->arena, mw_str_of("Z"), MW_MAX(mw_utf8_length(present), 1U)));
        mw_offer_text(guesser, mw_str_of("?"));
        return;
    }
    mw_str rest = mw_text_from(mw_text_operand(guesser, TEXT, ""), (size_t)position - 1), word = {rest.data, 0};
    while (word.size < rest.size && (!word.size || !strchr(",;|/ ", rest.data[word.size])))
        word.size++;
    mw_offer_text(guesser, word);
    /* With the delimiter after it, for INSTR(',A,B,', ',' || code || ','). */
    mw_offer_text(guesser, mw_utf8_prefix(rest, mw_utf8_length(word) + 1));
    mw_offer_text(guesser, mw_utf8_prefix(rest, MW_MAX(mw_utf8_length(present), 1U)));
    mw_offer_text(guesser, mw_utf8_prefix(rest, 1));
}

static void instr(const mw_guesser *guesser)
{
    int64_t position = mw_nearest_whole(&guesser->wanted);
    if (guesser->index == TEXT)
        instr_text(guesser, position);
    else if (guesser->index == SOUGHT)
        instr_sought(guesser, position);
    else if (position < 1)
        mw_offer(guesser, mw_integer((int64_t)mw_utf8_length(mw_text_operand(guesser, TEXT, "")) + 1));
    else if (guesser->index == START)
        mw_offer(guesser, mw_integer(position));
    for (int64_t small = 1; small <= MW_MOST_GUESSES && guesser->index >= START; small++)
        mw_offer(guesser, mw_integer(small));
}

static void accept_instr(const mw_guesser *guesser)
{
    if (guesser->index == OCCURRENCE)
        mw_offer(guesser, mw_integer(1));
}

/* The text as it is wanted, and then with something to replace in it. */
static void offer_unreplaced(const mw_guesser *guesser, mw_str old, mw_str replacement)
{
    mw_arena *arena = guesser->arena;
    mw_str wanted = guesser->wanted.text;
    if (guesser->index != 1)
        return;
    mw_offer_text(guesser, wanted);
    if (replacement.size) {
        mw_offer_text(guesser, mw_text_replaced(arena, wanted, replacement, old));
        return;
    }
    size_t had = mw_utf8_length(mw_present_text(guesser)), has = mw_utf8_length(wanted);
    if (had > has)
        mw_offer_text(guesser, mw_text_joined(arena, wanted, mw_text_repeated(arena, old, had - has), nothing));
    mw_offer_text(guesser, mw_text_joined(arena, mw_utf8_prefix(wanted, has / 2), old, mw_text_from(wanted, has / 2)));
    /* What is wanted may itself hold what is deleted, when only its length matters. */
    mw_offer_text(guesser, hidden(arena, wanted, old));
}

/* The wanted text, with each present character that the call deletes back in its place, as the $ of $120. */
static mw_str with_deleted_characters(const mw_guesser *guesser, mw_str set)
{
    mw_buf out = {0};
    mw_str wanted = guesser->wanted.text;
    for (mw_str present = mw_present_text(guesser); present.size;) {
        int32_t character = mw_utf8_take(&present);
        if (mw_set_holds(set, character, false))
            mw_utf8_add(&out, character);
        else if (wanted.size)
            mw_utf8_add(&out, mw_utf8_take(&wanted));
    }
    mw_str merged = mw_text_joined(guesser->arena, mw_buf_str(&out), wanted, nothing);
    mw_buf_free(&out);
    return merged;
}

static void replace_characters(const mw_guesser *guesser)
{
    if (guesser->index == 1 && !mw_text_operand(guesser, 3, "").size)
        mw_offer_text(guesser, with_deleted_characters(guesser, mw_text_operand(guesser, 2, "")));
    offer_unreplaced(guesser, mw_utf8_prefix(mw_text_operand(guesser, 2, ""), 1),
                     mw_utf8_prefix(mw_text_operand(guesser, 3, ""), 1));
}

static void replace_strings(const mw_guesser *guesser)
{
    offer_unreplaced(guesser, mw_text_operand(guesser, 2, ""), mw_text_operand(guesser, guesser->count - 1, ""));
}

const mw_inverse mw_search_inverses[] = {
    {.name = "INSTR", .guess = instr, .accept = accept_instr},
    {.name = "REPLACECHR", .guess = replace_characters},
    {.name = "REPLACESTR", .guess = replace_strings},
    {0},
};
