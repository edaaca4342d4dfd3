/* Operations that the runner cannot go on without. Each ends the process if it fails. */
#ifndef RH_CONFORM_MUST_H
#define RH_CONFORM_MUST_H

#include <stdio.h>

#define RH_CONFORM_EXIT_PROBLEMS 1
#define RH_CONFORM_EXIT_CANNOT_RUN 2

/* Bytes from malloc that may hold zeros, and are followed by one. */
typedef struct rh_blob {
    char *bytes;
    size_t length;
} rh_blob;

/* Prints the message and exits with RH_CONFORM_EXIT_CANNOT_RUN. */
__attribute__((format(printf, 1, 2))) _Noreturn void rh_give_up(const char *format, ...);

/* Returns zeroed memory. */
void *rh_must_allocate(size_t count, size_t item_size);

/* Makes room for one more item in an array that only this function has grown. */
void *rh_must_grow(void *items, size_t count, size_t item_size);

__attribute__((format(printf, 1, 2))) char *rh_must_format(const char *format, ...);

rh_blob rh_must_read(const char *path);

/* The blob holds what was written once the stream is flushed or closed. */
FILE *rh_must_open_blob(rh_blob *blob);
void rh_must_close_blob(FILE *stream);

#endif
