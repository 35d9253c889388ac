/* Text for the screen. It lasts for the action or the frame. */
#pragma once

#include "tui/workspace/designer.h"

const char *scratch_text(designer *app, const char *format, ...) MW_PRINTF(2);
/* 1,234,567 */
const char *count_text(designer *app, uint64_t count);
/* "1 row", "2 rows" */
const char *plural_text(designer *app, uint64_t count, const char *noun);
/* A label in mid-sentence. */
const char *lower_text(designer *app, const char *label);
