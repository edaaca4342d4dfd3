/* Runs the agents of a test262 test, and carries broadcasts and reports between the threads. */
#include "conformance/runner/agents.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "conformance/runner/clock.h"
#include "conformance/runner/realm.h"
#include "conformance/runner/runtimes.h"

enum {
    BROADCAST_ARGUMENTS = 2,
    SECONDS_TO_LEAVE = 3,
    /* Well above the engine's own limit, whatever the C library's default is. */
    THREAD_STACK_BYTES = 8 << 20,
};

struct rh_agent {
    rh_agent *next;
    rh_agent_group *group;
    pthread_t thread;
    rh_blob script;
    JSValue on_broadcast; /* belongs to its own thread, as `reply` does */
    rh_run_reply reply;
    bool is_running;
    bool has_ended;
    bool has_mail;
};

struct rh_agent_group {
    const reheat_config *config;
    /* The lock guards what follows, and each agent's flags. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    rh_agent *agents;
    atomic_bool is_closing;
    const uint8_t *mail; /* the arguments of the broadcast under way, serialized */
    size_t mail_length;
    char **reports;
    size_t report_count;
    size_t reports_taken;
};

static rh_test262_host *host_of(JSContext *ctx)
{
    return JS_GetContextOpaque(ctx);
}

static void raise_flag(rh_agent_group *group, bool *flag)
{
    pthread_mutex_lock(&group->lock);
    *flag = true;
    pthread_cond_broadcast(&group->changed);
    pthread_mutex_unlock(&group->lock);
}

/* Returns the broadcast's arguments as an array, or undefined if the test ends first. */
static JSValue await_mail(JSContext *ctx, rh_agent *agent)
{
    rh_agent_group *group = agent->group;
    pthread_mutex_lock(&group->lock);
    while (!agent->has_mail && !group->is_closing)
        pthread_cond_wait(&group->changed, &group->lock);
    JSValue mail = JS_UNDEFINED;
    if (agent->has_mail)
        mail = JS_ReadObject(ctx, group->mail, group->mail_length, JS_READ_OBJ_SAB);
    agent->has_mail = false;
    pthread_cond_broadcast(&group->changed);
    pthread_mutex_unlock(&group->lock);
    return mail;
}

/* Returns what the agent's callback does. */
static JSValue deliver_broadcast(JSContext *ctx, rh_agent *agent)
{
    JSValue callback = agent->on_broadcast;
    agent->on_broadcast = JS_UNDEFINED;
    JSValue mail = await_mail(ctx, agent);
    JSValue result = mail;
    if (JS_IsObject(mail)) {
        JSValue arguments[BROADCAST_ARGUMENTS];
        for (uint32_t i = 0; i < BROADCAST_ARGUMENTS; i++)
            arguments[i] = JS_GetPropertyUint32(ctx, mail, i);
        result = JS_Call(ctx, callback, JS_UNDEFINED, BROADCAST_ARGUMENTS, arguments);
        for (uint32_t i = 0; i < BROADCAST_ARGUMENTS; i++)
            JS_FreeValue(ctx, arguments[i]);
        JS_FreeValue(ctx, mail);
    }
    JS_FreeValue(ctx, callback);
    return result;
}

static bool run_agent_script(JSContext *ctx, rh_agent *agent)
{
    JSValue result =
        JS_Eval(ctx, agent->script.bytes, agent->script.length, "<agent>", JS_EVAL_TYPE_GLOBAL);
    while (!JS_IsException(result)) {
        JS_FreeValue(ctx, result);
        if (!rh_run_pending_jobs(ctx))
            return false;
        if (JS_IsUndefined(agent->on_broadcast))
            return true;
        result = deliver_broadcast(ctx, agent);
    }
    return false;
}

static int interrupt_when_closing(JSRuntime *rt, void *group)
{
    (void)rt;
    return ((rh_agent_group *)group)->is_closing;
}

