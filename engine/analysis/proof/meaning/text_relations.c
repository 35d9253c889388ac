/* How two functions of one text bear on one another: where UPPER(s) is 'AB', LOWER(s) is not 'c' and LENGTH(s) is 2. */
#include "engine/analysis/proof/meaning/text_pieces.h"

#include "engine/base/utf8.h"

enum { MAX_RELATED = 24, MAX_CUTS = 8, MAX_STAGES = 8, CLASH_COST = 8 };

/* The text that the unknown is a function of, or NULL. */
static mw_unknown *text_argument(const mw_unknown *unknown)
{
    const mw_derivation *derivation = unknown->derivation;
    mw_unknown *from = derivation && !derivation->subject ? derivation->from.unknown : NULL;
    return from && from->type.type == MW_STRING ? from : NULL;
}

static bool is_call_on_text(const mw_unknown *unknown, const char *names)
{
    return text_argument(unknown) && mw_is_one_of(unknown->derivation->expr, names);
}

/* The text of which this one is a stretch, or NULL. */
static const mw_unknown *step_inwards(const mw_unknown *text, mw_text_piece *piece)
{
    return text->type.type == MW_STRING && text_argument(text) && mw_pass_inwards(text->derivation, piece)
               ? text_argument(text)
               : NULL;
}

/* Whether `text` is `origin` or a stretch of it. If so, the piece of `text` becomes one of `origin`. */
static bool trace_to(const mw_unknown *text, const mw_unknown *origin, mw_text_piece *piece)
{
    for (size_t stage = 0; text && text != origin && stage < MAX_STAGES; stage++)
        text = step_inwards(text, piece);
    return text == origin;
}

static const mw_unknown *common_origin(const mw_unknown *a, const mw_unknown *b)
{
    for (size_t stage = 0; a && stage < MAX_STAGES; stage++, a = step_inwards(a, &(mw_text_piece){0}))
        if (trace_to(b, a, &(mw_text_piece){0}))
            return a;
    return NULL;
}

/* A text that conditions compare with constants. */
typedef struct compared_text {
    mw_unknown *unknown;
    mw_formula equals[MAX_CUTS];
    mw_str constants[MAX_CUTS];
    size_t count;
} compared_text;

static compared_text compared_text_of(mw_unknown *unknown)
{
    compared_text text = {.unknown = unknown};
    MW_EACH (cut, &unknown->cuts) {
        bool is_known = cut->is_hint || cut->ignores_case || text.count == MAX_CUTS;
        for (size_t i = 0; i < text.count && !is_known; i++)
            is_known = mw_str_equal(text.constants[i], cut->value.text);
        if (!is_known)
            text.constants[text.count++] = cut->value.text;
    }
    return text;
}

static mw_formula differs(mw_reader *reader, compared_text *text, size_t index)
{
    if (text->equals[index] == MW_ALWAYS)
        text->equals[index] = mw_compare_with(reader, text->unknown, MW_SAME, mw_string(text->constants[index]));
    return mw_not(text->equals[index]);
}

static mw_text_piece whole_piece(const compared_text *text, size_t index)
{
    return (mw_text_piece){.text = text->constants[index], .at_start = true, .at_end = true};
}

/* Where one is a function of the other, its link says all this and more. */
static void relate_texts(mw_reader *reader, compared_text *a, compared_text *b)
{
    mw_logic *logic = reader->logic;
    const mw_unknown *origin = common_origin(a->unknown, b->unknown);
    if (!origin || origin == a->unknown || origin == b->unknown)
        return;
    for (size_t i = 0; i < a->count; i++)
        for (size_t j = 0; j < b->count && mw_can_afford_relations(logic); j++) {
            mw_text_piece first = whole_piece(a, i), second = whole_piece(b, j);
            logic->budget -= CLASH_COST + (int64_t)(first.text.size + second.text.size);
            if (trace_to(a->unknown, origin, &first) && trace_to(b->unknown, origin, &second) &&
                mw_pieces_clash(logic->arena, first, second))
                mw_add_fact(logic, MW_OR(logic, differs(reader, a, i), differs(reader, b, j)));
        }
}

static void relate_length_to_text(mw_reader *reader, mw_unknown *length, compared_text *text)
{
    const mw_unknown *measured = text_argument(length);
    for (size_t i = 0; i < text->count && text->unknown != measured; i++) {
        mw_text_piece piece = whole_piece(text, i);
        if (!trace_to(text->unknown, measured, &piece))
            return;
        mw_formula fits = mw_compare_with(reader, length, mw_is_whole_text(piece) ? MW_SAME : MW_SAME | MW_ABOVE,
                                          mw_integer((int64_t)(piece.least_before + mw_utf8_length(piece.text))));
        mw_add_fact(reader->logic, MW_OR(reader->logic, differs(reader, text, i), fits));
    }
}

/* `measure` is another LENGTH, or a place that INSTR found. */
static void relate_length_to_measure(mw_reader *reader, mw_unknown *length, mw_unknown *measure)
{
    const mw_unknown *text = text_argument(measure);
    if (measure == length || !trace_to(text, text_argument(length), &(mw_text_piece){0}))
        return;
    mw_formula is_within =
        mw_compare_two(reader, &(mw_case){.unknown = measure}, &(mw_case){.unknown = length}, MW_BELOW | MW_SAME);
    mw_add_fact(reader->logic, MW_OR(reader->logic, mw_not(text->is_present), is_within));
}

static void relate_length_to_emptiness(mw_reader *reader, mw_unknown *length)
{
    mw_unknown *text = text_argument(length);
    mw_add_fact(reader->logic, MW_OR(reader->logic, mw_compare_with(reader, length, MW_ABOVE, mw_integer(0)),
                                     mw_not(mw_compare_with(reader, text, MW_ABOVE, mw_string(mw_str_of(""))))));
}

void mw_relate_texts(mw_reader *reader)
{
    mw_logic *logic = reader->logic;
    MW_VEC(compared_text) texts = {0};
    mw_unknowns measures = {0};
    MW_EACH (each, &logic->unknowns) {
        mw_unknown *unknown = *each;
        if (unknown->is_compared && step_inwards(unknown, &(mw_text_piece){0}) && texts.count < MAX_RELATED)
            MW_PUSH(logic->arena, &texts, compared_text_of(unknown));
        else if (is_call_on_text(unknown, "LENGTH INSTR") && measures.count < MAX_RELATED)
            MW_PUSH(logic->arena, &measures, unknown);
    }
    for (size_t i = 0; i < texts.count; i++)
        for (size_t j = 0; j < i; j++)
            relate_texts(reader, &texts.items[i], &texts.items[j]);
    MW_EACH (length, &measures) {
        if (!is_call_on_text(*length, "LENGTH") || !mw_can_afford_relations(logic))
            continue;
        relate_length_to_emptiness(reader, *length);
        MW_EACH (text, &texts)
            relate_length_to_text(reader, *length, text);
        MW_EACH (measure, &measures)
            relate_length_to_measure(reader, *length, *measure);
    }
}
