#include "faults/matcher.h"

#include <ctype.h>
#include <fnmatch.h>

#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "core/upstream.h"
#include "faults/where.h"

void rule_reader_list_operations(struct rule_reader *reader)
{
    rule_reader_free(reader);
    reader->operations = json_array();
    reader->service_operations = json_array();
    for (size_t i = 0; i < reader->services->count; i++) {
        json_t *names = service_operations(&reader->services->all[i]);
        json_array_extend(reader->operations, names);
        json_array_append_new(reader->service_operations, names);
    }
}

void rule_reader_free(struct rule_reader *reader)
{
    json_decref(reader->operations);
    json_decref(reader->service_operations);
}

/* Most globs are plain text, or part from the text within their plain start, and fnmatch is slow.
 */
static bool glob_admits(const char *glob, const char *text, int flags)
{
    while (*glob == *text && *glob != '\0' && *glob != '*' && *glob != '?' && *glob != '[' &&
           *glob != '\\')
        glob++, text++;
    if (*glob == '*' || *glob == '?' || *glob == '[' || *glob == '\\')
        return fnmatch(glob, text, flags) == 0;
    if (*glob == *text)
        return true;
    return (flags & FNM_CASEFOLD) &&
           tolower((unsigned char)*glob) == tolower((unsigned char)*text) &&
           fnmatch(glob, text, flags) == 0;
}

static bool globs_admit(json_t *globs, const char *text, int flags)
{
    if (globs == NULL)
        return true;
    for (size_t i = 0, count = json_array_size(globs); text != NULL && i < count; i++)
        if (glob_admits(json_string_value(json_array_get(globs, i)), text, flags))
            return true;
    return false;
}

bool globs_admit_name(json_t *globs, const char *name)
{
    return globs_admit(globs, name, FNM_CASEFOLD);
}

bool globs_admit_text(json_t *globs, const char *text)
{
    return globs_admit(globs, text, 0);
}

bool globs_admit_kind(json_t *globs, const char *kind)
{
    char *unscoped = xstrndup(kind, store_unscoped_length(kind));
    bool admitted = globs_admit_name(globs, kind) || globs_admit_name(globs, unscoped);
    free(unscoped);
    return admitted;
}

json_t *read_globs(const struct node *node, struct problem *problem)
{
    json_t *globs = read_texts(node, problem);
    if (globs != NULL && json_array_size(globs) == 0)
        problem_at(problem, node, "this list is empty, so nothing would match it");
    return globs;
}

static bool glob_admits_any(const char *glob, json_t *names)
{
    ITEM_EACH (name, names)
        if (glob_admits(glob, json_string_value(name), FNM_CASEFOLD))
            return true;
    return false;
}

json_t *read_name_globs(const struct node *node, const char *what, json_t *known,
                        struct problem *problem)
{
    json_t *globs = read_globs(node, problem);
    const struct node *item = globs != NULL && node->first != NULL ? node->first : node;
    for (size_t i = 0; item != NULL && i < json_array_size(globs) && problem->message == NULL;
         i++) {
        if (!glob_admits_any(item->text, known))
            problem_unknown(problem, item, what, item->text, known);
        item = item->next;
    }
    return globs;
}

static bool names_api(const struct matcher *matcher, const struct api *api)
{
    for (size_t i = 0; i < json_array_size(matcher->operations); i++)
        if (strncasecmp(json_string_value(json_array_get(matcher->operations, i)), api->name,
                        strlen(api->name)) == 0)
            return true;
    return false;
}

bool matcher_overlooks(const struct matcher *matcher, const struct api *api)
{
    return api->underlying && matcher->operations != NULL && !names_api(matcher, api);
}

bool matcher_reaches(const struct matcher *matcher, const struct rule_reader *reader,
                     size_t service)
{
    if (matcher_overlooks(matcher, reader->services->all[service].api))
        return false;
    json_t *names = json_array_get(reader->service_operations, service), *name;
    size_t index;
    json_array_foreach (names, index, name)
        if (globs_admit_name(matcher->operations, json_string_value(name)))
            return true;
    return false;
}

struct prefilter matcher_prefilter(const struct matcher *matcher)
{
    const char *glob = json_string_value(json_array_get(matcher->objects, 0));
    if (json_array_size(matcher->objects) != 1 || strpbrk(glob, "[\\") != NULL)
        return (struct prefilter){0};
    bool whole = strpbrk(glob, "*?") == NULL;
    const char *longest = glob;
    size_t longest_length = 0;
    while (*(glob += strspn(glob, "*?")) != '\0') {
        size_t length = strcspn(glob, "*?");
        if (length > longest_length) {
            longest = glob;
            longest_length = length;
        }
        glob += length;
    }
    return (struct prefilter){xstrndup(longest, longest_length), whole};
}

