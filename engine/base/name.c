#include "engine/base/name.h"

#include "engine/base/utf8.h"

#include <utf8proc.h>

enum { LONGEST_COMPARED = 96 };

struct mw_name_entry {
    const char *name;
    uint32_t number, hash;
};

bool mw_name_starts_with(int32_t character)
{
    if (character < 0x80)
        return character == '_' || ((character | 0x20) >= 'a' && (character | 0x20) <= 'z');
    utf8proc_category_t category = utf8proc_category(character);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

bool mw_name_continues_with(int32_t character)
{
    if (character < 0x80)
        return mw_name_starts_with(character) || (character >= '0' && character <= '9') || character == '$' ||
               character == '#' || character == '@';
    /* Letters, the marks that many scripts spell with, and digits. */
    utf8proc_category_t category = utf8proc_category(character);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND;
}

bool mw_name_is_valid(const char *name)
{
    mw_str rest = mw_str_of(name);
    if (!rest.size || !mw_name_starts_with(mw_utf8_take(&rest)))
        return false;
    while (rest.size)
        if (!mw_name_continues_with(mw_utf8_take(&rest)))
            return false;
    return true;
}

static inline int32_t take_folded(mw_str *text)
{
    unsigned char first = (unsigned char)text->data[0];
    if (first < 0x80) {
        *text = (mw_str){text->data + 1, text->size - 1};
        return first >= 'A' && first <= 'Z' ? first | 0x20 : first;
    }
    int32_t character = mw_utf8_take(text);
    return character == MW_BAD_CHARACTER ? -first : utf8proc_tolower(utf8proc_toupper(character));
}

bool mw_name_equal_str(mw_str a, mw_str b)
{
    while (a.size && b.size)
        if (take_folded(&a) != take_folded(&b))
            return false;
    return a.size == b.size;
}

bool mw_name_equal(const char *a, const char *b)
{
    for (; *a && *a == *b && !(*a & 0x80); a++) /* names in one list often start alike */
        b++;
    if (!*a || !*b)
        return *a == *b;
    if (!((a[0] | b[0]) & 0x80) && (a[0] | 0x20) != (b[0] | 0x20))
        return false;
    return mw_name_equal_str(mw_str_of(a), mw_str_of(b));
}

uint64_t mw_name_hash(mw_str name)
{
    uint64_t hash = 0;
    while (name.size)
        hash = (hash + (uint32_t)take_folded(&name)) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

char *mw_name_from_text(mw_arena *arena, mw_str text)
{
    mw_buf name = {0};
    while (text.size) {
        int32_t character = mw_utf8_take(&text);
        bool fits = mw_name_continues_with(character);
        if (fits && !name.size && !mw_name_starts_with(character)) {
            mw_buf_add_byte(&name, '_');
        }
        mw_utf8_add(&name, fits ? character : '_');
    }
    if (!name.size)
        mw_buf_add_byte(&name, '_');
    return mw_buf_finish(&name, arena);
}

static bool starts_with(mw_str name, mw_str start)
{
    while (name.size && start.size)
        if (take_folded(&name) != take_folded(&start))
            return false;
    return !start.size;
}

const char *mw_name_unique(mw_arena *arena, const char *wanted, const mw_strings *taken)
{
    mw_arena scratch = {0};
    mw_name_index variants = {0}; /* the taken names that `wanted` starts */
    size_t unused;
    MW_EACH (other, taken)
        if (starts_with(mw_str_of(*other), mw_str_of(wanted)))
            mw_name_index_add(&scratch, &variants, *other, 0);
    const char *name = wanted;
    for (unsigned number = 2; mw_name_index_find(&variants, mw_str_of(name), &unused); number++)
        name = mw_printf(&scratch, "%s%u", wanted, number);
    name = name == wanted ? wanted : mw_strdup(arena, name);
    mw_arena_free(&scratch);
    return name;
}

static size_t fold(const char *name, int32_t *characters)
{
    size_t count = 0;
    for (mw_str rest = mw_str_of(name); rest.size && count < LONGEST_COMPARED;)
        characters[count++] = take_folded(&rest);
    return count;
}

/* Insertions, deletions, substitutions and swaps of neighbours. Any number above `most` stands for all such. */
static size_t edit_distance(const int32_t *a, size_t a_count, const int32_t *b, size_t b_count, size_t most)
{
    uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a_count; i++) {
        size_t least_in_row = SIZE_MAX;
        for (size_t j = 0; j <= b_count; j++) {
            size_t least = i + j;
            if (i && j) {
                least = MW_MIN(cost[i - 1][j], cost[i][j - 1]) + 1U;
                least = MW_MIN(least, (size_t)cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = MW_MIN(least, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (uint8_t)least;
            least_in_row = MW_MIN(least_in_row, least);
        }
        if (least_in_row > most)
            return least_in_row;
    }
    return cost[a_count][b_count];
}

void mw_nearest_offer(mw_nearest *nearest, const char *candidate)
{
    int32_t wanted[LONGEST_COMPARED], offered[LONGEST_COMPARED];
    size_t wanted_count = fold(nearest->wanted, wanted), offered_count = fold(candidate, offered);
    size_t shorter = MW_MIN(wanted_count, offered_count), longer = MW_MAX(wanted_count, offered_count);
    if (!longer || (nearest->best && longer - shorter >= nearest->distance))
        return;
    size_t as_typo = MW_MIN((longer + 2) / 4 + (longer > 4), longer - 1);
    size_t as_abbreviation = shorter >= 3 ? longer - shorter : 0;
    size_t most = MW_MIN(MW_MAX(as_typo, as_abbreviation), nearest->best ? nearest->distance - 1 : SIZE_MAX);
    size_t distance =
        longer - shorter > most ? SIZE_MAX : edit_distance(wanted, wanted_count, offered, offered_count, most);
    if (distance <= most) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

const char *mw_nearest_phrase(mw_arena *arena, const mw_nearest *nearest)
{
    return nearest->best ? mw_printf(arena, "; did you mean \"%s\"?", nearest->best) : "";
}

/* The entry that holds the name, or the empty one where it belongs. */
static struct mw_name_entry *entry_for(const mw_name_index *index, mw_str name, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct mw_name_entry *entry = &index->entries[at & (index->capacity - 1)];
        if (!entry->name || (entry->hash == hash && mw_name_equal_str(mw_str_of(entry->name), name)))
            return entry;
    }
}

static void grow_index(mw_arena *arena, mw_name_index *index)
{
    enum { FIRST_CAPACITY = 16 };
    mw_name_index grown = {.count = index->count, .capacity = MW_MAX(index->capacity * 2, FIRST_CAPACITY)};
    grown.entries = MW_NEW_ARRAY(arena, struct mw_name_entry, grown.capacity);
    for (size_t i = 0; i < index->capacity; i++) {
        const struct mw_name_entry *entry = &index->entries[i];
        if (entry->name)
            *entry_for(&grown, mw_str_of(entry->name), entry->hash) = *entry;
    }
    *index = grown;
}

bool mw_name_index_add(mw_arena *arena, mw_name_index *index, const char *name, size_t number)
{
    if (index->count * 3 >= index->capacity * 2)
        grow_index(arena, index);
    mw_str text = mw_str_of(name);
    uint32_t hash = (uint32_t)mw_name_hash(text);
    struct mw_name_entry *entry = entry_for(index, text, hash);
    if (entry->name)
        return false;
    *entry = (struct mw_name_entry){name, (uint32_t)number, hash};
    index->count++;
    return true;
}

bool mw_name_index_find(const mw_name_index *index, mw_str name, size_t *number)
{
    const struct mw_name_entry *entry = index->count ? entry_for(index, name, (uint32_t)mw_name_hash(name)) : NULL;
    if (!entry || !entry->name)
        return false;
    *number = entry->number;
    return true;
}

const char *mw_exact_key(mw_arena *arena, mw_str text)
{
    char *key = mw_alloc(arena, 2 * text.size + 1), *at = key;
    for (size_t i = 0; i < text.size; i++) {
        *at++ = (char)('a' + (unsigned char)text.data[i] / 16);
        *at++ = (char)('a' + (unsigned char)text.data[i] % 16);
    }
    *at = '\0';
    return key;
}
