/* What a standalone executable carries after the end of the reheat program. */
#ifndef REHEAT_CLI_CARGO_H
#define REHEAT_CLI_CARGO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define RH_OWN_EXECUTABLE "/proc/self/exe"

typedef enum rh_cargo_kind {
    RH_CARGO_MAIN,   /* the bytecode of the module to run */
    RH_CARGO_IMPORT, /* the bytecode of a module that it imports */
    RH_CARGO_TIER,   /* a tier module */
} rh_cargo_kind;

typedef struct rh_cargo_item {
    const uint8_t *bytes;
    size_t size;
} rh_cargo_item;

/* Returns whether this executable has a cargo. Call it once, before any thread starts. */
bool rh_open_own_cargo(void);

/* The item has no bytes if there is none of that kind and name. They stay valid. */
rh_cargo_item rh_find_in_cargo(rh_cargo_kind kind, const char *name);

/* Whether these bytes are a program that would look for a cargo in today's form. */
bool rh_can_carry_cargo(rh_cargo_item program);

/* A cargo is any number of items, and then an end that says where the first one starts. */
void rh_write_cargo_item(FILE *file, rh_cargo_kind kind, const char *name, rh_cargo_item item);
void rh_write_cargo_end(FILE *file, uint64_t start);

#endif
