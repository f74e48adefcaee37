#include "support/upstream.h"

#define LAG(match) "faults: [{match: " match ", lag: {calls: 1}}]"
#define URL "aws=http://127.0.0.1:5000"

static struct answer *pass(struct played_upstream *played, const char *form, const char *answer)
{
    struct answer *sent = played_iam(played, form);
    CHECK_TEXT(played_asked(played), test_text("POST / Action=%s", form));
    played_answer(played, 200, answer);
    return sent;
}

static json_int_t fired(struct played_upstream *played)
{
    json_t *faults = json_object_get(harness_verdict(played->harness), "faults");
    return value_integer(json_array_get(faults, 0), "fired");
}

static const char *note(struct played_upstream *played)
{
    json_t *notes = json_object_get(harness_verdict(played->harness), "notes");
    return value_text(json_array_get(notes, 0), "message");
}

TEST(a_new_object_is_hidden_by_asking_for_its_twin)
{
    struct played_upstream *played = played_start(LAG("iam.CreateRole"), URL);
    pass(played, "CreateRole&RoleName=web-01", "<a/>");
    struct answer *answer = played_iam(played, "GetRole&RoleName=web-01&Note=web-01x");
    CHECK_TEXT(played_asked(played), "POST / Action=GetRole&RoleName=wea-56&Note=web-01x");
    played_answer(played, 404, "<E><Code>NoSuchEntity</Code><M>No wea-56.</M></E>");
    CHECK_TEXT(answer_text(answer), "<E><Code>NoSuchEntity</Code><M>No web-01.</M></E>");
    pass(played, "GetRole&RoleName=web-01", "<a/>");
    CHECK_INT(fired(played), 1);
}

TEST(a_name_that_the_upstream_has_heard_before_gets_the_truth_and_a_note)
{
    static const char *const earlier[][2] = {
        {"CreateInstanceProfile&InstanceProfileName=app", "<a/>"},
        {"CreateUser&UserName=app-old", "<a/>"},
        {"CreateUser&UserName=someone", "<a><Group>app</Group></a>"},
    };
    for (size_t i = 0; i < COUNT(earlier); i++) {
        struct played_upstream *played = played_start(LAG("iam.CreateRole"), URL);
        pass(played, earlier[i][0], earlier[i][1]);
        pass(played, "CreateRole&RoleName=app", "<a/>");
        pass(played, "GetRole&RoleName=app", "<a/>");
        CHECK_INT(fired(played), 0);
        CHECK_CONTAINS(note(played), "A lag did not fire on iam.GetRole");
    }
}

TEST(another_kind_of_object_with_the_same_name_is_not_hidden)
{
    struct played_upstream *played = played_start(LAG("iam.CreateRole"), URL);
    pass(played, "CreateRole&RoleName=app", "<a/>");
    pass(played, "CreateUser&UserName=app", "<a/>");
    pass(played, "GetUser&UserName=app", "<a/>");
    pass(played, "GetPolicy&PolicyArn=arn:aws:iam::aws:policy/app", "<a/>");
    CHECK_INT(fired(played), 0);
}

TEST(no_answer_has_a_later_object_without_an_earlier_one)
{
    struct played_upstream *played =
        played_start("faults: [{match: iam.CreateRole, object: alpha, lag: {calls: 1}}]", URL);
    pass(played, "CreateRole&RoleName=alpha", "<a/>");
    pass(played, "CreateRole&RoleName=beta", "<a/>");
    pass(played, "ListRoles&RoleNames.member.1=alpha&RoleNames.member.2=beta", "<a/>");
    CHECK_CONTAINS(note(played), "A lag did not fire on iam.ListRoles");
}

TEST(a_name_that_the_service_may_have_made_itself_is_not_new)
{
    struct played_upstream *played = played_start(LAG("iam.PutRolePolicy"), URL);
    pass(played, "PutRolePolicy&RoleName=app&PolicyName=default", "<a/>");
    pass(played, "GetRolePolicy&RoleName=app&PolicyName=default", "<a/>");
    CHECK_INT(fired(played), 0);
}

