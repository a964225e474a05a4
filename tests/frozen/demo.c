/* What the frozen sessions are of. It needs no library, so they hold all that they need. */

#define STEP(x) __asm__ volatile("" : "=r"(x) : "0"((x) * (x) + 1))

static inline __attribute__((always_inline)) void spin(long steps)
{
	for (unsigned int x = 3; steps--;)
		STEP(x);
}

__attribute__((noipa)) static void heavy(void)
{
	spin(3000000);
}

__attribute__((noipa)) static void light(void)
{
	spin(1000000);
}

void _start(void)
{
	for (int round = 0; round < 500; round++) {
		heavy();
		light();
	}
	__asm__ volatile("syscall" : : "a"(60), "D"(0));
}
