/* usage: situations NAME [ARGUMENT...]. Ways of running code that have misled profilers. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/bpf.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "burn.h"

typedef uint32_t loop_function(uint32_t, long);
loop_function heavy;

static void run_for(loop_function *loop, double seconds)
{
	for (clock_t end = clock() + (clock_t)(seconds * CLOCKS_PER_SEC); clock() < end;)
		loop(1, 100000);
}

/* One address has two names in turn, 1:3. With an argument, the map is not ours to write. */
static int jit(char **words)
{
	char *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[64];

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());

	FILE *map = fopen(*words ? "/dev/null" : path, "w");

	memcpy(page, (void *)heavy, 128);
	__builtin___clear_cache(page, page + 128);
	fprintf(map, "0x%lx 0x100 the first light\r\nno number here\n", (unsigned long)page);
	fflush(map);
	run_for((loop_function *)page, 0.1);
	usleep(400000);
	fprintf(map, "%lx 80 a later heavy\n%lx 80 half writ", (unsigned long)page,
		(unsigned long)page);
	fflush(map);
	run_for((loop_function *)page, 0.3);
	puts(path);
	return 0;
}

static int from_memory(char **words)
{
	int fd = memfd_create("payload", MFD_CLOEXEC);

	sendfile(fd, open(*words, O_RDONLY), NULL, 1 << 30);
	return fexecve(fd, words, environ);
}

static int faults(char **words)
{
	volatile char *page = mmap(NULL, 4096, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	for (int i = 0; i < atoi(*words); i++) {
		*page = 1;
		madvise((void *)page, 4096, MADV_DONTNEED);
	}
	return 0;
}

/* Each library in turn, at the address that the last one had. */
static int plugins(char **words)
{
	for (; *words; words++) {
		void *library = dlopen(*words, RTLD_NOW);

		((void (*)(double))dlsym(library, "burn"))(0.15);
		dlclose(library);
	}
	return 0;
}

/* COUNT SECONDS [PROGRAM]: children that each move to another CPU, burn and end. */
static int children(char **words)
{
	for (int i = 0; i < atoi(words[0]); i++) {
		cpu_set_t cpus;

		if (i >= 2)
			wait(NULL);
		if (fork())
			continue;
		CPU_ZERO(&cpus);
		CPU_SET(i % sysconf(_SC_NPROCESSORS_ONLN), &cpus);
		sched_setaffinity(0, sizeof(cpus), &cpus);
		if (words[2])
			execl(words[2], words[2], words[1], NULL);
		burn(atof(words[1]));
		_exit(0);
	}
	while (wait(NULL) > 0)
		;
	return 0;
}

static void *old_thread(void *unused)
{
	prctl(PR_SET_NAME, "old");
	for (;; sleep(1))
		burn(0.002);
	return unused;
}

static void *new_thread(void *unused)
{
	prctl(PR_SET_NAME, "new");
	burn(0.01);
	return unused;
}

static int many_threads(char **words)
{
	pthread_t thread;

	for (int i = 0; i < atoi(*words); i++)
		pthread_create(&thread, NULL, old_thread, NULL);
	close(creat("ready", 0644));
	while (!pthread_create(&thread, NULL, new_thread, NULL))
		pthread_join(thread, NULL);
	return 1;
}

/* Calls that the kernel does not restart after a stop, between short stretches of work. */
static int waits(char **words)
{
	int fd = epoll_create1(0), failures = 0;
	sigset_t none;

	sigemptyset(&none);
	for (int i = 0; i < atoi(*words); i++) {
		heavy(1, 5000);
		failures += epoll_wait(fd, &(struct epoll_event){ 0 }, 1, i % 50 == 0) < 0;
		failures += sigtimedwait(&none, NULL, &(struct timespec){ 0, 20000 }) < 0 &&
			    errno == EINTR;
		failures += nanosleep(&(struct timespec){ 0, 1000 }, NULL) < 0;
	}
	printf("%d interrupted\n", failures);
	return failures > 0;
}

/* NAME STEPS SECONDS: loads a BPF program, runs it and lets it go. */
static int bpf(char **words)
{
	int steps = atoi(words[1]);
	struct bpf_insn *code = calloc((size_t)steps + 2, sizeof(*code));
	union bpf_attr load = { .prog_type = BPF_PROG_TYPE_SOCKET_FILTER,
				.insn_cnt = (uint32_t)steps + 2,
				.insns = (uintptr_t)code,
				.license = (uintptr_t) "GPL" };
	char packet[64] = "";

	code[0] = (struct bpf_insn){ BPF_ALU64 | BPF_MOV | BPF_K, .imm = 1 };
	for (int i = 1; i <= steps; i++)
		code[i] = (struct bpf_insn){ BPF_ALU64 | (i % 2 ? BPF_MUL : BPF_DIV) | BPF_K,
					     .imm = 3 + i };
	code[steps + 1] = (struct bpf_insn){ BPF_JMP | BPF_EXIT };
	snprintf(load.prog_name, sizeof(load.prog_name), "%s", words[0]);

	int fd = (int)syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof(load));

	for (clock_t end = clock() + (clock_t)(atof(words[2]) * CLOCKS_PER_SEC); clock() < end;) {
		union bpf_attr run;

		memset(&run, 0, sizeof(run));
		run.test.prog_fd = (uint32_t)fd;
		run.test.data_in = (uintptr_t)packet;
		run.test.data_size_in = sizeof(packet);
		run.test.repeat = 1000;
		if (syscall(SYS_bpf, BPF_PROG_TEST_RUN, &run, sizeof(run)))
			return perror("bpf"), 1;
	}
	return 0;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		int (*run)(char **words);
	} all[] = { { "jit", jit },	      { "memfd", from_memory },
		    { "faults", faults },     { "plugins", plugins },
		    { "children", children }, { "threads", many_threads },
		    { "waits", waits },	      { "bpf", bpf } };

	for (size_t i = 0; argc > 1 && i < sizeof(all) / sizeof(*all); i++) {
		if (!strcmp(argv[1], all[i].name))
			return all[i].run(argv + 2);
	}
	return 2;
}
