#include "daemon/source/perf_parse.h"

struct body {
	const char *next;
	size_t left;
};

static struct body body_of(const struct perf_event_header *record)
{
	size_t size = OP_MAX(record->size, sizeof(*record));

	return (struct body){ (const char *)(record + 1), size - sizeof(*record) };
}

static bool take(struct body *body, void *out, size_t size)
{
	if (size > body->left)
		return false;
	memcpy(out, body->next, size);
	body->next += size;
	body->left -= size;
	return true;
}

/* A mark begins each half of the chain. */
static bool take_chain(struct body *body, size_t max_frames, struct raw_stack *stack)
{
	struct raw_frames ignored = { 0 }, *half = &ignored;
	uint64_t count;

	if (!take(body, &count, sizeof(count)) || count > body->left / sizeof(uint64_t))
		return false;

	const uint64_t *entries = (const void *)body->next;

	for (size_t i = 0; i < count; i++) {
		if (entries[i] == PERF_CONTEXT_KERNEL || entries[i] == PERF_CONTEXT_USER) {
			half = entries[i] == PERF_CONTEXT_KERNEL ? &stack->kernel : &stack->user;
			*half = (struct raw_frames){ entries + i + 1 };
		} else {
			half->count++;
		}
	}
	stack->kernel.is_cut = stack->kernel.count >= max_frames;
	stack->user.is_cut = stack->kernel.count + stack->user.count >= max_frames;
	body->next += count * sizeof(uint64_t);
	body->left -= (size_t)count * sizeof(uint64_t);
	return true;
}

static bool take_registers(struct body *body, const struct arch *arch, struct perf_sample *parsed)
{
	uint64_t abi;

	if (!take(body, &abi, sizeof(abi)))
		return false;
	for (size_t i = 0; abi != PERF_SAMPLE_REGS_ABI_NONE && i < arch->register_count; i++) {
		if (!take(body, &parsed->registers[arch->perf_order ? arch->perf_order[i] : i],
			  sizeof(uint64_t)))
			return false;
	}
	parsed->stack.registers = abi == PERF_SAMPLE_REGS_ABI_64 ? parsed->registers : NULL;
	return true;
}

/* The record has all the room that was asked for; after it comes how much was filled. */
static bool take_copy(struct body *body, struct raw_stack *stack)
{
	uint64_t room, filled = 0;

	if (!take(body, &room, sizeof(room)) || room > body->left)
		return false;
	stack->memory = (const uint8_t *)body->next;
	body->next += room;
	body->left -= (size_t)room;
	if (room && !take(body, &filled, sizeof(filled)))
		return false;
	stack->memory_size = (size_t)OP_MIN(filled, room);
	return true;
}

bool perf_parse_sample(const struct perf_event_header *record,
		       const struct perf_stack_layout *layout, struct perf_sample *parsed)
{
	struct body body = body_of(record);
	unsigned int mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct {
		uint64_t id, pc;
		uint32_t tgid, tid;
		uint64_t time;
	} fields;

	_Static_assert(sizeof(*record) + sizeof(fields) == PERF_SAMPLE_BYTES,
		       "see PERF_SAMPLE_FIELDS");
	if (!take(&body, &fields, sizeof(fields)))
		return false;
	parsed->id = fields.id;
	parsed->stack = (struct raw_stack){ 0 };
	parsed->sample = (struct sample){ .time = fields.time,
					  .pc = fields.pc,
					  .tgid = fields.tgid,
					  .tid = fields.tid,
					  .in_kernel = mode == PERF_RECORD_MISC_KERNEL,
					  .stack = layout->max_frames ? &parsed->stack : NULL };
	if ((layout->max_frames && !take_chain(&body, layout->max_frames, &parsed->stack)) ||
	    (layout->arch &&
	     !(take_registers(&body, layout->arch, parsed) && take_copy(&body, &parsed->stack))) ||
	    (layout->has_cgroup && !take(&body, &parsed->sample.cgroup, sizeof(uint64_t))))
		return false;
	return mode == PERF_RECORD_MISC_KERNEL || mode == PERF_RECORD_MISC_USER;
}

static bool take_name(struct body *body, struct change *change)
{
	change->name = body->next;
	return memchr(body->next, 0, body->left);
}

static bool take_ids(struct body *body, struct change *change)
{
	return take(body, &change->tgid, sizeof(change->tgid)) &&
	       take(body, &change->tid, sizeof(change->tid));
}

static bool take_task(struct body *body, struct change *change)
{
	uint32_t ids[4];

	if (!take(body, ids, sizeof(ids)))
		return false;
	change->tgid = ids[0];
	change->parent_tgid = ids[1];
	change->tid = ids[2];
	change->parent_tid = ids[3];
	return true;
}

static bool take_mapping(struct body *body, bool has_build_id, struct change *change)
{
	struct {
		uint64_t start, length, file_off;
		union {
			struct {
				uint32_t major, minor;
				uint64_t inode, generation;
			} file;
			struct {
				uint8_t size, reserved[3], bytes[20];
			} id;
		};
		uint32_t protection, flags;
	} map;

	if (!take_ids(body, change) || !take(body, &map, sizeof(map)))
		return false;
	change->start = map.start;
	change->length = map.length;
	change->file_off = map.file_off;
	if (has_build_id)
		change->build_id =
			op_image_id_from(map.id.bytes, OP_MIN(map.id.size, sizeof(map.id.bytes)));
	else
		change->inode = map.file.inode;
	return map.start + map.length > map.start && take_name(body, change);
}

bool perf_parse_change(const struct perf_event_header *record, struct change *change)
{
	struct body body = body_of(record);

	*change = (struct change){ .name = "" };
	if (body.left < sizeof(change->time))
		return false;
	body.left -= sizeof(change->time);
	memcpy(&change->time, body.next + body.left, sizeof(change->time));
	switch (record->type) {
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		change->kind = record->type == PERF_RECORD_FORK ? CHANGE_FORK : CHANGE_EXIT;
		return take_task(&body, change);
	case PERF_RECORD_COMM:
		change->kind =
			record->misc & PERF_RECORD_MISC_COMM_EXEC ? CHANGE_EXEC : CHANGE_NAME;
		return take_ids(&body, change) && take_name(&body, change);
	case PERF_RECORD_MMAP2:
		change->kind = CHANGE_MAP;
		return take_mapping(&body, record->misc & PERF_RECORD_MISC_MMAP_BUILD_ID, change);
	default:
		return false;
	}
}

uint64_t perf_parse_lost(const struct perf_event_header *record)
{
	struct body body = body_of(record);
	uint64_t id_and_count[2];

	return take(&body, id_and_count, sizeof(id_and_count)) ? id_and_count[1] : 1;
}
