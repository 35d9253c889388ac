/* The path of a flat file. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

typedef struct mw_pc_file_settings {
    const char *folder, *file; /* the names of the session's settings */
    const char *default_folder, *extension;
} mw_pc_file_settings;

void mw_pc_set_file(mw_pc_conversion *c, const mw_pc_node *node, mw_element *element,
                    const mw_pc_file_settings *settings);
void mw_pc_set_source_file(mw_pc_conversion *c, const mw_pc_node *node, mw_element *element);
