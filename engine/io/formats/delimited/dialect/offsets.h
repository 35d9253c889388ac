/* A scan's events as a list, so that a record's fields can be reached by their number. */
#pragma once

#include "engine/io/formats/delimited/dialect/scan.h"

/* Writes the offsets of the events in the whole records, and perhaps a few later ones. Needs room for scan->size and
 * two chunks more. Returns the end of the list. */
uint32_t *mw_list_offsets(mw_scanner scanner, const mw_csv_scan *scan, uint32_t *offsets);
