/* Sharing a text out among the parts of a ||. */
#include "engine/analysis/invent/pursuit/pursuit.h"

#include "engine/base/utf8.h"
#include "engine/value/dates/format.h"
#include "engine/value/dates/tokens.h"

enum { LONGEST_TRIED_PART = 16, MOST_PARTS = 64, MOST_SHARED_TEXTS = 2, PLACE_BITS = 64 };

typedef struct sharing {
    mw_pursuit *pursuit;
    mw_frame frame;
    const mw_expr *concat;
    const mw_value *parts;
    const char *start;   /* of the whole text */
    uint64_t *dead_ends; /* by part: a bit for each place from which it and the later ones could not share the rest */
    uint64_t field_ends; /* where it is a date: a bit for each place at which one of its fields ends */
} sharing;

static bool share_from(const sharing *self, size_t place, mw_str text);

static bool give(const sharing *self, size_t place, mw_str text, size_t length)
{
    mw_str own = mw_utf8_prefix(text, length), rest = {text.data + own.size, text.size - own.size};
    const mw_expr *next = place + 1 < self->concat->child_count ? self->concat->operands[place + 1] : NULL;
    const mw_value *follows = next && next->constant && !mw_is_null(next->constant) ? next->constant : NULL;
    if (follows && (rest.size < follows->text.size || memcmp(rest.data, follows->text.data, follows->text.size) != 0))
        return false;
    mw_range range = mw_range_of(mw_string(own));
    range.parts |= own.size ? 0 : MW_RANGE_NULL;
    return MW_ATTEMPT(self->pursuit,
                      mw_pursue_range(self->pursuit, self->frame, self->concat->operands[place], range) &&
                          share_from(self, place + 1, rest));
}

/* 0 for a place that is too far on. */
static uint64_t bit_for(size_t place)
{
    return place < PLACE_BITS ? UINT64_C(1) << place : 0;
}

static bool ends_field(const sharing *self, mw_str text, size_t length)
{
    return self->field_ends & bit_for((size_t)(text.data - self->start) + length);
}

/* Each part most likely keeps its length, and has whole fields of a date. */
static bool give_some(const sharing *self, size_t place, mw_str text)
{
    size_t left = mw_utf8_length(text),
           now = mw_is_null(&self->parts[place]) ? 0 : mw_utf8_length(self->parts[place].text);
    self->pursuit->viewer->work++;
    if (place + 1 == self->concat->child_count)
        return give(self, place, text, left);
    if (self->concat->operands[place]->constant)
        return now <= left && give(self, place, text, now);
    if (now && now <= left && (!self->field_ends || ends_field(self, text, now)) && give(self, place, text, now))
        return true;
    for (size_t length = 1; self->field_ends && length <= left; length++)
        if (length != now && ends_field(self, text, length) && give(self, place, text, length))
            return true;
    for (size_t length = MW_MIN(left, (size_t)LONGEST_TRIED_PART) + 1; length-- > 0;)
        if (!ends_field(self, text, length) && (length != now || !now || self->field_ends) &&
            give(self, place, text, length))
            return true;
    return false;
}

static bool share_from(const sharing *self, size_t place, mw_str text)
{
    if (place == self->concat->child_count || place == MOST_PARTS || mw_is_spent(self->pursuit))
        return place == self->concat->child_count && !text.size;
    uint64_t here = bit_for((size_t)(text.data - self->start));
    if (!(self->dead_ends[place] & here) && give_some(self, place, text))
        return true;
    self->dead_ends[place] |= here;
    return false;
}

static uint64_t date_field_ends(mw_arena *arena, const mw_wish *wish)
{
    while (wish->form == MW_WISH_CONVERTED)
        wish = wish->outer;
    const mw_expr *call = wish->form == MW_WISH_OPERAND && !wish->place ? wish->expr : NULL;
    if (!call || !(mw_is_call_of(call, "TO_DATE") || mw_is_call_of(call, "IS_DATE")) || call->child_count < 2 ||
        mw_is_null(&wish->operands[1]))
        return 0;
    mw_error ignored;
    const mw_date_format *format = mw_date_format_compile(arena, wish->operands[1].text, &ignored);
    uint64_t ends = 0;
    for (size_t i = 0, end = 0; format && i < format->tokens.count; i++) {
        const mw_date_token *token = &format->tokens.items[i];
        end += mw_token_is_fixed(token->kind) ? token->text.size : (size_t)token->width;
        ends |= bit_for(end);
    }
    return ends;
}

/* As when a row is good if none of its checks adds a message. The whole is NULL only when all its parts are. */
static bool leave_parts_out(const sharing *self, const mw_wish *wish)
{
    mw_value empty = mw_string(mw_str_of(""));
    mw_range range = mw_range_of(empty);
    range.parts = (mw_grants(self->pursuit->viewer, wish, &empty) ? MW_RANGE_AT : 0) | MW_RANGE_NULL;
    if (!mw_grants(self->pursuit->viewer, wish, &(mw_value){0}))
        return false;
    for (size_t i = 0; i < self->concat->child_count; i++)
        if (!mw_pursue_range(self->pursuit, self->frame, self->concat->operands[i], range))
            return false;
    return true;
}

bool mw_pursue_joined_text(mw_pursuit *pursuit, mw_frame frame, const mw_expr *concat, const mw_value *parts,
                           const mw_value *whole, const mw_wish *wish)
{
    sharing self = {pursuit, frame, concat, parts, .field_ends = date_field_ends(pursuit->viewer->arena, wish)};
    mw_guesses texts = mw_guess_values(pursuit->viewer, wish, MW_STRING, whole);
    /* There are very many ways to share a text out, and changing one part may yet do. */
    uint64_t limit = pursuit->work_limit;
    if (!mw_is_spent(pursuit))
        pursuit->work_limit -= (limit - pursuit->viewer->work) / 2;
    bool is_shared = false;
    for (size_t i = 0; !is_shared && i < MW_MIN(texts.count, (size_t)MOST_SHARED_TEXTS) && !mw_is_null(&texts.items[i]);
         i++) {
        self.dead_ends = MW_NEW_ARRAY(pursuit->viewer->arena, uint64_t, concat->child_count);
        self.start = texts.items[i].text.data;
        is_shared = MW_ATTEMPT(pursuit, share_from(&self, 0, texts.items[i].text));
    }
    pursuit->work_limit = limit;
    return is_shared || MW_ATTEMPT(pursuit, leave_parts_out(&self, wish));
}
