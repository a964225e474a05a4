#include "libop/cgroup.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include "libop/base/file.h"

static bool is_cgroup(const char *directory)
{
	struct statfs system;

	return op_is_directory(directory) && !statfs(directory, &system) &&
	       system.f_type == CGROUP2_SUPER_MAGIC;
}

/* systemd has it lower down where the first version is mounted too. */
static const char *top_directory(void)
{
	return is_cgroup("/sys/fs/cgroup/unified") && !is_cgroup("/sys/fs/cgroup")
		       ? "/sys/fs/cgroup/unified"
		       : "/sys/fs/cgroup";
}

char *op_cgroup_directory(const char *name, struct op_error *err)
{
	OP_AUTO_FREE char *below = concat(top_directory(), "/", name, NULL);

	if (is_cgroup(below) || is_cgroup(name))
		return lrealpath(is_cgroup(below) ? below : name);
	op_error_set(err,
		     "cgroup \"%s\": there is none in %s; /proc/PID/cgroup names that of a "
		     "process, after \"0::\"",
		     name, top_directory());
	return NULL;
}

static bool write_control(const char *directory, const char *name, const char *text)
{
	OP_AUTO_FREE char *path = concat(directory, "/cgroup.", name, NULL);
	OP_AUTO_CLOSE int fd = open(path, O_WRONLY | O_CLOEXEC);

	return fd >= 0 && op_write_all(fd, text, strlen(text));
}

void op_cgroups_prepare(void)
{
	OP_AUTO_FREE char *enabled_path = concat(top_directory(), "/cgroup.subtree_control", NULL);
	OP_AUTO_FREE char *offered_path = concat(top_directory(), "/cgroup.controllers", NULL);
	OP_AUTO_FREE char *enabled = op_read_text(enabled_path);
	OP_AUTO_FREE char *offered = op_read_text(offered_path);

	if (!enabled || *enabled || !offered || !*offered)
		return;

	const char *space = strrchr(offered, ' ');
	OP_AUTO_FREE char *change = concat("+", space ? space + 1 : offered, NULL);

	if (write_control(top_directory(), "subtree_control", change)) {
		*change = '-';
		write_control(top_directory(), "subtree_control", change);
	}
}

char *op_cgroup_make_for(pid_t pid, struct op_error *err)
{
	OP_AUTO_FREE char *list = op_read_text("/proc/self/cgroup");
	OP_AUTO_FREE char *number = op_format("%d", pid);
	const char *own = list ? strstr(list, "0::/") : NULL;
	char *directory = op_format("%s%s/operf.%d", top_directory(), own ? own + 3 : "", pid);

	errno = ENOTSUP;
	if (own && is_cgroup(top_directory()) && !mkdir(directory, 0755) &&
	    write_control(directory, "procs", number))
		return directory;
	op_error_set(err,
		     "cannot make the cgroup %s: %s; that needs root, and cgroups of version 2",
		     directory, strerror(errno));
	rmdir(directory);
	free(directory);
	return NULL;
}

static void move_out_and_remove(const char *directory, const char *destination)
{
	OP_AUTO_FREE char *path = concat(directory, "/cgroup.procs", NULL);
	OP_AUTO_FREE char *pids = op_read_text(path);

	for (char *rest = pids, *pid; (pid = strsep(&rest, "\n")) && *pid;)
		write_control(destination, "procs", pid);
	rmdir(directory);
}

/* The command may have made cgroups of its own below it. */
void op_cgroup_remove(const char *directory)
{
	OP_AUTO_FREE char *parent = concat(directory, "/..", NULL);
	FTS *tree = fts_open((char *[]){ (char *)directory, NULL },
			     FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);

	if (!tree)
		return;
	for (const FTSENT *entry; (entry = fts_read(tree));) {
		if (entry->fts_info == FTS_DP)
			move_out_and_remove(entry->fts_path, parent);
	}
	fts_close(tree);
}

static int compare_names(const void *a, const void *b)
{
	return OP_COMPARE(((const struct op_cgroup_name *)a)->id,
			  ((const struct op_cgroup_name *)b)->id);
}

static const char *find_name(const struct op_cgroup_names *names, uint64_t id)
{
	size_t after = vec_upper_bound(&names->list, id, id);

	return after && names->list.items[after - 1].id == id ? names->list.items[after - 1].name
							      : NULL;
}

/* An ID is the directory's inode. Those that have gone are forgotten. */
static void list_names(struct op_cgroup_names *names)
{
	const char *top = top_directory();
	FTS *tree = fts_open((char *[]){ (char *)top, NULL }, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV,
			     NULL);

	op_cgroup_names_free(names);
	if (!tree)
		return;
	for (const FTSENT *entry; (entry = fts_read(tree));) {
		if (entry->fts_info == FTS_D)
			vec_push(&names->list,
				 (struct op_cgroup_name){
					 entry->fts_statp->st_ino,
					 xstrdup(entry->fts_level ? entry->fts_path + strlen(top)
								  : "/") });
	}
	fts_close(tree);
	vec_sort(&names->list, compare_names);
}

const char *op_cgroup_name(struct op_cgroup_names *names, uint64_t id)
{
	const char *name = find_name(names, id);

	if (name)
		return name;
	/* IDs rise, so only a higher one can be new. */
	if (!names->list.count || id > names->list.items[names->list.count - 1].id)
		list_names(names);
	if (!find_name(names, id)) {
		vec_push(&names->list,
			 (struct op_cgroup_name){ id, op_format("[cgroup %" PRIu64 "]", id) });
		vec_sort(&names->list, compare_names);
	}
	return find_name(names, id);
}

void op_cgroup_names_free(struct op_cgroup_names *names)
{
	vec_each(known, &names->list)
		free(known->name);
	vec_free(&names->list);
}
