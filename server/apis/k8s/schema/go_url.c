#include "apis/k8s/schema/go_url.h"

#include <ctype.h>

#include "apis/k8s/status.h"
#include "base/text.h"

static struct url_part between(const char *start, const char *end)
{
    return (struct url_part){start, (size_t)(end - start)};
}

static bool has_only(struct url_part part, const char *punctuation)
{
    for (const char *at = part.start; at < part.start + part.length; at++)
        if (isascii(*at) && !isalnum(*at) && strchr(punctuation, *at) == NULL)
            return false;
    return true;
}

static bool has_sound_escapes(struct url_part part)
{
    for (const char *at = part.start; at < part.start + part.length; at++)
        if (*at == '%' && !(isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])))
            return false;
    return true;
}

/* Each read_ function returns what is wrong, or NULL. */
static const char *read_authority(const char *start, const char *end, struct go_url *url)
{
    const char *at_sign = memrchr(start, '@', (size_t)(end - start));
    if (at_sign != NULL && !has_only(between(start, at_sign), "-._:~!$&'()*+,;=%@"))
        return "net/url: invalid userinfo";
    start = at_sign != NULL ? at_sign + 1 : start;
    url->host = between(start, end);
    bool is_bracketed = *start == '[';
    const char *name_end = memrchr(start, is_bracketed ? ']' : ':', url->host.length);
    if (is_bracketed && name_end == NULL)
        return "missing ']' in host";
    url->hostname = between(start + is_bracketed, name_end != NULL ? name_end : end);
    const char *colon = name_end != NULL ? name_end + is_bracketed : end;
    url->port = between(colon + (colon < end), end);
    if (colon < end && (*colon != ':' || strspn(colon + 1, "0123456789") < url->port.length))
        return "invalid port after host";
    return has_only(url->host, is_bracketed ? "-._:[]%" : "-._~!$&'()*+,;=:<>\"")
               ? NULL
               : "invalid character in host name";
}

static const char *read_url(const char *text, struct go_url *url)
{
    const char *at = text;
    while (*at != '\0' && !iscntrl((unsigned char)*at))
        at++;
    if (*at != '\0' || at == text)
        return at == text ? "empty url" : "net/url: invalid control character in URL";
    for (at = text; isalpha((unsigned char)*at) ||
                    (at > text && *at != '\0' && strchr("0123456789+-.", *at) != NULL);)
        at++;
    if (*text == ':')
        return "missing protocol scheme";
    url->scheme = between(text, *at == ':' ? at : text);
    at = *at == ':' ? at + 1 : text;
    const char *path_end = at + strcspn(at, "?#"), *problem = NULL;
    if (*path_end == '?')
        url->query = between(path_end + 1, path_end + strcspn(path_end, "#"));
    if (*at != '/')
        return url->scheme.length > 0 || text_is(text, "*") ? NULL : "invalid URI for request";
    if (url->scheme.length > 0 && at[1] == '/') {
        const char *start = at + 2;
        at = start + strcspn(start, "/?");
        problem = read_authority(start, at, url);
    }
    url->path = between(at, path_end > at ? path_end : at);
    return problem != NULL || has_sound_escapes(url->path) ? problem : "invalid URL escape";
}

bool go_url_parse(const char *text, struct go_url *url, struct buffer *error)
{
    struct url_part none = {text};
    *url = (struct go_url){none, none, none, none, none, none};
    const char *problem = read_url(text, url);
    if (problem != NULL && error != NULL) {
        buffer_add(error, "parse ");
        quote_text(error, text);
        buffer_printf(error, ": %s", problem);
    }
    return problem == NULL;
}
