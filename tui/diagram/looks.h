/* The marks and colours of the kinds, and the key to all the diagram's signs. */
#pragma once

#include "engine/model/plan/kind.h"
#include "widgets/page.h"

const char *kind_mark(const mw_kind *kind);
wg_style kind_style(const mw_kind *kind);
void looks_add_help(wg_page *page);
