#include "stopping.h"

#include "base/arithmetic.h"
#include "base/run.h"

bool stopping_run_poll(trd_run *run) __asm__("__wrap_trd_run_poll");
bool stopping_budget_poll(trd_budget *budget) __asm__("__wrap_trd_budget_poll");

static int64_t steps;
static int64_t last_step;

void stop_at_step(int64_t step)
{
    steps = 0;
    last_step = step;
}

int64_t steps_taken(void)
{
    return steps;
}

bool stopping_run_poll(trd_run *run)
{
    if (++steps >= last_step && last_step > 0) {
        run->stopped = true;
    }
    return run->stopped;
}

bool stopping_budget_poll(trd_budget *budget)
{
    if (budget->left > 0 && stopping_run_poll(budget->run)) {
        budget->left = 0;
    }
    budget->next_poll = TRD_MAX(0, budget->left);
    return budget->left > 0;
}
