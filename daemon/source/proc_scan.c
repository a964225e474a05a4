#include "daemon/source/proc_scan.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>

#include "libop/base/clock.h"
#include "libop/base/file.h"

static void list_numbers(const char *path, pid_list *numbers)
{
	DIR *dir = opendir(path);
	uint64_t number;

	if (!dir)
		return;
	for (const struct dirent *entry; (entry = readdir(dir));) {
		if (op_parse_u64(entry->d_name, 10, &number))
			vec_push(numbers, (pid_t)number);
	}
	closedir(dir);
}

void proc_list_threads(pid_t tgid, pid_list *tids)
{
	OP_AUTO_FREE char *path = op_format("/proc/%d/task", tgid);

	list_numbers(path, tids);
}

pid_t proc_tgid_of(pid_t tid)
{
	OP_AUTO_FREE char *path = op_format("/proc/%d/status", tid);
	OP_AUTO_FREE char *status = op_read_text(path);
	const char *field = status ? strstr(status, "\nTgid:") : NULL;

	return field ? (pid_t)strtol(field + strlen("\nTgid:"), NULL, 10) : -1;
}

const char *proc_stat_field(const char *stat, enum proc_stat_field number)
{
	/* The second field is the name, which may hold anything. */
	const char *before = stat ? strrchr(stat, ')') : NULL;

	for (int i = PROC_STAT_STATE; before && i <= (int)number; i++)
		before = strchr(before + 1, ' ');
	return before ? before + 1 : "";
}

uint64_t proc_ticks_ns(const char *field)
{
	return strtoull(field, NULL, 10) * (OP_NS_PER_S / (uint64_t)sysconf(_SC_CLK_TCK));
}

/* The only character that the kernel escapes in a maps file. */
static void restore_newlines(char *path)
{
	for (char *escape; (escape = strstr(path, "\\012")); path = escape + 1) {
		*escape = '\n';
		memmove(escape + 1, escape + 4, strlen(escape + 4) + 1);
	}
}

bool proc_parse_map(char *line, struct change *change)
{
	const char *start = strsep(&line, "-"), *end = strsep(&line, " ");
	const char *permissions = strsep(&line, " "), *offset = strsep(&line, " ");
	const char *device = strsep(&line, " "), *inode = strsep(&line, " ");
	uint64_t end_address;

	if (!device || !inode || !strchr(permissions, 'x') ||
	    !op_parse_u64(start, 16, &change->start) || !op_parse_u64(end, 16, &end_address) ||
	    !op_parse_u64(offset, 16, &change->file_off) ||
	    !op_parse_u64(inode, 10, &change->inode) || end_address <= change->start)
		return false;
	change->kind = CHANGE_MAP;
	change->length = end_address - change->start;
	change->name = "";
	if (line) {
		restore_newlines(line);
		change->name = line + strspn(line, " ");
	}
	return true;
}

/* Returns false if this thread shows no mappings, as a main thread that has ended does. */
static bool scan_maps(const char *task_dir, struct change change, const struct sink *sink)
{
	OP_AUTO_FREE char *maps_path = concat(task_dir, "/maps", NULL);
	OP_AUTO_FREE char *exe_path = concat(task_dir, "/exe", NULL);
	OP_CLEANUP(op_bytes_free) op_bytes text = { 0 };
	VEC(struct change) others = { 0 };
	char executable[PATH_MAX + 1] = "";

	if (!op_read_file(AT_FDCWD, maps_path, PROC_MAX_MAPS_BYTES, &text) || !text.count ||
	    readlink(exe_path, executable, PATH_MAX) < 0)
		return false;
	for (char *rest = (char *)text.items, *line; (line = strsep(&rest, "\n"));) {
		if (!proc_parse_map(line, &change))
			continue;
		if (!strcmp(change.name, executable))
			sink->change(sink->context, &change);
		else
			vec_push(&others, change);
	}
	vec_each(other, &others)
		sink->change(sink->context, other);
	vec_free(&others);
	return true;
}

void proc_scan_process(pid_t tgid, uint64_t time, const struct sink *sink)
{
	struct change change = {
		.kind = CHANGE_EXEC, .time = time, .tgid = (uint32_t)tgid, .is_scanned = true
	};
	pid_list tids = { 0 };
	bool has_maps = false;

	proc_list_threads(tgid, &tids);
	vec_each(tid, &tids) {
		OP_AUTO_FREE char *task_dir = op_format("/proc/%d/task/%d", tgid, *tid);
		OP_AUTO_FREE char *name_path = concat(task_dir, "/comm", NULL);
		OP_AUTO_FREE char *name = op_read_text(name_path);

		change.tid = (uint32_t)*tid;
		change.name = name ?: "";
		sink->change(sink->context, &change);
		has_maps = has_maps || scan_maps(task_dir, change, sink);
		change.kind = CHANGE_NAME;
	}
	vec_free(&tids);
}

void proc_scan_all(uint64_t time, const struct sink *sink)
{
	pid_list tgids = { 0 };

	list_numbers("/proc", &tgids);
	vec_each(tgid, &tgids)
		proc_scan_process(*tgid, time, sink);
	vec_free(&tgids);
}