static void *run_agent(void *argument)
{
    rh_agent *agent = argument;
    rh_agent_group *group = agent->group;
    JSContext *ctx = rh_open_test_runtime(group->config);
    JS_SetCanBlock(JS_GetRuntime(ctx), true);
    JS_SetInterruptHandler(JS_GetRuntime(ctx), interrupt_when_closing, group);
    rh_test262_host host = {.agents = group, .agent = agent};
    rh_furnish_test262_realm(ctx, &host);

    raise_flag(group, &agent->is_running);
    if (!run_agent_script(ctx, agent) && !group->is_closing) {
        JSValue exception = JS_GetException(ctx);
        char *description = rh_describe_value(ctx, exception);
        /* The test may be waiting for this agent, and then this is all that its time-out shows. */
        fprintf(stderr, "an agent threw %s\n", description);
        rh_fail_run(&agent->reply, "an agent threw %s", description);
        free(description);
        JS_FreeValue(ctx, exception);
    }
    JS_FreeValue(ctx, agent->on_broadcast);
    rh_close_test_runtime(ctx, &agent->reply.work);
    raise_flag(group, &agent->has_ended);
    return NULL;
}

static void start_thread(rh_agent *agent)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0 ||
        pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES) != 0 ||
        pthread_create(&agent->thread, &attributes, run_agent, agent) != 0)
        rh_give_up("cannot start a thread");
    pthread_attr_destroy(&attributes);
}

static JSValue start(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    (void)argc;
    size_t length;
    const char *text = JS_ToCStringLen(ctx, &length, argv[0]);
    if (!text)
        return JS_EXCEPTION;
    rh_agent_group *group = host_of(ctx)->agents;
    rh_agent *agent = rh_must_allocate(1, sizeof *agent);
    agent->group = group;
    agent->on_broadcast = JS_UNDEFINED;
    FILE *script = rh_must_open_blob(&agent->script);
    fwrite(text, 1, length, script);
    rh_must_close_blob(script);
    JS_FreeCString(ctx, text);

    pthread_mutex_lock(&group->lock);
    agent->next = group->agents;
    group->agents = agent;
    start_thread(agent);
    while (!agent->is_running)
        pthread_cond_wait(&group->changed, &group->lock);
    pthread_mutex_unlock(&group->lock);
    return JS_UNDEFINED;
}

static JSValue broadcast(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    (void)argc;
    JSValue arguments[BROADCAST_ARGUMENTS] = {JS_DupValue(ctx, argv[0]), JS_DupValue(ctx, argv[1])};
    JSValue array = JS_NewArrayFrom(ctx, BROADCAST_ARGUMENTS, arguments);
    if (JS_IsException(array))
        return array;
    /* The bytes point to the buffer's memory, which the caller keeps until all have read them. */
    size_t length;
    uint8_t *mail = JS_WriteObject(ctx, &length, array, JS_WRITE_OBJ_SAB);
    JS_FreeValue(ctx, array);
    if (!mail)
        return JS_EXCEPTION;

    rh_agent_group *group = host_of(ctx)->agents;
    pthread_mutex_lock(&group->lock);
    group->mail = mail;
    group->mail_length = length;
    for (rh_agent *agent = group->agents; agent; agent = agent->next)
        agent->has_mail = true;
    pthread_cond_broadcast(&group->changed);
    for (rh_agent *agent = group->agents; agent; agent = agent->next) {
        while (agent->has_mail && !agent->has_ended)
            pthread_cond_wait(&group->changed, &group->lock);
    }
    pthread_mutex_unlock(&group->lock);
    js_free(ctx, mail);
    return JS_UNDEFINED;
}

static JSValue get_report(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    (void)argc;
    (void)argv;
    rh_agent_group *group = host_of(ctx)->agents;
    JSValue report = JS_NULL;
    pthread_mutex_lock(&group->lock);
    if (group->reports_taken < group->report_count)
        report = JS_NewString(ctx, group->reports[group->reports_taken++]);
    pthread_mutex_unlock(&group->lock);
    return report;
}

static JSValue receive_broadcast(JSContext *ctx, JSValueConst receiver, int argc,
                                 JSValueConst *argv)
{
    (void)receiver;
    (void)argc;
    rh_agent *agent = host_of(ctx)->agent;
    JS_FreeValue(ctx, agent->on_broadcast);
    agent->on_broadcast = JS_DupValue(ctx, argv[0]);
    return JS_UNDEFINED;
}

