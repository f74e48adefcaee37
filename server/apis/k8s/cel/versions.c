/* semver("1.2.3-rc.1"). A value is its text without the build, which does not count. */
#include <ctype.h>
#include <errno.h>

#include "apis/k8s/cel/libraries.h"

#define SEMVER "kubernetes.Semver"
#define DIGITS "0123456789"
#define LABEL_CHARACTERS DIGITS "-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static const struct cel_type semver_type = {CEL_OPAQUE, SEMVER};

/* Makes "1.2.0" of "v01.2". For the caller to free. */
static char *normalize(const char *text)
{
    struct buffer out = {0};
    text += *text == 'v';
    for (int part = 0; part < 3; part++) {
        while (*text == '0' && isdigit((unsigned char)text[1]))
            text++;
        size_t length = part < 2 ? strcspn(text, ".") : strlen(text);
        buffer_printf(&out, "%s%.*s", part > 0 ? "." : "", (int)length, text);
        text = text[length] == '.' ? text + length + 1 : "0";
    }
    return buffer_take(&out);
}

/* Each problem_with function returns NULL, or what is wrong. */
static const char *problem_with_number(struct cel_run *run, const char *text, const char *role)
{
    if (text[strspn(text, DIGITS)] != '\0')
        return cel_error(run, "Invalid character(s) found in %c%s %s", tolower(*role), role + 1,
                         quoted(run, text))
            .text;
    if (text[0] == '0' && text[1] != '\0')
        return cel_error(run, "%s must not contain leading zeroes %s", role, quoted(run, text))
            .text;
    errno = 0;
    if (*text != '\0' && (strtoull(text, NULL, 10) < UINT64_MAX || errno == 0))
        return NULL;
    return cel_error(run, "strconv.ParseUint: parsing %s: %s", quoted(run, text),
                     *text == '\0' ? "invalid syntax" : "value out of range")
        .text;
}

/* `labels` may be NULL, and is cut up. */
static const char *problem_with_labels(struct cel_run *run, char *labels, bool is_build)
{
    const char *problem = NULL;
    for (char *label; problem == NULL && (label = strsep(&labels, ".")) != NULL;) {
        if (*label == '\0')
            problem = is_build ? "Build meta data is empty" : "Prerelease is empty";
        else if (label[strspn(label, LABEL_CHARACTERS)] != '\0')
            problem = cel_error(run, "Invalid character(s) found in %s %s",
                                is_build ? "build meta data" : "prerelease", quoted(run, label))
                          .text;
        else if (!is_build && label[strspn(label, DIGITS)] == '\0')
            problem = problem_with_number(run, label, "Numeric PreRelease version");
    }
    return problem;
}

static const char *problem_with_version(struct cel_run *run, const char *text)
{
    char *rest = (char *)cel_text(run, CEL_STRING, text, strlen(text)).text;
    const char *major = strsep(&rest, "."), *minor = strsep(&rest, "."), *problem;
    if (rest == NULL)
        return *text == '\0' ? "Version string empty" : "No Major.Minor.Patch elements found";
    char *prerelease = strsep(&rest, "+");
    const char *patch = strsep(&prerelease, "-");
    if ((problem = problem_with_number(run, major, "Major number")) != NULL ||
        (problem = problem_with_number(run, minor, "Minor number")) != NULL ||
        (problem = problem_with_number(run, patch, "Patch number")) != NULL ||
        (problem = problem_with_labels(run, prerelease, false)) != NULL)
        return problem;
    return problem_with_labels(run, rest, true);
}

static bool is_short_with_labels(const char *text)
{
    const char *dot = strchr(text, '.');
    return dot == strrchr(text, '.') && strpbrk(dot != NULL ? dot : text, "+-") != NULL;
}

static struct cel_value to_semver(const struct cel_call *call)
{
    const char *given = call->arguments->text;
    bool normalizes = call->count > 1 && call->arguments[1].boolean;
    char *text = normalizes ? normalize(given) : xstrdup(given);
    const char *problem = normalizes && is_short_with_labels(given)
                              ? "short version cannot contain PreRelease/Build meta data"
                              : problem_with_version(call->run, text);
    struct cel_value version = problem == NULL
                                   ? cel_opaque(call->run, &semver_type, text, strcspn(text, "+"))
                                   : cel_error(call->run, "%s", problem);
    free(text);
    return parsed_as(call, version);
}

/* The variant is the number's position. */
static struct cel_value number_at(const struct cel_call *call)
{
    char *at = (char *)call->arguments->text;
    uint64_t number = strtoull(at, &at, 10);
    for (int i = 0; i < call->variant; i++)
        number = strtoull(at + 1, &at, 10);
    return cel_int((int64_t)number);
}

/* Compares the labels that two texts start with, and moves both past them. Numbers come first. */
static int compare_labels(const char **left, const char **right, const char *ends)
{
    size_t length = strcspn(*left, ends), other_length = strcspn(*right, ends);
    bool is_number = strspn(*left, DIGITS) == length;
    bool is_other_number = strspn(*right, DIGITS) == other_length;
    int by_length = (length > other_length) - (length < other_length);
    int by_text = memcmp(*left, *right, length < other_length ? length : other_length);
    *left += length;
    *right += other_length;
    if (is_number != is_other_number)
        return is_other_number - is_number;
    return by_length != 0 && (is_number || by_text == 0) ? by_length : by_text;
}

static struct cel_value compare(const struct cel_call *call)
{
    const char *left = call->arguments[0].text, *right = call->arguments[1].text;
    cel_spend(call->run, call->arguments[0].size + call->arguments[1].size);
    for (size_t label = 1;; label++, left++, right++) {
        int order = compare_labels(&left, &right, label <= 3 ? ".-" : ".");
        int by_length = (*left != '\0') - (*right != '\0');
        /* A release comes after its prereleases, but a shorter prerelease comes first. */
        if (order != 0 || *left == '\0' || *right == '\0')
            return compared_as(call, order != 0 ? order : label == 3 ? -by_length : by_length);
    }
}

const struct cel_library kubernetes_versions = {
    (const struct cel_function[]){
        {"semver", "string -> " SEMVER, to_semver, CEL_COST_SCAN, false},
        {"semver", "string bool -> " SEMVER, to_semver, CEL_COST_SCAN, false},
        {"isSemver", "string -> bool", to_semver, CEL_COST_SCAN, true},
        {"isSemver", "string bool -> bool", to_semver, CEL_COST_SCAN, true},
        ORDER_FUNCTIONS(SEMVER, compare),
        {"major", "." SEMVER " -> int", number_at, .variant = 0},
        {"minor", "." SEMVER " -> int", number_at, .variant = 1},
        {"patch", "." SEMVER " -> int", number_at, .variant = 2},
        {0},
    },
    (const struct cel_type *const[]){&semver_type, NULL},
};
