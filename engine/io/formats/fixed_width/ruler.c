/* Moving a ruler's columns. */
#include "engine/io/formats/fixed_width/ruler.h"

#include "engine/base/name.h"
#include "engine/base/utf8.h"
#include "engine/io/records/layout.h"

size_t mw_ruler_offset(const mw_ruler *ruler, size_t column)
{
    size_t offset = 0;
    while (column--)
        offset += ruler->columns.items[column].width;
    return offset;
}

size_t mw_ruler_column_at(const mw_ruler *ruler, size_t position)
{
    size_t column = 0;
    for (; column + 1 < ruler->columns.count && position >= ruler->columns.items[column].width; column++)
        position -= ruler->columns.items[column].width;
    return column;
}

mw_str mw_ruler_record(const mw_ruler *ruler, size_t row, mw_arena *arena)
{
    if (!ruler->is_target)
        return *ruler->rows.items[row];
    mw_buf out = {0};
    MW_EACH (column, &ruler->columns) {
        mw_str text = column->name ? mw_utf8_prefix(ruler->rows.items[row][column->port], column->width) : (mw_str){0};
        size_t blanks = column->width - mw_utf8_length(text);
        mw_buf_repeat(&out, ' ', column->is_right ? blanks : 0);
        mw_buf_add_str(&out, text);
        mw_buf_repeat(&out, ' ', column->is_right ? 0 : blanks);
    }
    size_t size = out.size;
    return (mw_str){mw_buf_finish(&out, arena), size};
}

size_t mw_ruler_longest(const mw_ruler *ruler, size_t column)
{
    const mw_ruler_column *own = &ruler->columns.items[column];
    size_t longest = 0;
    for (size_t i = 0; ruler->is_target && own->name && i < ruler->rows.count; i++)
        longest = MW_MAX(longest, mw_utf8_length(ruler->rows.items[i][own->port]));
    return longest;
}

void mw_ruler_guess(mw_ruler *ruler)
{
    if (ruler->is_target)
        return;
    mw_arena scratch = {0};
    size_t count = ruler->columns.count;
    mw_column_guess *guesses = MW_NEW_ARRAY(&scratch, mw_column_guess, count);
    bool *is_cut = MW_NEW_ARRAY(&scratch, bool, count);
    MW_EACH (row, &ruler->rows) {
        mw_str rest = **row;
        for (size_t i = 0; i < count && rest.size; i++) {
            size_t width = ruler->columns.items[i].width;
            mw_str text = mw_utf8_prefix(rest, width);
            rest = (mw_str){rest.data + text.size, rest.size - text.size};
            mw_guess_from(ruler->guesser, &guesses[i], text);
            is_cut[i] |= !rest.size && mw_utf8_length(text) < width;
        }
    }
    const mw_guessed_type *types = mw_guessed_types(&ruler->arena, ruler->guesser, guesses, count);
    for (size_t i = 0; i < count; i++) {
        mw_ruler_column *column = &ruler->columns.items[i];
        if (!column->is_guessed)
            continue;
        column->type = types[i];
        column->is_right = !is_cut[i] && mw_type_is_numeric(types[i].type);
    }
    mw_arena_free(&scratch);
}

static bool is_taken(const mw_ruler *ruler, const char *name)
{
    MW_EACH (taken, &ruler->names)
        if (mw_name_equal(*taken, name))
            return true;
    return false;
}

mw_ruler_column mw_ruler_new_column(mw_ruler *ruler, size_t width)
{
    const char *name;
    size_t number = ruler->names.count;
    do
        name = mw_printf(&ruler->arena, "column%zu", ++number);
    while (is_taken(ruler, name));
    MW_PUSH(&ruler->arena, &ruler->names, name);
    return (mw_ruler_column){.width = width, .name = name, .is_guessed = true};
}

void mw_ruler_resize(mw_ruler *ruler, size_t column, size_t width)
{
    mw_ruler_column *columns = ruler->columns.items;
    size_t last = ruler->columns.count - 1, giver = ruler->is_target ? last : column + 1;
    bool has_giver = column != last && (!ruler->is_target || ruler->has_length);
    if (!has_giver && ruler->has_length)
        return;
    size_t length = MW_MIN(mw_ruler_offset(ruler, ruler->columns.count), MW_MAX_FIXED_RECORD);
    size_t before = columns[column].width, spare = has_giver ? columns[giver].width - 1 : MW_MAX_FIXED_RECORD - length;
    columns[column].width = MW_MIN(MW_MAX(width, 1), before + spare);
    if (has_giver)
        columns[giver].width = columns[giver].width + before - columns[column].width;
    mw_ruler_guess(ruler);
}

void mw_ruler_toggle_break(mw_ruler *ruler, size_t position)
{
    if (!position)
        return;
    size_t column = mw_ruler_column_at(ruler, position - 1), kept = position - mw_ruler_offset(ruler, column);
    size_t moved = ruler->columns.items[column].width - kept;
    if (moved) {
        MW_INSERT(&ruler->arena, &ruler->columns, column + 1, mw_ruler_new_column(ruler, moved));
        ruler->columns.items[column].width = kept;
    } else {
        mw_ruler_column *next = &ruler->columns.items[column + 1];
        size_t width = kept + next->width;
        next[-1] = next[-1].name ? next[-1] : *next;
        next[-1].width = width;
        memmove(next, next + 1, (--ruler->columns.count - column - 1) * sizeof *next);
    }
    ruler->columns.items[column].is_guessed = true;
    mw_ruler_guess(ruler);
}

void mw_ruler_toggle_gap(mw_ruler *ruler, size_t column)
{
    mw_ruler_column *own = &ruler->columns.items[column];
    if (own->name) {
        own->hidden_name = own->name;
        own->name = NULL;
    } else if (own->hidden_name) {
        own->name = own->hidden_name;
    } else {
        *own = mw_ruler_new_column(ruler, own->width);
    }
    mw_ruler_guess(ruler);
}

mw_status mw_ruler_rename(mw_ruler *ruler, size_t column, const char *name, mw_error *error)
{
    if (!mw_name_is_valid(name))
        return mw_fail(error, "a name is a letter or _, then letters, digits and _ $ # @");
    for (size_t i = 0; i < ruler->columns.count; i++) {
        const mw_ruler_column *other = &ruler->columns.items[i];
        if (i != column && mw_name_equal(other->name ?: other->hidden_name ?: "", name))
            return mw_fail(error, "\"%s\" is taken", name);
    }
    ruler->columns.items[column].name = mw_strdup(&ruler->arena, name);
    MW_PUSH(&ruler->arena, &ruler->names, ruler->columns.items[column].name);
    return MW_OK;
}
