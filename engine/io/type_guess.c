/* Every spelling of numbers and dates starts as possible, and each value rules out those that a guessed port would
 * not read. */
#include "engine/io/type_guess.h"

#include "engine/base/name.h"
#include "engine/base/utf8.h"
#include "engine/value/digits.h"
#include "engine/value/guessed.h"

typedef struct number_style {
    char mark, thousands;
} number_style;

enum { OWN, COMMA, COMMA_THOUSANDS, POINT_THOUSANDS, SPACE_THOUSANDS };
static const number_style styles[] = {
    [OWN] = {'.', 0},
    [COMMA] = {',', 0},
    [COMMA_THOUSANDS] = {'.', ','},
    [POINT_THOUSANDS] = {',', '.'},
    [SPACE_THOUSANDS] = {',', ' '},
    {'.', ' '},
    {'.', '\''},
};

static const char *const day_formats[] = {
    /* In pairs, the day first and then the month. */
    "DD/MM/YYYY", "MM/DD/YYYY", "DD-MM-YYYY", "MM-DD-YYYY", "DD.MM.YYYY", "MM.DD.YYYY",
    /* No value fits two of these, unless its month is May. */
    "YYYY/MM/DD", "DD-MON-YYYY", "DD MON YYYY", "DD MONTH YYYY", "MON DD, YYYY", "MONTH DD, YYYY"};
static const char *const time_formats[] = {"", " HH24:MI", " HH24:MI:SS", " HH12:MI AM", " HH12:MI:SS AM"};

enum {
    STYLES = MW_COUNT(styles),
    PAIRED_FORMATS = 6,
    FORMATS = MW_COUNT(day_formats) * MW_COUNT(time_formats),
    ISO_8601 = FORMATS, /* the bit for dates that need no format */
    SAFE_DIGITS = 18,
    SHORTEST_DATE = sizeof "1/1/2024" - 1,
    LONGEST_VALUE = 80,
};

/* How each doubt starts. */
#define DOUBT_OF_MARKS "If these are numbers, "
#define DOUBT_OF_SPELLING "As numbers or dates, some values would be spelt another way. "
#define DOUBT_OF_ORDER "The day or the month could be first. "
#define DOUBT_OF_ODDITY "Most values are numbers or dates, but '"

#define BIT(index) ((uint64_t)1 << (index))
#define NUMBER_BITS (BIT(STYLES) - 1)
#define DATE_BITS (BIT(ISO_8601 + 1) - 1)

struct mw_guesser {
    mw_settings settings;
    number_style own;
    bool has_own_marks, comma_splits;
    const mw_date_format *formats[FORMATS];
};

static char mark_given(const mw_element *node, const char *key, char initial)
{
    const char *given = node ? mw_given(node, key) : NULL;
    if (!given || mw_name_equal(given, "none"))
        return initial;
    return mw_name_equal(given, "space") ? ' ' : given[0];
}

mw_guesser *mw_guesser_new(mw_arena *arena, const mw_element *node, bool comma_splits)
{
    mw_guesser *guesser = MW_NEW(arena, mw_guesser);
    guesser->settings = mw_settings_default(arena, NULL);
    guesser->own = (number_style){mark_given(node, "decimal-mark", '.'), mark_given(node, "thousands", 0)};
    guesser->has_own_marks = node && (mw_given(node, "decimal-mark") || mw_given(node, "thousands"));
    guesser->comma_splits = comma_splits;
    for (size_t i = 0; i < FORMATS; i++) {
        const char *text =
            mw_printf(arena, "%s%s", day_formats[i % MW_COUNT(day_formats)], time_formats[i / MW_COUNT(day_formats)]);
        mw_error never;
        guesser->formats[i] = mw_date_format_compile(arena, mw_str_of(text), &never);
    }
    return guesser;
}

static bool is_all_digits(mw_str text)
{
    size_t at = 0;
    while (at < text.size && mw_is_digit(text.data[at]))
        at++;
    return at == text.size;
}

