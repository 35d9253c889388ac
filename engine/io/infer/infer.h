/* Working out a source's settings and ports from its data. */
#pragma once

#include "engine/io/guess/inference.h"

/* Adds a source named after the file, with its format, settings and ports inferred. `path` is as seen from the current
 * folder. Returns NULL only when the file cannot be opened. When it can, but a setting must be chosen first, the source
 * comes without ports and `error` names the setting; otherwise `error` is empty. */
mw_element *mw_infer_source(mw_document *document, const char *path, mw_inference *inference, mw_error *error);
/* The same, but it reads nothing and adds no ports. */
mw_element *mw_add_source(mw_document *document, const char *path, mw_error *error);

/* As mw_set, but spelt out even where it is the default, since header=true must stop the guess that there is none. */
void mw_set_firmly(mw_document *document, mw_element *source, const mw_prop *prop, const char *value);

/* Replaces the ports of a source or target with those of its file, table or query, under the settings that it has. */
mw_status mw_infer_ports(mw_document *document, mw_element *node, mw_inference *inference, mw_error *error);

/* Reads so many of the source's rows, or all for 0, and guesses again each guessed type that a value does not fit. Sets
 * `widened` to how many it changed. */
mw_status mw_widen_ports(mw_document *document, mw_element *source, const mw_bindings *bindings, uint64_t rows,
                         const atomic_bool *cancel, size_t *widened, mw_error *error);

/* Works out again the doubts about the source's ports that are mw_is_in_doubt, and adds them to the inference. It reads
 * inference->rows rows, and all only where those do not show why one of them is a string. A pipe is not read. */
mw_status mw_find_doubts(const mw_document *document, const mw_element *source, mw_inference *inference,
                         mw_error *error);
