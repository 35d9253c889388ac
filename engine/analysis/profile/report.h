/* A finished profile as text that is safe for a terminal, and as JSON. */
#pragma once

#include "engine/analysis/profile/profile.h"
#include "engine/base/json.h"

/* At most `limit` characters of text, or all that is known for 0. Text stands in quotes where it would not show, or
 * could be taken for NULL. "" for NULL. */
const char *mw_excerpt_text(mw_arena *arena, const mw_excerpt *excerpt, size_t limit);
const char *mw_pattern_text(mw_arena *arena, const mw_common *pattern);
/* 71%, <1% or >99%: only all is 100%. */
const char *mw_share_text(mw_arena *arena, uint64_t part, uint64_t whole);
/* 4, or 4-6; "" when it has none. */
const char *mw_lengths_text(mw_arena *arena, const mw_column_profile *column);
/* A character for each bucket, and a space for an empty one. */
const char *mw_histogram_text(mw_arena *arena, const mw_column_profile *column);
/* The three commonest, each with its share. */
const char *mw_patterns_text(mw_arena *arena, const mw_column_profile *column);
/* What ~ means, or NULL when those texts and the distinct counts have no estimate. */
const char *mw_estimates_text(mw_arena *arena, const mw_profile *profile);

/* A line of headings, and a line for each column. */
void mw_profile_render(const mw_profile *profile, mw_buf *out);
/* Adds members to an open object. */
void mw_profile_json(const mw_profile *profile, mw_json *json);
