/* What the tests of replays share. */
#pragma once

#include "tests/support/small_mapping.h"

#define REPLAY "mapwright run m.xml --replay m.rejects.csv"

static inline void write_mapping(const char *nodes)
{
    write_file("m.xml", text_of("<mapping format='1' name='m'>%s</mapping>", nodes));
}
