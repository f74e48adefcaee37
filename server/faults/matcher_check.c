/* Refuses a matcher that can never match. Left alone, it would make `count: 0` pass in silence. */
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "faults/matcher.h"

enum { ANY_EFFECT = 1 << EFFECT_READ | MATCHER_WRITES };

static size_t count_slashes(const char *text)
{
    size_t count = 0;
    for (; *text != '\0'; text++)
        count += *text == '/';
    return count;
}

/* "" is the object of any call that names none. */
static bool can_have_form(const char *glob, const char *form)
{
    if (form == NULL || *glob == '\0' || strpbrk(glob, "[\\") != NULL)
        return true;
    if (text_is(form, OBJECT_FORM_PATH))
        return strchr("/*?", *glob) != NULL;
    return strpbrk(glob, "*?") != NULL ? count_slashes(glob) <= count_slashes(form)
                                       : count_slashes(glob) == count_slashes(form);
}

/* Adds to `forms`, under an operation or a kind, the form of its objects' names, or else null. */
static void add_form(json_t *forms, const struct service *service, const char *name)
{
    const struct api_traits *traits = service->api->traits;
    const char *form = traits != NULL && traits->object_form != NULL
                           ? traits->object_form(service->state, name)
                           : NULL;
    json_object_set_new(forms, name, json_pack("s?", form));
}

static void check_object(const struct node *object, json_t *forms, struct problem *problem)
{
    NODE_EACH (item, object)
        check_object(item, forms, problem);
    if (object->type != NODE_SCALAR || json_object_size(forms) == 0)
        return;
    const char *name;
    json_t *form;
    json_object_foreach (forms, name, form)
        if (can_have_form(object->text, json_string_value(form)))
            return;
    name = json_object_iter_key(json_object_iter(forms));
    const char *wanted = value_text(forms, name);
    struct buffer hint = {0};
    if (count_slashes(wanted) > count_slashes(object->text) && !text_is(wanted, OBJECT_FORM_PATH))
        buffer_printf(&hint, "; write the whole name, or \"*/%s\"", object->text);
    problem_at(problem, object,
               "the object \"%s\" can never match, because %.*s needs the form %s%s", object->text,
               (int)store_unscoped_length(name), name, wanted, buffer_text(&hint));
    buffer_free(&hint);
}

static unsigned effects_of(const struct service *service, const char *operation)
{
    const struct api_traits *traits = service->api->traits;
    unsigned effects =
        traits != NULL && traits->effects != NULL ? traits->effects(service->state, operation) : 0;
    return effects != 0 ? effects : ANY_EFFECT;
}

/* Whether an exception leaves out all calls of the operation. */
static bool is_excepted(const struct matcher *matcher, const struct api *api, const char *operation)
{
    LIST_EACH (struct matcher, other, &matcher->exceptions)
        if (other->objects == NULL && other->callers == NULL && other->where == NULL &&
            other->effects == 0 && other->duplicate == DUPLICATE_IGNORED &&
            other->exceptions.count == 0 && !matcher_overlooks(other, api) &&
            globs_admit_name(other->operations, operation))
            return true;
    return false;
}

static void check_effects(const struct matcher *matcher, const struct node *node, unsigned effects,
                          struct problem *problem)
{
    if (matcher->effects != 0)
        effects &= matcher->effects;
    if (effects == 0)
        problem_at(problem, node_get(node, "effect"),
                   "this can never match, because none of its operations has this effect");
    if (matcher->duplicate >= DUPLICATE_YES && (effects & MATCHER_WRITES) == 0)
        problem_at(problem, node_get(node, "duplicate"),
                   "this can never match, because only a write can be a duplicate");
}

void matcher_check(const struct matcher *matcher, const struct node *node,
                   struct rule_reader *reader)
{
    if (matcher->objects == NULL && matcher->effects == 0 && matcher->duplicate < DUPLICATE_YES &&
        matcher->exceptions.count == 0)
        return;
    json_t *forms = json_object();
    unsigned effects = 0;
    ITEM_EACH (operations, reader->service_operations) {
        const struct service *service = &reader->services->all[operations_index];
        ITEM_EACH (operation, matcher_overlooks(matcher, service->api) ? NULL : operations) {
            const char *name = json_string_value(operation);
            if (!globs_admit_name(matcher->operations, name) ||
                is_excepted(matcher, service->api, name))
                continue;
            effects |= effects_of(service, name);
            if (matcher->objects != NULL)
                add_form(forms, service, name);
        }
    }
    if (effects == 0 && matcher->exceptions.count > 0)
        problem_at(reader->problem, node_get(node, "except"),
                   "this can never match, because except leaves out all of its operations");
    if (effects != 0)
        check_effects(matcher, node, effects, reader->problem);
    if (matcher->objects != NULL)
        check_object(node_get(node, "object"), forms, reader->problem);
    json_decref(forms);
}

void matcher_check_kinds(json_t *kinds, const struct node *node, struct rule_reader *reader)
{
    const struct node *object = node_get(node, "object");
    if (node_is_null(object) || reader->problem->message != NULL)
        return;
    json_t *forms = json_object(), *names = json_array();
    for (size_t i = 0; i < reader->services->count; i++) {
        const struct service *service = &reader->services->all[i];
        json_array_clear(names);
        service->api->list_kinds(service->state, names);
        ITEM_EACH (name, names)
            if (globs_admit_kind(kinds, json_string_value(name)))
                add_form(forms, service, json_string_value(name));
    }
    check_object(object, forms, reader->problem);
    json_decref(names);
    json_decref(forms);
}
