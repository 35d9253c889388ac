/* What the readers' fuzz targets share. */
#pragma once

#include "engine/model/document/document.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void require(bool holds);
/* A file in memory, whose path is /dev/fd/ and this number. */
int file_holding(mw_str bytes);
/* Adds the source "in", which reads that file, and a target "out" that copies it. */
mw_element *add_copying_nodes(mw_document *document, int fd);

/* Whether a rejection's reason is one that the input may have. */
typedef bool excuse(const char *reason);
/* Requires the same outcome whole and in small blocks, and returns whether the runs succeeded. Unless `is_excused` is
 * NULL, the mapping must be valid and each rejection excused. */
bool read_twice(const mw_document *document, size_t size, excuse *is_excused);

/* Takes the bytes before the first NUL off the input, and that NUL. Empty when there is none. */
mw_str take_part(mw_str *input);
/* Reads `data` in the format. Each line of `settings` is key=value for the latest element, or the tag of a new child of
 * the source. With no ports among them, they are inferred; and with no settings, `is_excused` then applies. */
void fuzz_source(const char *format, mw_str settings, const char *copybook, mw_str data, excuse *is_excused);
