#include "engine/io/formats/delimited/guess/widths.h"

#include "engine/io/endpoint/endpoint.h"

/* Of a block's misfits, only so many are looked at closely. */
enum { EXAMINED_ROWS = 200, MOSTLY = 4, NEARLY_ALL = 10 };

/* As the 500 of 2,500 and the 50 of 12,50 do. */
static bool continues_number(const mw_sampled_cell *cell)
{
    const char *point = memchr(cell->text.data, '.', cell->text.size);
    mw_str whole = {cell->text.data, point ? (size_t)(point - cell->text.data) : cell->text.size};
    return !cell->is_quoted && cell[-1].kind == MW_CELL_NUMBER &&
           !memchr(cell[-1].text.data, '.', cell[-1].text.size) && mw_small_number(whole) >= 0 &&
           (whole.size == 3 || (whole.size == 2 && !point));
}

/* A value that holds the delimiter, or one that is left out, moves those after it into the wrong columns. */
static bool is_odd(const mw_row_shape *shape, const mw_csv_record *record, mw_arena *scratch)
{
    const mw_profile *profile = shape->profile;
    mw_line line = mw_sample_record(scratch, record);
    if (shape->delimiter == ',' && line.count > shape->width && continues_number(&line.cells[shape->width]))
        return true;
    for (size_t i = 0; i < line.count; i++) {
        const mw_sampled_cell *cell = &line.cells[i];
        const mw_column_profile *column = i < profile->width ? &profile->columns[i] : NULL;
        bool has_values = column && profile->rows > column->kinds[MW_CELL_EMPTY] + column->kinds[MW_CELL_NULL];
        if ((cell->follows_space && !profile->has_spaces) ||
            (has_values && cell->kind > MW_CELL_NULL && cell->kind != MW_CELL_CODE && !column->kinds[cell->kind] &&
             !column->kinds[MW_CELL_CODE]))
            return true;
    }
    return line.reach == 1 && line.cells[0].kind == MW_CELL_WORDS && shape->width > 2 && profile->usual_columns > 1;
}

void mw_add_column_kinds(mw_column_kinds *kinds, const mw_csv_record *record)
{
    const mw_cell *cell = record->cells;
    for (uint64_t bit = 1; bit && cell < record->cells + record->count; bit <<= 1, cell++) {
        mw_cell_kind kind = mw_cell_kind_of(mw_str_trim(mw_cell_text(cell)));
        kinds->words |= kind == MW_CELL_WORDS ? bit : 0;
        kinds->figures |= kind == MW_CELL_NUMBER || kind == MW_CELL_DATE ? bit : 0;
    }
}

static void join_kinds(mw_column_kinds *kinds, mw_column_kinds later)
{
    *kinds = (mw_column_kinds){kinds->words | later.words, kinds->figures | later.figures};
}

/* Whether some column has only words in the one, and only figures in the other. */
static bool disagree(mw_column_kinds some, mw_column_kinds others)
{
    return (some.words & ~some.figures & others.figures & ~others.words) ||
           (some.figures & ~some.words & others.words & ~others.figures);
}

static void tally_short(mw_width_tally *tally, const mw_row_shape *shape, const mw_csv_record *record,
                        mw_arena *scratch)
{
    size_t count = record->count;
    tally->first_short_line = tally->short_rows ? tally->first_short_line : record->line;
    tally->narrowest = tally->short_rows++ ? MW_MIN(tally->narrowest, count) : count;
    tally->most_short = MW_MAX(tally->most_short, count);
    tally->named_short += count < shape->named;
    tally->has_short_after_fitting |= tally->fitting > 0;
    tally->odd_short += tally->short_rows <= EXAMINED_ROWS && is_odd(shape, record, scratch);
    if (tally->short_rows <= EXAMINED_ROWS)
        mw_add_column_kinds(&tally->short_kinds, record);
    tally->halves += tally->last_short != count && tally->last_short + count == shape->width + 1;
    tally->last_short = count;
}

