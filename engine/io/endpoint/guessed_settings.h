/* A source's `guessed` lists the settings that inference chose. A run trusts those less, and inference may choose them
 * again. */
#pragma once

#include "engine/model/check/builder.h"

/* Whether the element is a source, for which inference would guess this setting. */
bool mw_is_layout_setting(const mw_element *element, const char *key);
bool mw_is_guessed_setting(const mw_element *source, const char *key);
/* Does nothing when `value` is NULL. */
void mw_set_guessed_setting(mw_document *document, mw_element *source, const char *key, const char *value);
/* Takes the key off the list, and leaves its value. */
void mw_settle_setting(mw_document *document, mw_element *source, const char *key);
/* Removes the list, and the settings on it. */
void mw_forget_guessed_settings(mw_document *document, mw_element *source);
/* Replaces the source's guesses with those of a copy of it. One that is firm in the copy stays. */
void mw_take_guessed_settings(mw_document *document, mw_element *source, const mw_element *copy);
void mw_check_guessed_settings(mw_builder *builder, const mw_element *source);
