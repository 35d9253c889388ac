#include "engine/analysis/profile/profile.h"

#include "engine/analysis/profile/pattern.h"
#include "engine/base/utf8.h"
#include "engine/run/schedule/feeders.h"
#include "engine/value/numbers/digits.h"
#include "engine/value/order/key.h"

#include <inttypes.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FEWEST_SLOTS = 256, MOST_SLOTS = 1 << 21, FEWEST_COMMON = 8, MOST_COMMON = 512, LISTED = 20 };

static size_t power_of_two_within(size_t room, size_t least, size_t most)
{
    while (least < most && 2 * least <= room)
        least *= 2;
    return least;
}

mw_profile *mw_profile_new(const mw_output *output, size_t memory)
{
    mw_profile *profile = mw_calloc(1, sizeof *profile);
    size_t count = output->ports.count, share = memory / MW_MAX(count, 1);
    size_t common = power_of_two_within(share / 8 / sizeof(mw_common), FEWEST_COMMON, MOST_COMMON);
    size_t slots = power_of_two_within(share / 4 * 3 / sizeof(uint64_t), FEWEST_SLOTS, MOST_SLOTS);
    profile->output = output;
    profile->feeders = mw_find_feeders(&profile->arena, output->node->plan, &output, 1);
    profile->columns = MW_NEW_ARRAY(&profile->arena, mw_column_profile, count);
    for (size_t i = 0; i < count; i++) {
        mw_column_profile *column = &profile->columns[i];
        column->port = output->ports.items[i];
        column->values.capacity = column->patterns.capacity = common;
        column->hashes.most_slots = slots;
    }
    return profile;
}

static void add_length(mw_column_profile *column, uint64_t length)
{
    column->shortest = column->has_lengths ? MW_MIN(column->shortest, length) : length;
    column->longest = MW_MAX(column->longest, length);
    column->has_lengths = true;
}

static void add_bytes(mw_column_profile *column, const mw_value *value)
{
    mw_str text = value->text;
    mw_value length = mw_integer((int64_t)(value->type == MW_STRING ? mw_utf8_length(text) : text.size));
    add_length(column, (uint64_t)length.integer);
    mw_histogram_add(&column->histogram, &length);
    if (value->type != MW_STRING)
        return;
    column->empty += !text.size;
    column->padded += text.size && (mw_is_blank(text.data[0]) || mw_is_blank(text.data[text.size - 1]));
    char room[MW_PATTERN_ROOM];
    mw_str pattern = mw_text_pattern(text, room);
    mw_commonest_add(&column->patterns, XXH3_64bits(pattern.data, pattern.size), value);
}

/* As it is written plainly, with its sign and its point. */
static uint64_t number_length(mw_int128 digits, int scale)
{
    int count = mw_digit_count(mw_magnitude(digits));
    return (uint64_t)(digits < 0) + (uint64_t)(scale ? MW_MAX(count, scale + 1) + 1 : count);
}

/* Equal values have one hash, as 1.5 and 1.50 do. */
static uint64_t hash_of(mw_buf *key, const mw_value *value)
{
    if (mw_type_has_bytes(value->type))
        return XXH3_64bits(value->text.data, value->text.size);
    if (value->type == MW_INTEGER)
        return XXH3_64bits(&value->integer, sizeof value->integer);
    if (mw_type_is_date(value->type))
        return XXH3_64bits(&value->date, sizeof value->date);
    key->size = 0;
    mw_key_pack(key, value, (mw_key_order){0});
    return XXH3_64bits(key->data, key->size);
}

static void add_value(mw_profile *profile, mw_column_profile *column, const mw_value *value)
{
    uint64_t hash = hash_of(&profile->key, value);
    mw_distinct_add(&column->hashes, hash);
    mw_commonest_add(&column->values, hash, value);
    bool is_first = !column->present++;
    if (is_first || mw_excerpt_compare(value, &column->least) < 0)
        mw_excerpt_set(&column->least, value);
    if (is_first || mw_excerpt_compare(value, &column->greatest) > 0)
        mw_excerpt_set(&column->greatest, value);
    if (mw_type_has_bytes(value->type))
        add_bytes(column, value);
    else
        mw_histogram_add(&column->histogram, value);
    if (value->type == MW_INTEGER)
        add_length(column, number_length(value->integer, 0));
    else if (value->type == MW_DECIMAL)
        add_length(column, number_length(value->digits, value->scale));
}

void mw_profile_add(mw_profile *profile, const mw_row *row)
{
    profile->rows++;
    for (size_t i = 0; i < profile->output->ports.count; i++) {
        mw_column_profile *column = &profile->columns[i];
        const mw_value *value = &row->values[column->port->slot];
        if (mw_is_null(value))
            column->nulls++;
        else
            add_value(profile, column, value);
    }
}

/* A step on another branch keeps a row from all that follows its stream's origin, though not from that origin. */
static bool keeps_row_away(const mw_profile *profile, const mw_rejection *rejection)
{
    const mw_output *origin = rejection->stream ? rejection->stream->origin : NULL;
    return profile->feeders[rejection->node->index] ||
           (origin && origin != profile->output && profile->feeders[origin->node->index]);
}

void mw_profile_note_rejection(mw_profile *profile, const mw_rejection *rejection)
{
    if (!keeps_row_away(profile, rejection) || profile->rejected++)
        return;
    const char *line = rejection->tag.line ? mw_printf(&profile->arena, ", line %" PRIu64, rejection->tag.line) : "";
    profile->first_reject = mw_printf(&profile->arena, "%s%s: %s", rejection->node->name, line, rejection->reason);
}

void mw_profile_finish(mw_profile *profile)
{
    for (size_t i = 0; i < profile->output->ports.count; i++) {
        mw_column_profile *column = &profile->columns[i];
        uint64_t distinct = mw_distinct_count(&column->hashes, &column->distinct_error);
        column->distinct = MW_MIN(distinct, column->present);
        mw_distinct_free(&column->hashes);
        mw_commonest_finish(&column->values, LISTED);
        mw_commonest_finish(&column->patterns, LISTED);
        mw_value least =
            mw_type_has_bytes(column->least.value.type) ? mw_integer((int64_t)column->shortest) : column->least.value;
        column->bucket_count = mw_histogram_buckets(&column->histogram, &least, column->buckets);
    }
}

void mw_profile_free(mw_profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < profile->output->ports.count; i++) {
        mw_distinct_free(&profile->columns[i].hashes);
        mw_commonest_free(&profile->columns[i].values);
        mw_commonest_free(&profile->columns[i].patterns);
    }
    mw_buf_free(&profile->key);
    mw_arena_free(&profile->arena);
    free(profile);
}
