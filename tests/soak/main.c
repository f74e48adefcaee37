/* Usage: raceway run -- soak CALLS CONNECTIONS WATCHES [fresh]
 *
 * Loads the rules of every chaos preset, and lets crowd.h loose. With `fresh`, no name is used
 * twice, and the memory that each costs is reported. */
#include <event2/event.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/host.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "cli/files.h"
#include "crowd.h"
#include "scenario/builtin.h"

enum {
    SAMPLES = 10,
    /* By half of this, the journal is full and each client has made each of its calls. */
    CALLS_TO_LEVEL_OFF = 1000000,
    MOST_GROWTH_PERCENT = 3,
};

static void on_control_answer(struct line *line, int status)
{
    if (status != 200)
        soak_fail("the control API answered %d: %s", status, buffer_text(&line->body));
    event_base_loopbreak(line->site->base);
}

static json_t *control(const struct site *site, const char *start, const char *body)
{
    struct line line = {site, on_control_answer};
    line_send(&line, start, "", body);
    while (line.waiting)
        event_base_dispatch(site->base);
    json_t *answer = allocated(json_loads(line.body.data, 0, NULL));
    line_free(&line);
    return answer;
}

static void load_presets(const struct crowd *crowd)
{
    json_t *faults = json_array(), *given = json_array();
    for (const struct builtin_scenario *each = builtin_scenarios; each->name != NULL; each++) {
        if (text_after(each->name, "chaos-") == NULL)
            continue;
        struct node *preset = node_parse(each->text, strlen(each->text), &(struct problem){0});
        json_t *rules = node_to_json(node_get(preset, "faults"));
        json_array_extend(faults, rules);
        json_decref(rules);
        node_free(preset);
    }
    for (int64_t i = 0; i < crowd->watcher_count; i++)
        json_array_append_new(given,
                              json_pack("{ss s{s{so}}}", "call", "k8s.namespaces.create", "with",
                                        "metadata", "name", json_sprintf("n%" PRId64, i)));
    json_t *scenario =
        json_pack("{s{sb} so so}", "aws", "quotas", false, "given", given, "faults", faults);
    char *text = allocated(json_dumps(scenario, 0));
    json_decref(control(&crowd->site, "PUT /_raceway/scenario", text));
    free(text);
    json_decref(scenario);
}

static int64_t status_field(pid_t pid, const char *label)
{
    char *path = xasprintf("/proc/%d/status", pid);
    struct buffer text = {0};
    if (!file_read(path, 1 << 16, &text))
        soak_fail("cannot read %s", path);
    int64_t value = strtoll(strstr(text.data, label) + strlen(label), NULL, 10);
    buffer_free(&text);
    free(path);
    return value;
}

/* This program's parent is the server's reaper. */
static int64_t resident_bytes(void)
{
    return status_field((pid_t)status_field(getppid(), "\nPPid:"), "\nVmRSS:") * 1024;
}

/* Returns how much the server has grown in the second half, in percent. */
static double make_calls(struct crowd *crowd, int64_t calls)
{
    int64_t bytes = 0, halfway_bytes = 0, halfway_objects = 0;
    for (int sample = 1; sample <= SAMPLES; sample++) {
        crowd->goal = calls * sample / SAMPLES;
        event_base_dispatch(crowd->site.base);
        bytes = resident_bytes();
        printf("%9" PRId64 " calls %8.1f MiB\n", crowd->calls, (double)bytes / (1 << 20));
        if (sample == SAMPLES / 2) {
            halfway_bytes = bytes;
            halfway_objects = crowd->objects;
        }
    }
    if (crowd->fresh_names)
        printf("%.0f bytes for each name\n",
               (double)(bytes - halfway_bytes) / (double)(crowd->objects - halfway_objects));
    return 100.0 * (double)(bytes - halfway_bytes) / (double)halfway_bytes;
}

static struct site find_server(void)
{
    const char *authority = text_after(getenv("RACEWAY_URL"), "http://");
    struct host host;
    if (authority == NULL || !host_parse(authority, &host))
        soak_fail("start this under raceway run");
    return (struct site){allocated(event_base_new()),
                         {AF_INET, htons((uint16_t)host.port), {htonl(INADDR_LOOPBACK)}}};
}

int main(int count, char **arguments)
{
    struct crowd crowd = {.fresh_names = count == 5 && text_is(arguments[4], "fresh")};
    int64_t calls;
    if (count != 4 + crowd.fresh_names || !text_to_integer(arguments[1], &calls) ||
        !text_to_integer(arguments[2], &crowd.writer_count) || crowd.writer_count < KIND_COUNT ||
        !text_to_integer(arguments[3], &crowd.watcher_count) || crowd.watcher_count < 1 ||
        calls < SAMPLES)
        soak_fail("usage: soak CALLS CONNECTIONS WATCHES [fresh]");
    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){descriptors.rlim_max, descriptors.rlim_max});
    setlinebuf(stdout);

    crowd.site = find_server();
    load_presets(&crowd);
    crowd_start(&crowd);
    double growth = make_calls(&crowd, calls);
    crowd_wind_down(&crowd);
    json_t *state = control(&crowd.site, "GET /_raceway/state", "");
    crowd_check_state(&crowd, state);
    printf("%" PRId64 " writes acknowledged, and none missing; %" PRId64 " answers lost, %" PRId64
           " throttled, %" PRId64 " stale; %" PRId64 " watch events\n",
           crowd.acknowledged, crowd.lost, crowd.throttled, crowd.stale, crowd.events);
    if (crowd.lost == 0 || crowd.throttled == 0 || crowd.stale == 0 || crowd.events == 0)
        soak_fail("a preset or the watches had no effect");
    if (calls >= CALLS_TO_LEVEL_OFF && !crowd.fresh_names && growth > MOST_GROWTH_PERCENT)
        soak_fail("the server grew by %.1f%% in the second half", growth);
    json_decref(state);
    crowd_free(&crowd);
    event_base_free(crowd.site.base);
    return EXIT_SUCCESS;
}
