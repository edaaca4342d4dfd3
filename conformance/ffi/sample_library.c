/* Functions of every supported type, for the tests to call. */
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* echo_NAME returns its argument, and relay_NAME passes it through a callback. */
#define SAMPLES(name, type)                               \
    type echo_##name(type value)                          \
    {                                                     \
        return value;                                     \
    }                                                     \
    type relay_##name(type (*callback)(type), type value) \
    {                                                     \
        return callback(value);                           \
    }

SAMPLES(bool, bool)
SAMPLES(i8, int8_t)
SAMPLES(u8, uint8_t)
SAMPLES(i16, int16_t)
SAMPLES(u16, uint16_t)
SAMPLES(i32, int32_t)
SAMPLES(u32, uint32_t)
SAMPLES(i64, int64_t)
SAMPLES(u64, uint64_t)
SAMPLES(f32, float)
SAMPLES(f64, double)
SAMPLES(ptr, void *)
SAMPLES(cstring, const char *)

/* Has more integers than either architecture has registers for. Each argument is one digit. */
double digits(int8_t a, float b, uint16_t c, double d, int32_t e, int64_t f, uint8_t g, int16_t h,
              uint32_t i, int8_t j, int32_t k)
{
    const double values[] = {a, b, c, d, e, (double)f, g, h, i, j, k};
    double number = 0;
    for (size_t n = 0; n < sizeof values / sizeof *values; n++)
        number = number * 10 + values[n];
    return number;
}

static int32_t (*kept)(int32_t);

void keep(int32_t (*callback)(int32_t))
{
    kept = callback;
}

int32_t call_kept(int32_t value)
{
    return kept(value);
}

static void *call_kept_with_one(void *result)
{
    *(int32_t *)result = kept(1);
    return NULL;
}

int32_t call_kept_on_thread(void)
{
    int32_t result = -1;
    pthread_t thread;
    if (pthread_create(&thread, NULL, call_kept_with_one, &result) == 0)
        pthread_join(thread, NULL);
    return result;
}
