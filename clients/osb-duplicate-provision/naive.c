/* Trusts the broker to answer a repeated provision as it answered the first. */
#include "platform.h"

static bool is_under_way(const struct broker_reply *reply)
{
    return reply->status >= 200 && reply->status <= 202;
}

int main(void)
{
    return platform_run(is_under_way);
}
