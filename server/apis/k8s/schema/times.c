#include "apis/k8s/schema/times.h"

#include <ctype.h>
#include <stdio.h>
#include <time.h>

#include "apis/k8s/status.h"
#include "base/text.h"

#define YEAR_0 (-62167219200)
#define YEAR_1 (-62135596800)
#define YEAR_10000 253402300800

/* Go writes a format as this reference time, and its errors quote the part that did not fit. */
static const struct part {
    const char *reference, *name;
    int least, most;
    const char *then;
} parts[] = {
    {"2006", "year", 0, 9999, "-"}, {"01", "month", 1, 12, "-"},  {"02", "day", 0, 99, "T"},
    {"15", "hour", 0, 23, ":"},     {"04", "minute", 0, 59, ":"}, {"05", "second", 0, 59, ""},
};

struct time_parser {
    const char *at;
    const char *misfit;       /* the part of the format that `at` does not match */
    const char *out_of_range; /* or the name of a number */
};

/* Exactly that many digits, or -1. */
static int digits_at(const char *text, size_t count)
{
    int number = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isdigit((unsigned char)text[i]))
            return -1;
        number = number * 10 + text[i] - '0';
    }
    return number;
}

static bool misfit(struct time_parser *parser, const char *reference)
{
    parser->misfit = reference;
    return false;
}

static bool read_calendar(struct time_parser *parser, struct instant *instant)
{
    int numbers[COUNT(parts)];
    for (size_t i = 0; i < COUNT(parts); i++) {
        const struct part *part = &parts[i];
        numbers[i] = digits_at(parser->at, strlen(part->reference));
        if (numbers[i] < 0)
            return misfit(parser, part->reference);
        if (numbers[i] < part->least || numbers[i] > part->most) {
            parser->out_of_range = part->name;
            return false;
        }
        parser->at += strlen(part->reference);
        if (*part->then != '\0' && *parser->at != *part->then)
            return misfit(parser, part->then);
        parser->at += strlen(part->then);
    }
    struct tm calendar = {.tm_year = numbers[0] - 1900,
                          .tm_mon = numbers[1] - 1,
                          .tm_mday = numbers[2],
                          .tm_hour = numbers[3],
                          .tm_min = numbers[4],
                          .tm_sec = numbers[5]};
    instant->seconds = timegm(&calendar);
    if (calendar.tm_mday != numbers[2])
        parser->out_of_range = "day";
    return parser->out_of_range == NULL;
}

static bool read_fraction(struct time_parser *parser, bool micro, struct instant *instant)
{
    const char *at = parser->at;
    size_t digits = *at == '.' || *at == ',' ? strspn(at + 1, "0123456789") : 0;
    if (micro && digits < 6)
        return misfit(parser, ".000000");
    instant->micros = micro ? digits_at(at + 1, 6) : 0;
    if (digits > 0)
        parser->at += 1 + (micro ? 6 : digits);
    return true;
}

static bool read_zone(struct time_parser *parser, struct instant *instant)
{
    const char *at = parser->at;
    if (*at == 'Z') {
        parser->at++;
        return true;
    }
    int hours = *at == '+' || *at == '-' ? digits_at(at + 1, 2) : -1;
    int minutes = hours >= 0 && at[3] == ':' ? digits_at(at + 4, 2) : -1;
    if (minutes < 0)
        return misfit(parser, "Z07:00");
    parser->at += 6;
    instant->seconds -= (*at == '+' ? 60 : -60) * (hours * 60 + minutes);
    if (hours > 24 || minutes > 60)
        parser->out_of_range = hours > 24 ? "time zone offset hour" : "time zone offset minute";
    else if (instant->seconds < YEAR_0 || instant->seconds >= YEAR_10000)
        parser->out_of_range = "year";
    return parser->out_of_range == NULL;
}

bool instant_parse(const char *text, bool micro, struct instant *instant, struct buffer *error)
{
    struct time_parser parser = {text};
    if (read_calendar(&parser, instant) && read_fraction(&parser, micro, instant) &&
        read_zone(&parser, instant) && *parser.at == '\0')
        return true;
    if (error == NULL)
        return false;
    buffer_add(error, "parsing time ");
    quote_text(error, text);
    if (parser.out_of_range != NULL) {
        buffer_printf(error, ": %s out of range", parser.out_of_range);
    } else if (parser.misfit != NULL) {
        buffer_printf(error, " as \"2006-01-02T15:04:05%sZ07:00\": cannot parse ",
                      micro ? ".000000" : "");
        quote_text(error, parser.at);
        buffer_printf(error, " as \"%s\"", parser.misfit);
    } else {
        buffer_add(error, ": extra text: ");
        quote_text(error, parser.at);
    }
    return false;
}

json_t *instant_to_json(struct instant instant, bool micro)
{
    if (instant.seconds < YEAR_0 || instant.seconds >= YEAR_10000 || instant.micros < 0 ||
        instant.micros > 999999)
        return NULL;
    if (instant.seconds == YEAR_1 && instant.micros == 0)
        return json_null();
    char text[TIME_TEXT_SIZE];
    return json_string_nocheck(
        text_from_time(instant.seconds * 1000000 + instant.micros, micro ? 6 : 0, text));
}
