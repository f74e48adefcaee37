#include "apis/glossary.h"

#include <fnmatch.h>

#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "core/records/journal.h"

enum {
    MAX_DIFFERENCES = 24,
    MAX_OF_ONE_VERSION = 4, /* enough to recognise it by */
    MAX_VALUE_LENGTH = 512, /* as JSON; a longer one is cut, and becomes a string */
    MAX_LIST_COMPARED_LENGTH = 64,
};

/* Fields are dotted paths, which pass through lists. All that lies below one is published, so name
 * leaves. Free text, such as messages and annotations, may quote a secret. */
#define K8S_FIELDS                                                                                 \
    "metadata.resourceVersion", "metadata.generation", "metadata.deletionTimestamp",               \
        "metadata.labels", "metadata.finalizers", "metadata.ownerReferences.kind",                 \
        "metadata.ownerReferences.name", "spec.replicas", "status.phase", "status.replicas",       \
        "status.readyReplicas", "status.observedGeneration", "status.conditions.type",             \
        "status.conditions.status", "status.conditions.reason"
#define ROLE_FIELDS WORDS(K8S_FIELDS, "rules", "aggregationRule")
#define BINDING_FIELDS                                                                             \
    WORDS(K8S_FIELDS, "roleRef.kind", "roleRef.name", "subjects.kind", "subjects.name",            \
          "subjects.namespace")
#define CATALOG_FIELDS                                                                             \
    WORDS(K8S_FIELDS, "status.asyncOpInProgress", "status.currentOperation",                       \
          "status.orphanMitigationInProgress", "status.reconciledGeneration")
#define EC2_FIELDS                                                                                 \
    WORDS("Description.State", "Description.Status", "Description.CidrBlock",                      \
          "Description.CidrIpv4", "Description.IpProtocol", "Description.FromPort",                \
          "Description.ToPort", "Description.TagSet")
#define OSB_FIELDS WORDS("ready", "last_operation.type", "last_operation.state")

/* The first row that fits counts. */
static const struct term {
    const char *kind; /* a glob, without the region */
    const char *noun; /* NULL to make it from the kind */
    const char *const *fields;
} terms[] = {
    {"elbv2.loadbalancers", "load balancer",
     WORDS("Description.Type", "Description.Scheme", "Description.State.Code",
           "Description.IpAddressType", "Description.SecurityGroups",
           "Description.AvailabilityZones.SubnetId", "Tags", "Attributes")},
    {"elbv2.targetgroups", "target group",
     WORDS("Description.Protocol", "Description.Port", "Description.TargetType",
           "Description.HealthCheckProtocol", "Description.HealthCheckPort",
           "Description.HealthCheckIntervalSeconds", "Description.HealthyThresholdCount",
           "Description.UnhealthyThresholdCount", "Tags", "Attributes")},
    {"elbv2.listeners", "listener",
     WORDS("Description.Protocol", "Description.Port", "Description.SslPolicy",
           "Description.DefaultActions.Type", "Description.DefaultActions.TargetGroupArn", "Tags")},
    {"elbv2.rules", "listener rule",
     WORDS("Description.Priority", "Description.Conditions.Field", "Description.Actions.Type",
           "Description.Actions.TargetGroupArn", "Tags")},
    {"elbv2.targets", "target", WORDS("TargetHealth.State", "TargetHealth.Reason")},

    {"elbv2.truststores", "trust store", WORDS("Description.Status", "Tags")},
    {"elb.loadbalancers", "load balancer",
     WORDS("Description.Scheme", "Description.Subnets", "Description.SecurityGroups",
           "Description.Instances.InstanceId", "Description.ListenerDescriptions.Listener.Protocol",
           "Description.ListenerDescriptions.Listener.LoadBalancerPort",
           "Description.ListenerDescriptions.Listener.InstancePort",
           "Description.ListenerDescriptions.PolicyNames", "Tags", "Attributes")},
    {"ec2.networkinterfaces", "network interface", EC2_FIELDS},
    {"ec2.addresses", "address", EC2_FIELDS},
    {"ec2.vpcs", "VPC", EC2_FIELDS},
    {"ec2.subnets", "subnet", EC2_FIELDS},
    {"ec2.securitygroups", "security group", EC2_FIELDS},
    {"ec2.securitygrouprules", "security group rule", EC2_FIELDS},
    {"ec2.internetgateways", "internet gateway", EC2_FIELDS},
    {"ec2.routetables", "route table", EC2_FIELDS},
    {"ec2.networkacls", "network ACL", EC2_FIELDS},

    {"tfe.workspaces", "workspace", WORDS("name")},
    {"tfe.runs", "run", WORDS("done", "ending")},

    {"osb.instances", "instance", OSB_FIELDS},
    {"osb.bindings", "binding", OSB_FIELDS},

    {"k8s.grants-by-subject"},
    {"k8s.roles", "role", ROLE_FIELDS},
    {"k8s.clusterroles", "cluster role", ROLE_FIELDS},
    {"k8s.rolebindings", "role binding", BINDING_FIELDS},
    {"k8s.clusterrolebindings", "cluster role binding", BINDING_FIELDS},
    {"k8s.serviceinstances", "service instance", CATALOG_FIELDS},
    {"k8s.servicebindings", "service binding", CATALOG_FIELDS},
    {"k8s.serviceaccounts", "service account", WORDS(K8S_FIELDS, "secrets.name")},
    {"k8s.secrets", "secret", WORDS(K8S_FIELDS, "type")},
    {"k8s.configmaps", "config map", WORDS(K8S_FIELDS)},
    {"k8s.customresourcedefinitions", "custom resource definition", WORDS(K8S_FIELDS)},
    {"k8s.*", NULL, WORDS(K8S_FIELDS)},
};

