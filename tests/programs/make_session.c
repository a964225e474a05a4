/*
 * usage: make_session stacks|wide|counted DIR COUNT
 * Writes a session of that many distinct stacks, or keys over 256 CPUs and 5,000 images, or one of
 * three hardware events. Names are stored in it, as the kernel's are, so it needs no binaries.
 */
#include <stdio.h>

#include "libdb/session/writer.h"
#include "libdb/stacks.h"

#define FUNCTION_BYTES 64

static uint32_t add_image(struct db_data *data, uint32_t number, uint32_t functions)
{
	OP_AUTO_FREE char *name = op_format("/made_%u", number);
	uint32_t image =
		db_data_add_image(data, &(struct db_image_key){ DB_IMAGE_MODULE, name }, 0);

	for (uint32_t i = 0; i < functions; i++) {
		OP_AUTO_FREE char *function = op_format("function_%u", i);

		db_data_add_symbol(data, image,
				   (struct db_symbol){ (uint64_t)i * FUNCTION_BYTES, FUNCTION_BYTES,
						       function });
	}
	return image;
}

/* The digits of its number make each stack distinct; a tail makes it deep. */
static void make_stacks(struct db_data *data, uint32_t count)
{
	uint32_t image = add_image(data, 0, 3000);
	uint32_t context = db_data_add_context(
		data, &(struct db_context){ 0, image, DB_ALL, DB_ALL, DB_ALL, "", DB_STACKS });

	for (uint32_t number = 0; number < count; number++) {
		uint32_t node = OP_NO_ID, rest = number, function = 0;

		for (uint32_t level = 0; level < 20; level++, rest /= 3) {
			function = level < 15 ? 3 * level + rest % 3
					      : 45 + op_hash_mix(level, number) % 2955;
			node = db_data_add_node(
				data, (struct db_node){ (uint64_t)function * FUNCTION_BYTES, image,
							node });
		}
		vec_push(&data->stacks, (struct db_stack){ 1 + number % 3, node, context });
		db_data_add_count(data, image,
				  (struct db_count){ (uint64_t)function * FUNCTION_BYTES,
						     1 + number % 3, context });
	}
}

static void make_wide(struct db_data *data, uint32_t count)
{
	for (uint32_t number = 0; number < 5000; number++) {
		uint32_t image = add_image(data, number, 20);

		for (uint32_t key = 0; key < count / 5000; key++) {
			struct db_context context = { 0, image, DB_ALL, DB_ALL, key % 256, "" };

			db_data_add_count(data, image,
					  (struct db_count){ key % (20 * FUNCTION_BYTES),
							     1 + key % 7,
							     db_data_add_context(data, &context) });
		}
	}
}

/* A function that waits for memory, a busy one, and one with too few samples. */
static void make_counted(struct db_data *data)
{
	static const struct op_event events[] = { { "CPU_CYCLES", .count = 1000000 },
						  { "INST_RETIRED", .count = 1000000, .config = 1 },
						  { "CACHE_MISSES", .count = 10000, .config = 3 } };
	static const uint64_t samples[][3] = { { 1000, 1000, 5 }, { 250, 3000, 5 }, { 500, 0, 5 } };
	struct db_sharing sharing = { "CACHE_MISSES", 10000, 0, DB_PPM / 2 };
	uint32_t image = add_image(data, 0, 3);

	data->events.count = 0;
	db_data_add_run(data, &(struct db_run){ .duration_ns = 1,
						.finished = true,
						.sharings = { &sharing, 1 } });
	for (uint32_t i = 0; i < 3; i++) {
		uint32_t context = db_data_add_context(
			data, &(struct db_context){ db_data_add_event(data, &events[i]), image,
						    DB_ALL, DB_ALL, DB_ALL });

		for (uint64_t function = 0; function < 3; function++)
			db_data_add_count(data, image,
					  (struct db_count){ function * FUNCTION_BYTES,
							     samples[i][function], context });
	}
}

int main(int argc, char **argv)
{
	OP_CLEANUP(db_data_free) struct db_data data = { 0 };
	struct op_error err = { .text = "usage: make_session stacks|wide|counted DIR COUNT" };
	OP_CLEANUP(db_dir_close_at)
	struct db_dir *dir = argc == 4 ? db_dir_open(argv[2], &err) : NULL;
	struct db_writer *writer =
		dir ? db_writer_open(dir, DB_CURRENT, (struct db_writer_options){ 0 }, &err) : NULL;

	db_data_add_event(&data, &(struct op_event){ "TIMER", .count = 1000000, .kernel = true,
						     .user = true, .type = 1 });
	if (writer && !strcmp(argv[1], "counted"))
		make_counted(&data);
	else if (writer)
		(strcmp(argv[1], "wide") ? make_stacks : make_wide)(&data, (uint32_t)atol(argv[3]));

	bool written =
		writer && db_writer_append(writer, &data, &err) && db_writer_fold(writer, &err);

	db_writer_close(writer);
	if (!written)
		fprintf(stderr, "%s\n", err.text);
	return !written;
}
