#include "elb.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/client.h"

/* A new string: the text of the first such element, or NULL. */
static char *element(const char *xml, const char *name)
{
    char *tag = format("<%s>", name);
    const char *start = strstr(xml, tag);
    if (start != NULL)
        start += strlen(tag);
    free(tag);
    return start != NULL ? strndup(start, strcspn(start, "<")) : NULL;
}

/* Sends a form, which it frees. Returns the reply's body, or NULL and a refusal. */
static char *call(char *form, struct refusal *refusal)
{
    char *signing = format("aws:amz:%s:elasticloadbalancing", required_variable("AWS_REGION"));
    struct response response = request_send(&(struct request){
        .method = "POST",
        .url = required_variable("AWS_ENDPOINT_URL"),
        .body = form,
        .user = required_variable("AWS_ACCESS_KEY_ID"),
        .password = required_variable("AWS_SECRET_ACCESS_KEY"),
        .aws_signing = signing,
    });
    free(signing);
    free(form);
    if (response.status == 200)
        return response.body;
    char *code = element(response.body, "Code"), *message = element(response.body, "Message");
    refusal->code = code != NULL ? code : strdup("RequestError");
    refusal->message = message != NULL ? message : strdup(response.body);
    free(response.body);
    return NULL;
}

char *create_target_group(const char *name)
{
    struct refusal refusal = {0};
    char *reply = call(format("Action=CreateTargetGroup&Version=2015-12-01&Name=%s"
                              "&Protocol=TCP&Port=6443&TargetType=ip&VpcId=vpc-0123456789abcdef0",
                              name),
                       &refusal);
    if (reply == NULL)
        give_up("creating target group", &refusal);
    char *arn = element(reply, "TargetGroupArn");
    free(reply);
    printf("created %s\n", arn);
    return arn;
}

bool add_tag(const char *arn, const char *key, const char *value, struct refusal *refusal)
{
    char *reply = call(format("Action=AddTags&Version=2015-12-01&ResourceArns.member.1=%s"
                              "&Tags.member.1.Key=%s&Tags.member.1.Value=%s",
                              arn, key, value),
                       refusal);
    if (reply == NULL)
        return false;
    free(reply);
    printf("tagged it with %s=%s\n", key, value);
    return true;
}

void refusal_free(struct refusal *refusal)
{
    free(refusal->code);
    free(refusal->message);
}

void give_up(const char *doing, const struct refusal *refusal)
{
    fprintf(stderr, "error %s: %s: %s\n", doing, refusal->code, refusal->message);
    exit(1);
}
