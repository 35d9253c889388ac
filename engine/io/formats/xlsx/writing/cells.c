#include "engine/io/formats/xlsx/writing/cells.h"

#include "engine/io/formats/xlsx/writing/text.h"
#include "engine/value/dates/date.h"
#include "engine/value/numbers/real.h"

/* Excel shows a number that has no format in at most so many characters, and one that needs more with an exponent. */
enum { GENERAL_WIDTH = 11 };
enum { NANOS_PER_MILLISECOND = 1000000, MILLISECONDS_PER_DAY = 86400000, FIRST_YEAR = 1900 };

/* The range that Excel gives for its numbers. */
static const double largest = 9.99999999999999e307, smallest = 2.2251e-308;

static const char *const codes[MW_SHOW_PLACES] = {
    [MW_SHOW_GENERAL] = "",
    [MW_SHOW_HEADING] = "",
    [MW_SHOW_TEXT] = "@",
    [MW_SHOW_DATE] = "yyyy-mm-dd",
    [MW_SHOW_SECONDS] = "yyyy-mm-dd hh:mm:ss",
    [MW_SHOW_MILLISECONDS] = "yyyy-mm-dd hh:mm:ss.000",
};

mw_str mw_xlsx_style_code(const mw_xlsx_column *column, mw_xlsx_style style)
{
    static const char zeros[] = "0.000000000000000000000000000000";
    _Static_assert(sizeof zeros == sizeof "0." + MW_XLSX_MOST_PLACES, "a zero for each place");
    if (style < MW_SHOW_PLACES)
        return mw_str_of(style == MW_SHOW_COLUMN_DATE ? column->date_format.code : codes[style]);
    size_t places = style - MW_SHOW_PLACES;
    return (mw_str){zeros, places ? strlen("0.") + places : 1};
}

/* Excel reads a cell again when it is edited, and would then make a number, a date or a formula of some text. */
mw_xlsx_out_cell mw_xlsx_text_cell(mw_str text)
{
    bool may_change = text.size && text.data[0] && strchr("0123456789=+-@", text.data[0]);
    return (mw_xlsx_out_cell){
        .content = MW_TEXT_CELL, .style = may_change ? MW_SHOW_TEXT : MW_SHOW_GENERAL, .text = text};
}

static mw_xlsx_out_cell string_cell(const mw_value *value)
{
    bool is_true = mw_is_raw_json(value) && mw_str_equal(value->text, mw_str_of("true"));
    if (is_true || (mw_is_raw_json(value) && mw_str_equal(value->text, mw_str_of("false"))))
        return (mw_xlsx_out_cell){.content = MW_BOOLEAN_CELL, .number = is_true, .width = strlen("FALSE")};
    return mw_xlsx_text_cell(value->text);
}

static int whole_digits(const mw_numeral *numeral)
{
    return numeral->digits ? mw_digit_count(numeral->digits) + numeral->exponent : 1;
}

static void show_places(mw_xlsx_out_cell *cell, const mw_numeral *numeral, int places)
{
    if (places > MW_XLSX_MOST_PLACES)
        return;
    int width = numeral->negative + MW_MAX(whole_digits(numeral), 1) + (places ? places + 1 : 0);
    cell->style = (mw_xlsx_style)(MW_SHOW_PLACES + places);
    cell->width = (size_t)width;
}

/* This and the next three give false, and leave the cell unfit for use, when Excel cannot hold the value. */
static bool set_number(mw_xlsx_out_cell *cell, double number)
{
    *cell = (mw_xlsx_out_cell){.content = MW_NUMBER_CELL, .number = number, .width = GENERAL_WIDTH};
    return number == 0 || (__builtin_fabs(number) >= smallest && __builtin_fabs(number) <= largest);
}

static bool set_double(mw_xlsx_out_cell *cell, double real)
{
    if (!set_number(cell, real))
        return false;
    mw_numeral numeral = mw_real_shortest(real);
    int whole = whole_digits(&numeral);
    cell->has_many_digits = mw_digit_count(numeral.digits) > MW_REAL_DIGITS;
    if (whole > GENERAL_WIDTH && whole <= MW_REAL_DIGITS)
        show_places(cell, &numeral, MW_MIN(MW_MAX(-numeral.exponent, 0), MW_REAL_DIGITS - whole));
    return true;
}

/* Zeros that end the whole part count as digits, so that in a column of long identifiers every one is text. */
static bool set_exact(mw_xlsx_out_cell *cell, const mw_datatype *datatype, const mw_value *value)
{
    mw_numeral numeral = value->type == MW_DOUBLE ? mw_real_as_decimal(value->real) : mw_numeral_of(value);
    int places = MW_MAX(-numeral.exponent, 0);
    if (datatype->type == MW_DECIMAL && datatype->has_scale) {
        places = datatype->scale;
        mw_numeral_round(&numeral, places, MW_HALF_AWAY);
    }
    if (mw_digit_count(numeral.digits) > MW_REAL_DIGITS)
        numeral.exponent += mw_strip_zeros(&numeral.digits, MW_DECIMAL_DIGITS);
    if (MW_MAX(whole_digits(&numeral), mw_digit_count(numeral.digits)) > MW_REAL_DIGITS ||
        !set_number(cell, mw_numeral_to_real(&numeral)))
        return false;
    show_places(cell, &numeral, places);
    return true;
}

