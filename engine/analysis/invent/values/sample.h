/* What the makers of plausible values share. */
#pragma once

#include "engine/analysis/invent/values/name_meaning.h"
#include "engine/value/dates/date.h"

/* One cell that is to be filled. */
typedef struct mw_sample {
    mw_arena *arena;
    mw_name_meaning meaning;
    size_t row;
    size_t length; /* the most characters or, of a number, whole digits. SIZE_MAX where there is no limit */
    bool is_fixed; /* its file fills it to that length */
} mw_sample;

/* Text for any content that is neither a number nor a date, within the length. */
const char *mw_sample_words(const mw_sample *sample);
/* A phone number and its kin, with as much punctuation as the length has room for. */
const char *mw_sample_digits(const mw_sample *sample, bool is_punctuated);
/* The day and the time that go with the row and the name. */
mw_date mw_sample_date(const mw_sample *sample);
/* A date or a part of one, in the usual spelling for the length. NULL when none fits. */
const char *mw_sample_date_text(const mw_sample *sample, bool is_punctuated);
