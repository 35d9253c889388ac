#include "engine/analysis/invent/pursuit/wishes.h"

#include "engine/analysis/invent/values/text_edits.h"
#include "engine/analysis/proof/logic/domain.h"
#include "engine/base/utf8.h"
#include "engine/value/dates/date.h"
#include "engine/value/order/compare.h"

#include <ctype.h>

enum { MOST_GUESSES = 6, MOST_AIMS = 4, LONGEST_LETTER_CODE = 4, MOST_NATURAL_PLACES = 4, DOMAIN_BUDGET = 2000 };

static const mw_wish *keep(mw_viewer *viewer, mw_wish wish)
{
    return memcpy(mw_alloc(viewer->arena, sizeof wish), &wish, sizeof wish);
}

const mw_wish *mw_wish_for(mw_viewer *viewer, mw_range range)
{
    return keep(viewer, (mw_wish){.range = range});
}

static const mw_expr *reading_slots(mw_arena *arena, const mw_expr *expr)
{
    mw_expr *applied = MW_NEW(arena, mw_expr);
    *applied = *mw_unwatched(expr);
    applied->children = applied->operands = MW_NEW_ARRAY(arena, const mw_expr *, expr->child_count);
    for (size_t i = 0; i < expr->child_count; i++) {
        mw_expr *port = expr->operands[i]->constant ? NULL : MW_NEW(arena, mw_expr);
        if (port)
            *port = (mw_expr){.kind = MW_EXPR_PORT, .type = expr->operands[i]->type, .slot = (uint32_t)i, .name = ""};
        applied->operands[i] = port ?: expr->operands[i];
    }
    return applied;
}

const mw_wish *mw_wish_of_operand(mw_viewer *viewer, const mw_expr *expr, const mw_value *operands, size_t place,
                                  const mw_wish *outer)
{
    return keep(viewer, (mw_wish){.form = MW_WISH_OPERAND,
                                  .outer = outer,
                                  .outer_type = expr->type,
                                  .expr = mw_unwatched(expr),
                                  .applied = reading_slots(viewer->arena, expr),
                                  .operands = operands,
                                  .place = place});
}

const mw_wish *mw_wish_before_step(mw_viewer *viewer, const mw_step *step, mw_type type, const mw_wish *outer)
{
    if (!step->convert_to && !step->if_null)
        return outer;
    return keep(viewer, (mw_wish){.form = MW_WISH_CONVERTED,
                                  .outer = outer,
                                  .outer_type = step->convert_to ? step->convert_to->type : type,
                                  .port = step->convert_to ? &step->convert_to->datatype : NULL,
                                  .if_null = step->if_null});
}

const mw_wish *mw_wish_before_port(mw_viewer *viewer, const mw_datatype *port, const mw_wish *outer)
{
    return keep(
        viewer,
        (mw_wish){.form = MW_WISH_CONVERTED, .outer = outer, .outer_type = mw_runtime_type(port), .port = port});
}

const mw_wish *mw_wish_of_addend(mw_viewer *viewer, mw_value rest, int64_t divisor, mw_type type, const mw_wish *outer)
{
    return keep(
        viewer,
        (mw_wish){.form = MW_WISH_SUMMED, .outer = outer, .outer_type = type, .rest = rest, .divisor = divisor});
}

const mw_wish *mw_wish_of_whole(mw_viewer *viewer, const mw_piece *piece, mw_type type, const mw_wish *outer)
{
    return keep(viewer, (mw_wish){.form = MW_WISH_PIECE, .outer = outer, .outer_type = type, .piece = piece});
}

bool mw_as_type(mw_viewer *viewer, mw_value *value, mw_type type)
{
    mw_loss loss;
    return mw_is_null(value) || value->type == type ||
           (type != MW_NULL && mw_can_convert(value->type, type) &&
            mw_convert(value, &(mw_datatype){.type = type, .strictness = MW_COMPUTED}, viewer->eval.settings,
                       viewer->arena, &loss, &viewer->eval.error) == MW_OK);
}

static bool apply_operand(mw_viewer *viewer, const mw_wish *wish, mw_value *value)
{
    size_t size = wish->expr->child_count * sizeof(mw_value);
    mw_value *slots = memcpy(mw_alloc(viewer->arena, size), wish->operands, size);
    slots[wish->place] = *value;
    viewer->eval.slots = slots;
    return mw_expr_eval(wish->applied, &viewer->eval, value) == MW_OK;
}

/* Turns the value into the result that the outer wish is about. False where that fails. */
static bool apply(mw_viewer *viewer, const mw_wish *wish, mw_value *value)
{
    mw_loss loss;
    viewer->work++;
    if (wish->form == MW_WISH_OPERAND)
        return apply_operand(viewer, wish, value);
    if (wish->form == MW_WISH_PIECE)
        return wish->piece->take(viewer, wish->piece, value);
    if (wish->form == MW_WISH_SUMMED) {
        *value = mw_computed(mw_computed(wish->rest, MW_OP_ADD, *value), MW_OP_DIVIDE, mw_integer(wish->divisor));
        return !mw_is_null(value) && mw_as_type(viewer, value, wish->outer_type);
    }
    viewer->eval.slots = viewer->slots;
    if (wish->if_null && mw_is_null(value) && mw_expr_eval(wish->if_null, &viewer->eval, value) != MW_OK)
        return false;
    return !wish->port ||
           mw_convert(value, wish->port, viewer->eval.settings, viewer->arena, &loss, &viewer->eval.error) == MW_OK;
}

