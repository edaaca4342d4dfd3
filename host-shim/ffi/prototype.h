/* The type of a C function, read from a definition such as { args: ["f64"], returns: "f64" }. */
#ifndef REHEAT_FFI_PROTOTYPE_H
#define REHEAT_FFI_PROTOTYPE_H

#include <ffi.h>

#include "host-shim/ffi/signature.h"
#include "quickjs.h"

/* It points into itself, so it cannot be moved. */
typedef struct rh_ffi_prototype {
    rh_ffi_signature signature;
    ffi_cif interface;
    ffi_type *argument_types[RH_FFI_MAX_ARGUMENTS];
} rh_ffi_prototype;

const char *rh_ffi_type_name(rh_ffi_type type);
size_t rh_ffi_type_size(rh_ffi_type type);

/* Fills in the types, or throws an error that names the function as `name`. */
bool rh_ffi_read_prototype(JSContext *ctx, JSValueConst definition, const char *name,
                           rh_ffi_prototype *prototype);

/* The FFIType object, which maps each name of a type to that name. */
JSValue rh_ffi_new_type_names(JSContext *ctx);

#endif
