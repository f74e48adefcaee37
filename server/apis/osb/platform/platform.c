#include "apis/osb/platform/platform.h"

#include <fnmatch.h>

#include "apis/osb/platform/session.h"
#include "base/text.h"
#include "base/value.h"
#include "core/notes.h"

enum { USUAL_TIMEOUT_MS = 5 * 60 * 1000 };

static bool is_chosen(json_t *globs, const char *const *names)
{
    ITEM_EACH (glob, globs)
        for (const char *const *name = names; *name != NULL; name++)
            if (fnmatch(json_string_value(glob), *name, FNM_CASEFOLD) == 0 ||
                text_is(json_string_value(glob), *name))
                return true;
    return json_array_size(globs) == 0;
}

static char *full_name(const struct osb_plan *plan)
{
    return xasprintf("%s/%s", value_text_or(plan->service, "name", plan->service_id), plan->name);
}

static bool is_plan_among(json_t *globs, const struct osb_plan *plan)
{
    char *name = full_name(plan);
    bool chosen = is_chosen(globs, WORDS(plan->id, plan->name, name));
    free(name);
    return chosen;
}

static char *new_authorization(const struct checker_task *task)
{
    const char *user = task->variable("OSB_USERNAME"), *password = task->variable("OSB_PASSWORD");
    const char *token = task->variable("OSB_TOKEN");
    if (user == NULL)
        return token != NULL && strpbrk(token, "\r\n") == NULL ? xasprintf("Bearer %s", token)
                                                               : NULL;
    struct buffer header = {0};
    char *pair = xasprintf("%s:%s", user, password != NULL ? password : "");
    buffer_add(&header, "Basic ");
    base64_encode(&header, pair, strlen(pair));
    free(pair);
    return buffer_take(&header);
}

static json_t *read_parameters(const struct node *root, struct problem *problem)
{
    static const char *const keys[] = {"provision", "update", "bind", NULL};
    json_t *parameters = json_object();
    read_keys(root, keys, problem);
    for (const char *const *key = keys; *key != NULL; key++) {
        const struct node *node = node_get(root, *key);
        if (!node_is_null(node) && node->type != NODE_MAPPING)
            problem_at(problem, node, "%s must be a mapping of parameters", *key);
        else if (!node_is_null(node))
            json_object_set_new(parameters, *key, node_to_json(node));
    }
    return parameters;
}

static void check_choices(json_t *globs, const char *what, json_t *names, struct problem *problem)
{
    ITEM_EACH (glob, globs) {
        json_t *one = json_pack("[O]", glob);
        bool fits = false;
        ITEM_EACH (name, names)
            fits |= is_chosen(one, WORDS(json_string_value(name)));
        if (!fits)
            problem_unknown(problem, NULL, what, json_string_value(glob), names);
        json_decref(one);
    }
    json_decref(names);
}

static void read_task(struct platform_session *session, struct problem *problem)
{
    const struct checker_task *task = session->task;
    session->parameters = read_parameters(task->parameters, problem);
    session->authorization = new_authorization(task);
    session->timeout_ms = task->timeout_ms > 0 ? task->timeout_ms : USUAL_TIMEOUT_MS;
    if (session->timeout_ms < session->proxy->timeout_ms)
        session->proxy->timeout_ms = session->timeout_ms;
    session->version = task->version != NULL ? osb_version_parse(task->version) : OSB_NEWEST;
    if (session->version < OSB_OLDEST || session->version > OSB_NEWEST)
        problem_at(problem, NULL, "--api-version must be from 2.%d to 2.%d", OSB_OLDEST,
                   OSB_NEWEST);
    json_t *names = json_array();
    for (const struct platform_check *check = platform_checks; check->name != NULL; check++)
        json_array_append_new(names, json_string(check->name));
    check_choices(task->only, "check", names, problem);
}

