/* Declarations of one parameter in several files, such as a mapping and its mapplet. */
#pragma once

#include "engine/model/document/document.h"

/* The declaration of that name in the file whose root this is, if it has another type, value or the like; or NULL. */
const mw_element *mw_differing_namesake(const mw_element *root, const mw_element *parameter);
