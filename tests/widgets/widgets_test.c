/* Drawing and the widgets, on a screen that ncurses keeps but nobody sees. */
#include "tests/support/test.h"

#include "widgets/action.h"
#include "widgets/editor.h"
#include "widgets/grid.h"

#include <curses.h>
#include <locale.h>

static SCREEN *screen;
static FILE *nowhere;

static int open_screen(void **state)
{
    (void)state;
    setlocale(LC_CTYPE, "C.UTF-8");
    nowhere = fopen("/dev/null", "r+e");
    screen = newterm("xterm-256color", nowhere, nowhere);
    return !screen;
}

static int close_screen(void **state)
{
    (void)state;
    endwin();
    delscreen(screen);
    return fclose(nowhere);
}

static const char *line_at(int y)
{
    wchar_t cells[200] = {0};
    mvinnwstr(y, 0, cells, WG_COUNT(cells) - 1);
    const char *text = text_of("%ls", cells);
    int size = (int)strlen(text);
    while (size && text[size - 1] == ' ')
        size--;
    return text_of("%.*s", size, text);
}

static const char *drawn_value(const char *text, int width)
{
    wg_begin_frame();
    wg_pen pen = wg_pen_at((wg_rect){0, 0, width, 1}, 0);
    wg_put_value(&pen, WG_PLAIN, text, strlen(text));
    assert_in_range(pen.x, 0, width);
    assert_string_equal(line_at(1), "");
    return line_at(0);
}

static void values_are_spelt_out_and_clipped_by_columns(void **state)
{
    (void)state;
    assert_string_equal(drawn_value(" a b  ", 20), "·a b··");
    assert_string_equal(drawn_value("", 20), "''");
    assert_string_equal(drawn_value("a\n\t\033\xff\xc2\xa0", 30), "a\\n\\t\\x1b\\xff\\u00a0");
    assert_string_equal(drawn_value("東京都", 6), "東京都");
    assert_string_equal(drawn_value("東京都", 4), "東…");
    assert_string_equal(drawn_value("Zürich", 4), "Zür…");
    wg_set_ascii(true);
    assert_string_equal(drawn_value("é→ ", 20), "\\u00e9\\u2192.");
    wg_set_ascii(false);
}

static void pages_wrap_beside_their_labels(void **state)
{
    (void)state;
    wg_page page = {0};
    wg_page_label(&page, WG_PLAIN, 4, "k");
    wg_page_add(&page, WG_PLAIN, "one two three\nabcdefghijklmn\n");
    wg_begin_frame();
    wg_page_draw(&page, (wg_rect){0, 0, 11, 5});
    const char *const expected[] = {"k   one two", "    three", "abcdefghijk", "lmn", ""};
    for (int y = 0; y < (int)WG_COUNT(expected); y++)
        assert_string_equal(line_at(y), expected[y]);
    wg_page_free(&page);
}

static wg_column column_of(void *context, size_t column)
{
    (void)context;
    return (wg_column){.title = text_of("c%zu", column)};
}

static wg_cell cell_of(void *context, size_t row, size_t column)
{
    ++*(size_t *)context;
    return (wg_cell){.text = text_of("%zu", column ? column : row)};
}

static void a_grid_asks_only_for_what_is_in_view(void **state)
{
    (void)state;
    size_t asked = 0;
    wg_table table = {.rows = 5000000,
                      .columns = 900,
                      .column = column_of,
                      .cell = cell_of,
                      .context = &asked,
                      .by_cell = true,
                      .frozen = 1};
    wg_grid grid = {0};
    wg_grid_fit(&grid, &table);
    assert_true(wg_grid_handle(&grid, &(wg_event){.type = WG_KEY, .key = 'G'}));
    assert_true(wg_grid_handle(&grid, &(wg_event){.type = WG_KEY, .key = '$'}));
    wg_begin_frame();
    wg_grid_draw(&grid, &table, (wg_rect){0, 0, 22, 3}, true);
    assert_string_equal(line_at(0), "‹ c0       c898  c899");
    assert_contains(line_at(2), "▸ 4999999  898   899");
    assert_in_range(asked, 1, 50);
    assert_int_equal(wg_spot_at(12, 1).row, 4999998);
    assert_int_equal(wg_spot_at(12, 1).column, 898);
    wg_grid_free(&grid);
}

