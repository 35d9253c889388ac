#include "tui/sources/ruler.h"

#include "engine/base/utf8.h"
#include "engine/io/formats/fixed_width/ruler.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"
#include "tui/workspace/waiting.h"
#include "widgets/dialog.h"
#include "widgets/grid.h"
#include "widgets/layer.h"

enum { NAME_LINE, TYPE_LINE, NUMBER_LINE, TICK_LINE, HEAD_LINES };
enum { STATUS_LINES = 3, SMALL_STEP = 5, LARGE_STEP = 10 };

typedef struct loading {
    job job;
    checked_plan *checked;
    const mw_node *node;
    mw_ruler ruler;
    mw_status status;
    mw_error error;
} loading;

typedef struct view {
    designer *app;
    const mw_node *node;
    mw_ruler *ruler;
    size_t cursor, left; /* places in the record */
    size_t top;
    int height;
    mw_error refusal;
} view;

static size_t record_length(const view *v)
{
    return mw_ruler_offset(v->ruler, v->ruler->columns.count);
}

static size_t current_column(const view *v)
{
    return mw_ruler_column_at(v->ruler, v->cursor);
}

/* The rows in view, and the x of each place in view and of the one after. A place is as wide as its widest character.
 */
typedef struct visible_part {
    mw_str *records; /* from the first place in view */
    size_t rows, places;
    int *x;
    size_t *columns; /* of each place */
} visible_part;

static mw_str take_character(mw_str *text)
{
    mw_str character = mw_utf8_prefix(*text, 1);
    *text = (mw_str){text->data + character.size, text->size - character.size};
    return character;
}

static bool starts_column(const visible_part *s, size_t place)
{
    return place && s->columns[place] != s->columns[place - 1];
}

static visible_part lay_out(const view *v, wg_rect area)
{
    mw_arena *arena = &v->app->scratch;
    size_t most = (size_t)MW_MAX(area.width, 1), length = record_length(v);
    visible_part s = {.rows = MW_MIN(v->ruler->rows.count - v->top, (size_t)v->height),
                      .x = MW_NEW_ARRAY(arena, int, most + 1),
                      .columns = MW_NEW_ARRAY(arena, size_t, most + 1)};
    s.records = MW_NEW_ARRAY(arena, mw_str, s.rows);
    mw_str *rest = MW_NEW_ARRAY(arena, mw_str, s.rows);
    for (size_t row = 0; row < s.rows; row++) {
        mw_str record = mw_ruler_record(v->ruler, v->top + row, arena), passed = mw_utf8_prefix(record, v->left);
        rest[row] = s.records[row] = (mw_str){record.data + passed.size, record.size - passed.size};
    }
    for (int x = area.x; s.places < most && v->left + s.places < length; s.places++) {
        s.columns[s.places] = mw_ruler_column_at(v->ruler, v->left + s.places);
        s.x[s.places] = x += starts_column(&s, s.places);
        int width = 1;
        for (size_t row = 0; row < s.rows; row++) {
            mw_str character = take_character(&rest[row]);
            width = MW_MAX(width, wg_measure(character.data, character.size, WG_DATA, area.width));
        }
        if (s.places && x + width > area.x + area.width)
            break;
        s.x[s.places + 1] = x += width;
    }
    return s;
}

static visible_part lay_out_around_cursor(view *v, wg_rect area)
{
    visible_part s = lay_out(v, area);
    for (size_t before = (size_t)area.width / 2; v->cursor < v->left || v->cursor >= v->left + s.places; before /= 2) {
        v->left = v->cursor - MW_MIN(v->cursor, before);
        s = lay_out(v, area);
    }
    return s;
}

static wg_pen pen_from(wg_rect area, int line, int x)
{
    wg_pen pen = wg_pen_at(area, line);
    pen.x = x;
    return pen;
}

static void draw_heading(const view *v, const visible_part *s, wg_rect area, size_t place)
{
    const mw_ruler_column *column = &v->ruler->columns.items[s->columns[place]];
    size_t end = place + 1;
    while (end < s->places && !starts_column(s, end))
        end++;
    wg_pen name = pen_from(area, NAME_LINE, s->x[place]), type = pen_from(area, TYPE_LINE, s->x[place]);
    if (end < s->places) {
        name.right = MW_MIN(name.right, s->x[end] - 1);
        type.right = MW_MIN(type.right, s->x[end] - 1);
    }
    wg_style style = s->columns[place] == current_column(v) ? WG_ACCENT | WG_BOLD | WG_UNDERLINE : WG_BOLD;
    wg_put(&name, column->name ? style : WG_FAINT, column->name ? column->name : "(gap)");
    wg_put(&type, WG_FAINT, column->name ? mw_type_name(column->type.type) : "");
}

static void draw_scale(const view *v, const visible_part *s, wg_rect area, size_t place)
{
    size_t number = v->left + place + 1;
    wg_pen pen = pen_from(area, TICK_LINE, s->x[place]);
    if (number - 1 == v->cursor)
        wg_put(&pen, WG_ACCENT | WG_BOLD, "v");
    else
        wg_put(&pen, WG_FAINT, number % LARGE_STEP == 0 ? "+" : number % SMALL_STEP == 0 ? ":" : ".");
    const char *label = scratch_text(v->app, "%zu", number);
    pen = pen_from(area, NUMBER_LINE, s->x[place] + 1 - wg_width(label));
    if ((number == 1 || number % LARGE_STEP == 0) && pen.x >= area.x)
        wg_put(&pen, WG_FAINT, label);
}

