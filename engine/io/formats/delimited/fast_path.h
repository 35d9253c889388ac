/* Reads a well-formed record in one pass, from the scan's marks straight to a row's slots. It declines any record that
 * needs a message, a count or a second look, and leaves that to the splitter, which defines what every record means. */
#pragma once

#include "engine/io/formats/delimited/delimited.h"

typedef struct mw_fast_plan mw_fast_plan;

/* One lane's place in its block. Zeroed at first. */
typedef struct mw_fast_place {
    const mw_fast_plan *plan; /* NULL when none of the block's records can be read this way */
    mw_splitter *splitter;
    uint32_t *event, *events_end; /* the offsets of those that may lie ahead */
    mw_buf offsets, bounds, odd_fields;
} mw_fast_place;

/* For one file of the source; it leaves alone the slots of ports that are ignored. NULL when none of its records can be
 * read this way. */
const mw_fast_plan *mw_fast_plan_of(mw_arena *arena, const mw_node *source, const bool *is_ignored,
                                    const mw_csv_layout *layout);
/* For a block that has just been taken. `plan` may be NULL. */
void mw_fast_start(mw_fast_place *place, const mw_fast_plan *plan, mw_csv_block *block);
/* Reads the record at which the block's splitter stands, and moves that on. When it declines, it has moved nothing. */
bool mw_fast_read(mw_fast_place *place, mw_op *op, mw_row *row);
/* After the splitter has read a record itself. */
void mw_fast_catch_up(mw_fast_place *place);
void mw_fast_place_free(mw_fast_place *place);