/* The broker speaks the newest version for which it serves its catalog. */
static bool fetch_catalog(struct platform_session *session)
{
    const struct osb_broker *broker = &session->proxy->broker;
    int status;
    for (;; session->version--) {
        struct checker_call call = {0};
        platform_build_catalog(session, &call.request);
        session->io->exchange(session->io, &call, 1);
        status = call.response.status;
        http_response_free(&call.response);
        if (status != 412 || session->task->version != NULL || session->version == OSB_OLDEST)
            break;
    }
    if (broker->catalog.plans.count > 0 || broker->world->error != NULL)
        return broker->world->error == NULL;
    json_array_append_new(
        session->result->errors,
        json_sprintf("the request for the catalog got %d%s", status,
                     status == 200   ? ", but no plan"
                     : status == 412 ? ", so the broker does not speak the version asked for"
                     : status == 401 || status == 403 ? "; set OSB_USERNAME and OSB_PASSWORD"
                                                      : ""));
    return false;
}

static void check_plan_choices(const struct platform_session *session, struct problem *problem)
{
    json_t *names = json_array();
    LIST_EACH (struct osb_plan, plan, &session->proxy->broker.catalog.plans) {
        char *name = full_name(plan);
        json_array_append_new(names, json_string(name));
        json_array_append_new(names, json_string(plan->name));
        json_array_append_new(names, json_string(plan->id));
        free(name);
    }
    check_choices(session->task->plans, "plan", names, problem);
}

/* A fetch is only ever a closer look. Version 2.11 leaves it to the platform to prevent overlaps.
 */
static bool can_run(const struct platform_session *session, const struct platform_check *check)
{
    for (const struct platform_step *step = check->steps; step->kind != STEP_END; step++) {
        if (step->second != REQUEST_NONE &&
            (session->version < SINCE_OVERLAPS || !platform_can_send(session, step->second)))
            return false;
        if (step->first != REQUEST_NONE && platform_route(step->first)->action != ACTION_FETCH &&
            !platform_can_send(session, step->first))
            return false;
    }
    return true;
}

static bool run_check(struct platform_session *session, const struct platform_check *check)
{
    struct broker_findings *findings = &session->proxy->judge.findings;
    json_decref(findings->context);
    findings->context = json_pack("{ss s[ss ss so]}", "plan", session->plan_name, "options",
                                  "--plan", session->plan->id, "--only", check->name,
                                  "--api-version", json_sprintf("2.%d", session->version));
    bool ended = platform_run_check(session, check);
    session->result->checks += ended;
    return ended;
}

static bool goes_on(const struct platform_session *session)
{
    return session->io->interrupts == 0 && session->proxy->broker.world->error == NULL;
}

static void check_plan(struct platform_session *session, const struct osb_plan *plan)
{
    session->plan = plan;
    session->plan_name = full_name(plan);
    memset(session->is_asynchronous, 0, sizeof(session->is_asynchronous));
    session->refuses_updates = session->gives_up_on_plan = false;
    char *sentence = xasprintf("checking %s by version 2.%d", session->plan_name, session->version);
    session->io->tell(session->io, sentence);
    free(sentence);

    session->gives_up_on_plan |= !run_check(session, platform_checks);
    for (const struct platform_check *check = platform_checks + 1;
         check->name != NULL && goes_on(session) && !session->gives_up_on_plan; check++) {
        if (!is_chosen(session->task->only, WORDS(check->name)))
            continue;
        if (can_run(session, check))
            run_check(session, check);
        else if (json_array_size(session->task->only) > 0)
            world_note(session->proxy->broker.world, NOTE_RUN, "The check %s does not apply to %s",
                       check->name, session->plan_name);
    }
    free(session->plan_name);
}

static void run(void *state, const struct checker_task *task, struct checker_io *io,
                struct checker_result *result, struct problem *problem)
{
    struct platform_session session = {state, task, io, result};
    struct osb_catalog *catalog = &session.proxy->broker.catalog;
    session.proxy->plays_platform = session.proxy->judge.ids_are_new = true;
    read_task(&session, problem);
    if (problem->message == NULL && fetch_catalog(&session))
        check_plan_choices(&session, problem);
    LIST_EACH (struct osb_plan, plan, &catalog->plans)
        if (problem->message == NULL && goes_on(&session) && is_plan_among(task->plans, plan))
            check_plan(&session, plan);
    json_decref(session.parameters);
    free(session.authorization);
}

const struct api_checker osb_checker = {broker_list_expectations, run};
