/* Seeded random keys must never crash or hang the designer, and what it keeps must open again.
 * RANDOM_KEY_SEEDS=FIRST-LAST tries other seeds. */
#include "tests/support/terminal.h"

#include "engine/base/basics.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 350 };

/* Running is left out, so that nothing is written but the mapping. So is quitting. */
static const char *const gestures[] = {
    "\r",        "\r",          "\r",         "\r",         "\r",        "\r",
    "\t",        "\t",          "\033[Z",     "\003",       "\003",      "\003",
    "\033[27u",  "\033[27u",    "\033\033[B", "\033[A",     "\033[B",    "\033[B",
    "\033[C",    "\033[D",      "\033[5~",    "\033[6~",    "\033[H",    "\033[F",
    "\033[3~",   "\177",        "\025",       "\027",       "\026",      "\022",
    "\n",        "\031",        "\037",       "a",          "a",         "a\r",
    "a\033[B\r", "ajoin\r\r",   "aagg\r\r",   "amap\r\r",   "alook\r\r", "aunion\r\r",
    "asort\r\r", "arank\r\r",   "anumber\r",  "aexp\r\r",   "axml\r\r",  "atarget\r\r",
    "c",         "c\r",         "d",          "r",          "p",         "o",
    "i",         "I",           "F",          "F\033[B\r",  "L\r",       "J",
    "K",         " ",           "*",          "u",          "C\r",       "U",
    "1",         "1",           "2",          "3",          "m",         "[",
    "]",         "]",           "<",          ">",          "z",         "f",
    "f \r",      "#3\r",        "x",          "w",          "t\r",       "T",
    "D",         "|",           "v",          "e",          "E",         "?",
    "n",         "g",           "G",          "h",          "j",         "k",
    "l",         "$",           "s",          "SAL > 1000", "JOB = '",   "IIF(",
    ")",         "SUM(SAL)",    "$$P",        "東é",        "\xff",      "\033[200~1 +\r2\033[201~",
    "y",         "P",           "y]P",        "O",          "O\r",       "b",
    "M",         "M\r",         "=",          "=\r",        "&",         "&\025 1 = 1\r",
    "\006",      "\006a\r",     "1i\r",       "adimen\r",   "\030",      "\007",
    "\023",      "C",           "L",          "N\r",        "N\r",       "Nevery\r",
    "Nlist\r",   "Nswitch\r\r", "V",
};

static void act(uint64_t *random, int *lines)
{
    uint64_t choice = random_below(random, MW_COUNT(gestures) + 5);
    int x = 1 + (int)random_below(random, 80), y = 1 + (int)random_below(random, 24);
    /* Left alone, most gestures would be typed into some dialog. */
    static const char *const ways_out[] = {"\003\003\003\033[27u\033[27u\033[27u", "\003\003\0031", "\003\003\003"};
    if (x % 4 == 0)
        terminal_send(ways_out[y % MW_COUNT(ways_out)]);
    if (choice < MW_COUNT(gestures))
        terminal_send(gestures[choice]);
    else if (choice == MW_COUNT(gestures))
        terminal_resize(30 + x, *lines = 8 + y);
    else if (y < *lines) /* the key bar holds Run and Quit */
        terminal_send(text_of("\033[<%d;%d;%dM", choice % 2 ? 0 : 65, x, y));
    terminal_read(3);
}

static void try_seed(uint64_t seed)
{
    assert_exits(0, "rm -rf state out *.xml");
    write_staff_files();
    write_file("emp.csv", text_of("%s%s", read_file("emp.csv"), seed % 4 == 1 ? "7,GUS,CLERK,900,n/a,10\n" : ""));
    static const char *const opened[] = {"sales_warehouse.xml", "emp.csv", "parcel_prices.xml"};
    const char *file = opened[seed % MW_COUNT(opened)];
    assert_exits(0, "cp '%s'/*.* .",
                 project_path(file == opened[0] ? "samples/sales_warehouse" : "samples/parcel_prices"));
    terminal_start(text_of("sh -c 'exec mapwright %s 2>errors'", file));
    terminal_keys(strcmp(file, "emp.csv") == 0 ? "aClerks<Enter>JOB = 'CLERK'<Enter>" : "");
    assert_shows("✓ valid");
    uint64_t random = seed;
    int lines = 24;
    for (int step = 0; step < STEPS; step++)
        act(&random, &lines);
    terminal_resize(80, 24);
    terminal_settle(100);
    kill(terminal_process(), SIGHUP);
    int status = terminal_finish();
    if (status != 0 || *read_file("errors"))
        fail_msg("seed %llu ended with %d:\n%s", (unsigned long long)seed, status, read_file("errors"));

    outcome kept = shell("for f in state/mapwright/*.recovery; do test ! -f $f || tail -n +2 $f >kept.xml; done; "
                         "test ! -f kept.xml || mapwright validate kept.xml");
    assert_in_range(kept.status, 0, 1);
    assert_lacks(text_of("%s%s", kept.out, kept.err), "[xml]");
}

static void random_keys_do_no_harm(void **state)
{
    (void)state;
    const char *range = getenv("RANDOM_KEY_SEEDS");
    range = range ? range : "1-3";
    char *dash = NULL;
    uint64_t first = strtoull(range, &dash, 10), last = *dash ? strtoull(dash + 1, NULL, 10) : first;
    for (uint64_t seed = first; seed <= last; seed++)
        try_seed(seed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {screen_test(random_keys_do_no_harm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
