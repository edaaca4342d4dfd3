/* Writes a date in the ISO format, as toISOString and toJSON do, without printf. */

static JSValue get_date_string(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                               int format)
{
    enum {
        ISO_FORMAT = 0x23,
        LAST_PLAIN_YEAR = 9999
    };
    enum {
        YEAR,
        MONTH,
        DAY,
        HOURS,
        MINUTES,
        SECONDS,
        MILLISECONDS,
        FIELD_COUNT = 9
    };
    static const uint8_t ends[] = {4, 7, 10, 13, 16, 19, 23};
    const JSObject *date = rh_object_or_null(receiver);
    double fields[FIELD_COUNT];
    if (format != ISO_FORMAT || !date || date->class_id != JS_CLASS_DATE ||
        !JS_IsNumber(date->u.object_data) ||
        get_date_fields(ctx, receiver, fields, false, false) <= 0 || fields[YEAR] < 0 ||
        fields[YEAR] > LAST_PLAIN_YEAR)
        return stock_get_date_string(ctx, receiver, argc, argv, format);
    char text[] = "0000-00-00T00:00:00.000Z";
    fields[MONTH]++;
    for (int i = YEAR; i <= MILLISECONDS; i++)
        rh_write_decimal(text + ends[i], (rh_decimal){(uint64_t)(int)fields[i], 0}, false);
    return rh_narrow_value(ctx, text, sizeof(text) - 1);
}
