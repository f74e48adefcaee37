#include "apis/k8s/auth/users.h"

#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "core/api.h"

json_t *user_new(const char *name, const char *uid, json_t *groups)
{
    if (groups == NULL)
        groups = json_array();
    bool anonymous = text_is(name, USER_ANONYMOUS);
    if (!value_has_text(groups, GROUP_UNAUTHENTICATED) &&
        (anonymous || !value_has_text(groups, GROUP_AUTHENTICATED)))
        json_array_append_new(groups,
                              json_string(anonymous ? GROUP_UNAUTHENTICATED : GROUP_AUTHENTICATED));
    json_t *user = json_object();
    json_object_set_new(user, "username", value_from_bytes(name));
    if (uid != NULL && uid[0] != '\0')
        json_object_set_new(user, "uid", value_from_bytes(uid));
    json_object_set_new(user, "groups", groups);
    return user;
}

json_t *account_groups(const char *namespace)
{
    return json_pack("[ss+]", "system:serviceaccounts", "system:serviceaccounts:", namespace);
}

static bool fits_in_a_header(const char *token)
{
    for (const char *at = token; *at != '\0'; at++)
        if (*at <= ' ' || *at > '~')
            return false;
    return token[0] != '\0';
}

/* Takes over `user`. Messages never show a token. */
static void add_user(struct auth *auth, json_t *user, const struct node *entry,
                     struct problem *problem)
{
    const char *name = value_text(user, "username");
    const struct node *token_node = node_get(entry, "token");
    const char *token = read_text(token_node, problem);
    struct buffer usual = {0};
    if (token == NULL) {
        url_encode(&usual, name);
        buffer_add(&usual, "-token");
        token = usual.data;
    }
    const json_t *holder = json_object_get(auth->users, token);
    if (!fits_in_a_header(token))
        problem_at(problem, token_node, "a token must be printable ASCII without spaces");
    else if (holder != NULL)
        problem_at(problem, entry, "users \"%s\" and \"%s\" have the same token",
                   value_text(holder, "username"), name);
    else
        json_object_set(auth->users, token, user);
    if (text_is(name, ADMIN_NAME) && auth->admin == NULL)
        auth->admin = json_incref(user);
    json_decref(user);
    buffer_free(&usual);
}

static void read_user(struct auth *auth, const struct node *entry, json_t *names,
                      struct problem *problem)
{
    bool only_name = entry->type == NODE_SCALAR;
    if (!only_name && !read_keys(entry, WORDS("name", "groups", "token", "uid"), problem))
        return;
    const char *name =
        read_text(only_name ? entry : read_required(entry, "name", problem), problem);
    if (name == NULL || name[0] == '\0') {
        problem_at(problem, entry, "a user needs a name");
        return;
    }
    if (value_count(names, name, 1) > 1) {
        problem_at(problem, entry, "user \"%s\" is listed twice", name);
        return;
    }
    const struct node *listed = node_get(entry, "groups");
    bool none = listed != NULL && listed->type == NODE_SEQUENCE && listed->first == NULL;
    json_t *groups = none ? NULL : read_texts(listed, problem);
    if (groups == NULL)
        groups = json_array();
    if (text_is(name, ADMIN_NAME) && !value_has_text(groups, GROUP_MASTERS))
        json_array_insert_new(groups, 0, json_string(GROUP_MASTERS));
    add_user(auth, user_new(name, read_text(node_get(entry, "uid"), problem), groups), entry,
             problem);
}

void users_read(struct auth *auth, const struct node *users, struct problem *problem)
{
    json_t *names = json_object();
    auth->users = json_object();
    users = read_list(users, problem);
    NODE_EACH (entry, users)
        read_user(auth, entry, names, problem);
    if (auth->admin == NULL)
        add_user(auth, user_new(ADMIN_NAME, NULL, json_pack("[s]", GROUP_MASTERS)), NULL, problem);
    if (value_member(names, CALLER_CONTROLLER) == NULL)
        json_object_set_new(auth->users, CONTROLLER_TOKEN,
                            user_new(CALLER_CONTROLLER, NULL, json_pack("[s]", GROUP_MASTERS)));
    json_decref(names);
}