bool mw_grants(mw_viewer *viewer, const mw_wish *wish, const mw_value *value)
{
    const mw_recorder *recorder = viewer->recorder;
    mw_value result = *value;
    for (; wish->form != MW_WISH_RANGE; wish = wish->outer) /* one pattern can take long */
        if (mw_is_raised(recorder->cancel) || mw_is_past(&recorder->deadline) || !apply(viewer, wish, &result))
            return false;
    return mw_range_has(&wish->range, &result);
}

bool mw_grants_truth(mw_viewer *viewer, const mw_wish *wish, int truth)
{
    mw_value value = truth < 0 ? mw_null() : mw_integer(truth);
    return mw_grants(viewer, wish, &value);
}

static void offer(mw_viewer *viewer, mw_guesses *guesses, mw_value value)
{
    if (!mw_is_null(&value))
        MW_PUSH(viewer->arena, guesses, value);
}

static void offer_nearest(mw_viewer *viewer, mw_guesses *guesses, const mw_value *value)
{
    for (int sign = 1; sign >= -1; sign -= 2)
        offer(viewer, guesses,
              mw_type_is_date(value->type) ? mw_date_moved(*value, MW_SECOND, sign)
                                           : mw_computed(*value, MW_OP_ADD, mw_decimal(sign, 2)));
    for (int sign = 1; sign >= -1; sign -= 2) {
        offer(viewer, guesses, mw_computed(*value, MW_OP_ADD, mw_decimal(sign, 1)));
        offer(viewer, guesses, mw_stepped(*value, sign));
    }
}

/* Of the year or month that is so many after the date's own. */
static mw_value start_of(const mw_value *date, mw_date_part part, int steps)
{
    return mw_date_moved(mw_date_value(mw_date_truncate(date->date, part), MW_DATETIME), part, steps);
}

/* The bound may be the present time. Rows that are far from it, on the first of a year, stay good and stay the same. */
static void offer_distant_dates(mw_viewer *viewer, mw_guesses *guesses, const mw_value *value)
{
    offer(viewer, guesses, start_of(value, MW_YEAR, -1));
    offer(viewer, guesses, start_of(value, MW_YEAR, 2));
    offer(viewer, guesses, start_of(value, MW_MONTH, 0));
    offer(viewer, guesses, start_of(value, MW_MONTH, 1));
}

static char next_character(char character, int step)
{
    static const char *const runs[] = {"0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz"};
    for (size_t i = 0; character && i < MW_COUNT(runs); i++) {
        const char *at = strchr(runs[i], character);
        int count = (int)strlen(runs[i]);
        if (at)
            return runs[i][(at - runs[i] + step + count) % count];
    }
    return 'X';
}

static bool is_word(mw_str text)
{
    size_t letters = 0;
    while (letters < text.size && isalpha((unsigned char)text.data[letters]))
        letters++;
    return letters == text.size && letters > LONGEST_LETTER_CODE;
}

/* Text of the same length and kind, as another code of the same list would be. A word would only look misspelt. */
static void offer_other_texts(mw_viewer *viewer, mw_guesses *guesses, const mw_value *value)
{
    size_t size = value->text.size;
    while (size > 1 && value->text.data[size - 1] == ' ')
        size--;
    if (is_word((mw_str){value->text.data, size}))
        offer(viewer, guesses,
              (mw_value){.type = value->type,
                         .text = mw_text_overwritten(viewer->arena,
                                                     mw_text_repeated(viewer->arena, mw_str_of(" "), value->text.size),
                                                     0, mw_str_of("OTHER"))});
    for (int step = 1; step >= -1 && size && !(value->text.data[size - 1] & 0x80); step -= 2) {
        char *text = mw_str_copy(viewer->arena, value->text);
        text[size - 1] = next_character(text[size - 1], step);
        offer(viewer, guesses, (mw_value){.type = value->type, .text = {text, value->text.size}});
    }
}

static void offer_domain(mw_viewer *viewer, mw_guesses *guesses, mw_type type, const mw_value *value)
{
    mw_cut cut = {.value = *value};
    int64_t budget = DOMAIN_BUDGET;
    if (!mw_as_type(viewer, &cut.value, type))
        return;
    mw_points points = mw_domain_points(viewer->arena, (mw_datatype){.type = type}, &(mw_cuts){&cut, 1, 1}, &budget);
    for (size_t i = points.count; i-- > 0;)
        if (points.items[i].is_other)
            offer(viewer, guesses, points.items[i].value);
}

static mw_value any_value(mw_type type)
{
    enum { A_RECENT_YEAR = 2024 };
    if (mw_type_is_date(type))
        return mw_date_value((mw_date){.day = mw_day_number(A_RECENT_YEAR, 1, 1)}, type);
    return mw_type_has_bytes(type) ? (mw_value){.type = type, .text = mw_str_of("1")} : mw_integer(1);
}

