/* Replayed records: a sample is charged to what was mapped at its own time. */
#include <inttypes.h>
#include <malloc.h>

#include "daemon/count/counter.h"
#include "daemon/source/proc_scan.h"
#include "tests/unit/unit.h"

/* Above any real process ID, so that /proc has nothing to add. */
#define PARENT 5000001
#define CHILD 5000002

struct replay {
	struct counter_config config;
	struct counter counter;
};

static void replay_init(struct replay *replay)
{
	replay->config = (struct counter_config){ .separation.library = true };
	counter_init(&replay->counter, &replay->config, NULL);
}

static void replay_free(struct replay *replay)
{
	counter_free(&replay->counter);
}

static void tell(struct replay *replay, enum change_kind kind, uint64_t time, uint32_t tgid)
{
	replay->counter.sink.change(&replay->counter, &(struct change){ kind, time, tgid, tgid,
									"name", PARENT, PARENT });
}

static void map(struct replay *replay, uint64_t time, uint32_t tgid, const char *path,
		uint64_t start, uint64_t length)
{
	replay->counter.sink.change(
		&replay->counter,
		&(struct change){ CHANGE_MAP, time, tgid, tgid, path, .start = start,
				  .length = length, .file_off = 0x100,
				  .build_id = op_image_id_from(path, strlen(path)) });
}

/* `expected` is "APPLICATION IMAGE+OFFSET", or "" for a lost sample. */
static void expect(struct replay *replay, uint64_t time, uint32_t tgid, uint64_t pc,
		   const char *expected)
{
	OP_CLEANUP(db_data_free) struct db_data flush = { 0 };
	char found[100] = "";

	replay->counter.sink.sample(&replay->counter, &(struct sample){ time, pc, tgid, tgid });
	tally_take(&replay->counter.tally, &(op_events){ 0 }, &flush);
	vec_each(image, &flush.images) {
		vec_each(count, &image->counts)
			snprintf(
				found, sizeof(found), "%s %s+%" PRIx64,
				flush.images.items[flush.contexts.items[count->context].application]
					.key.name,
				image->key.name, count->offset);
	}
	assert_string_equal(found, expected);
}

static void a_replaced_library_keeps_its_earlier_samples(UNUSED_STATE)
{
	OP_CLEANUP(replay_free) struct replay replay;

	replay_init(&replay);
	map(&replay, 1, PARENT, "/app", 0x1000, 0x1000);
	map(&replay, 10, PARENT, "/old", 0x5000, 0x3000);
	map(&replay, 20, PARENT, "/new", 0x6000, 0x1000);
	expect(&replay, 15, PARENT, 0x6008, "/app /old+1108");
	expect(&replay, 25, PARENT, 0x6008, "/app /new+108");
	expect(&replay, 25, PARENT, 0x7008, "/app /old+2108");
	expect(&replay, 5, PARENT, 0x6008, "");
	assert_int_equal(replay.counter.lost[DB_LOST_NO_MAPPING], 1);
}

static void fork_copies_mappings_and_exec_drops_them(UNUSED_STATE)
{
	OP_CLEANUP(replay_free) struct replay replay;

	replay_init(&replay);
	map(&replay, 1, PARENT, "/sh", 0x1000, 0x2000);
	tell(&replay, CHANGE_FORK, 10, CHILD);
	tell(&replay, CHANGE_EXEC, 20, CHILD);
	map(&replay, 21, CHILD, "/ls", 0x1000, 0x1000);
	tell(&replay, CHANGE_EXIT, 30, CHILD);
	expect(&replay, 15, CHILD, 0x1000, "/sh /sh+100");
	expect(&replay, 25, CHILD, 0x1000, "/ls /ls+100");
	expect(&replay, 25, CHILD, 0x2000, "");
	expect(&replay, 25, PARENT, 0x1000, "/sh /sh+100");
}

static void processes_that_have_gone_are_forgotten(UNUSED_STATE)
{
	OP_CLEANUP(replay_free) struct replay replay;

	replay_init(&replay);
	map(&replay, 1, PARENT, "/sh", 0x1000, 0x2000);
	for (uint32_t i = 0; i < 1000; i++) {
		tell(&replay, CHANGE_FORK, 10, CHILD + i);
		tell(&replay, CHANGE_EXIT, 20, CHILD + i);
	}
	processes_forget(replay.counter.processes, 30);
	assert_int_equal(processes_count(replay.counter.processes), 1);
}

static void live_and_die(struct replay *replay, uint32_t number)
{
	OP_AUTO_FREE char *path = op_format("/gone/%u", number);
	OP_CLEANUP(db_data_free) struct db_data flush = { 0 };
	uint64_t time = 10 * (uint64_t)number;
	uint32_t tgid = CHILD + number;

	tell(replay, CHANGE_FORK, time, tgid);
	tell(replay, CHANGE_EXEC, time + 1, tgid);
	map(replay, time + 2, tgid, path, 0x1000, 0x1000);
	map(replay, time + 2, tgid, "//anon", 0x5000, 0x1000);
	for (uint64_t pc = 0x1000; pc <= 0x5000; pc += 0x4000)
		replay->counter.sink.sample(&replay->counter,
					    &(struct sample){ time + 3, pc, tgid, tgid });
	tell(replay, CHANGE_EXIT, time + 4, tgid);
	if (number % 100)
		return;
	processes_forget(replay->counter.processes, time + 5);
	jits_catch_up(&replay->counter.jits, replay->counter.processes, false,
		      &replay->counter.tally.flush);
	tally_take(&replay->counter.tally, &(op_events){ 0 }, &flush);
}

static void memory_and_descriptors_stay_flat_over_100000_processes(UNUSED_STATE)
{
	OP_CLEANUP(replay_free) struct replay replay;
	size_t most_early = 0;
	int first_free = dup(0);

	close(first_free);
	replay_init(&replay);
	for (uint32_t number = 1; number <= 100000; number++) {
		live_and_die(&replay, number);
		if (number <= 10000 && number % 100 == 99)
			most_early = OP_MAX(most_early, mallinfo2().uordblks);
	}
	assert_int_equal(replay.counter.samples[0], 200000);
	assert_in_range(mallinfo2().uordblks, 0, most_early + most_early / 10);
	assert_int_equal(dup(0), first_free);
}

static void a_maps_line_may_hold_any_name(UNUSED_STATE)
{
	char code[] = "1000-3000 r-xp 00002000 08:01 77     /a b\\012c",
	     data[] = "1000-3000 rw-p 00000000 00:00 0 ";
	struct change change = { 0 };

	assert_true(proc_parse_map(code, &change));
	assert_string_equal(change.name, "/a b\nc");
	assert_int_equal(change.length, 0x2000);
	assert_false(proc_parse_map(data, &change));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_replaced_library_keeps_its_earlier_samples),
		cmocka_unit_test(fork_copies_mappings_and_exec_drops_them),
		cmocka_unit_test(processes_that_have_gone_are_forgotten),
		cmocka_unit_test(memory_and_descriptors_stay_flat_over_100000_processes),
		cmocka_unit_test(a_maps_line_may_hold_any_name),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
