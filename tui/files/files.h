/* The mapping's own files: saving, recovery, saved state and default outputs. */
#pragma once

#include "tui/workspace/designer.h"

void files_start(designer *app);
/* Once no job is running, as the bindings point to what it frees. */
void files_free(designer *app);
