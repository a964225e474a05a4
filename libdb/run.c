#include "libdb/run.h"

#include <inttypes.h>

static const struct {
	bool is_samples;
	const char *text;
} losses[DB_LOSS_COUNT] = {
	[DB_LOST_RING_FULL] = { true, "the kernel's buffer was full; sample at a lower rate" },
	[DB_LOST_NO_MAPPING] = { true, "their addresses were in no known mapping" },
	[DB_LOST_BAD_RECORD] = { true, "their records were malformed or from a virtual machine" },
	[DB_LOST_MAP_RECORDS] = { false, "records of new processes and mappings were lost; code "
					 "that was mapped then may be unnamed" },
	[DB_LOST_THROTTLED] = { false, "times the kernel throttled sampling, so the counts are too "
				       "low; sample at a lower rate" },
	[DB_LOST_CPU_GAPS] = { false, "times CPU hotplug left a gap in the sampling" },
};

void db_run_copy(struct db_run *copy, const struct db_run *run)
{
	*copy = *run;
	copy->host = xstrdup(run->host ?: "");
	copy->kernel = xstrdup(run->kernel ?: "");
	copy->machine = xstrdup(run->machine ?: "");
	copy->cpu_model = xstrdup(run->cpu_model ?: "");
	copy->source = xstrdup(run->source ?: "");
	copy->command = xstrdup(run->command ?: "");
	memset(&copy->sharings, 0, sizeof(copy->sharings));
	vec_each(sharing, &run->sharings)
		vec_push(&copy->sharings, *sharing);
	copy->notes = (op_strings){ 0 };
	vec_each(note, &run->notes)
		vec_push(&copy->notes, xstrdup(*note));
}

void db_run_free(struct db_run *run)
{
	free(run->host);
	free(run->kernel);
	free(run->machine);
	free(run->cpu_model);
	free(run->source);
	free(run->command);
	op_strings_free(&run->notes);
	vec_free(&run->sharings);
	*run = (struct db_run){ 0 };
}

uint64_t db_run_lost_samples(const struct db_run *run)
{
	uint64_t total = 0;

	for (size_t i = 0; i < DB_LOSS_COUNT; i++)
		total += losses[i].is_samples ? run->lost[i] : 0;
	return total;
}

void db_run_describe_losses(const struct db_run *run, op_strings *sentences)
{
	double taken = (double)run->samples + (double)db_run_lost_samples(run);

	for (size_t i = 0; i < DB_LOSS_COUNT; i++) {
		uint64_t lost = run->lost[i];

		if (lost && losses[i].is_samples)
			vec_push(sentences, op_format("%" PRIu64 " sample%s (%.2f%%) lost: %s",
						      lost, op_plural(lost),
						      100 * (double)lost / taken, losses[i].text));
		else if (lost)
			vec_push(sentences, op_format("%" PRIu64 " %s", lost, losses[i].text));
	}
}

double db_run_complete_percent(const struct db_run *run)
{
	return run->stacks ? (double)(uint64_t)(1000 * (double)run->complete_stacks /
						(double)run->stacks) /
				     10
			   : 0;
}

static struct db_sharing *sharing_for(struct db_run *run, const struct db_sharing *wanted)
{
	vec_each(sharing, &run->sharings) {
		if (!strcmp(sharing->name, wanted->name) && sharing->count == wanted->count &&
		    sharing->unit_mask == wanted->unit_mask)
			return sharing;
	}

	struct db_sharing *added = vec_push(&run->sharings, *wanted);

	added->missed_ppm = 0;
	return added;
}

void db_run_add(struct db_run *sum, const struct db_run *part)
{
	double weight = (double)part->duration_ns /
			OP_MAX((double)sum->duration_ns + (double)part->duration_ns, 1);

	vec_each(sharing, &sum->sharings)
		sharing->missed_ppm = (uint64_t)((double)sharing->missed_ppm * (1 - weight));
	vec_each(sharing, &part->sharings)
		sharing_for(sum, sharing)->missed_ppm +=
			(uint64_t)((double)sharing->missed_ppm * weight);
	vec_each(note, &part->notes) {
		if (!op_strings_contain(&sum->notes, *note))
			vec_push(&sum->notes, xstrdup(*note));
	}
	sum->covered = op_span_union(sum->covered, part->covered);
	sum->duration_ns += part->duration_ns;
	sum->samples += part->samples;
	sum->stacks += part->stacks;
	sum->complete_stacks += part->complete_stacks;
	for (size_t i = 0; i < DB_LOSS_COUNT; i++)
		sum->lost[i] += part->lost[i];
}
