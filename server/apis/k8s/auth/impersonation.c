#include "apis/k8s/auth/impersonation.h"

#include <ctype.h>
#include <strings.h>

#include "apis/k8s/auth/users.h"
#include "apis/k8s/rbac/authorizer.h"
#include "base/text.h"
#include "base/value.h"

#define EXTRA_HEADER "Impersonate-Extra-"

/* What the headers ask for. It is all absent or empty in most requests. */
struct impersonation {
    const char *name, *uid;
    json_t *groups, *extra;
};

static void add_extra(struct impersonation *impersonation, const char *encoded_key,
                      const char *value)
{
    char *lower = text_lower(encoded_key);
    json_t *key = url_decode(lower, strlen(lower), false);
    if (key == NULL)
        key = value_from_bytes(lower);
    if (impersonation->extra == NULL)
        impersonation->extra = json_object();
    json_array_append_new(value_ensure(impersonation->extra, json_string_value(key), json_array),
                          value_from_bytes(value));
    json_decref(key);
    free(lower);
}

/* False, with nothing to free, if the request asks for no impersonation. */
static bool guise_read(struct impersonation *impersonation, const struct http_request *request)
{
    *impersonation = (struct impersonation){0};
    for (const char *header = NULL, *value; http_next_header(request, &header, &value);) {
        if (tolower((unsigned char)header[0]) != 'i')
            continue;
        if (strcasecmp(header, "Impersonate-User") == 0 && impersonation->name == NULL) {
            impersonation->name = value;
        } else if (strcasecmp(header, "Impersonate-Uid") == 0 && impersonation->uid == NULL) {
            impersonation->uid = value;
        } else if (strcasecmp(header, "Impersonate-Group") == 0) {
            if (impersonation->groups == NULL)
                impersonation->groups = json_array();
            json_array_append_new(impersonation->groups, value_from_bytes(value));
        } else if (strncasecmp(header, EXTRA_HEADER, strlen(EXTRA_HEADER)) == 0) {
            add_extra(impersonation, header + strlen(EXTRA_HEADER), value);
        }
    }
    if (text_is(impersonation->name, ""))
        impersonation->name = NULL;
    if (text_is(impersonation->uid, ""))
        impersonation->uid = NULL;
    return impersonation->name != NULL || impersonation->uid != NULL ||
           impersonation->groups != NULL || impersonation->extra != NULL;
}

static void guise_free(struct impersonation *impersonation)
{
    json_decref(impersonation->groups);
    json_decref(impersonation->extra);
}

/* For the user name of a ServiceAccount: its namespace, for the caller to free. Else NULL. */
static char *account_namespace(const char *username, const char **account)
{
    const char *rest = text_after(username, USER_ACCOUNT_PREFIX);
    const char *colon = rest != NULL ? strchr(rest, ':') : NULL;
    if (colon == NULL)
        return NULL;
    char *namespace = xstrndup(rest, (size_t)(colon - rest));
    if (name_is_valid(NAME_DNS_LABEL, namespace) && name_is_valid(NAME_DNS_SUBDOMAIN, colon + 1)) {
        *account = colon + 1;
        return namespace;
    }
    free(namespace);
    return NULL;
}

/* The real server answers this with a plain 500 that shows its internal form of the headers. */
static void refuse_without_user(struct call *call, const struct impersonation *impersonation)
{
    struct buffer asked = {0};
    json_t *values, *value;
    const char *key;
    size_t index;
    json_array_foreach (impersonation->groups, index, value)
        buffer_printf(&asked, " {Group  %s    }", json_string_value(value));
    json_object_foreach (impersonation->extra, key, values)
        json_array_foreach (values, index, value)
            buffer_printf(&asked, " {UserExtra  %s  " AUTHENTICATION_GROUP "/v1  %s}",
                          json_string_value(value), key);
    if (impersonation->uid != NULL)
        buffer_printf(&asked, " {UID  %s  " AUTHENTICATION_GROUP "/v1  }", impersonation->uid);
    http_reply_text(&call->response, 500,
                    "Internal Server Error: \"%s\": requested [%s] without impersonating a user\n",
                    call->request.path, buffer_text(&asked) + 1);
    call->error = "InternalError";
    buffer_free(&asked);
}

static json_t *new_impersonated_user(const struct impersonation *impersonation)
{
    const char *account;
    char *namespace = account_namespace(impersonation->name, &account);
    json_t *groups = namespace != NULL && impersonation->groups == NULL
                         ? account_groups(namespace)
                         : json_incref(impersonation->groups);
    json_t *user = user_new(impersonation->name, impersonation->uid, groups);
    if (impersonation->extra != NULL)
        json_object_set(user, "extra", impersonation->extra);
    free(namespace);
    return user;
}

void impersonation_begin(struct call *call)
{
    struct user *user = &request_of(call)->user;
    struct impersonation impersonation;
    if (!guise_read(&impersonation, &call->request))
        return;
    if (impersonation.name == NULL) {
        refuse_without_user(call, &impersonation);
    } else {
        user->impersonator = user->info;
        user->info = new_impersonated_user(&impersonation);
        if (call->noted == NULL)
            call->noted = json_object();
        json_object_set(call->noted, "impersonator",
                        json_object_get(user->impersonator, "username"));
    }
    guise_free(&impersonation);
}

static json_t *check_one(struct call *call, struct access access)
{
    access.verb = "impersonate";
    access.namespace = access.namespace != NULL ? access.namespace : "";
    access.subresource = access.subresource != NULL ? access.subresource : "";
    return authorizer_check(call, request_of(call)->user.impersonator, &access);
}

static json_t *check_each(struct call *call, struct access access, const json_t *names)
{
    json_t *status = NULL;
    for (size_t i = 0; i < json_array_size(names) && status == NULL; i++) {
        access.name = json_string_value(json_array_get(names, i));
        status = check_one(call, access);
    }
    return status;
}

static json_t *check_guise(struct call *call, const struct impersonation *impersonation)
{
    const json_t *user = request_of(call)->user.info;
    struct access access = {.group = "", .name = value_text(user, "username")};
    char *namespace = account_namespace(access.name, &access.name);
    access.resource = namespace != NULL ? "serviceaccounts" : "users";
    access.namespace = namespace;
    json_t *status = check_one(call, access), *values;
    free(namespace);
    if (status == NULL)
        status = check_each(call, (struct access){.group = "", .resource = "groups"},
                            impersonation->groups);
    access = (struct access){.group = AUTHENTICATION_GROUP, .resource = "userextras"};
    json_object_foreach (impersonation->extra, access.subresource, values)
        if (status == NULL)
            status = check_each(call, access, values);
    if (status == NULL && impersonation->uid != NULL)
        status = check_one(call, (struct access){.group = AUTHENTICATION_GROUP,
                                                 .resource = "uids",
                                                 .name = value_text(user, "uid")});
    return status;
}

json_t *impersonation_check(struct call *call)
{
    struct impersonation impersonation;
    guise_read(&impersonation, &call->request);
    json_t *status = check_guise(call, &impersonation);
    guise_free(&impersonation);
    return status;
}