static const struct term *find(const char *kind)
{
    char *bare = xstrndup(kind, strcspn(kind, "@"));
    size_t row = 0;
    while (row < COUNT(terms) && fnmatch(terms[row].kind, bare, 0) != 0)
        row++;
    free(bare);
    return row < COUNT(terms) && terms[row].fields != NULL ? &terms[row] : NULL;
}

bool glossary_knows(const char *kind)
{
    return find(kind) != NULL;
}

static void add_singular(struct buffer *out, const char *plural)
{
    static const char *const endings[][2] = {{"ies", "y"}, {"sses", "ss"}, {"s", ""}, {"", ""}};
    char *word = xstrndup(plural, strcspn(plural, ".@"));
    size_t row = 0;
    while (!text_ends_with(word, endings[row][0]))
        row++;
    buffer_append(out, word, strlen(word) - strlen(endings[row][0]));
    buffer_add(out, endings[row][1]);
    free(word);
}

bool glossary_add_noun(struct buffer *out, const char *kind)
{
    const struct term *term = find(kind);
    if (term != NULL && term->noun != NULL)
        buffer_add(out, term->noun);
    else if (term != NULL)
        add_singular(out, strchr(kind, '.') + 1);
    return term != NULL;
}

/* A walk through two versions, side by side. */
struct comparison {
    const char *const *fields;
    bool has_both;
    size_t max_rows;
    struct buffer path;
    json_t *rows;
};

enum exposure { WITHHELD, PARTLY_HARMLESS, HARMLESS };

/* Steps down to a member. The caller steps back by truncating the path. */
static enum exposure enter(struct comparison *comparison, const char *key)
{
    struct buffer *path = &comparison->path;
    buffer_add(path, path->length > 0 ? "." : "");
    buffer_add(path, key);
    /* A key with a dot in it must not pass for two. */
    for (const char *const *field = comparison->fields; *field && !strchr(key, '.'); field++) {
        const char *rest = text_after(*field, path->data);
        if (rest != NULL && (*rest == '\0' || *rest == '.'))
            return *rest == '\0' ? HARMLESS : PARTLY_HARMLESS;
    }
    return WITHHELD;
}

/* A new value of just the harmless parts, or NULL. */
static json_t *harmless_part(struct comparison *comparison, json_t *value, enum exposure exposure)
{
    if (exposure != PARTLY_HARMLESS)
        return exposure == HARMLESS ? json_incref(value) : NULL;
    json_t *part = json_is_array(value) ? json_array() : NULL, *member;
    size_t index, length = comparison->path.length;
    json_array_foreach (value, index, member)
        json_array_append_new(part, harmless_part(comparison, member, exposure));
    if (json_is_object(value))
        part = json_object();
    const char *key;
    json_object_foreach (value, key, member) {
        json_object_set_new(part, key, harmless_part(comparison, member, enter(comparison, key)));
        buffer_truncate(&comparison->path, length);
    }
    return part;
}

