#include "apis/k8s/cel/match_conditions.h"

#include "apis/k8s/cel/libraries.h"
#include "apis/k8s/names.h"
#include "apis/k8s/status.h"
#include "base/text.h"
#include "base/value.h"
#include "cel/cel.h"

#define STRING (&cel_types[CEL_STRING])

enum { MAX_CONDITIONS = 64, MAX_COST = 1000 * 1000 };

struct typed_field {
    const char *name;
    const struct cel_type *type;
};

struct fixed_object {
    struct cel_type type;
    const struct typed_field *fields; /* ending in a zeroed row */
};

static const struct cel_type *field_of(const struct cel_type *type, const char *name)
{
    const struct typed_field *field = ((const struct fixed_object *)type)->fields;
    while (field->name != NULL && !text_is(field->name, name))
        field++;
    return field->type;
}

#define OBJECT(name, ...)                                                                          \
    {                                                                                              \
        {CEL_OBJECT, "kubernetes." name, .field = field_of}, (const struct typed_field[])          \
        {                                                                                          \
            __VA_ARGS__,                                                                           \
            {                                                                                      \
                0                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }

static const struct cel_type strings = {CEL_LIST, "list", NULL, STRING};
static const struct cel_type extra = {CEL_MAP, "map", STRING, &strings};
static const struct fixed_object kind =
    OBJECT("GroupVersionKind", {"group", STRING}, {"version", STRING}, {"kind", STRING});
static const struct fixed_object resource =
    OBJECT("GroupVersionResource", {"group", STRING}, {"version", STRING}, {"resource", STRING});
static const struct fixed_object user = OBJECT("UserInfo", {"username", STRING}, {"uid", STRING},
                                               {"groups", &strings}, {"extra", &extra});
static const struct fixed_object admission_request = OBJECT(
    "AdmissionRequest", {"kind", &kind.type}, {"resource", &resource.type}, {"subResource", STRING},
    {"requestKind", &kind.type}, {"requestResource", &resource.type},
    {"requestSubResource", STRING}, {"name", STRING}, {"namespace", STRING}, {"operation", STRING},
    {"userInfo", &user.type}, {"dryRun", &cel_types[CEL_BOOL]}, {"options", &cel_types[CEL_DYN]});

static const struct cel_environment environment = {
    (const struct cel_variable[]){
        {"request", &admission_request.type},
        {"object", &cel_types[CEL_DYN]},
        {"oldObject", &cel_types[CEL_DYN]},
        {"namespaceObject", &cel_types[CEL_DYN]},
        {"authorizer"},
        {0},
    },
    kubernetes_libraries,
};

static void validate_expression(const char *expression, const char *field, json_t *causes)
{
    struct buffer error = {0};
    buffer_add(&error, "compilation failed: ");
    struct cel_program *program = cel_compile(&environment, expression, &error);
    if (*expression == '\0')
        cause_required(causes, NULL, "%s.expression", field);
    else if (program == NULL || !cel_returns(program, CEL_BOOL))
        cause_invalid_text(causes, expression, program ? "must evaluate to bool" : error.data,
                           "%s.expression", field);
    cel_program_free(program);
    buffer_free(&error);
}

void match_conditions_validate(json_t *conditions, const char *field, json_t *causes)
{
    json_t *seen = json_object();
    if (json_array_size(conditions) > MAX_CONDITIONS) {
        char *text = xasprintf("Too many: %zu: must have at most %d items",
                               json_array_size(conditions), MAX_CONDITIONS);
        cause_add(causes, "FieldValueTooMany", text, "%s", field);
        free(text);
    }
    ITEM_EACH (condition, conditions) {
        const char *name = value_text_or(condition, "name", "");
        char *own = xasprintf("%s[%zu]", field, condition_index);
        char *name_field = xasprintf("%s.name", own);
        validate_expression(value_text_or(condition, "expression", ""), own, causes);
        if (*name == '\0')
            cause_required(causes, NULL, "%s", name_field);
        else if (value_count(seen, name, 1) > 1)
            cause_duplicate(causes, name, "%s", name_field);
        else
            name_validate(causes, NAME_QUALIFIED, name, name_field);
        free(name_field);
        free(own);
    }
    json_decref(seen);
}

static enum match_result test_one(const char *expression, json_t *request, struct buffer *reason)
{
    struct cel_program *program = cel_compile(&environment, expression, reason);
    if (program == NULL)
        return MATCH_ERROR;
    struct cel_run run = {MAX_COST};
    struct cel_value value = cel_evaluate(&run, program,
                                          (json_t *[]){request, value_member(request, "object"),
                                                       value_member(request, "oldObject"), NULL});
    enum match_result result = value.kind == CEL_BOOL && value.boolean ? MATCH_YES : MATCH_NO;
    if (value.kind == CEL_ERROR && run.unsupported != NULL) {
        result = MATCH_UNSUPPORTED;
        buffer_add(reason, run.unsupported);
    } else if (value.kind == CEL_ERROR) {
        result = MATCH_ERROR;
        buffer_printf(reason, "expression '%s' resulted in error: %s", expression, value.text);
    }
    cel_pool_free(&run.pool);
    cel_program_free(program);
    return result;
}

enum match_result match_conditions_test(json_t *conditions, json_t *request, struct buffer *reason)
{
    enum match_result result = MATCH_YES;
    for (size_t i = 0; i < json_array_size(conditions) && result != MATCH_NO; i++) {
        struct buffer own_reason = {0};
        enum match_result own = test_one(
            value_text_or(json_array_get(conditions, i), "expression", ""), request, &own_reason);
        if (own == MATCH_NO || own > result) {
            result = own;
            buffer_truncate(reason, 0);
            buffer_add(reason, buffer_text(&own_reason));
        }
        buffer_free(&own_reason);
    }
    return result;
}
