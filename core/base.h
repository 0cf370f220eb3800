/* The few words that every file uses. */
#ifndef DT_CORE_BASE_H
#define DT_CORE_BASE_H

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Holds any product of two of a user's numbers. */
__extension__ typedef __int128 dt_wide;
__extension__ typedef unsigned __int128 dt_uwide;

/* JSON's null, where a number may be absent. */
#define DT_NONE INT64_MIN

#define DT_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define DT_MIN(a, b) ((a) < (b) ? (a) : (b))
#define DT_MAX(a, b) ((a) > (b) ? (a) : (b))
#define DT_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

#endif
