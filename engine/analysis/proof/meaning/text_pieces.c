#include "engine/analysis/proof/meaning/text_pieces.h"

#include "engine/expr/functions/letters.h"

bool mw_pass_inwards(const mw_derivation *derivation, mw_text_piece *piece)
{
    const mw_expr *expr = derivation->expr;
    if (derivation->step) {
        const mw_port *port = derivation->step->convert_to;
        piece->at_end &= !port || !port->datatype.cuts ||
                         (piece->at_start && mw_utf8_length(piece->text) < port->datatype.precision);
    } else if (mw_is_one_of(expr, "SUBSTR")) {
        const mw_value *start = mw_fixed_argument(expr, 1);
        piece->at_start &= start && (start->integer == 0 || start->integer == 1);
        piece->at_end &= expr->child_count == 2;
        if (start && start->integer > 1 && piece->text.size)
            piece->least_before += (size_t)MW_MIN(start->integer - 1, (int64_t)MW_MAX_TEXT_SIZE);
    } else if (mw_is_one_of(expr, "UPPER LOWER INITCAP")) {
        piece->ignores_case = true;
    } else if (mw_is_one_of(expr, "LTRIM")) {
        piece->at_start = false;
    } else if (mw_is_one_of(expr, "RTRIM")) {
        piece->at_end = false;
    } else {
        return false;
    }
    return true;
}

static mw_str folded(mw_arena *arena, mw_str text)
{
    mw_buf caseless = {0};
    while (text.size)
        mw_utf8_add(&caseless, mw_caseless(mw_utf8_take(&text)));
    size_t size = caseless.size;
    return (mw_str){mw_buf_finish(&caseless, arena), size};
}

/* Whether they agree as far as the shorter goes, from their starts or from their ends. */
static bool agree(mw_str a, mw_str b, bool from_end)
{
    size_t size = MW_MIN(a.size, b.size);
    return !size || memcmp(a.data + (from_end ? a.size - size : 0), b.data + (from_end ? b.size - size : 0), size) == 0;
}

static bool is_whole_and_lacks(mw_text_piece whole, mw_str part)
{
    return mw_is_whole_text(whole) && part.size &&
           !(whole.text.size && memmem(whole.text.data, whole.text.size, part.data, part.size));
}

bool mw_pieces_clash(mw_arena *arena, mw_text_piece a, mw_text_piece b)
{
    if (a.ignores_case || b.ignores_case) {
        a.text = folded(arena, a.text);
        b.text = folded(arena, b.text);
    }
    return (a.at_start && b.at_start && !agree(a.text, b.text, false)) ||
           (a.at_end && b.at_end && !agree(a.text, b.text, true)) || is_whole_and_lacks(a, b.text) ||
           is_whole_and_lacks(b, a.text);
}