static const char *edited(const char *start, const wg_key *keys)
{
    wg_editor editor = {.multiline = true};
    wg_editor_set(&editor, start);
    for (; *keys; keys++) {
        bool is_letter = *keys >= ' ' && *keys <= '~';
        wg_editor_handle(&editor,
                         &(wg_event){.type = WG_KEY, .key = *keys, .text = is_letter ? text_of("%c", *keys) : NULL});
    }
    const char *text = wg_editor_text(&editor),
               *marked = text_of("%.*s|%s", (int)editor.cursor, text, text + editor.cursor);
    wg_editor_free(&editor);
    return marked;
}

#define KEYS(...) ((const wg_key[]){__VA_ARGS__, 0})

static void the_editor_has_readlines_keys(void **state)
{
    (void)state;
    assert_string_equal(edited("a = b+c", KEYS(WG_CTRL('W'))), "a = |");
    assert_string_equal(edited("a = b+c", KEYS(WG_DELETE_WORD_LEFT)), "a = b+|");
    assert_string_equal(edited("one two", KEYS(WG_WORD_LEFT, WG_CTRL('K'), WG_CTRL('A'), WG_CTRL('Y'))), "two|one ");
    assert_string_equal(edited("one\ntwo", KEYS(WG_CTRL('U'))), "one\n|");
    assert_string_equal(edited("long line\nab", KEYS(WG_UP, 'x', WG_CTRL('E'), WG_DOWN)), "loxng line\nab|");
    assert_string_equal(edited("xe\xcc\x81東", KEYS(WG_BACKSPACE, WG_BACKSPACE)), "x|");
    assert_string_equal(edited("a", KEYS('b', 'c', WG_CTRL('_'))), "a|");
}

static void a_paste_into_one_line_loses_its_line_ends(void **state)
{
    (void)state;
    wg_editor editor = {0};
    wg_editor_set(&editor, "old");
    editor.selected = true;
    wg_editor_handle(&editor, &(wg_event){.type = WG_PASTE, .text = "a\nb\x01\xff\n"});
    assert_string_equal(wg_editor_text(&editor), "a b");
    wg_editor_free(&editor);
}

static bool never(struct wg_app *app)
{
    (void)app;
    return false;
}

static void the_key_bar_shows_what_works_and_keeps_its_end(void **state)
{
    (void)state;
    static const wg_action near[] = {{.name = "off", .keys = {'a'}, .footer = "Off", .enabled = never},
                                     {.name = "mine", .keys = {'b'}, .footer = "Mine"},
                                     {0}};
    static const wg_action far[] = {
        {.name = "hidden", .keys = {'b'}, .footer = "Hidden"}, {.name = "back", .keys = {'<'}, .footer = "Group"},
        {.name = "on", .keys = {'>', 'a'}, .footer = "Group"}, {.name = "help", .keys = {'?'}, .footer = "Help"},
        {.name = "quit", .keys = {'q'}, .footer = "Quit"},     {0}};
    const wg_scope scopes[] = {{"Near", near}, {"Far", far}, {0}};
    assert_string_equal(wg_action_for_key(scopes, 'a', NULL)->name, "on");
    wg_draw_footer(wg_begin_frame(), scopes, 0, NULL);
    assert_string_equal(line_at(0), "b Mine  < > Group  ? Help  q Quit");
    assert_int_equal(wg_spot_at(21, 0).key, '?');
    wg_begin_frame();
    wg_draw_footer((wg_rect){0, 0, 30, 1}, scopes, 0, NULL);
    assert_string_equal(line_at(0), "b Mine  ? Help  q Quit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_spelt_out_and_clipped_by_columns),
        cmocka_unit_test(pages_wrap_beside_their_labels),
        cmocka_unit_test(a_grid_asks_only_for_what_is_in_view),
        cmocka_unit_test(the_editor_has_readlines_keys),
        cmocka_unit_test(a_paste_into_one_line_loses_its_line_ends),
        cmocka_unit_test(the_key_bar_shows_what_works_and_keeps_its_end),
    };
    return cmocka_run_group_tests(tests, open_screen, close_screen);
}
