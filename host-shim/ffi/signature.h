/* What a compiler needs to call a bound C function directly. No libffi or engine type appears here.
 *
 * Finding it. A bound symbol is one engine object of class JS_CLASS_C_CLOSURE. It is ours if its
 * JSCClosureRecord's `opaque_finalize` is rh_ffi_release_symbol, and `opaque` then points to an
 * rh_ffi_signature. The signature never changes, and it and the library live as long as the object.
 *
 * Arguments. A call must pass exactly `argument_count` of them. No conversion runs script, and any
 * value that is not listed here throws a TypeError.
 *
 *   i8 .. u32   a number: ToInt32, cut to the type's width, then sign- or zero-extended
 *   i64, u64    a number: truncated, modulo 2^64 (NaN and infinities are 0); a BigInt modulo 2^64
 *   f32, f64    a number; f32 rounds to nearest
 *   bool        true or false as 1 or 0; a number as ToBoolean
 *   ptr         a number or BigInt as u64; null or undefined as 0; a typed array, buffer or
 * JSCallback
 *
 * Results. C leaves the register's bits above the type's width undefined.
 *
 *   i8 .. u32   a number, after extending from the type's width
 *   i64, u64    a BigInt, always
 *   f32, f64    a number, which may be any NaN
 *   bool        whether the low 8 bits are not 0
 *   ptr         null for 0, otherwise the address (as int64) as a number
 *   void        undefined
 *
 * `cstring` and `function` are not scalar. A function may be variadic, so on x86-64 set al.
 *
 * Callbacks. While *open_callbacks is 0 a call cannot run script, allocate in the engine or throw,
 * and may be made directly. Otherwise C may have kept a callback: call the object instead. */
#ifndef REHEAT_FFI_SIGNATURE_H
#define REHEAT_FFI_SIGNATURE_H

#include <stdint.h>

#define RH_FFI_MAX_ARGUMENTS 32

typedef enum rh_ffi_type {
    RH_FFI_VOID,
    RH_FFI_BOOL,
    RH_FFI_I8,
    RH_FFI_U8,
    RH_FFI_I16,
    RH_FFI_U16,
    RH_FFI_I32,
    RH_FFI_U32,
    RH_FFI_I64,
    RH_FFI_U64,
    RH_FFI_F32,
    RH_FFI_F64,
    RH_FFI_PTR,
    RH_FFI_CSTRING,
    RH_FFI_FUNCTION,
    RH_FFI_TYPE_COUNT,
} rh_ffi_type;

typedef struct rh_ffi_signature {
    void *address;
    const uint32_t *open_callbacks; /* one counter for the runtime, at a fixed address */
    uint8_t result;                 /* an rh_ffi_type, like each argument */
    uint8_t argument_count;
    uint8_t arguments[RH_FFI_MAX_ARGUMENTS];
} rh_ffi_signature;

/* Weak, because only the reheat program has the FFI. Elsewhere its address is NULL, which is also
 * what a closure with no finalizer holds. */
__attribute__((weak)) void rh_ffi_release_symbol(void *signature);

#endif
