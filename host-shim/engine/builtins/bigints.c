/* The operators on BigInts: in 128-bit arithmetic where that will do, and otherwise in words. */

typedef __int128 rh_signed_wide;

enum {
    RH_LIMBS_IN_WIDE = sizeof(rh_wide) / sizeof(js_limb_t),
};

/* The low 64 bits of any BigInt. */
static force_inline uint64_t rh_low_word(JSValueConst value)
{
    if (JS_VALUE_GET_TAG(value) == JS_TAG_SHORT_BIG_INT)
        return (uint64_t)(int64_t)JS_VALUE_GET_SHORT_BIG_INT(value);
    const JSBigInt *number = JS_VALUE_GET_PTR(value);
    return number->len > 1 ? rh_load_word(number->tab)
                           : (uint64_t)(int64_t)(js_slimb_t)number->tab[0];
}

/* Returns false unless the value is a BigInt of at most 128 bits. */
static force_inline bool rh_read_wide(JSValueConst value, rh_signed_wide *result)
{
    if (!JS_IsBigInt(value))
        return false;
    const JSBigInt *number =
        JS_VALUE_GET_TAG(value) == JS_TAG_BIG_INT ? JS_VALUE_GET_PTR(value) : NULL;
    uint32_t length = number ? number->len : 1;
    uint64_t low = rh_low_word(value);
    int64_t high = length < 3    ? (int64_t)low >> (RH_WORD_BITS - 1)
                   : length == 3 ? (js_slimb_t)number->tab[2]
                                 : (int64_t)rh_load_word(number->tab + 2);
    *result = (rh_signed_wide)((rh_wide)(uint64_t)high << RH_WORD_BITS | low);
    return length <= RH_LIMBS_IN_WIDE;
}

/* The number is the bits, less 2^128 if it is negative. Throws nothing if there is no memory. */
static force_inline bool rh_make_bigint(JSContext *ctx, rh_wide bits, bool is_negative,
                                        JSValue *result)
{
    rh_wide size = is_negative ? ~bits : bits;
    if (size <= INT32_MAX) {
        *result = __JS_NewShortBigInt(ctx, (int32_t)bits);
        return true;
    }
    uint64_t high = (uint64_t)(size >> RH_WORD_BITS);
    int width = high ? 2 * RH_WORD_BITS - clz64(high) : RH_WORD_BITS - clz64((uint64_t)size);
    JSBigInt *number =
        rh_take_block(ctx->rt, sizeof(JSBigInt) + (RH_LIMBS_IN_WIDE + 1) * sizeof(js_limb_t));
    if (!number)
        return false;
    JS_REF_COUNT(number) = 1;
    number->len = (uint32_t)width / JS_LIMB_BITS + 1;
    rh_store_word(number->tab, (uint64_t)bits);
    rh_store_word(number->tab + 2, (uint64_t)(bits >> RH_WORD_BITS));
    number->tab[RH_LIMBS_IN_WIDE] = is_negative ? UINT32_MAX : 0;
    *result = JS_MKPTR(JS_TAG_BIG_INT, number);
    return true;
}

static force_inline bool rh_is_unsigned_word(rh_signed_wide number)
{
    return (rh_wide)number <= UINT64_MAX;
}

/* Returns false if the result may not fit, or is an error. */
static force_inline bool rh_compute_wide(OPCodeEnum op, rh_signed_wide left, rh_signed_wide right,
                                         rh_signed_wide *result)
{
    switch (op) {
    case OP_add:
        return !__builtin_add_overflow(left, right, result);
    case OP_sub:
        return !__builtin_sub_overflow(left, right, result);
    case OP_mul:
        *result = (rh_signed_wide)(int64_t)left * (int64_t)right;
        return left == (int64_t)left && right == (int64_t)right;
    case OP_div:
    case OP_mod:
        if (right > 0)
            *result = op == OP_div ? left / right : left % right;
        return right > 0;
    case OP_and:
        *result = left & right;
        return true;
    case OP_or:
        *result = left | right;
        return true;
    case OP_xor:
        *result = left ^ right;
        return true;
    case OP_sar:
    case OP_shl:
        if ((rh_wide)right >= (rh_wide)2 * RH_WORD_BITS)
            return false;
        *result = op == OP_sar ? left >> (int)right : (rh_signed_wide)((rh_wide)left << (int)right);
        return op == OP_sar || *result >> (int)right == left;
    default:
        return false;
    }
}

