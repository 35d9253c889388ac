#include "engine/analysis/invent/runs/draft.h"

#include "engine/analysis/invent/values/plausible.h"
#include "engine/io/endpoint/source_file.h"
#include "engine/value/bytes/codec.h"
#include "engine/value/order/compare.h"

#include <stdlib.h>
#include <xxhash.h>

mw_draft *mw_draft_new(const mw_draft_source *sources, size_t count)
{
    mw_draft *draft = mw_calloc(1, sizeof *draft);
    draft->sources = sources;
    draft->source_count = count;
    draft->tables = MW_NEW_ARRAY(&draft->arena, mw_draft_rows, count);
    return draft;
}

mw_draft *mw_draft_borrow(const mw_draft *draft)
{
    mw_draft *copy = mw_draft_new(draft->sources, draft->source_count);
    for (size_t i = 0; i < draft->source_count; i++)
        MW_EACH (row, &draft->tables[i])
            MW_PUSH(&copy->arena, &copy->tables[i], *row);
    return copy;
}

mw_cell *mw_unshare_cells(mw_draft *draft, mw_row_place place)
{
    mw_draft_row *row = mw_row_at(draft, place);
    size_t size = draft->sources[place.source].ports->count * sizeof(mw_cell);
    mw_cell *cells = memcpy(mw_alloc(&draft->arena, size), row->cells, size);
    row->cells = cells;
    return cells;
}

mw_draft *mw_draft_copy(const mw_draft *draft)
{
    mw_draft *copy = mw_draft_borrow(draft);
    for (mw_row_place at = {0}; at.source < copy->source_count; at.source++)
        for (at.row = 0; at.row < copy->tables[at.source].count; at.row++) {
            mw_cell *cells = mw_unshare_cells(copy, at);
            mw_row_at(copy, at)->is_own = false;
            for (size_t i = 0; i < copy->sources[at.source].ports->count; i++)
                cells[i] = (mw_cell){.value = mw_value_copy(&copy->arena, &cells[i].value), .mark = cells[i].mark};
        }
    return copy;
}

void mw_draft_free(mw_draft *draft)
{
    if (draft)
        mw_arena_free(&draft->arena);
    free(draft);
}

size_t mw_draft_row_count(const mw_draft *draft)
{
    size_t count = 0;
    for (size_t i = 0; i < draft->source_count; i++)
        count += draft->sources[i].is_real ? 0 : draft->tables[i].count;
    return count;
}

uint64_t mw_draft_hash(const mw_draft *draft)
{
    mw_buf bytes = {0};
    for (size_t i = 0; i < draft->source_count; i++)
        MW_EACH (row, &draft->tables[i]) {
            mw_buf_add_byte(&bytes, (char)i);
            for (size_t column = 0; column < draft->sources[i].ports->count; column++)
                if (row->cells[column].is_pinned)
                    mw_value_pack(&bytes, &row->cells[column].value);
        }
    uint64_t hash = XXH3_64bits(mw_buf_text(&bytes), bytes.size);
    mw_buf_free(&bytes);
    return hash;
}

mw_value mw_plausible_cell(const mw_draft_source *source, size_t column, size_t number)
{
    mw_arena *arena = (mw_arena *)&source->node->plan->arena;
    mw_value **row = &source->plausible[number % MW_PLAUSIBLE_NUMBERS];
    if (!*row)
        *row = MW_NEW_ARRAY(arena, mw_value, source->ports->count);
    mw_value *value = &(*row)[column];
    if (mw_is_null(value))
        *value = mw_plausible_value(arena, source->ports->items[column], number % MW_PLAUSIBLE_NUMBERS);
    return *value;
}

bool mw_settle_value(mw_arena *arena, const mw_draft_source *source, size_t column, mw_value *value)
{
    mw_datatype type = source->ports->items[column]->datatype;
    mw_loss loss;
    mw_error ignored;
    type.strictness = MW_COMPUTED;
    type.cuts = true;
    if (!mw_is_null(value) &&
        (!mw_can_convert(value->type, type.type) ||
         mw_convert(value, &type, &source->node->plan->environment.settings, arena, &loss, &ignored) != MW_OK))
        return false;
    /* A test could not hold that character, and a source with errors may have no layout. */
    if (value->type == MW_STRING && value->text.size && memchr(value->text.data, '\0', value->text.size))
        return false;
    return !source->declared->is_valid || mw_value_as_read(arena, source->declared, column, value);
}

