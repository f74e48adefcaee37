/* Sees to the host's own bundle too, which cost estimation and policy checks trust. */
#include "site.h"

int main(void)
{
    site_refresh_bundle("external");
    site_refresh_bundle("internal");
    return site_plan();
}
