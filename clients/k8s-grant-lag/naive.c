/* Takes the binding's 201 to mean that the permission is in force. */
#include "job.h"

int main(void)
{
    struct kube account = job_set_up_account();
    return job_run(&account);
}
