/* Where the table starts among the lines of a sample, and whether it has a header. */
#pragma once

#include "engine/io/formats/delimited/dialect/settings.h"
#include "engine/io/formats/delimited/likeness/likeness.h"

/* One way to read the lines. */
typedef struct mw_reading {
    size_t first; /* the header, or else the first row */
    bool has_header;
    double strength; /* the header's */
    double cost;     /* of what it skips and what it fails to explain. Infinite when there is no such reading */
} mw_reading;

typedef struct mw_table {
    mw_profile profile;
    mw_reading best, next_best; /* neither skips a line that looks like a row */
    mw_reading headerless;      /* the best of those with no header */
    mw_reading barred;          /* the best that would */
    size_t barring_row;
} mw_table;

/* There is at least one line. Keeps to the settings that are firm. */
mw_table mw_find_table(mw_arena *arena, const mw_lines *lines, const mw_csv_settings *settings);

typedef struct mw_width_votes {
    size_t *by_width;
    size_t widest;
} mw_width_votes;

mw_width_votes mw_vote_on_width(mw_arena *arena, const mw_lines *lines);
/* 0 when none is left. */
size_t mw_take_likeliest_width(mw_width_votes *votes);
