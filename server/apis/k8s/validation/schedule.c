#include "apis/k8s/validation/schedule.h"

#include <ctype.h>
#include <strings.h>

#include "cel/library.h"

static const struct cron_field {
    int least, most;
    const char *names; /* of three letters each, from the least */
} cron_fields[] = {
    {0, 59, ""},
    {0, 23, ""},
    {1, 31, ""},
    {1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
    {0, 6, "sunmontuewedthufrisat"},
};

/* Each of these functions returns what is wrong, for the caller to free, or NULL. */
static char *read_number(const char *text, const struct cron_field *field, int64_t *number)
{
    for (size_t i = 0; strlen(text) == 3 && field->names[3 * i] != '\0'; i++) {
        if (strncasecmp(text, field->names + 3 * i, 3) == 0) {
            *number = field->least + (int64_t)i;
            return NULL;
        }
    }
    if (text_to_integer(text, number) && *number >= 0)
        return NULL;
    return xasprintf("failed to parse int from %s: strconv.Atoi: parsing \"%s\": invalid syntax",
                     text, text);
}

/* `rest` is a copy of the range that may be cut up: FIRST[-LAST][/STEP]. */
static char *check_range(const char *range, char *rest, const struct cron_field *field)
{
    char *last = strsep(&rest, "/"), *first = strsep(&last, "-"), *problem = NULL;
    int64_t start = field->least, end = field->most, step = 1;
    if (!text_is(first, "*") && !text_is(first, "?")) {
        problem = read_number(first, field, &start);
        if (problem == NULL && last != NULL)
            problem = read_number(last, field, &end);
        else if (rest == NULL)
            end = start;
    }
    if (problem == NULL && rest != NULL)
        problem = read_number(rest, &cron_fields[0], &step);
    if (problem != NULL)
        return problem;
    if (start < field->least)
        return xasprintf("beginning of range (%lld) below minimum (%d): %s", (long long)start,
                         field->least, range);
    if (end > field->most)
        return xasprintf("end of range (%lld) above maximum (%d): %s", (long long)end, field->most,
                         range);
    if (start > end)
        return xasprintf("beginning of range (%lld) beyond end of range (%lld): %s",
                         (long long)start, (long long)end, range);
    return step == 0 ? xasprintf("step of range should be a positive number: %s", range) : NULL;
}

static char *check_fields(const char *schedule)
{
    char *copy = xstrdup(schedule), *rest = copy, *fields[COUNT(cron_fields)], *problem = NULL;
    size_t count = 0;
    for (char *field; (field = strtok_r(NULL, " \t", &rest)) != NULL; count++)
        if (count < COUNT(fields))
            fields[count] = field;
    if (count != COUNT(fields))
        problem = xasprintf("expected exactly 5 fields, found %zu: [%s]", count, schedule);
    for (size_t i = 0; problem == NULL && i < count; i++) {
        for (char *range; problem == NULL && (range = strtok_r(NULL, ",", &fields[i])) != NULL;) {
            char *parts = xstrdup(range);
            problem = check_range(range, parts, &cron_fields[i]);
            free(parts);
        }
    }
    free(copy);
    return problem;
}

void valid_schedule(const struct site *at)
{
    const char *schedule = site_text(at, ""), *period = text_after(schedule, "@every ");
    char *problem = NULL;
    if (strstr(schedule, "TZ") != NULL)
        problem = xstrdup("cannot use TZ or CRON_TZ in schedule, use timeZone field instead");
    else if (*schedule != '@')
        problem = check_fields(schedule);
    else if (period != NULL
                 ? !cel_parse_duration(period, &(int64_t){0})
                 : !text_is_among(schedule + 1, WORDS("yearly", "annually", "monthly", "weekly",
                                                      "daily", "midnight", "hourly")))
        problem = xasprintf("unrecognized descriptor: %s", schedule);
    if (problem != NULL)
        site_invalid(at, "", "%s", problem);
    free(problem);
}

void valid_time_zone(const struct site *at)
{
    const char *name = site_text(at, "");
    char *area = xstrndup(name, strcspn(name, "/"));
    bool is_known =
        strchr(name, '/') != NULL
            ? text_is_among(area, WORDS("Africa", "America", "Antarctica", "Arctic", "Asia",
                                        "Atlantic", "Australia", "Brazil", "Canada", "Chile", "Etc",
                                        "Europe", "Indian", "Mexico", "Pacific", "US"))
            : isupper((unsigned char)*name) && strpbrk(name, " _") == NULL &&
                  !text_is(name, "Local");
    if (!is_known)
        site_invalid(at, "", "unknown time zone %s", name);
    free(area);
}
