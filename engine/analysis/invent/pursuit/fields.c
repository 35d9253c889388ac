/* Lines that a mapping splits itself, with SUBSTR and INSTR. A field is changed whole, whatever that does to the places
 * of the delimiters after it. */
#include "engine/analysis/invent/pursuit/pursuit.h"

#include "engine/analysis/invent/values/text_edits.h"
#include "engine/value/order/compare.h"

enum { MOST_FIELDS = 200, DEEPEST = 40 };
enum { TEXT, SOUGHT, START, OCCURRENCE }; /* INSTR's operands */

typedef struct field {
    mw_piece base;
    mw_str delimiter;
    size_t index;  /* the delimiters before it */
    bool is_rest;  /* it goes on past any further delimiter */
    size_t length; /* at which such a one ends, or 0 for the end of the line */
} field;

/* What follows the first delimiter. False when there is none. */
static bool pass_delimiter(mw_str *rest, mw_str delimiter)
{
    size_t place = mw_text_find(*rest, delimiter);
    if (place != SIZE_MAX)
        *rest = mw_text_from(*rest, place + mw_utf8_length(delimiter));
    return place != SIZE_MAX;
}

static bool take(mw_viewer *viewer, const mw_piece *piece, mw_value *value)
{
    const field *self = (const field *)piece;
    viewer->work += self->index;
    if (value->type != MW_STRING)
        return false;
    for (size_t i = 0; i < self->index; i++)
        if (!pass_delimiter(&value->text, self->delimiter))
            return false;
    size_t length = mw_text_find(value->text, self->delimiter);
    if (!self->is_rest && length != SIZE_MAX)
        value->text = mw_utf8_prefix(value->text, length);
    if (self->length)
        value->text = mw_utf8_prefix(value->text, self->length);
    return self->is_rest || length != SIZE_MAX;
}

static void put(mw_viewer *viewer, const mw_piece *piece, const mw_value *whole, const mw_value *wanted,
                mw_guesses *guesses)
{
    const field *self = (const field *)piece;
    const mw_str filler = mw_str_of("1");
    mw_value line = whole->type == MW_STRING ? *whole : mw_string(filler), present = line;
    for (size_t added = 0; !take(viewer, piece, &present); added++) {
        if (added > self->index)
            return;
        present = line = mw_string(mw_text_joined(viewer->arena, line.text, self->delimiter, filler));
    }
    size_t start = (size_t)(present.text.data - line.text.data), end = start + present.text.size;
    if (wanted && wanted->type == MW_STRING)
        line.text = mw_text_joined(viewer->arena, (mw_str){line.text.data, start}, wanted->text,
                                   (mw_str){line.text.data + end, line.text.size - end});
    MW_PUSH(viewer->arena, guesses, line);
}

static int64_t constant_operand(const mw_expr *call, size_t place, int64_t otherwise)
{
    const mw_value *value = place < call->child_count ? call->operands[place]->constant : NULL;
    return value && value->type == MW_INTEGER ? value->integer : otherwise;
}

/* Which of the line's delimiters a position is counted from: 1 for the first, or 0 for none. Sets self->delimiter. */
static size_t delimiter_at(mw_viewer *viewer, mw_frame frame, const mw_expr *position, const mw_value *line,
                           field *self, unsigned depth)
{
    position = mw_definition(viewer, &frame, position);
    if (depth == DEEPEST || position->constant)
        return 0;
    if (mw_has_operator(position, MW_OP_ADD) || mw_has_operator(position, MW_OP_SUBTRACT))
        return delimiter_at(viewer, frame, position->operands[0], line, self, depth + 1);
    const mw_value *sought = mw_is_call_of(position, "INSTR") ? position->operands[SOUGHT]->constant : NULL;
    mw_value searched;
    if (!sought || sought->type != MW_STRING || !sought->text.size ||
        (self->delimiter.size && !mw_str_equal(self->delimiter, sought->text)) ||
        !mw_evaluate_at(viewer, frame, position->operands[TEXT], &searched) || !mw_value_same(&searched, line))
        return 0;
    self->delimiter = sought->text;
    int64_t occurrence = constant_operand(position, OCCURRENCE, 1), start = constant_operand(position, START, 1);
    if (occurrence < 1 || occurrence > MOST_FIELDS || start < 0 || start > 1)
        return 0;
    return (size_t)occurrence + (position->child_count > START
                                     ? delimiter_at(viewer, frame, position->operands[START], line, self, depth + 1)
                                     : 0);
}

/* NULL when the call takes no field. */
static const field *field_of(mw_viewer *viewer, mw_frame frame, const mw_expr *substr, const mw_value *line)
{
    field *self = MW_NEW(viewer->arena, field);
    *self = (field){.base = {take, put}, .is_rest = substr->child_count < 3 || substr->operands[2]->constant};
    self->index = delimiter_at(viewer, frame, substr->operands[1], line, self, 0);
    int64_t start = constant_operand(substr, 1, -1);
    self->length = (size_t)MW_MAX(constant_operand(substr, 2, 0), (int64_t)0);
    if (self->is_rest)
        return self->index && (substr->child_count < 3 || self->length) ? self : NULL;
    bool starts_field = self->index || start == 0 || start == 1;
    return starts_field && delimiter_at(viewer, frame, substr->operands[2], line, self, 0) == self->index + 1 ? self
                                                                                                              : NULL;
}

bool mw_pursue_field(mw_pursuit *pursuit, mw_frame frame, const mw_expr *substr, const mw_wish *wish, bool is_granted)
{
    mw_viewer *viewer = pursuit->viewer;
    mw_value line;
    bool is_fixed = substr->operands[1]->constant && substr->operands[substr->child_count - 1]->constant;
    if (is_fixed || !mw_evaluate_at(viewer, frame, substr->operands[0], &line))
        return false;
    const field *self = field_of(viewer, frame, substr, &line);
    const mw_wish *whole = self ? mw_wish_of_whole(viewer, &self->base, MW_STRING, wish) : NULL;
    /* The two disagree where the call takes more or less than the field. */
    return whole && mw_grants(viewer, whole, &line) == is_granted &&
           mw_pursue(pursuit, frame, substr->operands[0], whole);
}