/* Day 1 is 1 January 1900. Excel counts a 29 February in that year, which had none. */
static bool set_date(mw_xlsx_out_cell *cell, const mw_xlsx_column *column, const mw_value *value)
{
    mw_date date = value->date;
    int64_t day = date.day - mw_day_number(FIRST_YEAR, 1, 1) + 1 + (date.day >= mw_day_number(FIRST_YEAR, 3, 1));
    if (day < 1 || date.nanos % NANOS_PER_MILLISECOND)
        return false;
    int64_t milliseconds = day * MILLISECONDS_PER_DAY + date.nanos / NANOS_PER_MILLISECOND;
    bool has_time = value->type == MW_DATETIME || column->port->datatype.type == MW_DATETIME;
    set_number(cell, (double)milliseconds / MILLISECONDS_PER_DAY);
    cell->style = column->date_format.code           ? MW_SHOW_COLUMN_DATE
                  : date.nanos % MW_NANOS_PER_SECOND ? MW_SHOW_MILLISECONDS
                  : has_time                         ? MW_SHOW_SECONDS
                                                     : MW_SHOW_DATE;
    cell->width = column->date_format.code ? column->date_format.width : strlen(codes[cell->style]);
    return true;
}

bool mw_xlsx_set_typed_cell(mw_xlsx_out_cell *cell, const mw_xlsx_column *column, const mw_value *value)
{
    const mw_datatype *datatype = &column->port->datatype;
    if (value->type == MW_DOUBLE && datatype->type != MW_DECIMAL)
        return set_double(cell, value->real);
    if (mw_type_is_numeric(value->type))
        return set_exact(cell, datatype, value);
    return mw_type_is_date(value->type) && set_date(cell, column, value);
}

static bool is_written_as_null(const mw_xlsx_target *t, const mw_value *value)
{
    return mw_is_null(value) || (value->type == MW_STRING && !value->text.size && t->empty_is_null);
}

mw_value mw_xlsx_as_written(mw_arena *arena, const mw_endpoint *endpoint, size_t column, mw_value value)
{
    (void)arena, (void)column;
    return is_written_as_null(endpoint->data, &value) ? mw_null() : value;
}

static mw_status set_cell(mw_op *op, const mw_xlsx_column *column, const mw_value *value, mw_buf *spelling,
                          mw_xlsx_out_cell *cell)
{
    if (value->type == MW_STRING) {
        *cell = string_cell(value);
    } else if (!mw_xlsx_set_typed_cell(cell, column, value)) {
        spelling->size = 0;
        mw_field_write(&(mw_field){.datatype = column->port->datatype}, value, spelling);
        *cell = mw_xlsx_text_cell((mw_str){mw_str_copy(op->eval->scratch, mw_buf_str(spelling)), spelling->size});
    }
    if (cell->text.size <= MW_XLSX_LONGEST_TEXT || mw_xlsx_text_length(cell->text) <= MW_XLSX_LONGEST_TEXT)
        return MW_OK;
    mw_row_error_with(op->error, &(mw_fault){.code = MW_DOES_NOT_FIT},
                      "the value has %zu characters as Excel counts them, and a cell takes %d; shorten it with SUBSTR, "
                      "or write another format",
                      mw_xlsx_text_length(cell->text), MW_XLSX_LONGEST_TEXT);
    mw_blame_port(op, column->port);
    return MW_ROW_ERROR;
}

static mw_status mark_null_row(const mw_xlsx_target *t, mw_xlsx_out_cell *cells, mw_error *error)
{
    if (t->marked_column == t->column_count)
        return mw_row_error_with(
            error, &(mw_fault){.code = MW_UNWRITABLE, .property = "null-rows", .suggestions = {"keep"}},
            "every value is NULL, and a reader would skip such a row; set null-rows=\"keep\" to write it all the same");
    cells[t->marked_column] = mw_xlsx_text_cell(mw_str_of(""));
    return MW_OK;
}

mw_status mw_xlsx_row_cells(mw_op *op, const mw_row *row, mw_buf *spelling, mw_xlsx_out_cell *cells)
{
    const mw_xlsx_target *t = mw_xlsx_target_of(op->node);
    bool has_value = false;
    for (size_t i = 0; i < t->column_count; i++) {
        const mw_value *value = &row->values[t->columns[i].port->slot];
        cells[i].content = MW_NO_CELL;
        if (is_written_as_null(t, value))
            continue;
        MW_TRY(set_cell(op, &t->columns[i], value, spelling, &cells[i]));
        has_value = true;
    }
    if (!has_value)
        return t->keeps_null_rows ? MW_OK : mark_null_row(t, cells, op->error);
    for (size_t i = 0; i < t->column_count; i++)
        if (cells[i].content == MW_TEXT_CELL && t->columns[i].counter)
            mw_count_loss(op, t->columns[i].counter, MW_LOSS_AS_TEXT);
    return MW_OK;
}

void mw_xlsx_heading_cells(const mw_xlsx_target *t, mw_xlsx_out_cell *cells)
{
    for (size_t i = 0; i < t->column_count; i++) {
        cells[i] = mw_xlsx_text_cell(mw_str_of(t->columns[i].heading));
        cells[i].style = MW_SHOW_HEADING;
    }
}
