/* The settings of records whose fields stand at offsets, which count characters or bytes as the format has it. */
#pragma once

#include "engine/io/records/records.h"

enum { MW_MAX_FIXED_RECORD = 1 << 20 };

/* In the order of the choices of `records`. */
typedef enum mw_framing { MW_BY_LINES, MW_BY_LENGTH, MW_BY_RDW, MW_BY_BDW } mw_framing;

typedef struct mw_place_in_record {
    size_t offset, width;
} mw_place_in_record;

typedef struct mw_record_layout {
    mw_framing framing;
    size_t length, padding;
    size_t next_offset;    /* where the port placed last ends */
    mw_str null_character; /* as UTF-8; or empty */
    bool null_repeats;
    bool null_leads;
    bool keeps_blanks, accepts_short, accepts_long; /* a source's */
} mw_record_layout;

mw_record_layout mw_record_layout_of(mw_builder *builder, mw_framing by_default);
/* Puts the port at its `offset` or after the one before, and grows the layout's length to hold it. */
mw_place_in_record mw_place_port(mw_builder *builder, mw_record_layout *layout, const mw_port *port, size_t width);
/* A setting of one character, which may be spelt \xNN or space. Empty when it is left out, or after an error. */
mw_str mw_get_character(mw_builder *builder, const mw_element *element, const char *key);

/* Whether the field is that character and then blanks or, if it `repeats`, that character throughout. */
bool mw_spells_null(mw_str field, mw_str character, bool repeats, char blank);
/* Fails for a file that ends `size` units into a record. */
mw_status mw_fail_cut_record(mw_error *error, const mw_record_layout *layout, size_t size, const char *units);
mw_status mw_fail_break_in_record(mw_error *error, const mw_record_layout *layout);
/* Rejects a record of `size` units where `wanted` are due. */
mw_status mw_refuse_length(mw_split *split, size_t size, size_t wanted, const char *units);
/* The digits with a sign in front and `mark` before the last `scale` of them. A negative scale adds zeros. */
mw_str mw_scaled_digits(mw_arena *arena, bool is_negative, mw_str digits, int scale, char mark);
