#include "tests/support/test.h"

#include "widgets/input.h"

/* The events as words. Bytes arrive one at a time, as over a slow link. */
static const char *decode(const char *bytes)
{
    wg_decoder decoder = {0};
    const char *words = "";
    for (const char *at = bytes;; at++) {
        wg_decoder_feed(&decoder, at, *at != '\0');
        for (wg_event event; wg_decoder_next(&decoder, !*at, &event);)
            words = text_of("%s%s ", words,
                            event.type == WG_PASTE   ? text_of("paste(%s)", event.text)
                            : event.type == WG_CLICK ? text_of("click(%d,%d)", event.x, event.y)
                            : event.type == WG_WHEEL ? text_of("wheel%s", wg_name_of_key(event.key).text)
                                                     : text_of("%s", wg_name_of_key(event.key).text));
        if (!*at)
            break;
    }
    assert_int_equal(wg_decoder_patience(&decoder), -1);
    wg_decoder_free(&decoder);
    return words;
}

static void every_dialect_gives_the_same_keys(void **state)
{
    (void)state;
    assert_string_equal(decode("\033[A\033OA\033[1;2A"), "↑ ↑ ↑ ");
    assert_string_equal(decode("\033[H\033OH\033[1~\033[7~"), "Home Home Home Home ");
    assert_string_equal(decode("\033[F\033[4~\033[8~\033Ow"), "End End End End ");
    assert_string_equal(decode("\033OP\033[11~\033[[A\033[18~"), "F1 F1 F1 F7 ");
    assert_string_equal(decode("\177\b\r\033OM\033[Z\026"), "Backspace Backspace Enter Enter Shift-Tab Ctrl-V ");
}

/* The bytes come from the system's own descriptions of the terminals. The "x" shows that the next key is not lost. */
static void keys_are_read_as_terminfo_describes_them(void **state)
{
    (void)state;
    static const char *const terminals[] = {"linux", "screen", "tmux", "xterm", "rxvt", "rxvt-unicode", "putty", "vte"};
    static const char *const keys[][2] = {
        {"kcuu1", "↑"},  {"kcud1", "↓"},  {"kcub1", "←"},  {"kcuf1", "→"},       {"khome", "Home"},
        {"kend", "End"}, {"kpp", "PgUp"}, {"knp", "PgDn"}, {"kich1", "Ins"},     {"kdch1", "Del"},
        {"kf1", "F1"},   {"kf2", "F2"},   {"kf3", "F3"},   {"kf4", "F4"},        {"kf5", "F5"},
        {"kf6", "F6"},   {"kf7", "F7"},   {"kf10", "F10"}, {"kbs", "Backspace"}, {"kcbt", "Shift-Tab"},
    };
    for (size_t t = 0; t < WG_COUNT(terminals); t++)
        for (size_t k = 0; k < WG_COUNT(keys); k++) {
            const char *bytes = assert_exits(0, "tput -T %s %s", terminals[t], keys[k][0]).out;
            assert_string_equal(text_of("%s: %s", terminals[t], decode(text_of("%sx", bytes))),
                                text_of("%s: %s x ", terminals[t], keys[k][1]));
        }
}

static void a_modifier_neither_cancels_nor_takes_the_next_key(void **state)
{
    (void)state;
    assert_string_equal(decode("\033[7$x\033[3^y\033[8@z"), "Home x Del y End z ");
    static const struct {
        const char *bytes;
        wg_key key;
    } cases[] = {
        {"\033[1;3D", WG_WORD_LEFT},       {"\033\033[D", WG_WORD_LEFT},    {"\033\033[C", WG_WORD_RIGHT},
        {"\033\177", WG_DELETE_WORD_LEFT}, {"\033\b", WG_DELETE_WORD_LEFT},
    };
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        wg_decoder decoder = {0};
        wg_event event;
        wg_decoder_feed(&decoder, cases[i].bytes, strlen(cases[i].bytes));
        assert_true(wg_decoder_next(&decoder, false, &event));
        assert_int_equal(event.key, cases[i].key);
        assert_false(wg_decoder_next(&decoder, true, &event));
        wg_decoder_free(&decoder);
    }
}

static void escape_is_told_from_sequences(void **state)
{
    (void)state;
    assert_string_equal(decode("\033"), "Esc ");
    assert_string_equal(decode("\033\033"), "Esc Esc ");
    assert_string_equal(decode("\033q"), "Esc q ");
    assert_string_equal(decode("\033["), "Esc [ ");
    assert_string_equal(decode("\033\033[B"), "Esc ↓ ");
    assert_string_equal(decode("\033[999;5~x\033[?1;2Ry"), "x F3 y ");
}

static void a_bad_byte_costs_no_other_key(void **state)
{
    (void)state;
    assert_string_equal(decode("é東😀"), "é 東 😀 ");
    assert_string_equal(decode("a\xe9qr\xff\x80s\xe6\x9d"), "a q r s ");
}

static void a_paste_is_text_whatever_it_holds(void **state)
{
    (void)state;
    assert_string_equal(decode("\033[200~a\r\nb\rq\033[A\033[201~x"), "paste(a\nb\nq\033[A) x ");
    assert_string_equal(decode("\033[200~never closed"), "paste(never closed) ");
}

static void both_mouse_protocols_are_read(void **state)
{
    (void)state;
    assert_string_equal(decode("\033[<0;250;3M\033[<0;250;3m\033[<65;1;1M"), "click(249,2) wheel↓ ");
    assert_string_equal(decode("\033[M !\"\033[M#!\"\033[M`!!"), "click(0,1) wheel↑ ");
}

static void random_bytes_are_all_consumed(void **state)
{
    (void)state;
    static const char alphabet[] = "\033\033\033[[O<M;~0129A\xe6\x9d\xff";
    uint64_t random = 1;
    for (int round = 0; round < 2000; round++) {
        char bytes[12] = "";
        for (size_t i = 0; i + 1 < sizeof bytes; i++)
            bytes[i] = alphabet[random_below(&random, sizeof alphabet - 1)];
        decode(bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dialect_gives_the_same_keys),
        cmocka_unit_test(keys_are_read_as_terminfo_describes_them),
        cmocka_unit_test(a_modifier_neither_cancels_nor_takes_the_next_key),
        cmocka_unit_test(escape_is_told_from_sequences),
        cmocka_unit_test(a_bad_byte_costs_no_other_key),
        cmocka_unit_test(a_paste_is_text_whatever_it_holds),
        cmocka_unit_test(both_mouse_protocols_are_read),
        cmocka_unit_test(random_bytes_are_all_consumed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