static unsigned read_effects(const struct node *node, struct problem *problem)
{
    if (node_is_null(node))
        return 0;
    if (node->type != NODE_SEQUENCE) {
        int word =
            read_word(node, WORDS("read", "create", "update", "delete", "write"), 0, problem);
        return word <= EFFECT_DELETE ? 1U << word : MATCHER_WRITES;
    }
    unsigned effects = 0;
    NODE_EACH (item, node)
        effects |= read_effects(item, problem);
    return effects;
}

static json_t *read_statuses(const struct node *node, struct problem *problem)
{
    json_t *statuses = read_globs(node, problem);
    for (size_t i = 0; i < json_array_size(statuses); i++) {
        const char *pattern = json_string_value(json_array_get(statuses, i));
        int status = 200;
        while (status < 600 && !http_status_fits(status, pattern))
            status++;
        if (status == 600)
            problem_at(problem, node, "status must be like 200 or 4xx, not \"%s\"", pattern);
    }
    return statuses;
}

static json_t *read_errors(const struct matcher *matcher, const struct node *node,
                           struct rule_reader *reader)
{
    if (node_is_null(node))
        return NULL;
    json_t *known = json_array();
    for (size_t i = 0; i < reader->services->count; i++)
        if (matcher_reaches(matcher, reader, i))
            reader->services->all[i].api->list_errors(known);
    json_t *errors = read_name_globs(node, "error code", known, reader->problem);
    json_decref(known);
    return errors;
}

static enum duplicate_test read_duplicate(const struct node *node, struct problem *problem)
{
    static const enum duplicate_test tests[] = {DUPLICATE_NO, DUPLICATE_YES, DUPLICATE_IN_PROGRESS,
                                                DUPLICATE_NO, DUPLICATE_YES};
    int word = read_word(node, WORDS("false", "true", "in-progress", "no", "yes"), -1, problem);
    return word >= 0 ? tests[word] : DUPLICATE_IGNORED;
}

/* Each item of a list is a matcher of its own. */
static void read_exceptions(struct matcher *matcher, const struct node *node,
                            struct rule_reader *reader)
{
    if (node_is_null(node))
        return;
    bool several = node->type == NODE_SEQUENCE && node->first != NULL;
    for (node = several ? node->first : node; node != NULL; node = several ? node->next : NULL) {
        bool tells_apart = node->type != NODE_MAPPING && !node_is_null(node);
        NODE_EACH (member, node)
            tells_apart |= !node_is_null(member);
        if (!tells_apart)
            problem_at(reader->problem, node, "except needs something to tell calls apart by");
        struct matcher *exception = NEW(struct matcher);
        list_append(&matcher->exceptions, &exception->link);
        matcher_read_keyed(exception, node, WORDS(MATCHER_KEYS), false, reader);
    }
}

/* Says so if an operation is unknown only for want of an upstream. */
static void refuse_upstream_operations(const struct node *node, struct rule_reader *reader)
{
    NODE_EACH (item, node)
        refuse_upstream_operations(item, reader);
    if (node == NULL || node->text == NULL || glob_admits_any(node->text, reader->operations))
        return;
    for (size_t i = 0; i < reader->services->count; i++) {
        const struct api *api = reader->services->all[i].api;
        if (api->proxy == NULL || api->proxy->list_operations == NULL || api->upstream != NULL)
            continue;
        json_t *names = json_array();
        api->proxy->list_operations(names);
        if (glob_admits_any(node->text, names))
            problem_at(reader->problem, node, "%s is not built in; add --upstream %s=%s",
                       node->text, api->name,
                       api->proxy->program ? api->proxy->program->name : "URL");
        json_decref(names);
    }
}

