/* Converts between strings and bytes, and searches bytes. The engine's own conversions keep lone
 * surrogates and replace malformed UTF-8 by a rule of their own, so they are only given well-formed
 * text. */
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

static bool starts_with_ascii_word(const uint8_t *bytes, size_t available)
{
    uint64_t word;
    if (available < sizeof word)
        return false;
    memcpy(&word, bytes, sizeof word);
    return (word & 0x8080808080808080) == 0;
}

static bool is_well_formed(const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size;) {
        if (starts_with_ascii_word(bytes + at, size - at)) {
            at += sizeof(uint64_t);
            continue;
        }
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

JSValue rh_new_name(JSContext *ctx, const char *name)
{
    const uint8_t *bytes = (const uint8_t *)name;
    size_t size = strlen(name);
    return is_well_formed(bytes, size) ? JS_NewStringLen(ctx, name, size)
                                       : JS_NewUint8ArrayCopy(ctx, bytes, size);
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

/* A lone surrogate takes three bytes, and so does its replacement. */
RH_NATIVE(utf8_length)
{
    size_t size;
    const char *text = JS_ToCStringLen(ctx, &size, argv[0]);
    JS_FreeCString(ctx, text);
    return text ? JS_NewInt64(ctx, (int64_t)size) : JS_EXCEPTION;
}

RH_NATIVE(compare_bytes)
{
    size_t a_size;
    size_t b_size;
    const uint8_t *a = JS_GetUint8Array(ctx, &a_size, argv[0]);
    const uint8_t *b = a ? JS_GetUint8Array(ctx, &b_size, argv[1]) : NULL;
    if (!b)
        return JS_EXCEPTION;
    int order = memcmp(a, b, a_size < b_size ? a_size : b_size);
    if (order == 0)
        order = (a_size > b_size) - (a_size < b_size);
    return JS_NewInt32(ctx, (order > 0) - (order < 0));
}

RH_NATIVE(find_bytes)
{
    uint64_t start;
    if (JS_ToIndex(ctx, &start, argv[2]) < 0)
        return JS_EXCEPTION;
    size_t size;
    size_t pattern_size;
    const uint8_t *bytes = JS_GetUint8Array(ctx, &size, argv[0]);
    const uint8_t *pattern = bytes ? JS_GetUint8Array(ctx, &pattern_size, argv[1]) : NULL;
    if (!pattern)
        return JS_EXCEPTION;
    const uint8_t *found =
        start > size ? NULL : memmem(bytes + start, size - start, pattern, pattern_size);
    return JS_NewInt64(ctx, found ? found - bytes : -1);
}

bool rh_add_text_functions(JSContext *ctx, JSValueConst native)
{
    static const JSCFunctionListEntry functions[] = {
        JS_CFUNC_DEF("encodeUtf8", 1, encode_utf8), JS_CFUNC_DEF("decodeUtf8", 1, decode_utf8),
        JS_CFUNC_DEF("isUtf8", 1, is_utf8),         JS_CFUNC_DEF("utf8Length", 1, utf8_length),
        JS_CFUNC_DEF("compare", 2, compare_bytes),  JS_CFUNC_DEF("find", 3, find_bytes),
    };
    static const JSCFunctionListEntry groups[] = {RH_GROUP("bytes", functions)};
    return RH_ADD_FUNCTIONS(ctx, native, groups);
}
