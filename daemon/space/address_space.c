#include "daemon/space/address_space.h"

struct address_space *address_space_new(uint64_t born, const struct address_space *parent,
					struct address_space *older)
{
	struct address_space *space = XNEW(struct address_space);

	*space = (struct address_space){ .born = born, .older = older };
	if (!parent)
		return space;
	space->application = code_hold(parent->application);
	vec_reserve(&space->live, parent->live.count);
	vec_each(mapping, &parent->live)
		code_hold(vec_push(&space->live, *mapping)->code);
	return space;
}

void address_space_free(struct address_space *space)
{
	for (struct address_space *older; space; space = older) {
		older = space->older;
		vec_each(mapping, &space->live)
			code_release(mapping->code);
		vec_each(mapping, &space->retired)
			code_release(mapping->code);
		code_release(space->application);
		vec_free(&space->live);
		vec_free(&space->retired);
		free(space);
	}
}

static struct mapping part_of(struct mapping mapping, uint64_t start, uint64_t end)
{
	mapping.offset += start - mapping.start;
	mapping.start = start;
	mapping.end = end;
	return mapping;
}

static size_t first_ending_after(const struct address_space *space, uint64_t address)
{
	return vec_upper_bound(&space->live, end, address);
}

/* Puts `count` mappings in the place of the live ones from `first` up to `last`. */
static void splice(struct address_space *space, size_t first, size_t last,
		   const struct mapping *mappings, size_t count)
{
	vec_reserve(&space->live, count);

	struct mapping *live = space->live.items;

	memmove(live + first + count, live + last, (space->live.count - last) * sizeof(*live));
	for (size_t i = 0; i < count; i++) {
		live[first + i] = mappings[i];
		code_hold(mappings[i].code);
	}
	space->live.count = space->live.count + count - (last - first);
}

void address_space_map(struct address_space *space, struct mapping mapping)
{
	const struct mapping *live = space->live.items;
	size_t first = first_ending_after(space, mapping.start), last = first, count = 0;
	struct mapping pieces[3];

	/* A retired mapping keeps the reference that it had while it lived. */
	for (; last < space->live.count && live[last].start < mapping.end; last++)
		vec_push(&space->retired, live[last])->died = mapping.born;
	if (first < last && live[first].start < mapping.start)
		pieces[count++] = part_of(live[first], live[first].start, mapping.start);
	pieces[count++] = mapping;
	if (first < last && live[last - 1].end > mapping.end)
		pieces[count++] = part_of(live[last - 1], mapping.end, live[last - 1].end);
	splice(space, first, last, pieces, count);
}

void address_space_fill_gaps(struct address_space *space, struct mapping mapping)
{
	for (uint64_t address = mapping.start; address < mapping.end;) {
		size_t at = first_ending_after(space, address);
		uint64_t next_start =
			at < space->live.count ? space->live.items[at].start : UINT64_MAX;

		if (next_start > address) {
			struct mapping gap =
				part_of(mapping, address, OP_MIN(next_start, mapping.end));

			splice(space, at, at, &gap, 1);
		}
		address = space->live.items[at].end;
	}
}

struct address_space *address_space_at(struct address_space *newest, uint64_t time)
{
	while (newest->older && newest->born > time)
		newest = newest->older;
	return newest;
}

static bool covers(const struct mapping *mapping, uint64_t address, uint64_t time)
{
	return mapping->start <= address && address < mapping->end && mapping->born <= time;
}

const struct mapping *address_space_find(const struct address_space *space, uint64_t address,
					 uint64_t time)
{
	size_t at = first_ending_after(space, address);

	if (at < space->live.count && covers(&space->live.items[at], address, time))
		return &space->live.items[at];
	vec_each(mapping, &space->retired) {
		if (covers(mapping, address, time) && time < mapping->died)
			return mapping;
	}
	return NULL;
}

void address_space_forget(struct address_space *newest, uint64_t time)
{
	struct address_space *space = address_space_at(newest, time);
	size_t kept = 0;

	address_space_free(space->older);
	space->older = NULL;
	vec_each(mapping, &space->retired) {
		if (mapping->died > time)
			space->retired.items[kept++] = *mapping;
		else
			code_release(mapping->code);
	}
	space->retired.count = kept;
}