static JSValue report(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    (void)argc;
    char *text = rh_describe_value(ctx, argv[0]);
    rh_agent_group *group = host_of(ctx)->agents;
    pthread_mutex_lock(&group->lock);
    group->reports =
        (char **)rh_must_grow((void *)group->reports, group->report_count, sizeof text);
    group->reports[group->report_count++] = text;
    pthread_mutex_unlock(&group->lock);
    return JS_UNDEFINED;
}

/* An agent ends by itself once it has nothing left to do, so the signal needs no action. */
static JSValue leaving(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)ctx;
    (void)receiver;
    (void)argc;
    (void)argv;
    return JS_UNDEFINED;
}

static JSValue sleep_for(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    (void)argc;
    int32_t ms;
    if (JS_ToInt32(ctx, &ms, argv[0]) < 0)
        return JS_EXCEPTION;
    struct timespec remaining = {ms / 1000, ms % 1000 * 1000000L};
    while (nanosleep(&remaining, &remaining) != 0 && errno == EINTR)
        continue;
    return JS_UNDEFINED;
}

static JSValue monotonic_now(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    (void)argc;
    (void)argv;
    return JS_NewFloat64(ctx, rh_monotonic_seconds() * 1e3);
}

JSValue rh_new_agent_api(JSContext *ctx)
{
    enum {
        FUNCTION_COUNT = 5,
    };
    static const JSCFunctionListEntry for_test[FUNCTION_COUNT] = {
        JS_CFUNC_DEF("start", 1, start),
        JS_CFUNC_DEF("broadcast", BROADCAST_ARGUMENTS, broadcast),
        JS_CFUNC_DEF("getReport", 0, get_report),
        JS_CFUNC_DEF("sleep", 1, sleep_for),
        JS_CFUNC_DEF("monotonicNow", 0, monotonic_now),
    };
    static const JSCFunctionListEntry for_agent[FUNCTION_COUNT] = {
        JS_CFUNC_DEF("receiveBroadcast", 1, receive_broadcast),
        JS_CFUNC_DEF("report", 1, report),
        JS_CFUNC_DEF("leaving", 0, leaving),
        JS_CFUNC_DEF("sleep", 1, sleep_for),
        JS_CFUNC_DEF("monotonicNow", 0, monotonic_now),
    };
    const JSCFunctionListEntry *functions = host_of(ctx)->agent ? for_agent : for_test;
    JSValue api = JS_NewObject(ctx);
    if (JS_IsException(api) || JS_SetPropertyFunctionList(ctx, api, functions, FUNCTION_COUNT) == 0)
        return api;
    JS_FreeValue(ctx, api);
    return JS_EXCEPTION;
}

rh_agent_group *rh_new_agent_group(const reheat_config *config)
{
    rh_agent_group *group = rh_must_allocate(1, sizeof *group);
    group->config = config;
    pthread_mutex_init(&group->lock, NULL);
    pthread_cond_init(&group->changed, NULL);
    return group;
}

/* Returns whether every agent has ended. */
static bool ask_agents_to_leave(rh_agent_group *group)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += SECONDS_TO_LEAVE;
    bool in_time = true;
    pthread_mutex_lock(&group->lock);
    group->is_closing = true;
    pthread_cond_broadcast(&group->changed);
    for (rh_agent *agent = group->agents; agent; agent = agent->next) {
        while (in_time && !agent->has_ended)
            in_time = pthread_cond_timedwait(&group->changed, &group->lock, &deadline) == 0;
    }
    pthread_mutex_unlock(&group->lock);
    return in_time;
}

void rh_finish_agent_group(rh_agent_group *group, rh_run_reply *reply)
{
    if (!ask_agents_to_leave(group)) {
        reply->left_threads = true;
        return;
    }
    while (group->agents) {
        rh_agent *agent = group->agents;
        group->agents = agent->next;
        pthread_join(agent->thread, NULL);
        rh_add_jit_work(&reply->work, &agent->reply.work);
        if (agent->reply.outcome != RH_RUN_PASSED)
            rh_fail_run(reply, "%s", agent->reply.message);
        free(agent->script.bytes);
        free(agent);
    }
    for (size_t i = 0; i < group->report_count; i++)
        free(group->reports[i]);
    free((void *)group->reports);
    pthread_cond_destroy(&group->changed);
    pthread_mutex_destroy(&group->lock);
    free(group);
}