void mw_tally_misfit(mw_width_tally *tally, const mw_row_shape *shape, const mw_csv_record *record, mw_arena *scratch)
{
    if (record->count < shape->width) {
        tally_short(tally, shape, record, scratch);
        return;
    }
    size_t reach = MW_MIN(record->count, MW_MAX_COLUMNS + 1);
    while (reach > shape->width && !record->cells[reach - 1].size)
        reach--;
    tally->last_short = 0;
    if (reach == shape->width) {
        tally->trailing++;
        return;
    }
    tally->first_wide_line = tally->wide ? tally->first_wide_line : record->line;
    tally->least_wide = tally->wide++ ? MW_MIN(tally->least_wide, record->count) : record->count;
    tally->widest = MW_MAX(tally->widest, record->count);
    tally->odd_wide += tally->wide <= EXAMINED_ROWS && is_odd(shape, record, scratch);
    if (tally->wide <= EXAMINED_ROWS)
        mw_add_column_kinds(&tally->wide_kinds, record);
    tally->is_first_wide_odd |= tally->wide == 1 && tally->odd_wide;
}

void mw_merge_widths(mw_width_tally *tally, const mw_width_tally *later)
{
    tally->has_fitting_after_wide |= later->has_fitting_after_wide || (tally->wide && later->fitting);
    tally->has_short_after_fitting |= later->has_short_after_fitting || (tally->fitting && later->short_rows);
    if (later->wide) {
        tally->is_first_wide_odd = tally->wide ? tally->is_first_wide_odd : later->is_first_wide_odd;
        tally->first_wide_line = tally->wide ? tally->first_wide_line : later->first_wide_line;
        tally->least_wide = tally->wide ? MW_MIN(tally->least_wide, later->least_wide) : later->least_wide;
    }
    if (later->short_rows) {
        tally->first_short_line = tally->short_rows ? tally->first_short_line : later->first_short_line;
        tally->narrowest = tally->short_rows ? MW_MIN(tally->narrowest, later->narrowest) : later->narrowest;
    }
    tally->widest = MW_MAX(tally->widest, later->widest);
    tally->most_short = MW_MAX(tally->most_short, later->most_short);
    join_kinds(&tally->fitting_kinds, later->fitting_kinds);
    join_kinds(&tally->wide_kinds, later->wide_kinds);
    join_kinds(&tally->short_kinds, later->short_kinds);
    tally->fitting += later->fitting;
    tally->full += later->full;
    tally->trailing += later->trailing;
    tally->wide += later->wide;
    tally->short_rows += later->short_rows;
    tally->odd_wide += later->odd_wide;
    tally->odd_short += later->odd_short;
    tally->halves += later->halves;
    tally->named_short += later->named_short;
}

/* Where the last column may be empty, a few such rows may rather have a value that holds the delimiter. */
bool mw_rows_end_in_delimiters(const mw_width_tally *tally)
{
    return tally->trailing && (tally->trailing * MOSTLY >= tally->fitting || tally->full == tally->fitting);
}

static bool are_alike(const mw_width_tally *tally)
{
    return tally->wide && tally->least_wide == tally->widest && tally->widest <= MW_MAX_COLUMNS;
}

bool mw_wide_rows_are_shifted(const mw_width_tally *tally)
{
    return tally->odd_wide * MOSTLY > tally->wide || disagree(tally->wide_kinds, tally->fitting_kinds);
}

bool mw_rows_are_all_wider(const mw_width_tally *tally)
{
    return are_alike(tally) && !tally->fitting;
}

bool mw_rows_grow_wider(const mw_width_tally *tally)
{
    return are_alike(tally) && !mw_wide_rows_are_shifted(tally) && tally->wide > 1 && !tally->is_first_wide_odd &&
           !tally->has_fitting_after_wide;
}

bool mw_rows_lack_only_blank_headings(const mw_width_tally *tally)
{
    return tally->short_rows && !tally->named_short && tally->full < tally->short_rows &&
           tally->fitting <= tally->short_rows && tally->narrowest == tally->most_short;
}

bool mw_rows_leave_out_last_fields(const mw_width_tally *tally)
{
    if (!tally->short_rows || tally->odd_short * MOSTLY > tally->short_rows ||
        tally->halves * MOSTLY > tally->short_rows || disagree(tally->short_kinds, tally->fitting_kinds))
        return false;
    return !tally->named_short || !tally->fitting ||
           (tally->short_rows > 1 &&
            (!tally->has_short_after_fitting || tally->short_rows * NEARLY_ALL >= tally->fitting));
}
