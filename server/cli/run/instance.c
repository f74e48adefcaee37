#include "cli/run/instance.h"

#include <errno.h>
#include <openssl/rand.h>

#include "apis/apis.h"
#include "base/host.h"
#include "base/text.h"
#include "cli/files.h"
#include "cli/run/client_files.h"
#include "cli/run/environment.h"
#include "cli/scenario_source.h"
#include "cli/terraform/shell_guard.h"

/* Each client connection takes a descriptor, and the usual soft limit is only 1024. */
static void raise_descriptor_limit(struct rlimit *usual)
{
    getrlimit(RLIMIT_NOFILE, usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){usual->rlim_max, usual->rlim_max});
}

bool runtime_open(struct runtime *runtime, const char *scenario_name, const struct options *options)
{
    *runtime = (struct runtime){.scenario_name = scenario_name};
    if (!upstreams_read(&runtime->upstreams, options->upstreams) ||
        !scenario_source_read(scenario_name, &runtime->scenario_text))
        return false;
    raise_descriptor_limit(&runtime->usual_descriptor_limit);
    /* The default clock is coarse: a 1 ms timer would take 4. */
    struct event_config *config = allocated(event_config_new());
    event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER | EVENT_BASE_FLAG_NOLOCK);
    runtime->base = allocated(event_base_new_with_config(config));
    event_config_free(config);
    runtime->authority = authority_new();
    return upstreams_start(&runtime->upstreams, runtime->base);
}

void runtime_close(struct runtime *runtime)
{
    upstreams_close(&runtime->upstreams);
    buffer_free(&runtime->scenario_text);
    if (runtime->base == NULL)
        return;
    authority_free(runtime->authority);
    event_base_free(runtime->base);
}

static void describe_environment(struct instance *instance, json_t *files)
{
    const struct options *options = instance->options;
    const struct endpoint *endpoint = &instance->simulator.setup.endpoint;
    bool has_command = options->command != NULL;
    json_t *direct =
        allowed_hosts_list(&instance->allowed_hosts, !has_command || options->unguarded);
    environment_add_proxy(instance->variables, endpoint, direct);
    json_decref(direct);
    if (instance->token != NULL)
        json_object_set_new(instance->variables, "RACEWAY_TOKEN",
                            json_string_nocheck(instance->token));
    if (!has_command)
        shell_guard_add_workspace(instance->variables);

    struct buffer script = {0};
    environment_write_script(instance->variables, all_apis, &script);
    if (!has_command && !options->unguarded)
        shell_guard_add_wrappers(endpoint, options->allowed_hosts, files, &script);
    /* Written last, so that whoever waits for it finds the rest. */
    json_object_set_new(files, "env", json_string_nocheck(buffer_text(&script)));
    buffer_free(&script);
}

static void on_load(struct simulator *simulator)
{
    struct instance *instance = CONTAINER(simulator, struct instance, simulator);
    json_t *files = json_object(), *paths = json_object();
    const struct trust *trust = &simulator->engine->scenario.world.trust;
    json_object_clear(instance->variables);
    services_describe(&simulator->engine->scenario.services, instance->variables, files);
    bundles_describe(&instance->bundles, trust, instance->variables, paths);
    describe_environment(instance, files);
    json_object_update(paths, files);
    instance->files_written = client_files_may_replace(instance->dir, paths, instance->own_files) &&
                              bundles_restore(&instance->bundles, trust) &&
                              client_files_write(instance->dir, files);
    if (instance->files_written)
        json_object_update(instance->own_files, paths);
    json_decref(paths);
    json_decref(files);
}

static bool open_dir(struct instance *instance, const char *wanted)
{
    instance->dir_is_temporary = wanted == NULL;
    if (wanted == NULL)
        instance->dir = folder_make_temporary();
    else if (folder_make(wanted))
        instance->dir = realpath(wanted, NULL);
    if (instance->dir == NULL) {
        complain("cannot make %s: %s", wanted ? wanted : "a temporary folder", strerror(errno));
        return false;
    }
    json_t *as_text = json_string(instance->dir);
    if (as_text == NULL)
        complain("the path %s is not UTF-8, so a kubeconfig cannot name it", instance->dir);
    bool usable = as_text != NULL;
    json_decref(as_text);
    return usable;
}

static char *make_token(void)
{
    const char *chosen = getenv("RACEWAY_TOKEN");
    if (chosen != NULL && *chosen != '\0')
        return xstrdup(chosen);
    unsigned char secret[24];
    struct buffer token = {0};
    if (RAND_bytes(secret, sizeof(secret)) != 1)
        abort();
    for (size_t i = 0; i < sizeof(secret); i++)
        buffer_printf(&token, "%02x", secret[i]);
    return buffer_take(&token);
}

