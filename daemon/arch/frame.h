/* The registers of one frame of a user stack, and the copy of the stack that they point into. */
#ifndef DAEMON_ARCH_FRAME_H
#define DAEMON_ARCH_FRAME_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define FRAME_REGISTERS 33

struct frame {
	uint64_t registers[FRAME_REGISTERS]; /* by DWARF number */
	uint64_t known;			     /* a bit for each */
	bool was_interrupted;		     /* so its address is exact, and no return address */

	uint64_t copy_start;
	const uint8_t *copy;
	size_t copy_size;
};

static inline bool frame_knows(const struct frame *frame, uint64_t number)
{
	return number < FRAME_REGISTERS && frame->known >> number & 1;
}

static inline void frame_set(struct frame *frame, unsigned int number, uint64_t value)
{
	frame->registers[number] = value;
	frame->known |= UINT64_C(1) << number;
}

static inline void frame_forget(struct frame *frame, unsigned int number)
{
	frame->known &= ~(UINT64_C(1) << number);
}

static inline bool frame_read(const struct frame *frame, uint64_t address, uint64_t *word)
{
	uint64_t at = address - frame->copy_start;

	if (at >= frame->copy_size || frame->copy_size - at < sizeof(*word))
		return false;
	memcpy(word, frame->copy + at, sizeof(*word));
	return true;
}

#endif