/* If it succeeds, the result has replaced the two operands below `sp`. */
static bool rh_try_wide_operator(JSContext *ctx, JSValue *sp, OPCodeEnum op)
{
    rh_signed_wide left;
    rh_signed_wide right;
    rh_signed_wide exact;
    JSValue result;
    if (!rh_read_wide(sp[-2], &left) || !rh_read_wide(sp[-1], &right))
        return false;
    bool is_made =
        op == OP_mul && rh_is_unsigned_word(left | right)
            ? rh_make_bigint(ctx, (rh_wide)(uint64_t)left * (uint64_t)right, false, &result)
            : rh_compute_wide(op, left, right, &exact) &&
                  rh_make_bigint(ctx, (rh_wide)exact, exact < 0, &result);
    if (!is_made)
        return false;
    rh_release(ctx->rt, sp[-2]);
    rh_release(ctx->rt, sp[-1]);
    sp[-2] = result;
    return true;
}

static force_inline bool rh_has_long_bigint(const JSValue *sp)
{
    return JS_VALUE_GET_TAG(sp[-2]) == JS_TAG_BIG_INT || JS_VALUE_GET_TAG(sp[-1]) == JS_TAG_BIG_INT;
}

static force_inline bool rh_are_bigints(const JSValue *sp)
{
    return JS_IsBigInt(sp[-2]) && JS_IsBigInt(sp[-1]);
}

static force_inline const JSBigInt *rh_limbs_of(JSBigIntBuf *buffer, JSValueConst value)
{
    return JS_VALUE_GET_TAG(value) == JS_TAG_BIG_INT ? JS_VALUE_GET_PTR(value)
                                                     : js_bigint_set_short(buffer, value);
}

/* The engine's arithmetic on two BigInts, without its conversions. */
static int rh_apply_to_bigints(JSContext *ctx, JSValue *sp, OPCodeEnum op)
{
    JSBigIntBuf buffers[2];
    const JSBigInt *left = rh_limbs_of(&buffers[0], sp[-2]);
    const JSBigInt *right = rh_limbs_of(&buffers[1], sp[-1]);
    JSBigInt *result = op == OP_mul ? js_bigint_mul(ctx, left, right)
                       : op == OP_add || op == OP_sub
                           ? js_bigint_add(ctx, left, right, op == OP_sub)
                           : js_bigint_divrem(ctx, left, right, op == OP_mod);
    rh_release(ctx->rt, sp[-2]);
    rh_release(ctx->rt, sp[-1]);
    sp[-2] = result ? JS_CompactBigInt(ctx, result) : JS_UNDEFINED;
    sp[-1] = JS_UNDEFINED;
    return result ? 0 : -1;
}

static no_inline int js_add_slow(JSContext *ctx, JSValue *sp)
{
    if (!rh_has_long_bigint(sp) || !rh_are_bigints(sp))
        return stock_js_add_slow(ctx, sp);
    return rh_try_wide_operator(ctx, sp, OP_add) ? 0 : rh_apply_to_bigints(ctx, sp, OP_add);
}

static no_inline int js_binary_arith_slow(JSContext *ctx, JSValue *sp, OPCodeEnum op)
{
    if (!rh_has_long_bigint(sp) || !rh_are_bigints(sp) || op == OP_pow)
        return stock_js_binary_arith_slow(ctx, sp, op);
    return rh_try_wide_operator(ctx, sp, op) ? 0 : rh_apply_to_bigints(ctx, sp, op);
}

static no_inline int js_binary_logic_slow(JSContext *ctx, JSValue *sp, OPCodeEnum op)
{
    return rh_has_long_bigint(sp) && rh_try_wide_operator(ctx, sp, op)
               ? 0
               : stock_js_binary_logic_slow(ctx, sp, op);
}

