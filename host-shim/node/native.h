/* The functions that lib/ needs beyond qjs:std and qjs:os. lib/native.d.ts describes each. */
#ifndef REHEAT_NODE_NATIVE_H
#define REHEAT_NODE_NATIVE_H

#include "quickjs.h"

/* Starts the definition of a function that may leave some of its parameters unused. */
#define RH_NATIVE(name)                                                                \
    static JSValue name(JSContext *ctx, __attribute__((unused)) JSValueConst receiver, \
                        __attribute__((unused)) int argc,                              \
                        __attribute__((unused)) JSValueConst *argv)

#define RH_ADD_FUNCTIONS(ctx, object, list) \
    (JS_SetPropertyFunctionList(ctx, object, list, sizeof(list) / sizeof *(list)) == 0)

/* An object of functions, which is made when script first reads it. */
#define RH_GROUP(name, list) JS_OBJECT_DEF(name, list, sizeof(list) / sizeof *(list), 0)

bool rh_add_child_functions(JSContext *ctx, JSValueConst native);
bool rh_add_engine_functions(JSContext *ctx, JSValueConst native);
bool rh_add_file_functions(JSContext *ctx, JSValueConst native);
bool rh_add_iconv_functions(JSContext *ctx, JSValueConst native);
bool rh_add_process_functions(JSContext *ctx, JSValueConst native);
bool rh_add_system_calls(JSContext *ctx, JSValueConst native);
bool rh_add_text_functions(JSContext *ctx, JSValueConst native);

/* Routes the runtime's imports and promise rejections to the methods of `hooks`, which must live
 * as long as the runtime runs script. */
void rh_install_hooks(JSContext *ctx, JSValueConst hooks);

/* Each malformed sequence becomes U+FFFD, by the rule of the Encoding Standard. */
JSValue rh_decode_utf8(JSContext *ctx, const uint8_t *bytes, size_t size);

/* Returns bytes for js_free, or NULL. A lone surrogate becomes U+FFFD. */
uint8_t *rh_encode_utf8(JSContext *ctx, JSValueConst string, size_t *size);

/* A string if the name is UTF-8, and otherwise a Uint8Array, so that no byte of it is lost. */
JSValue rh_new_name(JSContext *ctx, const char *name);

/* Takes a string or a Uint8Array. Returns a C string for js_free, or NULL. */
char *rh_to_path(JSContext *ctx, JSValueConst path);

/* The result of a system call, or minus errno if that is negative. */
JSValue rh_result_of(JSContext *ctx, int64_t status);

#endif
