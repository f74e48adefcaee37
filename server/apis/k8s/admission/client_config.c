#include "apis/k8s/admission/client_config.h"

#include <strings.h>

#include "apis/k8s/custom/report.h"
#include "apis/k8s/schema/go_url.h"
#include "base/value.h"

#define FORM "; desired format: https://host[/path]"

static void report_part(json_t *causes, const struct json_place *place, struct url_part part,
                        const char *detail)
{
    char *text = xstrndup(part.start, part.length);
    report_text_at(causes, place, CAUSE_INVALID, text, detail);
    free(text);
}

static void check_url(json_t *causes, const struct json_place *place, const char *text)
{
    struct go_url url;
    struct buffer error = {0};
    /* What has no scheme is a relative URL here, and no error of syntax. */
    if (!go_url_parse(text, &url, &error) && url.scheme.length > 0) {
        report_required(causes, place, "url must be a valid URL: %s" FORM, error.data);
    } else {
        const char *fragment = text + strcspn(text, "#");
        if (strncasecmp(text, "https:", strlen("https:")) != 0)
            report_part(causes, place, url.scheme, "'https' is the only allowed URL scheme" FORM);
        if (url.host.length == 0)
            report_part(causes, place, url.host, "host must be specified" FORM);
        if (*fragment != '\0' && fragment[1] != '\0')
            report_text_at(causes, place, CAUSE_INVALID, fragment + 1,
                           "fragments are not permitted in the URL");
        if (url.query.length > 0)
            report_part(causes, place, url.query, "query parameters are not permitted in the URL");
    }
    buffer_free(&error);
}

static void check_service(json_t *causes, const struct json_place *place, json_t *service)
{
    json_t *port = value_member(service, "port"), *path = value_member(service, "path");
    /* The real server reports each of these two under the other's name. */
    if (*value_text_or(service, "namespace", "") == '\0')
        report_required(causes, PLACE_MEMBER(place, "name"), "%s", "");
    if (*value_text_or(service, "name", "") == '\0')
        report_required(causes, PLACE_MEMBER(place, "namespace"), "%s", "");
    if (port != NULL && (json_integer_value(port) < 1 || json_integer_value(port) > UINT16_MAX))
        report_invalid(causes, PLACE_MEMBER(place, "port"), port,
                       "port is not valid: must be between 1 and 65535, inclusive");
    if (json_string_length(path) > 0 && *json_string_value(path) != '/')
        report_invalid(causes, PLACE_MEMBER(place, "path"), path, "must start with a '/'");
}

void client_config_validate(json_t *causes, const struct json_place *place, json_t *config)
{
    const char *url = value_text(config, "url");
    json_t *service = value_member(config, "service");
    if ((url == NULL) == (service == NULL))
        report_required(causes, place, "exactly one of url or service is required");
    else if (url != NULL)
        check_url(causes, PLACE_MEMBER(place, "url"), url);
    else
        check_service(causes, PLACE_MEMBER(place, "service"), service);
}