static JSValue js_bigint_asUintN(JSContext *ctx, JSValueConst receiver, int argc,
                                 JSValueConst *argv, int is_signed)
{
    int width = JS_VALUE_GET_TAG(argv[0]) == JS_TAG_INT ? JS_VALUE_GET_INT(argv[0]) : 0;
    if (width <= 0 || width > RH_WORD_BITS || !JS_IsBigInt(argv[1]))
        return stock_js_bigint_asUintN(ctx, receiver, argc, argv, is_signed);
    int unused = RH_WORD_BITS - width;
    uint64_t raised = rh_low_word(argv[1]) << unused;
    rh_signed_wide number = is_signed ? (rh_signed_wide)((int64_t)raised >> unused)
                                      : (rh_signed_wide)(raised >> unused);
    JSValue result;
    return rh_make_bigint(ctx, (rh_wide)number, number < 0, &result) ? result
                                                                     : JS_ThrowOutOfMemory(ctx);
}

/* Adds `count` limbs times a word to the sum, and writes two limbs of carry after those. */
static void rh_add_multiple(js_limb_t *sum, const js_limb_t *limbs, uint32_t count, uint64_t factor)
{
    uint64_t carry = 0;
    uint32_t i = 0;
    for (; i + 1 < count; i += 2) {
        rh_wide total = (rh_wide)rh_load_word(limbs + i) * factor + rh_load_word(sum + i) + carry;
        rh_store_word(sum + i, (uint64_t)total);
        carry = (uint64_t)(total >> RH_WORD_BITS);
    }
    if (i < count) {
        rh_wide total = (rh_wide)limbs[i] * factor + sum[i] + carry;
        sum[i] = (js_limb_t)total;
        carry = (uint64_t)(total >> JS_LIMB_BITS);
    }
    rh_store_word(sum + count, carry);
}

static void js_mp_mul_basecase(js_limb_t *product, const js_limb_t *left, js_limb_t left_count,
                               const js_limb_t *right, js_limb_t right_count)
{
    memset(product, 0, left_count * sizeof(js_limb_t));
    uint32_t i = 0;
    for (; i + 1 < right_count; i += 2)
        rh_add_multiple(product + i, left, left_count, rh_load_word(right + i));
    if (i < right_count)
        product[i + left_count] = js_mp_add_mul1(product + i, left, left_count, right[i]);
}

/* The inner loop of division. Returns the borrow. */
static js_limb_t js_mp_sub_mul1(js_limb_t *rest, const js_limb_t *limbs, js_limb_t count,
                                js_limb_t factor)
{
    uint64_t borrow = 0;
    uint32_t i = 0;
    for (; i + 1 < count; i += 2) {
        rh_wide taken = (rh_wide)rh_load_word(limbs + i) * factor + borrow;
        uint64_t word = rh_load_word(rest + i);
        rh_store_word(rest + i, word - (uint64_t)taken);
        borrow = (uint64_t)(taken >> RH_WORD_BITS) + (word < (uint64_t)taken);
    }
    if (i < count) {
        uint64_t taken = (uint64_t)limbs[i] * factor + borrow;
        borrow = (taken >> JS_LIMB_BITS) + (rest[i] < (js_limb_t)taken);
        rest[i] -= (js_limb_t)taken;
    }
    return (js_limb_t)borrow;
}

/* Writing in decimal divides by a constant, which the compiler turns into a multiplication. */
static js_limb_t js_mp_div1(js_limb_t *quotient, const js_limb_t *limbs, js_limb_t count,
                            js_limb_t divisor, js_limb_t remainder)
{
    const js_limb_t billion = 1000000000;
    if (divisor != billion)
        return stock_js_mp_div1(quotient, limbs, count, divisor, remainder);
    for (uint32_t i = count; i-- > 0;) {
        uint64_t part = (uint64_t)remainder << JS_LIMB_BITS | limbs[i];
        quotient[i] = (js_limb_t)(part / billion);
        remainder = (js_limb_t)(part % billion);
    }
    return remainder;
}
