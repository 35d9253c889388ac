/* What the tests of replays share. */
#pragma once

#include "tests/support/small_mapping.h"

#define REPLAY "mapwright run m.xml --replay m.rejects.csv"

static inline void write_mapping(const char *nodes)
{
    write_file("m.xml", text_of("<mapping format='1' name='m'>%s</mapping>", nodes));
}

#define NUMBERS SOURCE(PORT("id", "integer") PORT("v", "integer"))
#define TEXTS SOURCE(PORT("id", "integer") PORT("v", "string"))
#define NUMBER_OF_V(name, link)                                                                                        \
    "<expression name='" name "'>" FROM(link) "<output name='n' type='integer'>v</output>"                             \
                                              "</expression>"
/* Rows get a number and these outputs, and go to all.csv and, with these columns, to o.csv. */
#define NUMBERED(outputs, columns)                                                                                     \
    TEXTS "<sequence name='q'/><expression name='e'>" FROM("s") FROM("q") outputs                                      \
        "</expression>" TO("all", "e") "<target name='t' file='o.csv'>" FROM("e") PORT("NEXTVAL", "integer") columns   \
        "</target>"
#define TABLE "connection='sqlite:d.db' table='t'"

static inline void run_rejecting(const char *nodes, const char *rows)
{
    write_mapping(nodes);
    write_file("s.csv", rows);
    assert_exits(3, "mapwright run m.xml");
}

static inline void mend(const char *from, const char *to)
{
    assert_exits(0, "sed -i 's/%s/%s/' m.rejects.csv", from, to);
}

static inline void assert_refused(const char *command, const char *why)
{
    const char *before = shell("cat *.csv .m.xml.ledger").out;
    assert_contains(assert_exits(1, "%s", command).err, why);
    assert_string_equal(shell("cat *.csv .m.xml.ledger").out, before);
}

static inline const char *sql(const char *statement)
{
    return assert_exits(0, "sqlite3 d.db \"%s\"", statement).out;
}
