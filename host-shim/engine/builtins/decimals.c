/* Writes a number of moderate size in decimal, with 128-bit arithmetic in place of the engine's
 * long numbers. Like the engine, it rounds to 17 digits and then to ever fewer, for as long as the
 * result reads back as the same number. */

typedef unsigned __int128 rh_wide;

/* The number is mantissa / 2^shift. */
typedef struct rh_binary {
    uint64_t mantissa;
    int shift;
} rh_binary;

/* The number is digits / 10^places. */
typedef struct rh_decimal {
    uint64_t digits;
    int places;
} rh_decimal;

enum {
    RH_MANTISSA_BITS = 52,
    RH_MOST_DIGITS = 17,
    RH_DECIMAL_ROOM = 32,
};

/* Up to the 22nd. */
static inline rh_wide rh_power_of_ten(int exponent)
{
    static const uint64_t powers[] = {1,         10,         100,         1000,
                                      10000,     100000,     1000000,     10000000,
                                      100000000, 1000000000, 10000000000, 100000000000};
    return (rh_wide)powers[exponent / 2] * powers[exponent - exponent / 2];
}

/* Rounds to the nearest, or to even. Returns whether the result reads back as the number. */
static inline bool rh_round_to_places(rh_binary number, int places, rh_decimal *rounded)
{
    rh_wide power = rh_power_of_ten(places);
    rh_wide scaled = number.mantissa * power;
    rh_wide one = (rh_wide)1 << number.shift;
    rh_wide rest = scaled & (one - 1);
    uint64_t digits = (uint64_t)(scaled >> number.shift);
    bool rounds_up = 2 * rest > one || (2 * rest == one && (digits & 1));
    *rounded = (rh_decimal){digits + rounds_up, places};
    rh_wide error = rounds_up ? one - rest : rest;
    /* Below a power of two, doubles are twice as close. */
    if (!rounds_up && number.mantissa == UINT64_C(1) << RH_MANTISSA_BITS)
        error *= 2;
    return 2 * error < power || (2 * error == power && !(number.mantissa & 1));
}

static rh_decimal rh_shortest_decimal(rh_binary number)
{
    /* The multiplier is log10(2). This is the count of digits before the point, or one fewer. */
    int magnitude = 1 + ((RH_MANTISSA_BITS - number.shift) * 1233 >> 12);
    rh_decimal next;
    rh_round_to_places(number, RH_MOST_DIGITS - magnitude, &next);
    if (next.digits >= rh_power_of_ten(RH_MOST_DIGITS))
        rh_round_to_places(number, next.places - 1, &next);
    rh_decimal best;
    do {
        for (best = next; best.digits % 10 == 0; best.places--)
            best.digits /= 10;
    } while (best.digits >= 10 && rh_round_to_places(number, best.places - 1, &next));
    return best;
}

/* For a positive, normal number. */
static inline rh_binary rh_binary_of(double size)
{
    enum {
        EXPONENT_BIAS = 1023,
    };
    uint64_t bits = float64_as_uint64(size);
    uint64_t implied = UINT64_C(1) << RH_MANTISSA_BITS;
    return (rh_binary){(bits & (implied - 1)) | implied,
                       EXPONENT_BIAS + RH_MANTISSA_BITS - (int)(bits >> RH_MANTISSA_BITS)};
}

/* Writes backwards from `end`, and returns the start. */
static force_inline char *rh_write_decimal(char *end, rh_decimal decimal, bool is_negative)
{
    for (int place = 0; place < decimal.places; place++) {
        *--end = (char)('0' + decimal.digits % 10);
        decimal.digits /= 10;
    }
    if (decimal.places)
        *--end = '.';
    do {
        *--end = (char)('0' + decimal.digits % 10);
        decimal.digits /= 10;
    } while (decimal.digits);
    if (is_negative)
        *--end = '-';
    return end;
}

/* Needs RH_DECIMAL_ROOM before `end`. Returns the start, or NULL if the engine must do it. */
static char *rh_write_shortest(char *end, double number)
{
    double size = fabs(number);
    if (!(size < 0x1p52))
        return NULL;
    if (size == (double)(int64_t)size)
        return rh_write_decimal(end, (rh_decimal){(uint64_t)(int64_t)size, 0}, number < 0);
    return size >= 0x1p-16
               ? rh_write_decimal(end, rh_shortest_decimal(rh_binary_of(size)), number < 0)
               : NULL;
}

static bool rh_format_fraction(JSValue *result, JSContext *ctx, double number)
{
    char text[RH_DECIMAL_ROOM];
    char *end = text + sizeof(text);
    const char *start = rh_write_shortest(end, number);
    if (start)
        *result = js_new_string8_len(ctx, start, (int)(end - start));
    return start;
}

/* For toFixed, which rounds a tie away from zero. */
static JSValue js_dtoa2(JSContext *ctx, double number, int radix, int places, int flags)
{
    enum {
        MOST_PLACES = 15,
    };
    double size = fabs(number);
    if (radix != 10 || flags != JS_DTOA_FORMAT_FRAC || places > MOST_PLACES ||
        !(size >= 0x1p-64 && size < 0x1p52))
        return stock_js_dtoa2(ctx, number, radix, places, flags);
    rh_binary binary = rh_binary_of(size);
    rh_wide half = (rh_wide)1 << (binary.shift - 1);
    rh_wide digits = (binary.mantissa * rh_power_of_ten(places) + half) >> binary.shift;
    if (digits > UINT64_MAX)
        return stock_js_dtoa2(ctx, number, radix, places, flags);
    char text[RH_DECIMAL_ROOM];
    char *end = text + sizeof(text);
    const char *start = rh_write_decimal(end, (rh_decimal){(uint64_t)digits, places}, number < 0);
    return js_new_string8_len(ctx, start, (int)(end - start));
}
