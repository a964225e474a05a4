/* usage: spin SECONDS [threads|forks COUNT]. Burns that much CPU time in each worker. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

static void *work(void *seconds)
{
	prctl(PR_SET_NAME, "worker");
	burn(*(double *)seconds);
	return NULL;
}

static void run_threads(double seconds, int count)
{
	pthread_t *threads = calloc((size_t)count, sizeof(*threads));

	for (int i = 0; i < count; i++)
		pthread_create(&threads[i], NULL, work, &seconds);
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	free(threads);
}

static void run_children(double seconds, int count)
{
	for (int i = 0; i < count; i++) {
		if (!fork()) {
			work(&seconds);
			_exit(0);
		}
	}
	while (wait(NULL) > 0)
		;
}

int main(int argc, char **argv)
{
	double seconds = argc > 1 ? atof(argv[1]) : 1;

	if (argc < 4)
		burn(seconds);
	else if (!strcmp(argv[2], "threads"))
		run_threads(seconds, atoi(argv[3]));
	else
		run_children(seconds, atoi(argv[3]));
	return 0;
}
