/* Durations and timestamps. */
#include <ctype.h>
#include <time.h>

#include "base/text.h"
#include "cel/library.h"

#define SECOND INT64_C(1000000000)
#define YEAR_1 INT64_C(-62135596800)
#define YEAR_10000 INT64_C(253402300800)

enum time_part {
    PART_YEAR,
    PART_MONTH,
    PART_DAY_OF_YEAR,
    PART_DAY_OF_MONTH,
    PART_DATE,
    PART_DAY_OF_WEEK,
    PART_HOURS,
    PART_MINUTES,
    PART_SECONDS,
    PART_MILLISECONDS,
};

/* Reads a number and its unit, and adds them to `*total`. Returns their end, or NULL. */
static const char *read_term(const char *at, uint64_t *total)
{
    static const struct {
        const char *name;
        uint64_t nanoseconds;
    } units[] = {{"ns", 1},       {"us", 1000},  {"µs", 1000},       {"μs", 1000},
                 {"ms", 1000000}, {"s", SECOND}, {"m", 60 * SECOND}, {"h", 3600 * SECOND}};
    const char *start = at;
    uint64_t whole = 0;
    double fraction = 0, scale = 1;
    for (; isdigit((unsigned char)*at); at++)
        if (__builtin_mul_overflow(whole, 10, &whole) ||
            __builtin_add_overflow(whole, *at - '0', &whole))
            return NULL;
    bool has_dot = *at == '.';
    for (at += has_dot; isdigit((unsigned char)*at); at++)
        if (scale < 1e18) {
            fraction = fraction * 10 + *at - '0';
            scale *= 10;
        }
    for (size_t i = 0; at - start > has_dot && i < COUNT(units); i++) {
        uint64_t unit = units[i].nanoseconds;
        if (text_after(at, units[i].name) == NULL)
            continue;
        bool overflows =
            __builtin_mul_overflow(whole, unit, &whole) ||
            __builtin_add_overflow(whole, (uint64_t)(fraction * ((double)unit / scale)), &whole) ||
            __builtin_add_overflow(*total, whole, total);
        return overflows ? NULL : at + strlen(units[i].name);
    }
    return NULL;
}

bool cel_parse_duration(const char *text, int64_t *nanoseconds)
{
    bool is_negative = *text == '-';
    const char *at = text + (is_negative || *text == '+');
    uint64_t total = 0;
    if (!text_is(at, "0"))
        do
            at = read_term(at, &total);
        while (at != NULL && *at != '\0');
    *nanoseconds = (int64_t)(is_negative ? -total : total);
    return at != NULL && total <= (uint64_t)INT64_MAX + is_negative;
}

/* Reads "+02:00" or "2:00". */
static bool parse_offset(const char *text, int32_t *seconds)
{
    static struct regex *form;
    if (!regex_matches_fixed(&form, "^[-+]?\\d\\d?:\\d\\d?$", text))
        return false;
    char *colon;
    long hours = labs(strtol(text, &colon, 10));
    *seconds = (int32_t)((hours * 60 + strtol(colon + 1, NULL, 10)) * (*text == '-' ? -60 : 60));
    return true;
}

bool cel_parse_timestamp(const char *text, struct cel_value *timestamp)
{
    static struct regex *form;
    struct tm calendar = {0};
    *timestamp = cel_empty(CEL_TIMESTAMP);
    if (!regex_matches_fixed(&form,
                             "^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:[0-5]\\d([.,]\\d+)?"
                             "(Z|[-+]([01]\\d|2[0-4]):[0-6]\\d)$",
                             text))
        return false;
    const char *at = strptime(text, "%Y-%m-%dT%H:%M:%S", &calendar);
    if (at == NULL)
        return false;
    if (*at == '.' || *at == ',')
        for (int32_t unit = SECOND / 10; isdigit((unsigned char)*++at); unit /= 10)
            timestamp->nanoseconds += unit * (*at - '0');
    if (*at != 'Z')
        parse_offset(at, &timestamp->zone_seconds);
    int day = calendar.tm_mday;
    timestamp->integer = timegm(&calendar) - timestamp->zone_seconds;
    return calendar.tm_mday == day && timestamp->integer >= YEAR_1 &&
           timestamp->integer < YEAR_10000;
}

