/* The SYSDATE under which rows are invented, unless one is given. */
#pragma once

#include "engine/value/value.h"

/* The same all day, and with each part above zero, so that cutting any of them off shows. */
mw_date mw_time_for_today(void);
