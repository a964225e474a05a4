#include "daemon/kernel/modules.h"

#include <fcntl.h>

#include "daemon/kernel/bpf.h"
#include "daemon/kernel/kallsyms.h"
#include "libimage/elf_file.h"
#include "libop/base/clock.h"
#include "libop/settings/recording.h"

#define MAX_LIST_BYTES ((size_t)1 << 20)
#define BPF_FUNCTION_SPACING (1 << 23)
#define INIT_CODE_OFFSET (1 << 30)

/* Longer after we last saw a module that has gone, another may have come and gone in its place. */
#define GONE_MODULE_TRUST_NS (2 * OP_NS_PER_S)

struct op_image_id kernel_notes_id(const char *path)
{
	OP_CLEANUP(op_bytes_free) op_bytes notes = { 0 };

	if (!op_read_file(AT_FDCWD, path, MAX_LIST_BYTES, &notes))
		return (struct op_image_id){ 0 };
	return image_notes_build_id(notes.items, notes.count);
}

static void list_free(module_list *list)
{
	vec_each(module, list)
		code_release(module->code);
	vec_free(list);
}

void modules_free(struct modules *modules)
{
	list_free(&modules->before);
	list_free(&modules->now);
}

static const struct module *list_find(const module_list *list, uint64_t address)
{
	size_t after = vec_upper_bound(list, start, address);
	const struct module *module = after ? &list->items[after - 1] : NULL;

	return module && address - module->start < module->size ? module : NULL;
}

/* "NAME SIZE USERS DEPENDENTS STATE ADDRESS" */
static bool parse_line(char *line, const char **name, struct module *module)
{
	const char *fields[6];

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		fields[i] = strsep(&line, " ");
		if (!fields[i])
			return false;
	}
	*name = fields[0];
	return op_parse_u64(fields[1], 10, &module->size) &&
	       op_parse_u64(fields[5], 16, &module->start) && module->start;
}

/* Keeps the code, and so the names, of a module that was there last time. */
static struct code *code_for(const struct modules *modules, const char *name,
			     const struct module *module)
{
	const struct module *known = list_find(&modules->before, module->start);
	OP_AUTO_FREE char *image_name = concat("/", name, NULL);
	OP_AUTO_FREE char *notes =
		concat(modules->root, "/sys/module/", name, "/notes/.note.gnu.build-id", NULL);
	struct db_image_key key = { .kind = DB_IMAGE_MODULE,
				    .name = image_name,
				    .id = kernel_notes_id(notes) };

	if (known && known->start == module->start && !strcmp(known->code->key.name, image_name) &&
	    op_image_id_equal(&known->code->key.id, &key.id))
		return code_hold(known->code);
	return code_new(&key);
}

static int compare_modules(const void *a, const void *b)
{
	return OP_COMPARE(((const struct module *)a)->start, ((const struct module *)b)->start);
}

static bool is_unnamed(const struct module *module)
{
	return !module->code->names.end;
}

static bool add_name(void *list, const struct kallsyms_entry *entry)
{
	const struct module *module = entry->module ? list_find(list, entry->address) : NULL;

	if (module && is_unnamed(module) && !strcmp(module->code->key.name + 1, entry->module))
		name_table_add(&module->code->names,
			       (uint32_t)(entry->address - module->start) + module->offset,
			       entry->name, entry->rank);
	return true;
}

static void read_names(struct modules *modules)
{
	OP_AUTO_FREE char *path = concat(modules->root, OP_KALLSYMS, NULL);

	kallsyms_read(path, add_name, &modules->now);
	vec_each(module, &modules->now) {
		if (is_unnamed(module))
			name_table_seal(&module->code->names, module->offset + module->size);
	}
}

static uint64_t read_attribute(const struct modules *modules, const char *name,
			       const char *attribute)
{
	OP_AUTO_FREE char *path = concat(modules->root, "/sys/module/", name, attribute, NULL);
	OP_AUTO_FREE char *text = op_read_text(path);
	uint64_t value;

	return text && op_parse_u64(text, 0, &value) ? value : 0;
}

static void add_module(struct modules *modules, const char *name, struct module module)
{
	module.code = code_for(modules, name, &module);
	vec_push(&modules->now, module);
}

static void add_line(struct modules *modules, char *line)
{
	bool is_loading = strstr(line, " Loading ");
	struct module module = { 0 };
	const char *name;

	if (!parse_line(line, &name, &module))
		return;

	struct module init = { .offset = INIT_CODE_OFFSET };

	if (is_loading) {
		init.start = read_attribute(modules, name, "/sections/.init.text");
		init.size = read_attribute(modules, name, "/initsize");
	}
	/* The list's size includes the init code, which lies elsewhere. */
	module.size -= OP_MIN(init.size, module.size);
	add_module(modules, name, module);
	if (init.start && init.size)
		add_module(modules, name, init);
}

/* A program is an image, known by its tag. Its functions lie anywhere. */
static void add_bpf_function(void *context, const struct bpf_function *function)
{
	struct modules *modules = context;
	const struct module *known = list_find(&modules->before, function->start);
	struct module module = { function->start, function->size,
				 function->position * BPF_FUNCTION_SPACING };
	OP_AUTO_FREE char *image = op_format("[bpf:%s]", function->program);
	OP_AUTO_FREE char *name = op_format(
		function->position ? "bpf_prog_%s_%s.%u" : "bpf_prog_%s_%s",
		op_image_id_text(&function->tag).hex, function->program, function->position);

	if (known && known->start == module.start &&
	    op_image_id_equal(&known->code->key.id, &function->tag) &&
	    !strcmp(known->code->key.name, image)) {
		module.code = code_hold(known->code);
	} else {
		module.code =
			code_new(&(struct db_image_key){ DB_IMAGE_MODULE, image, function->tag });
		name_table_add(&module.code->names, module.offset, name, 0);
		name_table_seal(&module.code->names, module.offset + module.size);
	}
	vec_push(&modules->now, module);
}

static void refresh(struct modules *modules)
{
	OP_AUTO_FREE char *path = concat(modules->root, "/proc/modules", NULL);
	OP_CLEANUP(op_bytes_free) op_bytes text = { 0 };

	list_free(&modules->before);
	modules->before = modules->now;
	modules->before_time = modules->now_time;
	modules->now = (module_list){ 0 };
	modules->now_time = op_monotonic_ns();
	if (!*modules->root)
		bpf_list_functions(add_bpf_function, modules);
	op_read_file(AT_FDCWD, path, MAX_LIST_BYTES, &text);
	for (char *rest = text.count ? (char *)text.items : NULL, *line;
	     (line = strsep(&rest, "\n"));)
		add_line(modules, line);
	vec_sort(&modules->now, compare_modules);
}

const struct module *modules_find(struct modules *modules, uint64_t address, uint64_t time)
{
	if (time > modules->now_time)
		refresh(modules);

	const struct module *before = list_find(&modules->before, address);
	const struct module *now = list_find(&modules->now, address);

	if (!now)
		return time < modules->before_time + GONE_MODULE_TRUST_NS ? before : NULL;
	if (is_unnamed(now))
		read_names(modules);
	return !before || before->code == now->code ? now : NULL;
}