static void offer_range(mw_viewer *viewer, mw_guesses *guesses, const mw_range *range, mw_type type)
{
    const mw_value *value = &range->value;
    if (mw_is_null(value)) {
        offer(viewer, guesses, any_value(type));
        return;
    }
    bool is_open = (range->parts & MW_RANGE_BESIDE) && range->reach == 0;
    if (is_open && mw_type_is_date(type))
        offer_distant_dates(viewer, guesses, value);
    else if (is_open && mw_type_has_bytes(type))
        offer_other_texts(viewer, guesses, value);
    offer(viewer, guesses, *value);
    if (is_open)
        offer_domain(viewer, guesses, type, value);
    if (range->parts & MW_RANGE_BESIDE)
        offer_nearest(viewer, guesses, value);
    for (int steps = 2; range->reach > 1 && steps <= 1 << 20 && steps <= range->reach; steps *= 2) {
        offer(viewer, guesses, mw_stepped(*value, steps));
        offer(viewer, guesses, mw_stepped(*value, -steps));
    }
}

static void offer_inverses(mw_viewer *viewer, mw_guesses *guesses, const mw_wish *wish, mw_type type,
                           const mw_value *present)
{
    mw_value result = *present;
    bool fails = !apply(viewer, wish, &result);
    mw_inversion inversion = {
        .arena = viewer->arena, .settings = viewer->eval.settings, .expr = wish->expr, .index = wish->place};
    if (wish->form == MW_WISH_OPERAND) {
        size_t size = wish->expr->child_count * sizeof(mw_value);
        mw_value *operands = memcpy(mw_alloc(viewer->arena, size), wish->operands, size);
        operands[wish->place] = *present;
        inversion.operands = operands;
    }
    if (inversion.operands && (fails || mw_is_null(present)))
        mw_guess_accepted_operand(&inversion, guesses);
    if (wish->form == MW_WISH_CONVERTED && fails && wish->port && present->type == MW_STRING &&
        wish->port->type == MW_STRING)
        offer(viewer, guesses, mw_string(mw_str_trim(mw_utf8_prefix(present->text, wish->port->precision))));
    if (wish->form == MW_WISH_PIECE && fails)
        wish->piece->put(viewer, wish->piece, present, NULL, guesses);
    mw_guesses aims = mw_guess_values(viewer, wish->outer, wish->outer_type, fails ? &(mw_value){0} : &result);
    for (size_t i = 0; i < MW_MIN(aims.count, (size_t)MOST_AIMS); i++) {
        inversion.wanted = aims.items[i];
        viewer->work += MOST_GUESSES;
        if (wish->form == MW_WISH_OPERAND)
            mw_guess_operand(&inversion, guesses);
        else if (wish->form == MW_WISH_PIECE)
            wish->piece->put(viewer, wish->piece, present, &aims.items[i], guesses);
        else if (wish->form == MW_WISH_SUMMED)
            offer(viewer, guesses,
                  mw_computed(mw_computed(aims.items[i], MW_OP_MULTIPLY, mw_integer(wish->divisor)), MW_OP_SUBTRACT,
                              wish->rest));
        else if (!mw_is_null(&aims.items[i]))
            mw_guess_unconverted(viewer->arena, viewer->eval.settings, type, &aims.items[i], guesses);
    }
}

static bool is_among(const mw_guesses *guesses, const mw_value *value)
{
    MW_EACH (other, guesses)
        if (mw_value_same(other, value))
            return true;
    return false;
}

/* A quotient has more places than data would, and mostly serves without them. */
static mw_value shortened(mw_viewer *viewer, const mw_wish *wish, mw_value value, mw_type type)
{
    if (value.type != MW_DECIMAL || value.scale <= MOST_NATURAL_PLACES)
        return value;
    mw_value rounded = mw_rounded(value, 2, MW_HALF_AWAY);
    return mw_as_type(viewer, &rounded, type) && !mw_is_null(&rounded) && mw_grants(viewer, wish, &rounded) ? rounded
                                                                                                            : value;
}

mw_guesses mw_guess_values(mw_viewer *viewer, const mw_wish *wish, mw_type type, const mw_value *present)
{
    mw_guesses offered = {0}, good = {0};
    if (wish->form == MW_WISH_RANGE)
        offer_range(viewer, &offered, &wish->range, type);
    else
        offer_inverses(viewer, &offered, wish, type, present);
    if (mw_is_null(present) || wish->form != MW_WISH_RANGE)
        offer(viewer, &offered, any_value(type));
    for (size_t i = 0; i < offered.count && good.count < MOST_GUESSES; i++) {
        mw_value value = shortened(viewer, wish, offered.items[i], type);
        if (!mw_is_null(&value) && mw_as_type(viewer, &value, type) && !is_among(&good, &value) &&
            mw_grants(viewer, wish, &value))
            MW_PUSH(viewer->arena, &good, value);
    }
    if (!good.count && mw_grants(viewer, wish, &(mw_value){0}))
        MW_PUSH(viewer->arena, &good, mw_null());
    return good;
}
