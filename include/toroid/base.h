/* Status codes, error messages and the version. */
#ifndef TOROID_BASE_H
#define TOROID_BASE_H

#include <stdint.h>

#if defined(__GNUC__)
#define TOROID_VISIBLE __attribute__((visibility("default")))
#else
#define TOROID_VISIBLE
#endif

#ifdef __cplusplus
#define TOROID_API extern "C" TOROID_VISIBLE
#else
#define TOROID_API TOROID_VISIBLE
#endif

/* Codes are only ever added. Treat one that you do not know as a failure. */
typedef int32_t toroid_status;
enum {
    TOROID_OK = 0,
    TOROID_BAD_INPUT = 1, /* bad usage, bad data, or a request that no plan can meet */
    TOROID_NO_MEMORY = 2,
    TOROID_BAD_PLAN = 3,    /* a plan breaks a rule of its problem or makes a false claim */
    TOROID_STOPPED = 4,     /* the search was ended before it had any plan */
    TOROID_SYSTEM_ERROR = 5 /* the system failed, as when a disk is full */
};

/* Belongs to the caller, so it works when memory has run out. Pass NULL to go without. */
typedef struct toroid_error {
    char message[1024];
} toroid_error;

/* The release, as "major.minor.patch". */
TOROID_API const char *toroid_version(void);

#endif
