/* Converts between strings and bytes. The engine's own conversions keep lone surrogates and replace
 * malformed UTF-8 by a rule of their own, so they are only given well-formed text. */
#include <string.h>

#include "host-shim/node/native.h"

static const uint8_t replacement[] = {0xef, 0xbf, 0xbd};

/* The length of the sequence at `bytes`, or minus the length of its longest valid beginning. */
static int measure_sequence(const uint8_t *bytes, size_t available)
{
    uint8_t lead = bytes[0];
    if (lead < 0x80)
        return 1;
    if (lead < 0xc2 || lead > 0xf4)
        return -1;
    int length = 2 + (lead >= 0xe0) + (lead >= 0xf0);
    /* The second byte's range rules out overlong forms, surrogates and all beyond U+10FFFF. */
    uint8_t low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (int i = 1; i < length; i++) {
        if ((size_t)i == available || bytes[i] < low || bytes[i] > high)
            return -i;
        low = 0x80;
        high = 0xbf;
    }
    return length;
}

static bool is_well_formed(const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size;) {
        int length = measure_sequence(bytes + at, size - at);
        if (length < 0)
            return false;
        at += length;
    }
    return true;
}

JSValue rh_decode_utf8(JSContext *ctx, const uint8_t *bytes, size_t size)
{
    if (is_well_formed(bytes, size))
        return JS_NewStringLen(ctx, (const char *)bytes, size);
    char *repaired = js_malloc(ctx, size * sizeof replacement);
    if (!repaired)
        return JS_EXCEPTION;
    char *end = repaired;
    for (size_t at = 0; at < size;) {
        int length = measure_sequence(bytes + at, size - at);
        end = length > 0 ? mempcpy(end, bytes + at, length)
                         : mempcpy(end, replacement, sizeof replacement);
        at += length > 0 ? length : -length;
    }
    JSValue string = JS_NewStringLen(ctx, repaired, end - repaired);
    js_free(ctx, repaired);
    return string;
}

uint8_t *rh_encode_utf8(JSContext *ctx, JSValueConst string, size_t *size)
{
    const char *text = JS_ToCStringLen(ctx, size, string);
    uint8_t *bytes = text ? (uint8_t *)js_strndup(ctx, text, *size) : NULL;
    JS_FreeCString(ctx, text);
    if (!bytes)
        return NULL;
    /* The engine writes a lone surrogate as ED A0..BF xx. */
    for (uint8_t *at = bytes; (at = memchr(at, 0xed, bytes + *size - at)); at += 3) {
        if (at[1] >= 0xa0)
            memcpy(at, replacement, sizeof replacement);
    }
    return bytes;
}

RH_NATIVE(encode_utf8)
{
    size_t size;
    uint8_t *bytes = rh_encode_utf8(ctx, argv[0], &size);
    JSValue buffer = bytes ? JS_NewArrayBufferCopy(ctx, bytes, size) : JS_EXCEPTION;
    js_free(ctx, bytes);
    return buffer;
}

RH_NATIVE(decode_utf8)
{
    size_t size;
    const uint8_t *bytes = JS_GetUint8Array(ctx, &size, argv[0]);
    return bytes ? rh_decode_utf8(ctx, bytes, size) : JS_EXCEPTION;
}

RH_NATIVE(is_utf8)
{
    size_t size;
    const uint8_t *bytes = JS_GetUint8Array(ctx, &size, argv[0]);
    return bytes ? JS_NewBool(ctx, is_well_formed(bytes, size)) : JS_EXCEPTION;
}

bool rh_add_text_functions(JSContext *ctx, JSValueConst native)
{
    static const JSCFunctionListEntry functions[] = {
        JS_CFUNC_DEF("encodeUtf8", 1, encode_utf8),
        JS_CFUNC_DEF("decodeUtf8", 1, decode_utf8),
        JS_CFUNC_DEF("isUtf8", 1, is_utf8),
    };
    return RH_ADD_FUNCTIONS(ctx, native, functions);
}
