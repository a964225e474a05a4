#include "libdb/classic/path.h"

#define DELETED " (deleted)"

/* "TGID.0xSTART.0xEND" */
static bool parse_region(char *text, struct db_image_key *key)
{
	const char *tgid = strsep(&text, "."), *start = strsep(&text, ".");
	uint64_t number;

	if (!text || !op_parse_u64(tgid, 10, &number) || !op_parse_u64(start, 16, &key->start) ||
	    !op_parse_u64(text, 16, &key->end))
		return false;
	key->tgid = (uint32_t)number;
	return true;
}

static bool parse_image(char *text, struct db_image_key *key)
{
	char *region = strstr(text, "}/");

	*key = (struct db_image_key){ .kind = DB_IMAGE_FILE };
	if (op_skip_prefix(text, "{root}/") || op_skip_prefix(text, "{kern}/")) {
		if (op_has_suffix(text, DELETED))
			text[strlen(text) - strlen(DELETED)] = '\0';
		key->name = text + strlen("{root}");
		return true;
	}
	if (!op_skip_prefix(text, "{anon") || !region)
		return false;
	*region = '\0';
	key->kind = DB_IMAGE_ANON;
	key->name = op_skip_prefix(text, "{anon:") ?: "anon";
	return parse_region(region + 2, key);
}

static bool parse_id(const char *text, uint32_t *id)
{
	uint64_t number = DB_ALL;
	bool parsed = !strcmp(text, "all") || op_parse_u64(text, 10, &number);

	*id = (uint32_t)number;
	return parsed;
}

/* "EVENT.COUNT.MASK.TGID.TID.CPU" */
static bool parse_name(char *text, struct db_classic_path *path)
{
	const char *fields[6];

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		fields[i] = strsep(&text, ".");
		if (!fields[i])
			return false;
	}
	path->event = fields[0];
	return !text && op_parse_u64(fields[1], 10, &path->count) &&
	       op_parse_u64(fields[2], 10, &path->unit_mask) && parse_id(fields[3], &path->tgid) &&
	       parse_id(fields[4], &path->tid) && parse_id(fields[5], &path->cpu);
}

/* Ends `text` at the marker, and returns what follows it; or NULL. */
static char *cut_at(char *text, const char *marker)
{
	char *found = strstr(text, marker);

	if (!found)
		return NULL;
	*found = '\0';
	return found + strlen(marker);
}

bool db_classic_path_parse(char *text, struct db_classic_path *path)
{
	char *image = cut_at(text, "/{dep}/"), *name = image ? strrchr(image, '/') : NULL;

	*path = (struct db_classic_path){ 0 };
	if (!name)
		return false;
	*name = '\0';

	char *callee = cut_at(image, "/{cg}/");

	return parse_name(name + 1, path) && parse_image(text, &path->application) &&
	       parse_image(image, &path->image) && (!callee || parse_image(callee, &path->callee));
}
