#include "engine/io/records/record_file.h"

#include "engine/value/order/compare.h"

/* Which of two fields that overlap keeps its bytes. A string is read as it stands, so it can carry a number's too. */
typedef enum precedence { FIRST_WINS, LAST_WINS, FIRST_STRING_WINS, LAST_STRING_WINS, PRECEDENCES } precedence;
typedef enum layer { NULLS, VALUES, STRINGS, CHANGED, LAYERS } layer;

typedef struct attempt {
    mw_str record;
    mw_value *read; /* NULL when the source rejects the record */
    size_t lost;    /* values that it reads otherwise */
} attempt;

/* False when the source rejects the record. */
static bool read_back(mw_arena *arena, const mw_node *source, mw_str record, mw_value *row)
{
    const mw_record_source *records = mw_endpoint_of(source)->data;
    mw_error ignored;
    mw_split split = {.texts = MW_NEW_ARRAY(arena, mw_str, records->ports->count), .scratch = arena, .error = &ignored};
    bool is_read = records->syntax->split(records, record, &split) == MW_OK;
    for (size_t i = 0; is_read && i < records->ports->count; i++)
        is_read = mw_read_field_back(arena, source, &records->fields[i], split.texts[i], &row[i]);
    return is_read;
}

static const size_t *order_of(mw_arena *arena, const mw_value *row, size_t count, size_t changed, precedence rule)
{
    size_t *order = MW_NEW_ARRAY(arena, size_t, count), placed = 0;
    for (layer wanted = 0; wanted < LAYERS; wanted++)
        for (size_t step = 0; step < count; step++) {
            size_t i = rule == FIRST_WINS || rule == FIRST_STRING_WINS ? count - 1 - step : step;
            layer own = i == changed                                            ? CHANGED
                        : mw_is_null(&row[i])                                   ? NULLS
                        : row[i].type == MW_STRING && rule >= FIRST_STRING_WINS ? STRINGS
                                                                                : VALUES;
            if (own == wanted)
                order[placed++] = i;
        }
    return order;
}

static mw_status find_closest(mw_arena *arena, const mw_node *source, mw_record_layer *lay, const mw_value *row,
                              size_t changed, attempt *best, mw_error *error)
{
    size_t count = mw_endpoint_of(source)->ports.count;
    for (precedence rule = 0; rule < PRECEDENCES && (!rule || best->lost); rule++) {
        attempt tried = {.read = MW_NEW_ARRAY(arena, mw_value, count)};
        MW_TRY(lay(arena, source, row, order_of(arena, row, count, changed, rule), &tried.record, error));
        if (!read_back(arena, source, tried.record, tried.read))
            tried = (attempt){tried.record, NULL, SIZE_MAX};
        for (size_t i = 0; tried.read && i < count; i++)
            tried.lost += !mw_value_same(&tried.read[i], &row[i]);
        if (!rule || tried.lost < best->lost)
            *best = tried;
    }
    return MW_OK;
}

mw_status mw_closest_record(mw_arena *arena, const mw_node *source, mw_record_layer *lay, const mw_value *row,
                            mw_str *record, mw_error *error)
{
    attempt best = {0};
    MW_TRY(find_closest(arena, source, lay, row, MW_NO_CHANGED_COLUMN, &best, error));
    *record = best.record;
    return MW_OK;
}

bool mw_overlapping_row_as_read(mw_arena *arena, const mw_node *source, mw_record_layer *lay, size_t changed,
                                mw_value *row)
{
    attempt best = {0};
    mw_error ignored;
    if (find_closest(arena, source, lay, row, changed, &best, &ignored) != MW_OK || !best.read)
        return false;
    if (!best.lost && changed == MW_NO_CHANGED_COLUMN)
        return true;
    memcpy(row, best.read, mw_endpoint_of(source)->ports.count * sizeof *row);
    /* The file is made from these values alone, with no knowledge of which was changed. */
    return find_closest(arena, source, lay, row, MW_NO_CHANGED_COLUMN, &best, &ignored) == MW_OK && !best.lost;
}