void matcher_read(struct matcher *matcher, const struct node *node, bool relative,
                  struct rule_reader *reader)
{
    struct problem *problem = reader->problem;
    const struct node *operations = node->type == NODE_MAPPING ? node_get(node, "match") : node;
    refuse_upstream_operations(operations, reader);
    matcher->operations = read_name_globs(operations, "operation", reader->operations, problem);
    for (size_t i = 0; i < reader->services->count; i++)
        if (reader->services->all[i].api->underlying &&
            names_api(matcher, reader->services->all[i].api))
            reader->named |= 1U << i;
    matcher->callers = read_globs(node_get(node, "caller"), problem);
    matcher->effects = read_effects(node_get(node, "effect"), problem);
    matcher->where = where_read(node_get(node, "where"), problem);
    matcher->duplicate = read_duplicate(node_get(node, "duplicate"), problem);
    matcher->statuses = read_statuses(node_get(node, "status"), problem);
    matcher->errors = read_errors(matcher, node_get(node, "error"), reader);
    /* An outcome is what the client got, unless `lost` says otherwise. */
    const struct node *lost = node_get(node, "lost");
    bool either = lost != NULL && lost->text != NULL && strcasecmp(lost->text, "any") == 0;
    matcher->tests_loss = !either && (!node_is_null(lost) || matcher_tests_outcome(matcher));
    matcher->lost = !either && read_bool(lost, false, problem);

    const struct node *object = node_get(node, "object");
    matcher->same_object =
        object != NULL && object->text != NULL && strcasecmp(object->text, "same") == 0;
    if (matcher->same_object && !relative)
        problem_at(problem, object,
                   "\"same\" goes in until, after and before; for that name, write [same]");
    if (!matcher->same_object)
        matcher->objects = read_globs(object, problem);

    read_exceptions(matcher, node_get(node, "except"), reader);
    if (problem->message == NULL)
        matcher_check(matcher, node, reader);
}

void matcher_read_keyed(struct matcher *matcher, const struct node *node, const char *const *keys,
                        bool relative, struct rule_reader *reader)
{
    if (node->type == NODE_MAPPING)
        read_keys(node, keys, reader->problem);
    matcher_read(matcher, node, relative, reader);
}

void matcher_free(struct matcher *matcher)
{
    json_decref(matcher->operations);
    json_decref(matcher->objects);
    json_decref(matcher->callers);
    json_decref(matcher->statuses);
    json_decref(matcher->errors);
    json_decref(matcher->where);
    LIST_EACH (struct matcher, exception, &matcher->exceptions) {
        matcher_free(exception);
        free(exception);
    }
}

static bool repetition_fits(enum duplicate_test test, enum repetition repetition)
{
    if (test == DUPLICATE_IN_PROGRESS)
        return repetition == REPEATS_UNFINISHED;
    return test == DUPLICATE_IGNORED || (test == DUPLICATE_YES) == (repetition != REPEATS_NOTHING);
}

const char *matcher_picked_path(const struct matcher *matcher, const struct call *call)
{
    return call->path != NULL && !globs_admit_text(matcher->objects, "") ? call->path : "";
}

bool matcher_tests_outcome(const struct matcher *matcher)
{
    return matcher->statuses != NULL || matcher->errors != NULL || matcher->tests_loss;
}

static bool outcome_fits(const struct matcher *matcher, const struct call *call)
{
    bool status_fits = matcher->statuses == NULL;
    for (size_t i = 0; !status_fits && i < json_array_size(matcher->statuses); i++)
        status_fits = http_status_fits(call->response.status,
                                       json_string_value(json_array_get(matcher->statuses, i)));
    return status_fits && globs_admit_name(matcher->errors, call->error) &&
           (!matcher->tests_loss || matcher->lost == call->lost);
}

enum miss matcher_test(const struct matcher *matcher, const struct call *call,
                       enum repetition repetition, const struct object *object)
{
    if (!globs_admit_name(matcher->operations, call->operation))
        return MISS_OPERATION;
    return matcher_test_rest(matcher, call, repetition, object);
}

enum miss matcher_test_rest(const struct matcher *matcher, const struct call *call,
                            enum repetition repetition, const struct object *object)
{
    if (matcher_overlooks(matcher, call->api))
        return MISS_OPERATION;
    if (matcher->effects != 0 && (matcher->effects & 1U << call->effect) == 0)
        return MISS_EFFECT;
    if (!globs_admit_text(matcher->objects, object->name) &&
        !globs_admit_text(matcher->objects, call->path))
        return MISS_OBJECT;
    if (!globs_admit_text(matcher->callers, call->caller))
        return MISS_CALLER;
    if (!where_holds(matcher->where, call->params))
        return MISS_WHERE;
    if (!repetition_fits(matcher->duplicate, repetition))
        return MISS_DUPLICATE;
    LIST_EACH (struct matcher, exception, &matcher->exceptions)
        if (matcher_test(exception, call, repetition, object) == MISS_NONE)
            return MISS_EXCEPT;
    return outcome_fits(matcher, call) ? MISS_NONE : MISS_OUTCOME;
}
