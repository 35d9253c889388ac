/* Making the rows fewer, and putting them in a natural order. */
#include "engine/analysis/invent/search.h"

#include <strings.h>

void mw_try_without_row(mw_inventor *inventor, mw_row_place place)
{
    mw_attempt attempt = {.keeps_up_to = MW_BRANCH_KINDS, .mends_nothing = true};
    mw_attempt_start(inventor, &attempt);
    mw_remove_row(attempt.draft, place);
    attempt.is_changed = true;
    mw_attempt_finish(inventor, &attempt);
}

void mw_trim_rows(mw_inventor *inventor)
{
    for (uint32_t source = 0; source < inventor->draft->source_count; source++)
        for (uint32_t row = (uint32_t)inventor->draft->tables[source].count; row-- > 0 && !mw_must_stop(inventor);)
            if (!inventor->draft->tables[source].items[row].is_fixed)
                mw_try_without_row(inventor, (mw_row_place){source, row});
}

typedef enum record_role { HEADER, DETAIL, TRAILER, ROLES } record_role;

static bool is_word(mw_str text, const char *const *words)
{
    for (; *words; words++) {
        size_t size = strlen(*words);
        if ((size > 2 ? text.size >= size : text.size == size) && strncasecmp(text.data, *words, size) == 0)
            return true;
    }
    return false;
}

/* A file's first field usually tells its records apart. */
static record_role role_of(const mw_draft_row *row)
{
    const mw_cell *first = &row->cells[0];
    if (first->mark != MW_CELL_NEEDED || first->value.type != MW_STRING)
        return DETAIL;
    mw_str text = mw_str_trim(first->value.text);
    return is_word(text, MW_LIST("H", "HD", "HDR", "HEAD", "0", "00"))                          ? HEADER
           : is_word(text, MW_LIST("T", "TR", "TRL", "TRAIL", "FOOT", "EOF", "9", "99", "999")) ? TRAILER
                                                                                                : DETAIL;
}

static bool arrange(mw_draft *draft, size_t source)
{
    mw_draft_rows *rows = &draft->tables[source], before = *rows;
    bool is_moved = false;
    *rows = (mw_draft_rows){0};
    MW_EACH (row, &before)
        if (row->is_fixed)
            MW_PUSH(&draft->arena, rows, *row);
    for (record_role role = HEADER; role < ROLES; role++)
        MW_EACH (row, &before)
            if (!row->is_fixed && role_of(row) == role) {
                is_moved |= row != before.items + rows->count;
                MW_PUSH(&draft->arena, rows, *row);
            }
    return is_moved;
}

/* A row that has to change when it is moved to the end counts the rows before it, whatever it is called. */
static void move_counting_row(mw_inventor *inventor, uint32_t source)
{
    for (uint32_t row = (uint32_t)inventor->draft->tables[source].count; row-- > 0 && !mw_must_stop(inventor);) {
        mw_attempt attempt = {.keeps_up_to = MW_BRANCH_BOUNDARY, .must_mend_own = true};
        mw_draft_row moved = inventor->draft->tables[source].items[row];
        if (moved.is_fixed || row + 1 == inventor->draft->tables[source].count)
            continue;
        mw_attempt_start(inventor, &attempt);
        mw_remove_row(attempt.draft, (mw_row_place){source, row});
        moved.is_own = attempt.is_changed = true;
        mw_add_row(attempt.draft, source, moved, MW_AT_END);
        if (mw_attempt_finish(inventor, &attempt))
            return;
    }
}

static bool checks_counts(const mw_inventor *inventor)
{
    MW_EACH (call, &inventor->goals->special_calls)
        if (mw_is_refusal(call->trail->expr) && call->site->stream->needs_order)
            return true;
    return false;
}

/* A trailer that moves must count other rows, which the attempt mends. */
void mw_arrange_rows(mw_inventor *inventor)
{
    for (size_t source = 0; source < inventor->draft->source_count; source++) {
        mw_attempt attempt = {.keeps_up_to = MW_BRANCH_BOUNDARY};
        const mw_draft_source *described = &inventor->draft->sources[source];
        mw_attempt_start(inventor, &attempt);
        attempt.is_changed = !described->order.count && described->ports->count && arrange(attempt.draft, source);
        mw_attempt_finish(inventor, &attempt);
        if (!described->order.count && checks_counts(inventor))
            move_counting_row(inventor, (uint32_t)source);
    }
}
