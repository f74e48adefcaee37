#include "cli/run/upstreams.h"

#include <assert.h>

#include "apis/apis.h"
#include "base/host.h"
#include "base/text.h"
#include "base/value.h"
#include "cli/cli.h"

/* No complaint quotes a value, since a URL may hold a password. */
static bool refuse_api(void)
{
    struct buffer forms = {0};
    for (const struct api *const *api = all_apis; *api != NULL; api++) {
        const struct api_proxy *proxy = (*api)->proxy;
        if (proxy != NULL && proxy->program != NULL)
            buffer_printf(&forms, ", %s=%s", (*api)->name, proxy->program->name);
        if (proxy != NULL)
            buffer_printf(&forms, ", %s=URL", (*api)->name);
    }
    complain("the value of --upstream must be one of%s", forms.data + 1);
    buffer_free(&forms);
    return false;
}

static const char *authority_of(const char *url)
{
    const char *authority = strncasecmp(url, "http://", strlen("http://")) == 0 ||
                                    strncasecmp(url, "https://", strlen("https://")) == 0
                                ? strstr(url, "://")
                                : NULL;
    return text_after(authority, "://");
}

static bool read_url(struct named_upstream *named, const char *url, const char *asker)
{
    const struct api *api = &named->upstream.api;
    const char *authority = authority_of(url);
    const char *path = authority != NULL ? authority + strcspn(authority, "/") : "";
    size_t path_length = strlen(path) - text_ends_with(path, "/");
    named->upstream.path = named->path = xstrndup(path, path_length);
    char *origin = xstrndup(url, authority != NULL ? (size_t)(path - url) : 0);
    named->upstream.origin = named->origin = text_lower(origin);
    free(origin);

    struct host host;
    if (authority == NULL || strpbrk(url, "@?# ") != NULL ||
        !host_parse(authority_of(named->origin), &host))
        complain("%s needs a URL such as http://127.0.0.1:5000, with no user or query%s%s", asker,
                 api->proxy->program ? ", or the word " : "",
                 api->proxy->program ? api->proxy->program->name : "");
    else if (!host_is_loopback(host.name))
        complain("%s: %s is not on loopback. Raceway forwards only to this machine, so "
                 "that it can never reach a real service",
                 asker, host.name);
    else if (path_length > 0 && !api->proxy->takes_path)
        complain("%s: the URL cannot have a path", asker);
    else
        return true;
    return false;
}

static struct named_upstream *add_upstream(struct upstreams *upstreams, const struct api *api)
{
    struct named_upstream *named = &upstreams->all[upstreams->count++];
    upstream_init(&named->upstream, api);
    for (const struct api **each = upstreams->apis; *each != NULL; each++)
        if (*each == api)
            *each = &named->upstream.api;
    return named;
}

bool upstreams_add_url(struct upstreams *upstreams, const struct api *api, const char *url,
                       const char *asker)
{
    return read_url(add_upstream(upstreams, api), url, asker);
}

static bool read_value(struct upstreams *upstreams, const char *value)
{
    size_t length = strcspn(value, "=");
    const struct api **api = upstreams->apis;
    while (*api != NULL && ((*api)->proxy == NULL || strlen((*api)->name) != length ||
                            strncasecmp((*api)->name, value, length) != 0))
        api++;
    if (*api == NULL || value[length] == '\0')
        return refuse_api();
    if ((*api)->upstream != NULL) {
        complain("--upstream %s is given twice", (*api)->name);
        return false;
    }
    const char *wanted = value + length + 1;
    const struct upstream_program *program = (*api)->proxy->program;
    if (program != NULL && strcasecmp(wanted, program->name) == 0) {
        add_upstream(upstreams, *api)->upstream.is_own = true;
        return true;
    }
    char *asker = xasprintf("--upstream %s", (*api)->name);
    bool read = upstreams_add_url(upstreams, *api, wanted, asker);
    free(asker);
    return read;
}

bool upstreams_read(struct upstreams *upstreams, json_t *values)
{
    *upstreams = (struct upstreams){0};
    for (size_t i = 0; all_apis[i] != NULL; i++) {
        assert(i < UPSTREAMS_MAX_APIS);
        upstreams->apis[i] = all_apis[i];
    }
    ITEM_EACH (value, values)
        if (!read_value(upstreams, json_string_value(value)))
            return false;
    return true;
}

bool upstreams_start(struct upstreams *upstreams, struct event_base *base)
{
    for (struct named_upstream *named = upstreams->all; named < upstreams->all + upstreams->count;
         named++) {
        if (!named->upstream.is_own)
            continue;
        named->origin =
            side_service_start(&named->service, named->upstream.api.proxy->program, base);
        named->upstream.origin = named->origin;
        if (named->origin == NULL)
            return false;
    }
    return true;
}

bool upstreams_have_port(const struct upstreams *upstreams, int port)
{
    for (size_t i = 0; i < upstreams->count; i++) {
        const char *origin = upstreams->all[i].origin;
        struct host host;
        if (host_parse(authority_of(origin), &host) &&
            port == (host.port >= 0                 ? host.port
                     : text_after(origin, "https:") ? 443
                                                    : 80))
            return true;
    }
    return false;
}

void upstreams_close(struct upstreams *upstreams)
{
    for (size_t i = 0; i < upstreams->count; i++) {
        side_service_stop(&upstreams->all[i].service);
        free(upstreams->all[i].origin);
        free(upstreams->all[i].path);
    }
    upstreams->count = 0;
}