static struct cel_value if_in_range(struct cel_run *run, struct cel_value time)
{
    return time.integer >= YEAR_1 && time.integer < YEAR_10000
               ? time
               : cel_error(run, "timestamp overflow");
}

static struct cel_value from_seconds(const struct cel_call *call)
{
    return if_in_range(call->run, CEL_VALUE(CEL_TIMESTAMP, integer, call->arguments->integer));
}

/* The variant is the sign of the duration. */
static struct cel_value shift(const struct cel_call *call)
{
    bool is_first = call->arguments->kind == CEL_TIMESTAMP;
    struct cel_value time = call->arguments[!is_first];
    int64_t duration = call->arguments[is_first].integer;
    int64_t nanoseconds = time.nanoseconds + call->variant * (duration % SECOND) + SECOND;
    time.integer += call->variant * (duration / SECOND) + nanoseconds / SECOND - 1;
    time.nanoseconds = (int32_t)(nanoseconds % SECOND);
    return if_in_range(call->run, time);
}

static struct cel_value subtract(const struct cel_call *call)
{
    const struct cel_value *left = &call->arguments[0], *right = &call->arguments[1];
    int64_t difference;
    if (__builtin_mul_overflow(left->integer - right->integer, SECOND, &difference) ||
        __builtin_add_overflow(difference, left->nanoseconds - right->nanoseconds, &difference))
        return cel_error(call->run, "integer overflow");
    return cel_duration(difference);
}

static struct cel_value part_of_timestamp(const struct cel_call *call)
{
    const struct cel_value *time = call->arguments;
    const char *zone = call->count > 1 ? call->arguments[1].text : "";
    int32_t offset = 0;
    if (*zone != '\0' && !text_is(zone, "UTC") && !parse_offset(zone, &offset))
        return cel_unsupported(call->run, "time zones by name");
    struct tm calendar;
    gmtime_r(&(time_t){time->integer + offset}, &calendar);
    const int parts[] = {
        [PART_YEAR] = calendar.tm_year + 1900, [PART_MONTH] = calendar.tm_mon,
        [PART_DAY_OF_YEAR] = calendar.tm_yday, [PART_DAY_OF_MONTH] = calendar.tm_mday - 1,
        [PART_DATE] = calendar.tm_mday,        [PART_DAY_OF_WEEK] = calendar.tm_wday,
        [PART_HOURS] = calendar.tm_hour,       [PART_MINUTES] = calendar.tm_min,
        [PART_SECONDS] = calendar.tm_sec,      [PART_MILLISECONDS] = time->nanoseconds / 1000000,
    };
    return cel_int(parts[call->variant]);
}

/* The variant is the unit, in milliseconds. */
static struct cel_value count_units(const struct cel_call *call)
{
    return cel_int(call->arguments->integer / 1000000 / call->variant);
}

#define GETTER(name, part)                                                                         \
    {name, ".timestamp -> int", part_of_timestamp, CEL_COST_ONE, part},                            \
    {                                                                                              \
        name, ".timestamp string -> int", part_of_timestamp, CEL_COST_ONE, part                    \
    }

const struct cel_library cel_times = {(const struct cel_function[]){
    {"timestamp", "int -> timestamp", from_seconds},
    {"_+_", "timestamp duration -> timestamp", shift, .variant = 1},
    {"_+_", "duration timestamp -> timestamp", shift, .variant = 1},
    {"_-_", "timestamp duration -> timestamp", shift, .variant = -1},
    {"_-_", "timestamp timestamp -> duration", subtract},
    GETTER("getFullYear", PART_YEAR),
    GETTER("getMonth", PART_MONTH),
    GETTER("getDayOfYear", PART_DAY_OF_YEAR),
    GETTER("getDayOfMonth", PART_DAY_OF_MONTH),
    GETTER("getDate", PART_DATE),
    GETTER("getDayOfWeek", PART_DAY_OF_WEEK),
    GETTER("getHours", PART_HOURS),
    GETTER("getMinutes", PART_MINUTES),
    GETTER("getSeconds", PART_SECONDS),
    GETTER("getMilliseconds", PART_MILLISECONDS),
    {"getHours", ".duration -> int", count_units, .variant = 3600 * 1000},
    {"getMinutes", ".duration -> int", count_units, .variant = 60 * 1000},
    {"getSeconds", ".duration -> int", count_units, .variant = 1000},
    {"getMilliseconds", ".duration -> int", count_units, .variant = 1},
    {0},
}};
