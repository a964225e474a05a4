/* usage: chains all|NAME SECONDS. Spends that much CPU time below each of some known call chains.
 */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define APART __attribute__((noipa))
#define INLINED static inline __attribute__((always_inline))

/* After a call, so that it does not become a jump. */
#define RETURN_HERE __asm__ volatile("")

#define SPIN(rounds)                                   \
	for (int round = 0; round < (rounds); round++) \
	__asm__ volatile("nop")

APART void leaf(void)
{
	SPIN(200000);
}

/* Its frame's size is not fixed. */
APART void middle(int size)
{
	char room[size];

	leaf();
	__asm__ volatile("" : : "r"(room));
}

APART void outer(void)
{
	middle(100);
	RETURN_HERE;
}

APART int compare(const void *a, const void *b)
{
	SPIN(500);
	return *(const int *)a - *(const int *)b;
}

APART void sorting(void)
{
	int numbers[100];

	for (int i = 0; i < 100; i++)
		numbers[i] = i * 37 % 100;
	qsort(numbers, 100, sizeof(int), compare);
}

APART void in_handler(void)
{
	SPIN(200000);
}

APART void on_signal(int number)
{
	(void)number;
	in_handler();
	RETURN_HERE;
}

APART void signalled(void)
{
	signal(SIGUSR1, on_signal);
	raise(SIGUSR1);
	RETURN_HERE;
}

APART void in_thread(void)
{
	/* Long enough for ptrace, which misses the shortest threads. */
	SPIN(20000000);
}

APART void *thread_main(void *unused)
{
	in_thread();
	return unused;
}

APART void threaded(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, thread_main, NULL);
	pthread_join(thread, NULL);
}

APART void bottom(void)
{
	SPIN(200000);
}

APART void recurse(int depth)
{
	if (depth > 1)
		recurse(depth - 1);
	else
		bottom();
	RETURN_HERE;
}

APART void reading_clock(void)
{
	struct timespec now;

	for (int i = 0; i < 1000; i++)
		clock_gettime(CLOCK_MONOTONIC, &now);
}

APART void in_kernel(void)
{
	static char bytes[65536];
	int fd = open("/dev/urandom", O_RDONLY);

	if (read(fd, bytes, sizeof(bytes)) < 0)
		abort();
	close(fd);
}

APART void through_stub(void)
{
	for (int i = 0; i < 100000; i++)
		pthread_testcancel();
	RETURN_HERE;
}

INLINED void inner_inline(void)
{
	SPIN(200000);
}

INLINED void outer_inline(void)
{
	inner_inline();
}

APART void inlining(void)
{
	outer_inline();
}

APART void below_large(void)
{
	SPIN(200000);
}

APART void large_frame(void)
{
	char room[100000];

	below_large();
	__asm__ volatile("" : : "r"(room));
}

static double cpu_seconds(void)
{
	return (double)clock() / CLOCKS_PER_SEC;
}

#define RUN(name, call)                                                                   \
	if (!strcmp(argv[1], name) || (!strcmp(argv[1], "all") && strcmp(name, "large"))) \
		for (double end = cpu_seconds() + atof(argv[2]); cpu_seconds() < end;)    \
	call

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;
	RUN("plain", outer());
	RUN("sort", sorting());
	RUN("signal", signalled());
	RUN("thread", threaded());
	RUN("recursion", recurse(100));
	RUN("clock", reading_clock());
	RUN("kernel", in_kernel());
	RUN("stub", through_stub());
	RUN("inline", inlining());
	RUN("large", large_frame());
	return 0;
}
