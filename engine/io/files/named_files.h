/* A target whose files are named by a port: a file for each transaction, or without Transaction Control for each name.
 */
#pragma once

#include "engine/io/endpoint/endpoint.h"
#include "engine/run/commit/written_files.h"

/* After the format's check_target. If the node has a file-name-port, puts an op around the format's writer. */
void mw_check_named_files(mw_builder *builder, mw_node *node, mw_endpoint *endpoint);

/* For any target of many files, in a real run: from `open`, the list for its folder; and from `publish`, what the
 * summary says of it. */
mw_status mw_open_written(mw_op *op, mw_written *written);
void mw_notice_written(mw_op *op, const mw_written *written);
/* Whether the target has a file for each transaction. */
bool mw_files_follow_transactions(const mw_endpoint *endpoint);
