#include "apis/k8s/auth/tokens.h"

#include "apis/k8s/object.h"
#include "base/hash.h"
#include "base/text.h"
#include "core/ids.h"

#define EXTRA_PREFIX "authentication.kubernetes.io/"

static void add_base64url(struct buffer *out, const void *data, size_t length)
{
    size_t start = out->length;
    base64_encode(out, data, length);
    buffer_truncate(out, start + strcspn(out->data + start, "="));
    for (char *at = out->data + start; *at != '\0'; at++)
        if (*at == '+' || *at == '/')
            *at = *at == '+' ? '-' : '_';
}

static json_t *encode_token(const json_t *claims, uint64_t seed)
{
    static const char header[] = "{\"alg\":\"HS256\",\"typ\":\"JWT\"}";
    struct buffer payload = {0}, token = {0};
    buffer_add_json(&payload, claims);
    add_base64url(&token, header, strlen(header));
    buffer_add(&token, ".");
    add_base64url(&token, payload.data, payload.length);
    buffer_add(&token, ".");
    unsigned char signature[32];
    uint64_t hash = hash_text(seed, payload.data);
    for (size_t i = 0; i < sizeof(signature); i++)
        signature[i] = (unsigned char)hash_number(hash, i);
    add_base64url(&token, signature, sizeof(signature));
    json_t *text = json_string(token.data);
    buffer_free(&payload);
    buffer_free(&token);
    return text;
}

static json_t *reference_to(const json_t *object)
{
    return json_pack("{ssss}", "name", object_text(object, "name"), "uid",
                     object_text(object, "uid"));
}

/* "pod", "secret" or "node", for the caller to free. */
static char *holder_word(const struct token_order *order)
{
    const char *plural = order->holder_resource->kind->plural;
    return xstrndup(plural, strlen(plural) - 1);
}

static void set_extra(json_t *user, const char *word, const char *suffix, const char *value)
{
    char *key = xasprintf(EXTRA_PREFIX "%s-%s", word, suffix);
    json_object_set_new(value_ensure(user, "extra", json_object), key, json_pack("[s]", value));
    free(key);
}

static json_t *new_account_user(const json_t *account, const char *token_id)
{
    const char *namespace = object_text(account, "namespace");
    char *name = xasprintf(USER_ACCOUNT_PREFIX "%s:%s", namespace, object_text(account, "name"));
    char *credential = xasprintf("JTI=%s", token_id);
    json_t *user = user_new(name, object_text(account, "uid"), account_groups(namespace));
    set_extra(user, "credential", "id", credential);
    free(credential);
    free(name);
    return user;
}

/* The token holds only while this very object exists. */
static void add_dependency(json_t *issued, const char *plural, json_t *object)
{
    json_array_append_new(value_ensure(issued, "needs", json_array),
                          json_pack("{sssO}", "plural", plural, "object", object));
}

static void bind_to_holder(json_t *issued, json_t *private_claims, const struct token_order *order)
{
    char *word = holder_word(order);
    json_object_set_new(private_claims, word, reference_to(order->holder));
    add_dependency(issued, order->holder_resource->kind->plural, order->holder);
    if (!text_is(word, "secret")) {
        json_t *user = json_object_get(issued, "user");
        set_extra(user, word, "name", object_text(order->holder, "name"));
        set_extra(user, word, "uid", object_text(order->holder, "uid"));
    }
    free(word);
}

json_t *token_issue(struct cluster *cluster, const struct token_order *order)
{
    const char *uid = object_text(order->account, "uid");
    json_int_t count = value_count(cluster->auth->issued_counts, uid, 1);
    json_int_t now = clock_now_ms(&cluster->world->clock) / 1000;
    json_int_t expiry = now + order->lifetime_seconds;
    char id[ID_UUID_SIZE];
    id_uuid(hash_number(hash_text(0, uid), (uint64_t)count), id);

    json_t *user = new_account_user(order->account, id);
    json_t *issued =
        json_pack("{sosOsI}", "user", user, "audiences", order->audiences, "expiry", expiry);
    json_t *private_claims =
        json_pack("{ssso}", "namespace", object_text(order->account, "namespace"), "serviceaccount",
                  reference_to(order->account));
    add_dependency(issued, "serviceaccounts", order->account);
    if (order->holder != NULL)
        bind_to_holder(issued, private_claims, order);
    json_t *claims = json_pack("{sOsIsIsssssosIss}", "aud", order->audiences, "exp", expiry, "iat",
                               now, "iss", TOKEN_ISSUER, "jti", id, "kubernetes.io", private_claims,
                               "nbf", now, "sub", value_text(user, "username"));
    json_t *token = encode_token(claims, cluster->world->seed);
    json_object_set_new(cluster->auth->issued, json_string_value(token), issued);
    json_decref(claims);
    return token;
}

static char *dependency_problem(const struct cluster *cluster, const json_t *dependency)
{
    const char *plural = value_text(dependency, "plural");
    const json_t *then = json_object_get(dependency, "object");
    const char *name = object_text(then, "name"), *uid = object_text(then, "uid");
    const json_t *now = resource_get(cluster_find(cluster, "", "v1", plural), NULL,
                                     object_text(then, "namespace"), name);
    bool is_account = text_is(plural, "serviceaccounts");
    if (now == NULL)
        return is_account ? xasprintf("serviceaccounts \"%s\" not found", name)
                          : xstrdup("service account token has been invalidated");
    if (text_is(object_text(now, "uid"), uid))
        return NULL;
    if (is_account)
        return xasprintf("service account UID (%s) does not match claim (%s)",
                         object_text(now, "uid"), uid);
    return xasprintf("%.*s UID (%s) does not match service account %.*s ref claim (%s)",
                     (int)strlen(plural) - 1, plural, object_text(now, "uid"),
                     (int)strlen(plural) - 1, plural, uid);
}

struct token_verdict token_verify(const struct cluster *cluster, const char *token)
{
    struct token_verdict verdict = {.user = json_object_get(cluster->auth->users, token)};
    const json_t *issued =
        verdict.user == NULL ? json_object_get(cluster->auth->issued, token) : NULL;
    if (issued == NULL)
        return verdict;
    verdict.audiences = json_object_get(issued, "audiences");
    if (clock_now_ms(&cluster->world->clock) / 1000 >= value_integer(issued, "expiry"))
        verdict.problem = xstrdup("service account token has expired");
    const json_t *needs = json_object_get(issued, "needs");
    for (size_t i = 0; i < json_array_size(needs) && verdict.problem == NULL; i++)
        verdict.problem = dependency_problem(cluster, json_array_get(needs, i));
    if (verdict.problem == NULL)
        verdict.user = json_object_get(issued, "user");
    return verdict;
}
