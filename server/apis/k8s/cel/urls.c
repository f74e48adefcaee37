/* url("https://example.com/a?b=c") */
#include <ctype.h>
#include <event2/http.h>
#include <stddef.h>

#include "apis/k8s/cel/libraries.h"
#include "apis/k8s/schema/go_url.h"
#include "base/text.h"

#define URL "kubernetes.URL"

static const struct cel_type url_type = {CEL_OPAQUE, URL};

static struct cel_value to_url(const struct cel_call *call)
{
    struct buffer error = {0};
    const struct cel_value *string = call->arguments;
    cel_spend(call->run, string->size);
    struct cel_value url =
        go_url_parse(string->text, &(struct go_url){0}, &error)
            ? cel_opaque(call->run, &url_type, string->text, string->size)
            : cel_error(call->run, "URL parse error during conversion from string: %s", error.data);
    buffer_free(&error);
    return parsed_as(call, url);
}

/* The variant is the part's offset in struct go_url. */
static struct url_part part_of(const struct cel_call *call)
{
    struct go_url url;
    cel_spend(call->run, call->arguments->size);
    go_url_parse(call->arguments->text, &url, NULL);
    return *(struct url_part *)((char *)&url + call->variant);
}

static struct cel_value get_part(const struct cel_call *call)
{
    struct url_part part = part_of(call);
    return cel_text(call->run, CEL_STRING, part.start, part.length);
}

static struct cel_value get_scheme(const struct cel_call *call)
{
    char *lower = text_lower(get_part(call).text);
    struct cel_value scheme = cel_text(call->run, CEL_STRING, lower, strlen(lower));
    free(lower);
    return scheme;
}

static struct cel_value get_escaped_path(const struct cel_call *call)
{
    struct url_part path = part_of(call);
    struct buffer out = {0};
    for (const char *at = path.start; at < path.start + path.length; at++)
        if (isalnum((unsigned char)*at) || strchr("-_.~!$&'()*+,;=:@[]/%", *at) != NULL)
            buffer_append(&out, at, 1);
        else
            buffer_printf(&out, "%%%02X", (unsigned char)*at);
    return cel_finish_text(call->run, CEL_STRING, &out);
}

/* What would not be UTF-8 stays as it is written. */
static struct cel_value decoded(struct cel_run *run, const char *text)
{
    size_t length;
    char *plain = allocated(evhttp_uridecode(text, true, &length));
    struct cel_value bytes = cel_text(run, CEL_BYTES, plain, length),
                     string = cel_to_string(run, &bytes);
    free(plain);
    return string.kind == CEL_STRING ? string : cel_text(run, CEL_STRING, text, strlen(text));
}

static struct cel_value get_query(const struct cel_call *call)
{
    struct cel_run *run = call->run;
    struct cel_value query = cel_empty(CEL_MAP);
    char *rest = (char *)get_part(call).text;
    for (char *pair; (pair = strsep(&rest, "&")) != NULL && !cel_is_exhausted(run);) {
        if (*pair == '\0' || strchr(pair, ';') != NULL)
            continue;
        struct cel_value name = decoded(run, strsep(&pair, "="));
        size_t entry = 0;
        while (entry < query.size && !cel_equal(run, &query.items[2 * entry], &name))
            entry++;
        if (entry == query.size)
            cel_put(run, &query, name, cel_empty(CEL_LIST));
        if (entry < query.size)
            cel_push(run, &query.items[2 * entry + 1], decoded(run, pair != NULL ? pair : ""));
    }
    return query;
}

#define PART(name) .variant = offsetof(struct go_url, name)

const struct cel_library kubernetes_urls = {
    (const struct cel_function[]){
        {"url", "string -> " URL, to_url, CEL_COST_REWRITE, false},
        {"isURL", "string -> bool", to_url, CEL_COST_ONE, true},
        {"getScheme", "." URL " -> string", get_scheme, PART(scheme)},
        {"getHost", "." URL " -> string", get_part, PART(host)},
        {"getHostname", "." URL " -> string", get_part, PART(hostname)},
        {"getPort", "." URL " -> string", get_part, PART(port)},
        {"getEscapedPath", "." URL " -> string", get_escaped_path, PART(path)},
        {"getQuery", "." URL " -> map(string,list(string))", get_query, PART(query)},
        {0},
    },
    (const struct cel_type *const[]){&url_type, NULL},
};