static int add_until_too_long(const char *data, size_t length, void *context)
{
    struct buffer *text = context;
    size_t room = MAX_VALUE_LENGTH + 1 - text->length;
    buffer_append(text, data, length < room ? length : room);
    return length < room ? 0 : -1;
}

/* Takes over `value`, which may be NULL. */
static json_t *shortened(json_t *value)
{
    struct buffer text = {0};
    json_dump_callback(value, add_until_too_long, &text, JSON_COMPACT | JSON_ENCODE_ANY);
    if (text.length > MAX_VALUE_LENGTH) {
        json_decref(value);
        buffer_truncate(&text, text_length_within(text.data, MAX_VALUE_LENGTH));
        buffer_add(&text, "...");
        value = json_string(text.data);
    }
    buffer_free(&text);
    return value;
}

/* A new reference to the items of `list` that `other` lacks, or to all of what is no short list. */
static json_t *distinct_part(json_t *list, json_t *other)
{
    if (!json_is_array(list) || !json_is_array(other) ||
        json_array_size(list) + json_array_size(other) > 2 * MAX_LIST_COMPARED_LENGTH)
        return json_incref(list);
    json_t *distinct = json_array(), *item;
    size_t index;
    json_array_foreach (list, index, item) {
        bool shared = false;
        for (size_t i = 0; i < json_array_size(other); i++)
            shared |= json_equal(item, json_array_get(other, i));
        if (!shared)
            json_array_append(distinct, item);
    }
    return distinct;
}

static void add_row(struct comparison *comparison, json_t *saw, json_t *truth,
                    enum exposure exposure)
{
    saw = harmless_part(comparison, saw, exposure);
    truth = harmless_part(comparison, truth, exposure);
    json_t *row = json_pack("{so}", "name", journal_text(comparison->path.data));
    bool withheld = saw == truth || json_equal(saw, truth);
    if (withheld) {
        json_object_set_new(row, "withheld", json_true());
    } else {
        json_object_set_new(row, "saw", shortened(distinct_part(saw, truth)));
        json_object_set_new(row, "truth", shortened(distinct_part(truth, saw)));
    }
    if (!withheld || comparison->has_both)
        json_array_append(comparison->rows, row);
    json_decref(row);
    json_decref(saw);
    json_decref(truth);
}

static void compare_objects(struct comparison *comparison, json_t *saw, json_t *truth);

static void compare_member(struct comparison *comparison, const char *key, json_t *saw,
                           json_t *truth)
{
    if (json_array_size(comparison->rows) == comparison->max_rows || json_equal(saw, truth))
        return;
    size_t length = comparison->path.length;
    enum exposure exposure = enter(comparison, key);
    if (exposure == PARTLY_HARMLESS && (json_is_object(saw) || json_is_object(truth)))
        compare_objects(comparison, saw, truth);
    else
        add_row(comparison, saw, truth, exposure);
    buffer_truncate(&comparison->path, length);
}

static void compare_objects(struct comparison *comparison, json_t *saw, json_t *truth)
{
    const char *key;
    json_t *member;
    json_object_foreach (truth, key, member)
        compare_member(comparison, key, json_object_get(saw, key), member);
    json_object_foreach (saw, key, member)
        if (json_object_get(truth, key) == NULL)
            compare_member(comparison, key, member, NULL);
}

json_t *glossary_compare(const char *kind, json_t *saw, json_t *truth)
{
    const struct term *term = find(kind);
    bool has_both = saw != NULL && truth != NULL;
    struct comparison comparison = {.fields = term != NULL ? term->fields : NULL,
                                    .has_both = has_both,
                                    .max_rows = has_both ? MAX_DIFFERENCES : MAX_OF_ONE_VERSION,
                                    .rows = json_array()};
    if (term != NULL)
        compare_objects(&comparison, saw, truth);
    buffer_free(&comparison.path);
    return comparison.rows;
}
