/* Rows that no branch asks for, but on which two versions of a formula tend to differ. */
#include "engine/analysis/invent/search.h"

#include "engine/base/utf8.h"
#include "engine/io/endpoint/source_file.h"
#include "engine/kinds/matching/match.h"
#include "engine/model/plan/kind.h"
#include "engine/value/dates/date.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/order/compare.h"

#include <ctype.h>

enum { MOST_MODELS = 6, SHORT_TEXT = 2 };

typedef enum oddity {
    MISSING,
    SMALL,   /* below zero; in lower case */
    RAGGED,  /* with a fraction, a time of day, or blanks around it */
    NOUGHT,  /* zero, or the last day of a year; in upper case */
    RESPELT, /* text in the other case, even where a condition needs it as it is */
    PADDED,  /* the same with blanks around it */
    ODDITIES
} oddity;

static mw_value odd_text(mw_arena *arena, mw_str text, oddity how, size_t room)
{
    if (how == RAGGED || how == PADDED) {
        text = mw_str_trim(text);
        bool has_room = !room || text.size + 2 <= room;
        if (!has_room && how == RAGGED && room > SHORT_TEXT)
            text = mw_utf8_prefix(text, room - 2);
        return mw_string(mw_str_of(mw_printf(arena, has_room || how == RAGGED ? " %.*s " : " %.*s", MW_STR_ARG(text))));
    }
    char *changed = mw_str_copy(arena, text);
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)changed[i];
        bool lowers = how == SMALL || (how == RESPELT && isupper(byte));
        changed[i] = (char)(!isascii(byte) ? byte : lowers ? tolower(byte) : toupper(byte));
    }
    return mw_string((mw_str){changed, text.size});
}

static mw_value odd_number(mw_value value, oddity how)
{
    static const mw_value fraction = {.type = MW_DECIMAL, .digits = 6789, .scale = 4};
    mw_value result = value, addend = mw_widen(&fraction, value.type == MW_DOUBLE ? MW_DOUBLE : MW_DECIMAL);
    mw_error ignored;
    value = mw_widen(&value, addend.type);
    mw_status status = how == SMALL    ? mw_negate(&value, &result, &ignored)
                       : how == RAGGED ? mw_add(&value, &addend, &result, &ignored)
                                       : MW_OK;
    return how == NOUGHT || status != MW_OK ? mw_integer(0) : result;
}

static mw_value odd_date(mw_value value, oddity how)
{
    enum { LATE_HOUR = 23 };
    mw_date date = mw_date_truncate(value.date, how == NOUGHT ? MW_YEAR : MW_DAY);
    if (how == RAGGED)
        date.nanos = LATE_HOUR * MW_NANOS_PER_HOUR + MW_NANOS_PER_MINUTE - MW_NANOS_PER_SECOND;
    return how != NOUGHT || mw_date_add(date, MW_DAY, -1, &date) ? mw_date_value(date, MW_DATETIME) : value;
}

/* The cells in which the row agrees with its model are those that its way needs. */
static bool make_odd(mw_draft *draft, mw_row_place model, oddity how)
{
    const mw_draft_source *source = &draft->sources[model.source];
    const mw_cell *needed = mw_row_at(draft, model)->cells;
    mw_cell *cells = mw_unshare_cells(draft, mw_last_row(draft, model.source));
    for (size_t i = 0; i < source->ports->count; i++) {
        mw_value value = cells[i].value;
        bool is_needed = cells[i].mark != MW_CELL_SHAPED && mw_value_same(&value, &needed[i].value);
        if (mw_is_null(&value) || value.type == MW_BINARY ||
            (how >= RESPELT ? value.type != MW_STRING || !is_needed : is_needed))
            continue;
        value = how == MISSING ? mw_null()
                : value.type == MW_STRING
                    ? odd_text(&draft->arena, value.text, how, source->ports->items[i]->datatype.precision)
                : mw_type_is_date(value.type) ? odd_date(value, how)
                                              : odd_number(value, how);
        if (mw_settle_value(&draft->arena, source, i, &value))
            cells[i] = (mw_cell){.value = value};
    }
    return mw_settle_row(draft, mw_last_row(draft, model.source), MW_NO_CHANGED_COLUMN);
}

/* Each row that is taken makes a new recording, so the model is found anew. */
static const mw_scene *first_at(const mw_inventor *inventor, const mw_stream *stream)
{
    const mw_scenes *scenes = mw_nearest_scenes(inventor->recording, stream);
    return scenes && mw_unmerged(scenes->items[0]) ? scenes->items[0] : NULL;
}

static void add_odd_row(mw_inventor *inventor, const mw_stream *stream, const mw_slots *keys, oddity how)
{
    mw_attempt attempt = {.keeps_up_to = MW_BRANCH_KINDS, .is_enough = mw_loses_no_row};
    const mw_scene *model = first_at(inventor, stream);
    mw_attempt_start(inventor, &attempt);
    if (model && !mw_must_stop(inventor) && mw_attempt_clone(inventor, &attempt, model, keys) && how != ODDITIES)
        attempt.is_spoilt = !make_odd(attempt.draft, mw_unmerged(model)->root, how);
    mw_attempt_finish(inventor, &attempt);
}

typedef struct key_search {
    mw_arena *arena;
    const mw_recorder *recorder;
    const mw_node *matcher;
    mw_slots slots;
} key_search;

static void note_key(void *context, uint32_t slot)
{
    key_search *search = context;
    if (search->recorder->fillers[slot].holder == search->matcher)
        MW_PUSH(search->arena, &search->slots, mw_table_slot(search->matcher, slot));
}

/* A second row under one key tells the first match from the last; a NULL in a group tells how totals count it. */
static void add_rivals(mw_inventor *inventor, mw_arena *arena, const mw_node *node)
{
    if (node->match) {
        key_search search = {.arena = arena, .recorder = inventor->recorder, .matcher = node};
        mw_expr_each_slot(node->match->condition, note_key, &search);
        add_odd_row(inventor, node->match->table->stream, &search.slots, ODDITIES);
    } else if (node->group_keys) {
        mw_slots keys = mw_ports_slots(arena, node->group_keys);
        add_odd_row(inventor, mw_main_input(node)->stream, &keys, ODDITIES);
        add_odd_row(inventor, mw_main_input(node)->stream, &keys, MISSING);
    }
}

void mw_add_odd_rows(mw_inventor *inventor)
{
    mw_arena arena = {0};
    MW_VEC(mw_row_place) models = {0};
    MW_EACH (each, &inventor->recorder->plan->nodes) {
        const mw_node *node = *each;
        if (!node->is_sound)
            continue;
        add_rivals(inventor, &arena, node);
        MW_EACH (output, &node->outputs) {
            bool is_end = (*output)->stream && !(*output)->readers.count && mw_output_is_sound(*output);
            const mw_scene *model = is_end ? first_at(inventor, (*output)->stream) : NULL;
            mw_row_place root = model ? mw_unmerged(model)->root : (mw_row_place){0};
            MW_EACH (other, &models)
                model = other->source == root.source && other->row == root.row ? NULL : model;
            if (!model || models.count == MOST_MODELS)
                continue;
            MW_PUSH(&arena, &models, root);
            for (oddity how = 0; how < ODDITIES; how++)
                add_odd_row(inventor, (*output)->stream, NULL, how);
        }
    }
    mw_arena_free(&arena);
}
