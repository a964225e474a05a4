#include "daemon/space/code.h"

struct code *code_new(const struct db_image_key *key)
{
	struct code *code = XNEW(struct code);

	*code = (struct code){ .key = *key, .references = 1 };
	code->key.name = xstrdup(key->name);
	return code;
}

void code_release(struct code *code)
{
	if (!code || --code->references)
		return;
	name_table_free(&code->names);
	free((char *)code->key.name);
	free(code);
}
