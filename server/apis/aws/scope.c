#include "apis/aws/scope.h"

#include <ctype.h>

#include "base/host.h"
#include "base/text.h"
#include "base/value.h"

#define QUERY_CREDENTIAL "X-Amz-Credential"

/* For some calls, SDKs put a word or the account before the endpoint's host, even if that is an
 * address. Such a name reaches Raceway through its proxy. */
static const char *const domains[] = {".amazonaws.com", ".amazonaws.com.cn", ".api.aws",
                                      ".api.amazonwebservices.com.cn", ".127.0.0.1"};

bool scope_is_aws_host(const char *host)
{
    for (size_t i = 0; i < COUNT(domains); i++)
        if (text_ends_with(host, domains[i]))
            return true;
    return false;
}

static bool read_aws_host(const struct http_request *request, struct host *host)
{
    const char *authority = http_header(request, "Host");
    return authority != NULL && host_parse(authority, host) && scope_is_aws_host(host->name);
}

static bool looks_like_a_form(const struct http_request *request)
{
    return strcmp(request->path, "/") == 0 &&
           (text_is(request->method, "POST") || strstr(request->query, "Action=") != NULL);
}

bool scope_is_aws_request(const struct http_request *request)
{
    struct host host;
    return looks_like_a_form(request) ||
           text_after(http_header(request, "Authorization"), "AWS") != NULL ||
           strstr(request->query, QUERY_CREDENTIAL "=") != NULL ||
           strstr(request->query, "AWSAccessKeyId=") != NULL ||
           http_header(request, "X-Amz-Target") != NULL || read_aws_host(request, &host);
}

/* Copies what comes before the next slash, and steps past that. */
static bool take_part(const char **text, char *out, size_t size)
{
    const char *end = *text;
    while (*end > ' ' && *end <= '~' && *end != '/')
        end++;
    size_t length = (size_t)(end - *text);
    if (length == 0 || length >= size || *end != '/')
        return false;
    *(char *)mempcpy(out, *text, length) = '\0';
    *text = end + 1;
    return true;
}

/* KEY/DATE/REGION/SERVICE/aws4_request */
static bool read_credential(const char *text, struct scope *scope)
{
    char date[sizeof("YYYYMMDD")];
    return take_part(&text, scope->access_key, sizeof(scope->access_key)) &&
           take_part(&text, date, sizeof(date)) &&
           take_part(&text, scope->region, sizeof(scope->region)) &&
           take_part(&text, scope->service, sizeof(scope->service));
}

/* SERVICE.REGION.amazonaws.com, or SERVICE.amazonaws.com */
static void read_host(char *name, struct scope *scope)
{
    const char *service = strsep(&name, "."), *region = strsep(&name, ".");
    size_t length = strlen(service) - (text_ends_with(service, "-fips") ? strlen("-fips") : 0);
    if (length < sizeof(scope->service))
        memcpy(scope->service, service, length);
    if (region_is_well_formed(region))
        memcpy(scope->region, region, strlen(region) + 1);
}

bool scope_read(const struct http_request *request, struct scope *scope)
{
    *scope = (struct scope){0};
    const char *signature = text_after(http_header(request, "Authorization"), "AWS4-");
    if (signature != NULL) {
        const char *credential = text_after(strstr(signature, "Credential="), "Credential=");
        return credential != NULL && read_credential(credential, scope);
    }
    if (strstr(request->query, QUERY_CREDENTIAL "=") != NULL) {
        json_t *query = http_query(request);
        bool read = read_credential(value_text_or(query, QUERY_CREDENTIAL, ""), scope);
        json_decref(query);
        return read;
    }
    struct host host;
    if (read_aws_host(request, &host))
        read_host(host.name, scope);
    return true;
}
