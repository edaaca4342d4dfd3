/* A line-by-line read-eval-print loop. Editing is left to the terminal. */
#include "host-shim/cli/repl.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "quickjs-libc.h"

#define INPUT_NAME "<repl>"

/* What js_std_loop_once returns when it has no delay to give. */
enum {
    LOOP_IDLE = -1,
    LOOP_THREW = -2,
};

/* The lines of one piece of input, each with its newline. */
typedef struct entry {
    char *text;
    size_t length;
    int line_count;
} entry;

/* Keeps jobs and timers running while the user thinks. */
static void wait_for_input(JSContext *ctx)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    for (;;) {
        int delay_ms = js_std_loop_once(ctx);
        fflush(stdout);
        if (delay_ms == LOOP_THREW)
            js_std_dump_error(ctx);
        else if (delay_ms == LOOP_IDLE || poll(&input, 1, delay_ms) > 0)
            return;
    }
}

static bool append_line(entry *input)
{
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = getline(&line, &capacity, stdin);
    char *text = length > 0 ? realloc(input->text, input->length + length + sizeof "\n") : NULL;
    if (text) {
        memcpy(text + input->length, line, length);
        input->text = text;
        input->length += length;
        if (text[input->length - 1] != '\n')
            text[input->length++] = '\n';
        text[input->length] = '\0';
        input->line_count++;
    }
    free(line);
    return text != NULL;
}

/* Returns a copy of the property as text, or NULL. */
static char *read_text_property(JSContext *ctx, JSValueConst object, const char *name)
{
    JSValue value = JS_GetPropertyStr(ctx, object, name);
    const char *text = JS_ToCString(ctx, value);
    char *copy = text ? strdup(text) : NULL;
    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, value);
    return copy;
}

static bool has_open_template(const char *text)
{
    bool open = false;
    for (; *text; text++) {
        if (*text == '\\' && text[1])
            text++;
        else if (*text == '`')
            open = !open;
    }
    return open;
}

/* The engine has no error for incomplete input. It does blame the line after the last one when it
 * runs out of tokens, and has a message for a token that never ends. */
static bool needs_more_lines(JSContext *ctx, JSValueConst syntax_error, const entry *input)
{
    char end_position[32];
    snprintf(end_position, sizeof end_position, INPUT_NAME ":%d:", input->line_count + 1);
    char *stack = read_text_property(ctx, syntax_error, "stack");
    char *message = read_text_property(ctx, syntax_error, "message");
    bool incomplete = stack && message &&
                      (strstr(stack, end_position) || strstr(message, "end of comment") ||
                       (strstr(message, "end of string") && has_open_template(input->text)));
    free(stack);
    free(message);
    return incomplete;
}

static void discard_exception(JSContext *ctx)
{
    JS_FreeValue(ctx, JS_GetException(ctx));
}

/* Strings and data read best as JSON, and everything else as its own text. */
static JSValue describe(JSContext *ctx, JSValueConst value)
{
    bool is_data = JS_IsObject(value) && !JS_IsError(value) && !JS_IsRegExp(value) &&
                   !JS_IsPromise(value) && !JS_IsMap(value) && !JS_IsSet(value);
    if (is_data || JS_IsString(value)) {
        JSValue json = JS_JSONStringify(ctx, value, JS_UNDEFINED, JS_UNDEFINED);
        if (JS_IsString(json))
            return json;
        discard_exception(ctx);
    }
    if (!JS_IsSymbol(value))
        return JS_ToString(ctx, value);
    /* Only the String function turns a symbol into text. */
    JSValue global = JS_GetGlobalObject(ctx);
    JSValue convert = JS_GetPropertyStr(ctx, global, "String");
    JSValue text = JS_Call(ctx, convert, JS_UNDEFINED, 1, &value);
    JS_FreeValue(ctx, convert);
    JS_FreeValue(ctx, global);
    return text;
}

static void print_value(JSContext *ctx, JSValueConst value)
{
    JSValue description = describe(ctx, value);
    const char *text = JS_ToCString(ctx, description);
    if (text)
        puts(text);
    else
        js_std_dump_error(ctx);
    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, description);
}

/* Consumes `code`. Being asynchronous, it gives a promise of {value}. */
static void run_and_print(JSContext *ctx, JSValue code)
{
    JSValue completion = js_std_await(ctx, JS_EvalFunction(ctx, code));
    if (JS_IsException(completion)) {
        js_std_dump_error(ctx);
        return;
    }
    JSValue value = JS_GetPropertyStr(ctx, completion, "value");
    if (!JS_IsUndefined(value))
        print_value(ctx, value);
    JS_FreeValue(ctx, value);
    JS_FreeValue(ctx, completion);
}

/* Returns false, having done nothing, if the entry is unfinished and more lines may follow. */
static bool try_entry(JSContext *ctx, const entry *input, bool may_continue)
{
    JSValue code = JS_Eval(ctx, input->text, input->length, INPUT_NAME,
                           JS_EVAL_TYPE_GLOBAL | JS_EVAL_FLAG_ASYNC | JS_EVAL_FLAG_COMPILE_ONLY);
    if (!JS_IsException(code)) {
        run_and_print(ctx, code);
        return true;
    }
    JSValue error = JS_GetException(ctx);
    if (may_continue && needs_more_lines(ctx, error, input)) {
        JS_FreeValue(ctx, error);
        return false;
    }
    JS_Throw(ctx, error);
    js_std_dump_error(ctx);
    return true;
}

void rh_run_repl(JSContext *ctx)
{
    bool prompts = isatty(STDIN_FILENO);
    /* poll cannot see lines that wait in a stdio buffer. */
    setvbuf(stdin, NULL, _IONBF, 0);
    if (prompts)
        printf("Reheat on QuickJS-ng %s. Ctrl-D leaves.\n", JS_GetVersion());

    entry input = {0};
    for (;;) {
        if (prompts)
            fputs(input.line_count ? "... " : "> ", stdout);
        wait_for_input(ctx);
        if (!append_line(&input))
            break;
        if (try_entry(ctx, &input, true)) {
            input.length = 0;
            input.line_count = 0;
        }
    }
    if (prompts)
        putchar('\n');
    if (input.line_count)
        try_entry(ctx, &input, false);
    free(input.text);
}
