#include "daemon/source/driver_ring.h"

#include <sys/mman.h>

#include "daemon/arch/arch.h"

bool driver_ring_map(struct driver_ring *ring, int buffer_fd, uint32_t cpu, uint32_t size)
{
	size_t page_size = (size_t)getpagesize();
	uint8_t *memory =
		mmap(NULL, page_size + size, PROT_READ | PROT_WRITE, MAP_SHARED, buffer_fd,
		     (off_t)page_size + (off_t)cpu * (off_t)(page_size + size));

	if (memory == MAP_FAILED)
		return false;
	*ring = (struct driver_ring){ (void *)memory, memory + page_size, size };
	return true;
}

void driver_ring_unmap(struct driver_ring *ring)
{
	if (ring->control)
		munmap(ring->control, (size_t)getpagesize() + ring->size);
}

void driver_ring_mark(struct driver_ring *ring)
{
	/* Pairs with the driver's release of the head. */
	ring->mark = __atomic_load_n(&ring->control->head, __ATOMIC_ACQUIRE);
}

static bool deliver(const struct oprofile_sample *record, size_t event_count,
		    const struct sink *sink)
{
	if (record->record.size < sizeof(*record) || record->counter >= event_count)
		return false;

	const uint64_t *words = (const uint64_t *)(record + 1);
	size_t frames = (size_t)record->kernel_frames + record->user_frames;
	unsigned int flags = record->record.flags;
	const struct raw_stack stack = {
		.kernel = { words, record->kernel_frames, flags & OPROFILE_SAMPLE_KERNEL_CUT },
		.user = { words + record->kernel_frames, record->user_frames,
			  flags & OPROFILE_SAMPLE_USER_CUT },
		.registers = arch_native() && record->registers == arch_native()->register_count
				     ? words + frames
				     : NULL,
		.memory = (const uint8_t *)(words + frames + record->registers),
		.memory_size = record->stack_bytes,
	};
	const struct sample sample = { record->time,
				       record->pc,
				       record->tgid,
				       record->tid,
				       record->cpu,
				       record->counter,
				       flags & OPROFILE_SAMPLE_KERNEL,
				       frames ? &stack : NULL };

	if (record->record.size !=
	    sizeof(*record) + (frames + record->registers) * 8 + (uint64_t)record->stack_bytes)
		return false;
	sink->sample(sink->context, &sample);
	return true;
}

static void tell_rise(const __u32 *counter, uint32_t *told, enum db_loss reason,
		      const struct sink *sink)
{
	uint32_t now = __atomic_load_n(counter, __ATOMIC_RELAXED);

	if (now != *told)
		sink->lost(sink->context, reason, now - *told);
	*told = now;
}

void driver_ring_drain(struct driver_ring *ring, size_t event_count, const struct sink *sink)
{
	for (uint32_t tail = ring->control->tail; tail != ring->mark;) {
		uint32_t at = tail & (ring->size - 1);
		const struct oprofile_record *record = (const void *)(ring->data + at);
		uint32_t size = record->size;
		bool is_sound = size && size % 8 == 0 && size <= ring->mark - tail &&
				size <= ring->size - at;

		if (!is_sound || (record->type == OPROFILE_RECORD_SAMPLE &&
				  !deliver((const void *)record, event_count, sink)))
			sink->lost(sink->context, DB_LOST_BAD_RECORD, 1);
		tail = is_sound ? tail + size : ring->mark;
		/* Pairs with the driver's acquire of the tail: our reads end before it overwrites.
		 */
		__atomic_store_n(&ring->control->tail, tail, __ATOMIC_RELEASE);
	}
	tell_rise(&ring->control->lost, &ring->lost_told, DB_LOST_RING_FULL, sink);
	tell_rise(&ring->control->throttled, &ring->throttled_told, DB_LOST_THROTTLED, sink);
}
