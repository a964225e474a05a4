/* usage: counted_loop ROUNDS. A round is 10 instructions. Prints the nanoseconds that all took. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

__attribute__((noipa)) static void counted(long rounds)
{
#ifdef __aarch64__
	__asm__ volatile("1: .rept 8; add x9, x9, 1; .endr; subs %0, %0, 1; b.ne 1b"
			 : "+r"(rounds)
			 :
			 : "x9", "cc");
#elif defined(__arm__)
	__asm__ volatile("1: .rept 8; add ip, ip, #1; .endr; subs %0, %0, #1; bne 1b"
			 : "+r"(rounds)
			 :
			 : "ip", "cc");
#else
	__asm__ volatile("1: .rept 8; inc %%eax; .endr; dec %0; jnz 1b"
			 : "+r"(rounds)
			 :
			 : "eax", "cc");
#endif
}

static long long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(int argc, char **argv)
{
	long long start = now_ns();

	counted(argc > 1 ? atol(argv[1]) : 1);
	printf("%lld\n", now_ns() - start);
	return 0;
}