static bool has_any(mw_str text, const char *bytes)
{
    for (; *bytes; bytes++)
        if (memchr(text.data, *bytes, text.size))
            return true;
    return false;
}

static bool read_as(const mw_guesser *guesser, const mw_field *field, mw_str text, mw_value *value)
{
    mw_loss loss = MW_LOSS_NONE;
    mw_error ignored;
    return mw_field_read(field, &guesser->settings, text, NULL, value, NULL, &loss, &ignored) == MW_OK && !loss;
}

static mw_field number_field(mw_type type, number_style style, bool is_guessed)
{
    return (mw_field){
        .datatype.type = type, .decimal_mark = style.mark, .thousands = style.thousands, .is_guessed = is_guessed};
}

static void guess_number(const mw_guesser *guesser, mw_column_guess *column, mw_str text)
{
    if (text.size <= SAFE_DIGITS && text.data[0] != '0' && is_all_digits(text))
        return;
    column->styles_out |= guesser->has_own_marks ? NUMBER_BITS & ~BIT(OWN) : 0;
    column->has_point |= has_any(text, ".");
    for (uint64_t left = NUMBER_BITS & ~column->styles_out; left; left &= left - 1) {
        int i = __builtin_ctzll(left);
        number_style style = i == OWN ? guesser->own : styles[i];
        mw_field decimal = number_field(MW_DECIMAL, style, true), integer = number_field(MW_INTEGER, style, true);
        mw_value value;
        if (!read_as(guesser, &decimal, text, &value)) {
            column->styles_out |= BIT(i);
            continue;
        }
        column->fractional |= mw_guess_admits(&integer, text, &value) ? 0 : BIT(i);
        column->is_past_integers |= value.digits != (int64_t)value.digits;
    }
}

static void guess_date(const mw_guesser *guesser, mw_column_guess *column, mw_str text)
{
    if (text.size < SHORTEST_DATE || is_all_digits(text)) {
        column->formats_out = DATE_BITS;
        return;
    }
    column->has_time |= has_any(text, ":");
    for (uint64_t left = DATE_BITS & ~column->formats_out; left; left &= left - 1) {
        int i = __builtin_ctzll(left);
        mw_field field = {
            .datatype.type = MW_DATETIME, .format = i == ISO_8601 ? NULL : guesser->formats[i], .is_guessed = true};
        mw_value value;
        column->formats_out |= read_as(guesser, &field, text, &value) ? 0 : BIT(i);
    }
}

/* Such as 00731, +44 and 12E3, of which nobody need be asked whether they are numbers. */
static bool looks_like_code(mw_str text)
{
    return text.data[0] == '+' || (text.size > 1 && text.data[0] == '0' && mw_is_digit(text.data[1])) ||
           has_any(text, "eE");
}

static void try_declared_types(const mw_guesser *guesser, mw_column_guess *column, mw_str text)
{
    mw_field number = number_field(MW_DECIMAL, guesser->own, false), date = {.datatype.type = MW_DATETIME};
    mw_value value;
    if (!column->is_never_number && column->styles_out & BIT(OWN))
        column->is_never_number = looks_like_code(text) || !read_as(guesser, &number, text, &value);
    if (!column->is_never_date && column->formats_out & BIT(ISO_8601))
        column->is_never_date = is_all_digits(text) || !read_as(guesser, &date, text, &value);
}

static bool looks_like_figure(mw_str text)
{
    for (size_t at = 0; at < text.size; at++)
        if (!mw_is_digit(text.data[at]) && !(text.data[at] == '-' && at + 1 < text.size) &&
            (!at || !text.data[at] || !strchr(".,/: ", text.data[at])))
            return false;
    return true;
}

static bool may_have_type(const mw_column_guess *column)
{
    return column->styles_out != NUMBER_BITS || column->formats_out != DATE_BITS;
}