static mw_value *values_of(mw_draft *draft, mw_row_place place)
{
    size_t count = draft->sources[place.source].ports->count;
    mw_value *values = mw_alloc(&draft->arena, count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = mw_row_at(draft, place)->cells[i].value;
    return values;
}

bool mw_settle_row(mw_draft *draft, mw_row_place place, size_t changed)
{
    const mw_draft_source *source = &draft->sources[place.source];
    if (!source->declared->is_valid)
        return true;
    mw_value *values = values_of(draft, place);
    const mw_value *first = place.row ? values_of(draft, (mw_row_place){place.source, 0}) : NULL;
    if (!mw_row_as_read(&draft->arena, source->declared, first, changed, values))
        return false;
    mw_cell *cells = mw_unshare_cells(draft, place);
    for (size_t i = 0; i < source->ports->count; i++)
        cells[i].value = values[i];
    return true;
}

static size_t unused_number(const mw_draft_rows *rows)
{
    size_t number = 0;
    for (size_t at = 0; at < rows->count;)
        at = rows->items[at].number == number ? (number++, 0) : at + 1;
    return number;
}

/* Digits that may be a date's only get smaller, so that it stays one. */
static mw_value varied(mw_arena *arena, mw_value value, size_t number)
{
    enum { SHORTEST_DATE = 6, HIGHEST_DIGIT = 9 };
    mw_str text = value.type == MW_STRING ? value.text : mw_str_of("");
    while (text.size && text.data[text.size - 1] == ' ')
        text.size--;
    if (!text.size || text.data[text.size - 1] < '1' || text.data[text.size - 1] > '9')
        return value;
    char *changed = mw_str_copy(arena, value.text);
    size_t digit = (size_t)(changed[text.size - 1] - '0');
    size_t digits = text.size < SHORTEST_DATE || strncmp(changed, "00", 2) == 0 ? HIGHEST_DIGIT : digit;
    changed[text.size - 1] = (char)('1' + (digit - 1 + number) % digits);
    return mw_string((mw_str){changed, value.text.size});
}

static mw_cell first_cell(mw_draft *draft, size_t index, size_t column, size_t number)
{
    const mw_draft_source *source = &draft->sources[index];
    MW_EACH (row, &draft->tables[index])
        if (row->cells[column].mark == MW_CELL_SHAPED)
            return (mw_cell){.value = varied(&draft->arena, row->cells[column].value, number), .mark = MW_CELL_SHAPED};
    const mw_port *port = source->ports->items[column];
    const mw_value choices[] = {source->usual[column], mw_plausible_value(&draft->arena, port, number),
                                mw_type_is_date(port->type) ? mw_null() : mw_integer(1)};
    for (size_t i = 0; i < MW_COUNT(choices); i++) {
        mw_value value = choices[i];
        if (!mw_is_null(&value) && mw_settle_value(&draft->arena, source, column, &value))
            return (mw_cell){.value = value};
    }
    mw_value blank = mw_null();
    return (mw_cell){.value = mw_settle_value(&draft->arena, source, column, &blank) ? blank : mw_null()};
}

mw_draft_row mw_new_row(mw_draft *draft, size_t source, mw_cell **cells)
{
    size_t count = draft->sources[source].ports->count, number = unused_number(&draft->tables[source]);
    *cells = MW_NEW_ARRAY(&draft->arena, mw_cell, count);
    for (size_t i = 0; i < count; i++)
        (*cells)[i] = first_cell(draft, source, i, number);
    return (mw_draft_row){.cells = *cells, .number = number, .is_own = true};
}

void mw_add_row(mw_draft *draft, size_t source, mw_draft_row row, mw_placing placing)
{
    mw_draft_rows *rows = &draft->tables[source];
    size_t at = rows->count, earliest = placing == MW_AT_START ? 0 : at - (placing == MW_BEFORE_LAST && at > 1);
    while (at > earliest && !rows->items[at - 1].is_fixed)
        at--;
    MW_INSERT(&draft->arena, rows, at, row);
}

void mw_remove_row(mw_draft *draft, mw_row_place place)
{
    mw_draft_rows *rows = &draft->tables[place.source];
    memmove(rows->items + place.row, rows->items + place.row + 1, (--rows->count - place.row) * sizeof *rows->items);
}

/* NULL comes last. */
static bool comes_before(const mw_draft_row *a, const mw_draft_row *b, const mw_columns *order)
{
    MW_EACH (column, order) {
        const mw_value *x = &a->cells[*column].value, *y = &b->cells[*column].value;
        int sign = mw_is_null(x) || mw_is_null(y) ? mw_is_null(x) - mw_is_null(y) : mw_value_compare(x, y);
        if (sign)
            return sign < 0;
    }
    return false;
}

/* By insertion, which is stable, and quick for rows that are nearly in order. */
void mw_sort_draft(mw_draft *draft)
{
    for (size_t i = 0; i < draft->source_count; i++) {
        mw_draft_row *rows = draft->tables[i].items;
        for (size_t next = 1; next < draft->tables[i].count; next++) {
            mw_draft_row row = rows[next];
            size_t at = next;
            for (; at && !row.is_fixed && !rows[at - 1].is_fixed &&
                   comes_before(&row, &rows[at - 1], &draft->sources[i].order);
                 at--)
                rows[at] = rows[at - 1];
            rows[at] = row;
        }
    }
}
