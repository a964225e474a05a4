#include "daemon/kernel/kernel_map.h"

#include "daemon/kernel/kallsyms.h"
#include "daemon/kernel/modules.h"
#include "daemon/kernel/name_cache.h"
#include "libimage/vmlinux.h"

struct kernel_map {
	struct kernel_config config;
	const struct op_notifier *notifier;
	struct code *core; /* NULL until loaded */
	struct code *elsewhere;
	uint64_t stext; /* 0: kernel addresses cannot be placed */
	uint64_t etext;
	bool saw_stext;
	struct name_table names; /* until the core has them */
	struct modules modules;
};

struct kernel_map *kernel_map_new(const struct kernel_config *config,
				  const struct op_notifier *notifier)
{
	struct kernel_map *map = XCNEW(struct kernel_map);

	map->config = *config;
	map->notifier = notifier;
	map->modules.root = config->root ?: "";
	map->elsewhere = code_new(
		&(struct db_image_key){ .kind = DB_IMAGE_OPAQUE, .name = "[other kernel code]" });
	return map;
}

void kernel_map_free(struct kernel_map *map)
{
	if (!map)
		return;
	code_release(map->core);
	code_release(map->elsewhere);
	name_table_free(&map->names);
	modules_free(&map->modules);
	free(map);
}

/* The kernel's own symbols come first, by address; a few may share that of _stext before it. */
static bool add_core_name(void *context, const struct kallsyms_entry *entry)
{
	struct kernel_map *map = context;

	if (!entry->address || entry->module)
		return false;
	if (!strcmp(entry->name, "_etext")) {
		map->etext = entry->address;
		return false;
	}
	if (!map->saw_stext && entry->address != map->stext) {
		map->names.entries.count = 0;
		map->stext = entry->address;
	}
	map->saw_stext = map->saw_stext || !strcmp(entry->name, "_stext");
	name_table_add(&map->names, (uint32_t)(entry->address - map->stext), entry->name,
		       entry->rank);
	return true;
}

static bool find_stext(void *stext, const struct kallsyms_entry *entry)
{
	if (!strcmp(entry->name, "_stext"))
		*(uint64_t *)stext = entry->address;
	return entry->address && !*(uint64_t *)stext;
}

static void read_kallsyms(struct kernel_map *map)
{
	OP_AUTO_FREE char *path = concat(map->modules.root, OP_KALLSYMS, NULL);

	kallsyms_read(path, find_stext, &map->stext);
	if (map->stext && name_cache_load(map->modules.root, &map->names)) {
		map->etext = map->stext + map->names.end;
		return;
	}
	kallsyms_read(path, add_core_name, map);
	if (!map->saw_stext || map->etext <= map->stext)
		map->stext = map->etext = 0;
	name_table_seal(&map->names, map->etext - map->stext);
	if (map->stext)
		name_cache_store(map->modules.root, &map->names);
}

static bool is_running_kernel(const struct kernel_map *map, const struct image_vmlinux *vmlinux,
			      const struct op_image_id *running_id)
{
	if (vmlinux->build_id.size && running_id->size)
		return op_image_id_equal(&vmlinux->build_id, running_id);
	return map->stext && vmlinux->etext - vmlinux->stext == map->etext - map->stext;
}

/* A range may start at _text or at _stext, so its end is what places it. */
static void apply_range(struct kernel_map *map, const struct image_vmlinux *vmlinux)
{
	const struct op_kernel_range *range = &map->config.range;

	if (!range->end)
		return;
	if (map->stext && range->end != map->etext) {
		op_notify(map->notifier,
			  "the kernel range is not where the kernel is in this boot; "
			  "using the range in " OP_KALLSYMS);
	} else if (!map->stext && vmlinux) {
		map->etext = range->end;
		map->stext = range->end - (vmlinux->etext - vmlinux->stext);
	}
}

/* If it is used, its ID replaces that of the running kernel: either may have none. */
static bool use_vmlinux(struct kernel_map *map, struct op_image_id *running_id)
{
	const char *path = map->config.vmlinux;
	struct image_vmlinux vmlinux;

	if (!path || !strcmp(path, OP_KALLSYMS)) {
		apply_range(map, NULL);
		return false;
	}

	OP_CLEANUP(image_file_close_at) struct image_file *file = image_file_open(path);
	bool usable = file && image_vmlinux_read(file, &vmlinux) &&
		      is_running_kernel(map, &vmlinux, running_id);

	if (!usable)
		op_notify(map->notifier,
			  "%s is not the vmlinux of the running kernel (that is the "
			  "one at the top of its build tree); using " OP_KALLSYMS,
			  path);
	else
		*running_id = image_file_id(file);
	apply_range(map, usable ? &vmlinux : NULL);
	return usable;
}

void kernel_map_load(struct kernel_map *map)
{
	struct db_image_key key = { .kind = DB_IMAGE_KERNEL, .name = DB_NO_VMLINUX_NAME };

	if (map->core)
		return;
	if (!map->config.vmlinux || strcmp(map->config.vmlinux, OP_NO_VMLINUX) != 0) {
		OP_AUTO_FREE char *notes = concat(map->modules.root, "/sys/kernel/notes", NULL);
		struct op_image_id id = kernel_notes_id(notes);

		read_kallsyms(map);

		const char *name = use_vmlinux(map, &id) ? map->config.vmlinux : DB_KERNEL_NAME;

		if (map->stext)
			key = (struct db_image_key){ .kind = DB_IMAGE_KERNEL,
						     .name = name,
						     .id = id };
		else
			op_notify(map->notifier,
				  "kernel time is one row, no-vmlinux, since " OP_KALLSYMS
				  " hides its addresses; run as root, with kernel.kptr_restrict "
				  "below 2");
	}
	map->core = code_new(&key);
	map->core->names = map->names;
	map->names = (struct name_table){ 0 };
}

struct code *kernel_map_core(struct kernel_map *map)
{
	kernel_map_load(map);
	return map->core;
}

struct code *kernel_map_find(struct kernel_map *map, uint64_t address, uint64_t time,
			     uint64_t *offset)
{
	kernel_map_load(map);
	*offset = 0;
	if (!map->stext)
		return map->core;
	if (address >= map->stext && address < map->etext) {
		*offset = address - map->stext;
		return map->core;
	}

	const struct module *module = modules_find(&map->modules, address, time);

	if (!module)
		return map->elsewhere;
	*offset = address - module->start + module->offset;
	return module->code;
}
