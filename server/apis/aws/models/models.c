#include "apis/aws/models/models.h"

#include "base/text.h"

/* In the order of their signing names. */
static const struct aws_model models[] = {
#include "apis/aws/models/services.inc"
};

/* The models hold none of EC2's codes and few of S3's. These are the ones that races bring, beside
 * those of the built-in services. */
static const char unmodelled_errors[] = "\n"
                                        "IncorrectInstanceState 400\n"
                                        "IncorrectState 400\n"
                                        "InsufficientInstanceCapacity 500\n"
                                        "InvalidAMIID.NotFound 400\n"
                                        "InvalidInstanceID.NotFound 400\n"
                                        "InvalidKeyPair.Duplicate 400\n"
                                        "InvalidKeyPair.NotFound 400\n"
                                        "InvalidLaunchTemplateId.NotFound 400\n"
                                        "InvalidSnapshot.NotFound 400\n"
                                        "InvalidTransitGatewayID.NotFound 400\n"
                                        "InvalidVolume.NotFound 400\n"
                                        "InvalidVpcPeeringConnectionID.NotFound 400\n"
                                        "VolumeInUse 400\n"
                                        "BucketNotEmpty 409\n"
                                        "MalformedPolicy 400\n"
                                        "NoSuchBucketPolicy 404\n"
                                        "NoSuchLifecycleConfiguration 404\n"
                                        "NoSuchTagSet 404\n"
                                        "OperationAborted 409\n"
                                        "PreconditionFailed 412\n"
                                        "SlowDown 503\n";

struct model_range models_all(void)
{
    return (struct model_range){models, models + COUNT(models)};
}

struct model_range models_signed_as(const char *signing_name)
{
    size_t low = 0, high = COUNT(models);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(models[middle].signing_name, signing_name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < COUNT(models) && text_is(models[high].signing_name, signing_name))
        high++;
    return (struct model_range){models + low, models + high};
}

bool models_own(const char *name)
{
    for (size_t i = 0; i < COUNT(models); i++)
        if (*name == *models[i].prefix && text_after(text_after(name, models[i].prefix), "."))
            return true;
    return false;
}

const char *model_find_line(const char *lines, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = lines + 1; length > 0 && (at = strstr(at, word)) != NULL; at++)
        if (at[-1] == '\n' && model_word_length(at) == length)
            return at;
    return NULL;
}

const char *model_next_line(const char *line)
{
    const char *next = strchr(line, '\n') + 1;
    return *next != '\0' ? next : NULL;
}

const char *model_next_word(const char *word)
{
    word += model_word_length(word);
    return *word == ' ' ? word + 1 : NULL;
}

const char *model_marked_word(const char *line, char mark)
{
    while (line != NULL && *line != mark)
        line = model_next_word(line);
    return line != NULL ? line + 1 : NULL;
}

void models_list_operations(json_t *names)
{
    struct buffer name = {0};
    for (size_t i = 0; i < COUNT(models); i++) {
        for (const char *line = models[i].operations; (line = model_next_line(line)) != NULL;) {
            buffer_truncate(&name, 0);
            buffer_add(&name, models[i].prefix);
            buffer_add(&name, ".");
            buffer_append(&name, line, model_word_length(line));
            json_array_append_new(names, json_stringn_nocheck(name.data, name.length));
        }
    }
    buffer_free(&name);
}

static void list_new_codes(const char *lines, json_t *seen, json_t *codes)
{
    for (const char *line = lines; (line = model_next_line(line)) != NULL;) {
        size_t length = model_word_length(line);
        if (json_object_getn(seen, line, length) == NULL)
            json_array_append_new(codes, json_stringn_nocheck(line, length));
        json_object_setn_nocheck(seen, line, length, json_true());
    }
}

void models_list_errors(json_t *codes)
{
    json_t *seen = json_object();
    list_new_codes(unmodelled_errors, seen, codes);
    for (size_t i = 0; i < COUNT(models); i++)
        list_new_codes(models[i].errors, seen, codes);
    json_decref(seen);
}

static int status_in(const char *lines, const char *code)
{
    const char *line = model_find_line(lines, code);
    return line != NULL ? (int)strtol(model_next_word(line), NULL, 10) : 0;
}

int model_error_status(const struct aws_model *model, const char *code)
{
    return model != NULL ? status_in(model->errors, code) : 0;
}

int models_error_status(const char *code)
{
    int status = status_in(unmodelled_errors, code);
    for (size_t i = 0; status == 0 && i < COUNT(models); i++)
        status = status_in(models[i].errors, code);
    return status;
}
