/* Time, and the wish to stop, which every long loop and every wait looks at. */
#ifndef DT_CORE_CLOCK_H
#define DT_CORE_CLOCK_H

#include "core/base.h"

/* Seconds since some fixed moment. */
double dt_now_seconds(void);

/* From now on SIGINT and SIGTERM only request a stop. */
void dt_stop_on_signals(void);

/* Requests a stop in so many seconds; 0 takes that back. */
void dt_stop_after(double seconds);
bool dt_stop_requested(void);

#endif
