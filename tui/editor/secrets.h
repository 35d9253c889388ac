/* Keeps a password that is being typed off the screen, and out of whatever the text goes to. */
#pragma once

#include "engine/model/document/document.h"
#include "widgets/editor.h"

/* For any text: a connection is known by its start. */
wg_secret_mask secrets_mask(void);

typedef struct typed_property {
    const mw_element *element;
    const char *key;
} typed_property;

/* For a property, which may also be a piece of a connection. It borrows `property`. */
wg_secret_mask secrets_mask_of(typed_property *property);
