#include "cli/rig.h"

#include <errno.h>
#include <openssl/rand.h>
#include <unistd.h>

#include "apis/apis.h"
#include "base/host.h"
#include "base/text.h"
#include "cli/environment.h"
#include "cli/files.h"
#include "cli/source.h"

enum { MOST_SCRIPT_SIZE = 1 << 20 };

/* Each client connection takes a descriptor, and the usual soft limit is only 1024. */
static void raise_descriptor_limit(struct rlimit *usual)
{
    getrlimit(RLIMIT_NOFILE, usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){usual->rlim_max, usual->rlim_max});
}

bool workshop_open(struct workshop *workshop, const char *scenario_name)
{
    *workshop = (struct workshop){.scenario_name = scenario_name};
    if (!source_read(scenario_name, &workshop->scenario_text))
        return false;
    raise_descriptor_limit(&workshop->usual_descriptor_limit);
    /* The default clock is coarse: a 1 ms timer would take 4. */
    struct event_config *config = allocated(event_config_new());
    event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER | EVENT_BASE_FLAG_NOLOCK);
    workshop->base = allocated(event_base_new_with_config(config));
    event_config_free(config);
    workshop->authority = authority_new();
    return true;
}

void workshop_close(struct workshop *workshop)
{
    buffer_free(&workshop->scenario_text);
    if (workshop->base == NULL)
        return;
    authority_free(workshop->authority);
    event_base_free(workshop->base);
}

/* A folder is Raceway's if its env file is. In any other, a kubeconfig may be the user's own. */
static bool may_write(const struct rig *rig, json_t *files)
{
    char *path = xasprintf("%s/env", rig->dir);
    struct buffer script = {0};
    bool ours = file_read(path, MOST_SCRIPT_SIZE, &script) &&
                text_after(buffer_text(&script), ENVIRONMENT_SCRIPT_MARK) != NULL;
    buffer_free(&script);
    free(path);
    bool clear = true;
    const char *name;
    json_t *content;
    json_object_foreach (files, name, content) {
        path = xasprintf("%s/%s", rig->dir, name);
        if (!ours && clear && access(path, F_OK) == 0) {
            complain("%s was not written by Raceway, and would be replaced; pick another --dir",
                     path);
            clear = false;
        }
        free(path);
    }
    return clear;
}

static bool write_files(const struct rig *rig, json_t *files)
{
    const char *name;
    json_t *content;
    json_object_foreach (files, name, content) {
        if (!file_write(rig->dir, name, json_string_value(content), json_string_length(content),
                        0600)) {
            complain("cannot write %s/%s: %s", rig->dir, name, strerror(errno));
            return false;
        }
    }
    return true;
}

static void on_load(struct simulator *simulator)
{
    struct rig *rig = CONTAINER(simulator, struct rig, simulator);
    json_t *files = json_object(), *paths = json_object();
    const struct trust *trust = &simulator->engine->scenario.world.trust;
    json_object_clear(rig->variables);
    services_describe(&simulator->engine->scenario.services, rig->variables, files);
    bundles_describe(&rig->bundles, trust, rig->variables, paths);
    environment_add_proxy(rig->variables, &simulator->setup.endpoint, rig->options->allowed_hosts);
    if (rig->token != NULL)
        json_object_set_new(rig->variables, "RACEWAY_TOKEN", json_string_nocheck(rig->token));

    /* Written last, so that whoever waits for it finds the rest. */
    struct buffer script = {0};
    environment_write_script(rig->variables, all_apis, &script);
    json_object_set_new(files, "env", json_string_nocheck(buffer_text(&script)));
    buffer_free(&script);
    json_object_update(paths, files);
    rig->files_written =
        may_write(rig, paths) && bundles_restore(&rig->bundles, trust) && write_files(rig, files);
    json_decref(paths);
    json_decref(files);
}

static bool open_dir(struct rig *rig, const char *wanted)
{
    rig->dir_is_temporary = wanted == NULL;
    if (wanted == NULL)
        rig->dir = folder_make_temporary();
    else if (folder_make(wanted))
        rig->dir = realpath(wanted, NULL);
    if (rig->dir == NULL) {
        complain("cannot make %s: %s", wanted ? wanted : "a temporary folder", strerror(errno));
        return false;
    }
    json_t *as_text = json_string(rig->dir);
    if (as_text == NULL)
        complain("the path %s is not UTF-8, so a kubeconfig cannot name it", rig->dir);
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

static bool start_listening(struct rig *rig, const char *address, int port)
{
    if (address == NULL || text_is(address, "localhost"))
        address = "127.0.0.1";
    char *failure = server_listen(&rig->server, address, port);
    if (failure != NULL) {
        complain("%s", failure);
        free(failure);
        return false;
    }
    if (!host_is_loopback(address))
        rig->token = make_token();
    if (text_is(address, "0.0.0.0") || text_is(address, "::"))
        address = strchr(address, ':') != NULL ? "::1" : "127.0.0.1";
    bool bracketed = strchr(address, ':') != NULL;
    rig->url = xasprintf("http://%s%s%s:%d", bracketed ? "[" : "", address, bracketed ? "]" : "",
                         rig->server.port);
    rig->https_url = xasprintf("https%s", rig->url + strlen("http"));
    return true;
}

bool rig_open(struct rig *rig, const struct workshop *workshop, const struct options *options,
              int port)
{
    *rig = (struct rig){
        .server = {workshop->base, &rig->simulator, workshop->authority},
        .variables = json_object(),
        .options = options,
    };
    if (!start_listening(rig, options->bind, port) || !open_dir(rig, options->dir))
        return false;
    bundles_open(&rig->bundles, &rig->server, rig->dir,
                 json_array_size(options->allowed_hosts) > 0);
    struct simulator *simulator = &rig->simulator;
    simulator->setup =
        (struct setup){all_apis,
                       {rig->url, rig->https_url, rig->dir, .custodian = &rig->bundles.custodian},
                       options->overrides,
                       draw_seed()};
    simulator->token = rig->token;
    simulator->on_load = on_load;

    struct problem problem = {0};
    const struct buffer *text = &workshop->scenario_text;
    if (!simulator_load(simulator, buffer_text(text), text->length, &problem)) {
        source_report(workshop->scenario_name, &problem);
        return false;
    }
    server_end_turn(&rig->server);
    return rig->files_written;
}

void rig_close(struct rig *rig)
{
    server_close(&rig->server);
    simulator_free(&rig->simulator);
    bundles_close(&rig->bundles);
    if (rig->dir != NULL && rig->dir_is_temporary)
        folder_remove(rig->dir);
    json_decref(rig->variables);
    free(rig->url);
    free(rig->https_url);
    free(rig->dir);
    free(rig->token);
}
