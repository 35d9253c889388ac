/* The SYSDATE under which rows are invented for a test or a comparison. */
#pragma once

#include "engine/value/value.h"

/* The same all day, and with each part above zero, so that cutting any of them off shows. */
mw_date mw_time_for_today(void);
