/* Decodes the encodings of TextDecoder that are not Unicode's own, with the C library's iconv. */
#include <errno.h>
#include <iconv.h>

#include "host-shim/node/native.h"

/* No byte of any of these encodings stands for more UTF-8 than this. */
#define MOST_BYTES_PER_BYTE 4

typedef struct decoding {
    char *input;
    size_t input_left;
    char *output;
    size_t output_left;
    bool is_valid;
} decoding;

/* Windows leaves some bytes from 0x80 to 0x9f unused, and the Encoding Standard maps them to the
 * control characters of the same numbers. Any other byte that iconv refuses becomes U+FFFD. */
static void replace_byte(decoding *state, bool keeps_controls)
{
    uint8_t byte = *state->input++;
    state->input_left--;
    bool is_control = keeps_controls && byte >= 0x80 && byte <= 0x9f;
    const char control[] = {(char)0xc2, (char)byte, 0};
    for (const char *each = is_control ? control : "\xef\xbf\xbd"; *each; each++) {
        *state->output++ = *each;
        state->output_left--;
    }
    state->is_valid &= is_control;
}

/* Stops before a character that is cut short. */
static void decode_all(iconv_t converter, decoding *s, bool keeps_controls)
{
    while (iconv(converter, &s->input, &s->input_left, &s->output, &s->output_left) == (size_t)-1 &&
           errno == EILSEQ && s->input_left > 0)
        replace_byte(s, keeps_controls);
    /* Some converters hold a letter back, in case an accent follows. */
    iconv(converter, NULL, NULL, &s->output, &s->output_left);
}

static JSValue decode_with(JSContext *ctx, iconv_t converter, JSValueConst input,
                           bool keeps_controls)
{
    size_t size;
    char *bytes = (char *)JS_GetUint8Array(ctx, &size, input);
    size_t room = bytes ? (size + 1) * MOST_BYTES_PER_BYTE : 0;
    char *text = bytes ? js_malloc(ctx, room) : NULL;
    if (!text)
        return JS_EXCEPTION;
    decoding state = {bytes, size, text, room, true};
    decode_all(converter, &state, keeps_controls);
    JSValue parts[] = {
        JS_NewStringLen(ctx, text, state.output - text),
        JS_NewInt64(ctx, state.input - bytes),
        JS_NewBool(ctx, state.is_valid),
    };
    js_free(ctx, text);
    return JS_IsException(parts[0]) ? JS_EXCEPTION : JS_NewArrayFrom(ctx, 3, parts);
}

RH_NATIVE(decode)
{
    const char *charset = JS_ToCString(ctx, argv[0]);
    if (!charset)
        return JS_EXCEPTION;
    iconv_t converter = iconv_open("UTF-8", charset);
    JS_FreeCString(ctx, charset);
    if ((intptr_t)converter == -1)
        return JS_NULL;
    JSValue result = decode_with(ctx, converter, argv[1], JS_ToBool(ctx, argv[2]));
    iconv_close(converter);
    return result;
}

bool rh_add_iconv_functions(JSContext *ctx, JSValueConst native)
{
    static const JSCFunctionListEntry functions[] = {JS_CFUNC_DEF("iconv", 3, decode)};
    return RH_ADD_FUNCTIONS(ctx, native, functions);
}