static uint32_t draw_seed(void)
{
    uint32_t seed;
    if (RAND_bytes((unsigned char *)&seed, sizeof(seed)) != 1)
        abort();
    return seed;
}

static bool start_listening(struct instance *instance, const char *address, int port)
{
    if (address == NULL || text_is(address, "localhost"))
        address = "127.0.0.1";
    char *failure = server_listen(&instance->server, address, port);
    if (failure != NULL) {
        complain("%s", failure);
        free(failure);
        return false;
    }
    if (!host_is_loopback(address))
        instance->token = make_token();
    if (text_is(address, "0.0.0.0") || text_is(address, "::"))
        address = strchr(address, ':') != NULL ? "::1" : "127.0.0.1";
    bool bracketed = strchr(address, ':') != NULL;
    instance->url = xasprintf("http://%s%s%s:%d", bracketed ? "[" : "", address,
                              bracketed ? "]" : "", instance->server.port);
    instance->https_url = xasprintf("https%s", instance->url + strlen("http"));
    return true;
}

static void begin_turn(void *instance)
{
    server_begin_turn(&((struct instance *)instance)->server);
}

static void end_turn(void *instance)
{
    server_end_turn(&((struct instance *)instance)->server);
}

/* Raceway does not connect for a guarded command to where that command could not. */
static bool may_connect(void *context, const struct sockaddr *address)
{
    struct instance *instance = context;
    struct tcp_address wanted;
    return instance->guard == NULL || (tcp_address_from(address, &wanted) &&
                                       (upstreams_have_port(instance->upstreams, wanted.port) ||
                                        guard_may_connect(instance->guard, &wanted)));
}

/* NULL for a server that other machines can reach: they must not get at this one's loopback. */
static struct outbound *open_client(struct instance *instance)
{
    if (instance->token != NULL)
        return NULL;
    client_open(&instance->client, instance->server.base);
    instance->client.may_connect = may_connect;
    instance->client.begin_turn = begin_turn;
    instance->client.end_turn = end_turn;
    instance->client.context = instance;
    return &instance->client.outbound;
}

static bool check_upstreams(const struct instance *instance, const struct upstreams *upstreams)
{
    if (upstreams->count > 0 && instance->token != NULL)
        complain("--upstream works only if --bind is a loopback address, because other machines "
                 "could otherwise reach the upstream through Raceway");
    else if (upstreams_have_port(upstreams, instance->server.port))
        complain("--upstream names port %d, which is Raceway's own", instance->server.port);
    else
        return true;
    return false;
}

bool instance_open(struct instance *instance, const struct runtime *runtime,
                   const struct options *options, int port)
{
    *instance = (struct instance){
        .server = {runtime->base, &instance->simulator, runtime->authority},
        .variables = json_object(),
        .own_files = json_object(),
        .options = options,
        .upstreams = &runtime->upstreams,
    };
    if (!allowed_hosts_read(&instance->allowed_hosts, options->allowed_hosts) ||
        !start_listening(instance, options->bind, port) ||
        !check_upstreams(instance, &runtime->upstreams) || !open_dir(instance, options->dir))
        return false;
    bundles_open(&instance->bundles, &instance->server, instance->dir,
                 json_array_size(options->allowed_hosts) > 0);
    struct simulator *simulator = &instance->simulator;
    simulator->setup =
        (struct setup){runtime->upstreams.apis,
                       {instance->url, instance->https_url, instance->dir,
                        .tls_io = &instance->bundles.tls_io, .outbound = open_client(instance)},
                       options->overrides,
                       draw_seed()};
    simulator->token = instance->token;
    simulator->on_load = on_load;

    struct problem problem = {0};
    const struct buffer *text = &runtime->scenario_text;
    if (!simulator_load(simulator, buffer_text(text), text->length, &problem)) {
        scenario_source_report(runtime->scenario_name, &problem);
        return false;
    }
    server_end_turn(&instance->server);
    return instance->files_written;
}

void instance_close(struct instance *instance)
{
    server_close(&instance->server);
    simulator_free(&instance->simulator);
    client_close(&instance->client);
    bundles_close(&instance->bundles);
    allowed_hosts_free(&instance->allowed_hosts);
    if (instance->dir != NULL && instance->dir_is_temporary)
        folder_remove(instance->dir);
    json_decref(instance->variables);
    json_decref(instance->own_files);
    free(instance->url);
    free(instance->https_url);
    free(instance->dir);
    free(instance->token);
}