void mw_guess_from(const mw_guesser *guesser, mw_column_guess *column, mw_str text)
{
    text = mw_field_trim(text);
    if (!text.size)
        return;
    bool was_open = may_have_type(column), is_figure = looks_like_figure(text);
    column->values++;
    column->figures += is_figure;
    if (text.size > LONGEST_VALUE) {
        column->styles_out = NUMBER_BITS;
        column->formats_out = DATE_BITS;
    }
    if (column->styles_out != NUMBER_BITS)
        guess_number(guesser, column, text);
    if (column->formats_out != DATE_BITS)
        guess_date(guesser, column, text);
    try_declared_types(guesser, column, text);
    if (was_open && !is_figure && !may_have_type(column) && text.size < sizeof column->oddity)
        memcpy(column->oddity, text.data, text.size);
}

static bool allows(const mw_column_guess *column, size_t style)
{
    return column->values && !(column->styles_out & BIT(style));
}

static bool allows_format(const mw_column_guess *column, size_t format)
{
    return column->values && !(column->formats_out & BIT(format));
}

static mw_guessed_type number_in(const mw_column_guess *column, size_t style)
{
    return (mw_guessed_type){
        .type = column->fractional & BIT(style) || column->is_past_integers ? MW_DECIMAL : MW_INTEGER,
        .decimal_mark = styles[style].mark == '.' ? '\0' : styles[style].mark,
        .thousands = styles[style].thousands,
    };
}

/* The first style that the column allows, and that a fraction bears out. STYLES when there is none, or when 1,234 could
 * be either. */
static size_t certain_style(const mw_column_guess *column)
{
    if (allows(column, OWN))
        return allows(column, POINT_THOUSANDS) ? STYLES : OWN;
    if (allows(column, COMMA) && allows(column, COMMA_THOUSANDS))
        return STYLES;
    size_t style = COMMA;
    while (style < STYLES && !(allows(column, style) && column->fractional & BIT(style)))
        style++;
    return style;
}

/* `shown` has a bit for each style that some column of the file certainly has. */
static mw_guessed_type settle_number(const mw_guesser *guesser, const mw_column_guess *column, uint64_t shown)
{
    static const mw_guessed_type unsure = {.type = MW_STRING,
                                           .doubt = DOUBT_OF_MARKS "set the type, and decimal-mark or thousands."};
    bool file_has_comma = shown & (BIT(COMMA) | BIT(POINT_THOUSANDS) | BIT(SPACE_THOUSANDS));
    size_t style = certain_style(column);
    if (allows(column, OWN) && (style == OWN || !column->has_point || !file_has_comma))
        return number_in(column, OWN);
    uint64_t borne_out = (shown | (file_has_comma ? BIT(COMMA) : 0)) & ~column->styles_out;
    bool has_rivals = borne_out & BIT(OWN) || (borne_out & BIT(COMMA) && borne_out & BIT(COMMA_THOUSANDS));
    if (style == STYLES && borne_out && !has_rivals)
        style = (size_t)__builtin_ctzll(borne_out);
    return style == STYLES || (style == COMMA && guesser->comma_splits) ? unsure : number_in(column, style);
}

static mw_guessed_type settle_date(mw_arena *arena, const mw_guesser *guesser, const mw_column_guess *column)
{
    mw_guessed_type date = {.type = column->has_time ? MW_DATETIME : MW_DATE};
    for (size_t i = 0; i < FORMATS; i++) {
        if (!allows_format(column, i))
            continue;
        date.format = mw_date_format_text(guesser->formats[i]);
        if (i % 2 || i % MW_COUNT(day_formats) >= PAIRED_FORMATS || !allows_format(column, i + 1))
            return date;
        return (mw_guessed_type){
            .type = MW_STRING,
            .doubt = mw_printf(arena, DOUBT_OF_ORDER "To read dates, set the type, and a format such as %s or %s.",
                               date.format, mw_date_format_text(guesser->formats[i + 1]))};
    }
    return allows_format(column, ISO_8601) ? date : (mw_guessed_type){.type = MW_STRING};
}

