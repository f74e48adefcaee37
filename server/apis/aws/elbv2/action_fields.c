/* The parameters of an action. */
#include "apis/aws/elbv2/actions.h"
#include "apis/aws/form.h"

enum { MAX_GROUPS_AN_ACTION = 5 };

static bool is_fixed_status(const char *text)
{
    return strlen(text) == 3 && strspn(text, "0123456789") == 3 && strchr("245", *text) != NULL;
}

static const struct pattern fixed_status = {"^(2|4|5)\\d\\d$", is_fixed_status};

static const struct field tuple_fields[] = {
    GROUP_FIELD, {"Weight", FIELD_INTEGER, .max = 999}, {0}};

static const struct field stickiness_fields[] = {
    {"Enabled", FIELD_BOOLEAN},
    {"DurationSeconds", FIELD_INTEGER, .max = WEEK_SECONDS},
    {0},
};

static const struct field forward_fields[] = {
    {"TargetGroups", FIELD_STRUCTURE, .list = MAX_GROUPS_AN_ACTION, .members = tuple_fields},
    {"TargetGroupStickinessConfig", FIELD_STRUCTURE, .members = stickiness_fields},
    {0},
};

static const struct field redirect_fields[] = {
    {"StatusCode", .required = true, .choices = WORDS("HTTP_301", "HTTP_302")},
    {"Protocol", .choices = WORDS("HTTP", "HTTPS", "#{protocol}")},
    {"Port"},
    {"Host", .min = 1, .max = 128},
    {"Path", .min = 1, .max = 128},
    {"Query", .max = 128},
    {0},
};

static const struct field fixed_response_fields[] = {
    {"StatusCode", .required = true, .pattern = &fixed_status},
    {"ContentType", .max = 32},
    {"MessageBody", .max = 1024},
    {0},
};

static const struct field entry_fields[] = {{"key", .required = true}, {"value"}, {0}};

static const struct field extra_parameter_fields[] = {
    {FORM_MAP_ENTRIES, FIELD_STRUCTURE, .list = 10, .members = entry_fields},
    {0},
};

#define SESSION_FIELDS                                                                             \
    {"SessionCookieName"}, {"Scope"}, {"SessionTimeout", FIELD_INTEGER, .max = INT32_MAX},         \
        {"OnUnauthenticatedRequest", .choices = WORDS("deny", "allow", "authenticate")},           \
    {                                                                                              \
        "AuthenticationRequestExtraParams", FIELD_STRUCTURE, .members = extra_parameter_fields     \
    }

static const struct field oidc_fields[] = {
    {"Issuer", .required = true},
    {"AuthorizationEndpoint", .required = true},
    {"TokenEndpoint", .required = true},
    {"UserInfoEndpoint", .required = true},
    {"ClientId", .required = true},
    {"ClientSecret"},
    {"UseExistingClientSecret", FIELD_BOOLEAN},
    SESSION_FIELDS,
    {0},
};

static const struct field cognito_fields[] = {
    {"UserPoolArn", .required = true},
    {"UserPoolClientId", .required = true},
    {"UserPoolDomain", .required = true},
    SESSION_FIELDS,
    {0},
};

static const struct field claim_fields[] = {
    {"Name", .required = true},
    {"Format", .required = true,
     .choices = WORDS("single-string", "string-array", "space-separated-values")},
    {"Values", .required = true, .list = 10},
    {0},
};

static const struct field jwt_fields[] = {
    {"JwksEndpoint", .required = true},
    {"Issuer", .required = true},
    {"AdditionalClaims", FIELD_STRUCTURE, .list = 10, .members = claim_fields},
    {0},
};

const struct field action_fields[] = {
    {"Type", .required = true,
     .choices = WORDS("forward", "redirect", "fixed-response", "authenticate-oidc",
                      "authenticate-cognito", "jwt-validation")},
    {"Order", FIELD_INTEGER, .min = 1, .max = 50000},
    {"TargetGroupArn", FIELD_ARN, .kind = &group_kind},
    {"ForwardConfig", FIELD_STRUCTURE, .members = forward_fields},
    {"RedirectConfig", FIELD_STRUCTURE, .members = redirect_fields},
    {"FixedResponseConfig", FIELD_STRUCTURE, .members = fixed_response_fields},
    {"AuthenticateOidcConfig", FIELD_STRUCTURE, .members = oidc_fields},
    {"AuthenticateCognitoConfig", FIELD_STRUCTURE, .members = cognito_fields},
    {"JwtValidationConfig", FIELD_STRUCTURE, .members = jwt_fields},
    {0},
};
