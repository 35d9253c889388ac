#pragma once

/* Only the warnings and notes that the proofs add to this mapping, which must be valid. */
const char *proofs_of(const char *mapping);
