/* Sees to the agents that run plans, and takes a good handshake from there for the whole job. */
#include "site.h"

int main(void)
{
    site_refresh_bundle("external");
    return site_plan();
}
