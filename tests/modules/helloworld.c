// SPDX-License-Identifier: GPL-2.0
/* A driver to profile. It burns CPU time 3:1 for "burn" milliseconds, and in its init if asked. */
#include <linux/ktime.h>
#include <linux/module.h>
#include <linux/sched.h>

#define STEP(x) asm volatile("" : "=r"(x) : "0"((x) * (x) + 12345))

/* Init goes on for as long as this is set. */
static bool linger;
module_param(linger, bool, 0600);

/* clang-format off */
static noinline __aligned(64) __attribute__((noipa)) u32 heavy(u32 x, long steps)
{
	while (steps--) { STEP(x); STEP(x); STEP(x); STEP(x); } /* the hot line */
	return x;
}

/* In a section of its own, as the kernel's cold and exit code is. */
static noinline __aligned(64) __attribute__((noipa)) __section(".text.apart")
u32 light(u32 x, long steps)
{
	while (steps--) { STEP(x); STEP(x); STEP(x); STEP(x); } /* the cool line */
	return x;
}
/* clang-format on */

static int hello_burn(const char *text, const struct kernel_param *parameter)
{
	unsigned int ms;
	int error = kstrtouint(text, 0, &ms);
	ktime_t end = ktime_add_ms(ktime_get(), error ? 0 : ms);
	u32 random = 1;

	while (ktime_before(ktime_get(), end)) {
		long steps = 10000 + (random >> 16) % 20000;

		light(heavy(random, 3 * steps), steps);
		random = random * 1664525 + 1013904223;
		cond_resched();
	}
	return error;
}
module_param_call(burn, hello_burn, NULL, NULL, 0200);

static int __init hello_init(void)
{
	u32 x = 1;
	int i;

	while (READ_ONCE(linger)) {
		for (i = 0; i < 100000; i++)
			STEP(x);
		cond_resched();
	}
	return 0;
}
module_init(hello_init);

static void __exit hello_exit(void)
{
}
module_exit(hello_exit);

MODULE_DESCRIPTION("A workload for the profiler's tests");
MODULE_LICENSE("GPL");
