/* The rows of the properties that layout.h reads. */
#pragma once

#include "engine/io/records/layout.h"

/* clang-format off */
#define MW_OFFSET_PROP \
    {.key = "offset", .label = "Offset", .type = MW_PROP_INT, .most = MW_MAX_FIXED_RECORD, \
     .help = "Where it starts in the record, from 0. By default, where the port before it ends."}
#define MW_RECORD_PROPS(meaning, ...) \
    {.key = "records", .label = "Records", MW_CHOICES(__VA_ARGS__), .help = (meaning)}, \
    {.key = "record-length", .label = "Record length", .type = MW_PROP_INT, .least = 1, .most = MW_MAX_FIXED_RECORD, \
     .help = "Without its line end or padding. By default, where the last port ends."}, \
    {.key = "padding-bytes", .label = "Bytes between records", .type = MW_PROP_INT, .most = MW_MAX_FIXED_RECORD, \
     .initial = "0", .help = "What follows each record of fixed length and is no data."}, \
    {.key = "null-character", .label = "NULL character", \
     .help = "A character, such as * or \\x00, that stands for NULL. Without it, a blank field does."}, \
    {.key = "null-repeats", .label = "NULL character repeats", .type = MW_PROP_BOOL, .initial = "false", \
     .help = "The NULL character fills the field. Otherwise blanks follow it."}
#define MW_SOURCE_RECORD_PROPS(meaning) \
    MW_RECORD_PROPS(meaning, "lines", "fixed", "rdw", "bdw"), \
    {.key = "trailing-blanks", .label = "Trailing blanks", MW_CHOICES("strip", "keep"), .initial = "strip", \
     .help = "Whether a string keeps the padding of its field."}
/* clang-format on */