static void draw_place(const view *v, visible_part *s, wg_rect area, size_t place)
{
    for (int line = 0; starts_column(s, place) && line < HEAD_LINES + (int)s->rows; line++) {
        wg_pen pen = pen_from(area, line, s->x[place] - 1);
        wg_put(&pen, WG_ACCENT, line == NUMBER_LINE ? "" : "│");
    }
    if (!place || starts_column(s, place))
        draw_heading(v, s, area, place);
    draw_scale(v, s, area, place);
    wg_style style = v->ruler->columns.items[s->columns[place]].name ? WG_PLAIN : WG_FAINT;
    style |= v->left + place == v->cursor && !v->ruler->is_target ? WG_REVERSE : 0;
    for (size_t row = 0; row < s->rows; row++) {
        wg_pen pen = pen_from(area, HEAD_LINES + (int)row, s->x[place]);
        mw_str character = take_character(&s->records[row]);
        if (character.size && character.data[0] != ' ')
            wg_put_value(&pen, style, character.data, character.size);
        else
            wg_put(&pen, style, " ");
    }
    wg_add_spot((wg_rect){s->x[place], area.y, s->x[place + 1] - s->x[place], area.height},
                (wg_spot){.owner = v, .column = v->left + place});
}

static void draw_status(const view *v, wg_rect area)
{
    size_t index = current_column(v), offset = mw_ruler_offset(v->ruler, index);
    size_t longest = mw_ruler_longest(v->ruler, index);
    const mw_ruler_column *column = &v->ruler->columns.items[index];
    wg_pen pen = wg_pen_at(area, 1);
    wg_put(&pen, WG_ACCENT | WG_BOLD, column->name ? column->name : "A gap");
    wg_putf(&pen, WG_PLAIN, ": width %zu, characters %zu to %zu of %zu", column->width, offset + 1,
            offset + column->width, record_length(v));
    if (!v->ruler->is_target)
        wg_putf(&pen, WG_FAINT, " · cursor at %zu", v->cursor + 1);
    pen = wg_pen_at(area, 2);
    if (longest > column->width)
        wg_putf(&pen, WG_WARNING, "! A value has %zu characters, and would be %s.", longest,
                column->type.type == MW_STRING ? "cut" : "rejected");
    else if (v->ruler->is_target)
        wg_putf(&pen, WG_FAINT, "The longest value in %s has %s.", plural_text(v->app, v->ruler->rows.count, "row"),
                plural_text(v->app, longest, "character"));
    else
        wg_put(&pen, WG_FAINT,
               v->cursor != offset ? "Space starts a new column at the cursor."
               : index             ? "Space joins this column to the one before."
                                   : "Move to where a column starts, and press Space.");
}

static void draw_hints(const view *v, wg_pen pen)
{
    wg_put_hint(&pen, WG_ENTER, "OK");
    wg_put_hint(&pen, WG_ESCAPE, "Cancel");
    wg_put_hint(&pen, WG_TAB, "Next");
    wg_put_hint(&pen, '-', NULL);
    wg_put_hint(&pen, '+', NULL);
    wg_put_hint(&pen, 'w', "Width");
    if (v->ruler->is_target)
        return;
    wg_put_hint(&pen, ' ', "Split");
    wg_put_hint(&pen, 'r', "Rename");
    wg_put_hint(&pen, 'x', "Gap");
}

static void draw(void *context, wg_rect screen)
{
    view *v = context;
    mw_arena_mark mark = mw_arena_here(&v->app->scratch);
    draw_hints(v, wg_pen_at(wg_inset(wg_take_bottom(&screen, 1), 1, 0), 0));
    wg_box(screen, WG_FAINT);
    wg_title(screen, 0, WG_ACCENT | WG_BOLD, scratch_text(v->app, "Columns of %s", v->node->name));
    wg_rect area = wg_inset(screen, 2, 1);
    draw_status(v, wg_take_bottom(&area, STATUS_LINES));
    v->height = MW_MAX(area.height - HEAD_LINES, 1);
    v->top = MW_MIN(v->top, v->ruler->rows.count - MW_MIN(v->ruler->rows.count, (size_t)v->height));
    visible_part s = lay_out_around_cursor(v, area);
    for (size_t place = 0; place < s.places; place++)
        draw_place(v, &s, area, place);
    mw_arena_rewind(&v->app->scratch, mark);
}

static void step_column(view *v, int step)
{
    size_t count = v->ruler->columns.count;
    v->cursor = mw_ruler_offset(v->ruler, (current_column(v) + count + (size_t)step) % count);
}

static size_t stepped(size_t from, int step, size_t count)
{
    return step < 0 ? from - MW_MIN(from, (size_t)-step) : MW_MIN(from + (size_t)step, MW_MAX(count, 1) - 1);
}

