/* The id is this platform's own, so a 409 means that an earlier request has got through. It leaves
 * the verdict to last_operation, as version 2.17 advises. */
#include "platform.h"

static bool is_under_way(const struct broker_reply *reply)
{
    return (reply->status >= 200 && reply->status <= 202) || reply->status == 409;
}

int main(void)
{
    return platform_run(is_under_way);
}
