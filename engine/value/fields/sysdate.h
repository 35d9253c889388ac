/* A time that a user gives to stand for SYSDATE. */
#pragma once

#include "engine/value/value.h"

/* Reads it as a datetime port with no format would. */
bool mw_sysdate_read(const char *text, mw_date *now);
