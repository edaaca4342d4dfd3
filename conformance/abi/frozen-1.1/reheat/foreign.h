/* A C function that script has bound, and that code may call directly, with unboxed values. */
#ifndef REHEAT_FOREIGN_H
#define REHEAT_FOREIGN_H

#include "reheat/value.h"

/* A number is passed as ToInt32 makes it, or for 64 bits as RH_HELPER_TO_INT64 does, and cut to the
 * type's width. A bool or a number is passed as its truth. Other values need the ordinary call. */
typedef enum rh_foreign_type {
    RH_FOREIGN_VOID,
    RH_FOREIGN_BOOL,
    RH_FOREIGN_I8,
    RH_FOREIGN_U8,
    RH_FOREIGN_I16,
    RH_FOREIGN_U16,
    RH_FOREIGN_I32,
    RH_FOREIGN_U32,
    RH_FOREIGN_I64, /* 64-bit integers come back as BigInts */
    RH_FOREIGN_U64,
    RH_FOREIGN_F32,
    RH_FOREIGN_F64,
    RH_FOREIGN_POINTER, /* comes back as null or as a signed number */
    RH_FOREIGN_OTHER,   /* and any after it: not scalar */
} rh_foreign_type;

typedef struct rh_foreign {
    const void *address; /* the function may be variadic */
    /* While this is zero, a call neither runs script, nor allocates, nor throws. It may write to
     * the elements of typed arrays. */
    const uint32_t *open_callbacks;
    uint32_t result;
    uint32_t argument_count;
    const uint8_t *arguments;
} rh_foreign;

#endif