static const char *doubt_about_values(mw_arena *arena, const mw_column_guess *column)
{
    if (column->values && !may_have_type(column) && !(column->is_never_number && column->is_never_date))
        return DOUBT_OF_SPELLING "If that is fine, set the type.";
    if (!column->oddity[0] || column->figures * 2 <= column->values)
        return NULL;
    mw_buf doubt = {0};
    mw_buf_add_text(&doubt, DOUBT_OF_ODDITY);
    mw_utf8_add_printable(&doubt, mw_str_of(column->oddity));
    mw_buf_add_text(&doubt, "' is not. Set null if it stands for NULL, or set the type to reject such rows.");
    return mw_buf_finish(&doubt, arena);
}

mw_guessed_type *mw_guessed_types(mw_arena *arena, const mw_guesser *guesser, const mw_column_guess *columns,
                                  size_t count)
{
    uint64_t shown = 0;
    for (size_t i = 0; i < count; i++)
        shown |= BIT(certain_style(&columns[i])) & NUMBER_BITS;
    shown &= guesser->comma_splits ? ~BIT(COMMA) : NUMBER_BITS;
    mw_guessed_type *types = MW_NEW_ARRAY(arena, mw_guessed_type, count);
    for (size_t i = 0; i < count; i++) {
        const mw_column_guess *column = &columns[i];
        bool is_number = column->values && column->styles_out != NUMBER_BITS;
        types[i] = is_number ? settle_number(guesser, column, shown) : settle_date(arena, guesser, column);
        types[i].doubt = types[i].doubt ? types[i].doubt : doubt_about_values(arena, column);
    }
    return types;
}

const char *mw_doubt_setting(const char *text)
{
    static const struct {
        const char *start, *key;
    } doubts[] = {{DOUBT_OF_MARKS, "decimal-mark"},
                  {DOUBT_OF_ORDER, "format"},
                  {DOUBT_OF_ODDITY, "null"},
                  {DOUBT_OF_SPELLING, "type"}};
    for (size_t i = 0; i < MW_COUNT(doubts); i++)
        if (strncmp(text, doubts[i].start, strlen(doubts[i].start)) == 0)
            return doubts[i].key;
    return NULL;
}

static void set_mark(mw_document *document, mw_element *port, const char *key, char mark)
{
    mw_set(document, port, key, !mark ? NULL : mark == ' ' ? "space" : (const char[]){mark, '\0'});
}

void mw_set_guessed_type(mw_document *document, mw_element *port, const mw_guessed_type *guessed)
{
    mw_set(document, port, "type", mw_type_name(guessed->type));
    mw_set(document, port, "guessed", guessed->type == MW_STRING ? NULL : "true");
    mw_set(document, port, "format", guessed->format);
    set_mark(document, port, "decimal-mark", guessed->decimal_mark);
    set_mark(document, port, "thousands", guessed->thousands);
    if (!mw_given(port, "description"))
        mw_set(document, port, "description", guessed->doubt);
}

void mw_suit_target_port(mw_document *document, mw_element *port, const mw_guessed_type *guessed, mw_type fed)
{
    if (fed == MW_DATE && guessed->type == MW_DATE)
        mw_set(document, port, "format", guessed->format);
    if (!mw_type_is_numeric(fed))
        return;
    set_mark(document, port, "decimal-mark", guessed->decimal_mark);
    set_mark(document, port, "thousands", guessed->thousands);
}

void mw_set_guessed_field(const mw_guesser *guesser, const mw_guessed_type *guessed, mw_field *field)
{
    field->is_guessed = guessed->type != MW_STRING;
    field->decimal_mark = guesser->has_own_marks ? guesser->own.mark : guessed->decimal_mark;
    field->thousands = guesser->has_own_marks ? guesser->own.thousands : guessed->thousands;
}