static void move(view *v, const wg_event *event)
{
    wg_key key = wg_arrow_for(event->key);
    int across = (key == WG_RIGHT) - (key == WG_LEFT);
    int columns = (key == WG_TAB || key == WG_WORD_RIGHT) - (key == WG_BACKTAB || key == WG_WORD_LEFT);
    int down = (key == WG_DOWN) - (key == WG_UP) + ((key == WG_PAGE_DOWN) - (key == WG_PAGE_UP)) * v->height;
    v->top = stepped(v->top, down, v->ruler->rows.count);
    if (event->type == WG_CLICK && event->spot.owner == v)
        v->cursor = event->spot.column;
    else if (key == WG_HOME || key == WG_END)
        v->cursor = key == WG_HOME ? 0 : record_length(v) - 1;
    else if (columns || (across && v->ruler->is_target))
        step_column(v, columns + across);
    else
        v->cursor = stepped(v->cursor, across, record_length(v));
}

static void resize(view *v, size_t width)
{
    size_t column = current_column(v);
    mw_ruler_resize(v->ruler, column, width);
    v->cursor = MW_MIN(v->cursor, mw_ruler_offset(v->ruler, column + 1) - 1);
}

static const char *take_width(void *context, const char *text)
{
    view *v = context;
    int64_t width;
    if (!mw_parse_int(text, &width) || width < 1 || width > MW_MAX_FIXED_RECORD)
        return scratch_text(v->app, "a width is a number from 1 to %d", MW_MAX_FIXED_RECORD);
    size_t before = v->ruler->columns.items[current_column(v)].width;
    resize(v, (size_t)width);
    size_t most = v->ruler->columns.items[current_column(v)].width;
    if (most == (size_t)width)
        return NULL;
    resize(v, before);
    return scratch_text(v->app, "the next column or the record's length holds it to %zu", most);
}

static const char *take_name(void *context, const char *text)
{
    view *v = context;
    return mw_ruler_rename(v->ruler, current_column(v), text, &v->refusal) == MW_OK ? NULL : v->refusal.text;
}

static void ask(view *v, const char *title, const char *initial, const char *(*take)(void *, const char *))
{
    wg_string answer = {0};
    wg_ask_text(&(wg_prompt){.title = title, .initial = initial, .refuse = take, .context = v}, &answer);
    wg_string_free(&answer);
}

static void handle(view *v, const wg_event *event)
{
    const mw_ruler_column *column = &v->ruler->columns.items[current_column(v)];
    bool is_source = !v->ruler->is_target;
    if (event->key == '+' || event->key == '=' || event->key == '-')
        resize(v, event->key == '-' ? column->width - 1 : column->width + 1);
    else if (event->key == 'w')
        ask(v, "Width of the column", scratch_text(v->app, "%zu", column->width), take_width);
    else if (is_source && event->key == ' ')
        mw_ruler_toggle_break(v->ruler, v->cursor);
    else if (is_source && event->key == 'x')
        mw_ruler_toggle_gap(v->ruler, current_column(v));
    else if (is_source && event->key == 'r')
        ask(v, "Name of the port", column->name, take_name);
    else
        move(v, event);
}

static void measure(designer *app, const mw_node *node, mw_ruler *ruler)
{
    view v = {.app = app, .node = node, .ruler = ruler};
    wg_layer layer = {.draw = draw, .context = &v, .opaque = true};
    wg_push_layer(&layer);
    wg_event event;
    while (event = wg_next_event(), !wg_cancels(&event) && event.key != WG_ENTER)
        handle(&v, &event);
    wg_pop_layer();
    if (event.key != WG_ENTER)
        return;
    mw_document *copy = edit_begin(app);
    if (mw_ruler_apply(ruler, node, copy, &v.refusal) != MW_OK)
        edit_refuse(app, copy, &v.refusal);
    else if (edit_commit(app, copy, "set the columns of %s", node->name))
        say(app, WG_GOOD, "Set the columns of %s. u undoes it.", node->name);
}

static void load(job *base)
{
    loading *own = (loading *)base;
    own->status = mw_ruler_load(&own->ruler, own->node, &base->cancel, &own->error);
}

static void release(job *base)
{
    loading *own = (loading *)base;
    mw_arena_free(&own->ruler.arena);
    checked_release(own->checked);
}

bool ruler_suits(designer *app)
{
    const mw_node *node = selected_node(app);
    return node && node->kind->role != MW_TRANSFORMATION && mw_format_of(node->element)->has_ruler;
}

void ruler_open(designer *app)
{
    loading *made = mw_calloc(1, sizeof *made);
    made->job = (job){.work = load, .release = release};
    made->checked = checked_retain(app->current);
    made->node = checked_real_node(app->current, selected_node(app));
    job_start(&made->job);
    if (wait_for(app, &made->job, "Reading the first rows", NULL, false) != WAIT_DONE)
        say(app, WG_PLAIN, "Cancelled.");
    else if (made->status != MW_OK)
        say(app, WG_BAD, "%s", made->error.text);
    else
        measure(app, made->node, &made->ruler);
    job_drop(&made->job);
}
