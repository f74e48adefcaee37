#include "apis/aws/upstream/moto.h"

#include <inttypes.h>

#include "apis/aws/service.h"
#include "base/read.h"

const struct upstream_program moto_program = {
    .name = "moto",
    .arguments = WORDS("moto_server", "--host", "127.0.0.1", "--port", "0"),
    .variables = WORDS("MOTO_ACCOUNT_ID=" AWS_ACCOUNT, "MOTO_IAM_LOAD_MANAGED_POLICIES=true",
                       /* Its clock is real, and a fast-forwarded client would give up first. */
                       "MOTO_ACM_VALIDATION_WAIT=0"),
    .text_before_origin = "Running on ",
    .how_to_install =
        "\"micromamba install -c conda-forge moto\" or \"pip install 'moto[server]'\"",
};

char *moto_reset_target(size_t step, uint64_t seed)
{
    return step == 0 ? xstrdup("/moto-api/reset") : xasprintf("/moto-api/seed?a=%" PRIu64, seed);
}