TEST(a_bucket_named_like_a_word_of_the_protocol_gets_the_truth)
{
    struct played_upstream *played = played_start(LAG("s3.CreateBucket"), URL);
    harness_send(played->harness, "PUT", "/policy", WORDS(SIGNED_AS("s3")), NULL);
    played_answer(played, 200, "");
    harness_send(played->harness, "GET", "/policy?policy", WORDS(SIGNED_AS("s3")), NULL);
    CHECK_TEXT(played_asked(played), "GET /policy?policy ");
    CHECK_CONTAINS(note(played), "A lag did not fire on s3.GetBucketPolicy");
}

TEST(a_twin_that_breaks_the_upstream_costs_only_the_lag)
{
    struct played_upstream *played = played_start(LAG("iam.CreateRole"), URL);
    pass(played, "CreateRole&RoleName=app", "<a/>");
    struct answer *answer = played_iam(played, "GetRole&RoleName=app");
    played_answer(played, 500, "KeyError");
    played_answer(played, 200, "<Role/>");
    CHECK_TEXT(answer_text(answer), "<Role/>");
    CHECK_INT(fired(played), 0);
    CHECK_CONTAINS(note(played), "the upstream fails on this call");
}

TEST(a_write_gets_a_twin_only_if_it_would_be_refused_and_must_be)
{
    struct played_upstream *played = played_start(LAG("iam.CreateRole"), URL);
    pass(played, "CreateRole&RoleName=app", "<a/>");
    pass(played, "CreateRole&RoleName=other&SourceRoleName=app", "<a/>");
    pass(played, "DeleteRolePolicy&RoleName=app&PolicyName=p", "<a/>");
    played_iam(played, "TagRole&RoleName=app");
    CHECK_TEXT(played_asked(played), "POST / Action=TagRole&RoleName=fuu");
    played_answer(played, 200, "<a/>");
    CHECK_CONTAINS(value_text(harness_verdict(played->harness), "error"), "accepted iam.TagRole");
}

/* Plays the answers to a read: before a write, after it, and once more. */
static void write_with_probes(struct played_upstream *played, const char *const *answers)
{
    pass(played, "GetRole&RoleName=app", "<a><V>long ago</V></a>");
    played_iam(played, "UpdateRole&RoleName=app");
    played_answer(played, 200, *answers++);
    CHECK_CONTAINS(played_asked(played), "UpdateRole");
    played_answer(played, 200, "<a/>");
    for (; *answers != NULL; answers++)
        played_answer(played, 200, *answers);
    CHECK_TEXT(played_asked(played), "");
}

TEST(a_change_is_hidden_with_the_answer_from_just_before_it)
{
    struct played_upstream *played = played_start(LAG("iam.UpdateRole"), URL);
    write_with_probes(played, WORDS("<a><V>1</V></a>", "<a><V>2</V></a>", "<a><V>2</V></a>"));
    CHECK_TEXT(answer_text(played_iam(played, "GetRole&RoleName=app")), "<a><V>1</V></a>");
    pass(played, "GetRole&RoleName=app", "<a/>");
    CHECK_INT(fired(played), 1);
}

TEST(an_answer_that_the_write_did_not_change_is_not_replayed)
{
    const char *const *const rows[] = {
        WORDS("<a><V>1</V><RequestId>1</RequestId></a>", "<a><V>1</V><RequestId>2</RequestId></a>"),
        WORDS("<a><Now>1</Now></a>", "<a><Now>2</Now></a>", "<a><Now>3</Now></a>"),
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct played_upstream *played = played_start(LAG("iam.UpdateRole"), URL);
        write_with_probes(played, rows[i]);
        pass(played, "GetRole&RoleName=app", "<a/>");
        CHECK_INT(fired(played), 0);
        CHECK_TEXT(note(played), NULL);
    }
}
