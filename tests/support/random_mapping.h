/* Small random mappings of every kind that passes ports on, for property tests of edits. */
#pragma once

#include "tests/support/documents.h"

/* Writes the files that they read into the current folder. The sources s0 and s1 have an integer k, and strings whose
 * values start with their origin, as in "s0.a:". */
void random_mapping_write_files(void);
/* Valid. Its targets tN write tN.csv. */
mw_document *random_mapping(uint64_t *seed);
/* Runs it as m.xml, which must succeed. */
void random_mapping_run(const mw_document *document);
