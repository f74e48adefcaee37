#include "cli/envtest/programs.h"

#include <errno.h>
#include <stdio.h>

#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "cli/envtest/flags.h"
#include "cli/files.h"
#include "cli/run/instance.h"
#include "cli/run/report.h"
#include "cli/supervisor/interrupts.h"
#include "core/notes.h"
#include "net/health_server.h"
#include "report/verdict.h"

enum { MAX_PEM_SIZE = 1 << 20 };

/* envtest asks each program for its help first. */
static int run_with_flags(const char *name, char **arguments, int (*run)(json_t *flags))
{
    json_t *flags = flags_parse(arguments);
    int status = EXIT_SUCCESS;
    if (value_member(flags, "help") || value_member(flags, "h") || value_member(flags, "version"))
        printf("This is raceway " RACEWAY_VERSION " in the place of %s. See \"raceway envtest "
               "--help\".\n",
               name);
    else
        status = run(flags);
    json_decref(flags);
    return status;
}

static int run_etcd(json_t *flags)
{
    const char *url = value_text_or(flags, "listen-client-urls", "");
    const char *authority = text_after(url, "http://");
    struct host host;
    if (authority == NULL || !host_parse(authority, &host) || host.port <= 0)
        return complain("etcd needs --listen-client-urls=http://ADDRESS:PORT");
    struct event_base *base = allocated(event_base_new());
    struct interrupts interrupts;
    interrupts_catch(&interrupts, base);
    int status = health_server_run(base, &host)
                     ? EXIT_SUCCESS
                     : complain("cannot listen at %s: %s", url, strerror(errno));
    interrupts_release(&interrupts);
    event_base_free(base);
    return status;
}

int envtest_run_etcd(char **arguments)
{
    return run_with_flags("etcd", arguments, run_etcd);
}

/* Reads the file that a flag names, or else the one of the usual name in the --cert-dir. */
static bool read_pem(json_t *flags, const char *flag, const char *usual, struct buffer *text)
{
    const char *given = value_text(flags, flag);
    if (given == NULL && usual == NULL)
        return true;
    char *path = given != NULL ? xstrdup(given)
                               : xasprintf("%s/%s", value_text_or(flags, "cert-dir", "."), usual);
    bool is_read = file_read(path, MAX_PEM_SIZE, text);
    if (!is_read)
        complain("cannot read %s: %s", path, strerror(errno));
    free(path);
    return is_read;
}

static bool adopt_certificate(struct authority *authority, json_t *flags)
{
    struct buffer chain = {0}, key = {0};
    bool is_read = read_pem(flags, "tls-cert-file", "apiserver.crt", &chain) &&
                   read_pem(flags, "tls-private-key-file", "apiserver.key", &key);
    bool is_adopted = is_read && authority_adopt(authority, buffer_text(&chain), buffer_text(&key));
    if (is_read && !is_adopted)
        complain("kube-apiserver needs a certificate and its key in PEM format");
    buffer_free(&chain);
    buffer_free(&key);
    return is_adopted;
}

static bool sets_controllers(const struct buffer *scenario)
{
    struct problem problem = {0};
    struct node *root = node_parse(buffer_text(scenario), scenario->length, &problem);
    bool sets = node_get(node_get(root, "k8s"), "controllers") != NULL;
    node_free(root);
    free(problem.message);
    return sets;
}

/* New settings for the scenario; NULL if a file cannot be read. In envtest, no controller runs. */
static json_t *settings_for(json_t *flags, const struct runtime *runtime)
{
    struct buffer client_ca = {0};
    json_t *settings = NULL;
    if (read_pem(flags, "client-ca-file", NULL, &client_ca))
        settings = json_pack("{s{so* sO* sO* sO* sb}}", "k8s", "client_ca",
                             client_ca.data != NULL ? value_from_bytes(client_ca.data) : NULL,
                             "service_cidr", value_member(flags, "service-cluster-ip-range"),
                             "event_ttl", value_member(flags, "event-ttl"), "controllers",
                             sets_controllers(&runtime->scenario_text) ? NULL : json_false(),
                             "notes_as_warnings", true);
    buffer_free(&client_ca);
    return settings;
}

static void report_unsupported(json_t *flags, struct world *world)
{
    const char *name;
    json_t *value;
    json_object_foreach (flags, name, value) {
        if (flags_is_supported(name, json_string_value(value)))
            continue;
        char *message =
            xasprintf("the kube-apiserver flag --%s=%s is not supported, and is ignored", name,
                      json_string_value(value));
        world_note(world, NOTE_NOT_ENFORCED, "%s", message);
        inform("%s", message);
        free(message);
    }
}

static int conclude(struct instance *instance, const char *report)
{
    struct engine *engine = instance->simulator.engine;
    server_begin_turn(&instance->server);
    engine_conclude(engine);
    json_t *verdict = verdict_of(engine);
    report_print(verdict);
    int status = value_is_true(verdict, "passed") ? EXIT_SUCCESS : EXIT_UNMET;
    if (report != NULL && !report_write(report, 0, verdict, &engine->scenario.journal))
        status = EXIT_OWN_ERROR;
    json_decref(verdict);
    return status;
}

static int serve(const struct runtime *runtime, const struct options *options, json_t *flags)
{
    struct interrupts interrupts;
    struct instance instance;
    int status = EXIT_OWN_ERROR;
    interrupts_catch(&interrupts, runtime->base);
    if (instance_open(&instance, runtime, options, (int)options->port)) {
        report_unsupported(flags, &instance.simulator.engine->scenario.world);
        event_base_dispatch(runtime->base);
        status = conclude(&instance, options->report);
    }
    instance_close(&instance);
    interrupts_release(&interrupts);
    return status;
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value != NULL && *value != '\0' ? value : NULL;
}

static int run_apiserver(json_t *flags)
{
    struct options options = {.report = variable("RACEWAY_REPORT"),
                              .bind = value_text(flags, "bind-address")};
    if (!text_to_integer(value_text_or(flags, "secure-port", ""), &options.port) ||
        options.port < 1 || options.port > UINT16_MAX)
        return complain("kube-apiserver needs --secure-port=PORT");
    if (options.report != NULL && !report_prepare(options.report))
        return EXIT_OWN_ERROR;
    struct runtime runtime;
    int status = EXIT_OWN_ERROR;
    if (runtime_open(&runtime, variable("RACEWAY_SCENARIO"), &options) &&
        adopt_certificate(runtime.authority, flags) &&
        (options.overrides.settings = settings_for(flags, &runtime)) != NULL)
        status = serve(&runtime, &options, flags);
    json_decref(options.overrides.settings);
    runtime_close(&runtime);
    return status;
}

int envtest_run_apiserver(char **arguments)
{
    return run_with_flags("kube-apiserver", arguments, run_apiserver);
}
