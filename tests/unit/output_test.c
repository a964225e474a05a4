/* Names and percentages, as reports print them. */
#include "libpp/symbolize/demangle.h"
#include "libpp/text/brief.h"
#include "libpp/text/output.h"
#include "tests/unit/unit.h"

static void a_plt_stub_is_demangled(UNUSED_STATE)
{
	OP_AUTO_FREE char *name = pp_demangle("_ZdlPv@plt", PP_DEMANGLE_NORMAL);

	assert_string_equal(name, "operator delete(void*)@plt");
}

static void a_brief_name_keeps_what_tells_functions_apart(UNUSED_STATE)
{
	static const char *const names[][2] = {
		{ "Node<pair<a, b> >* Tree<a, b<c> >::copy<false>(Node*) const",
		  "Tree<…>::copy<…>(…) const" },
		{ "void (anonymous namespace)::f<int>(long)", "(anonymous namespace)::f<int>(…)" },
		{ "main::{lambda(int)#1}::operator()(long) const",
		  "main::{lambda(int)#1}::operator()(…) const" },
		{ "Out& operator<< <char>(Out&, char)", "operator<< <…>(…)" },
		{ "Iter<long>::operator->() const", "Iter<…>::operator->() const" },
		{ "operator new(unsigned long)", "operator new(…)" },
		{ "Set<&Key::operator<, ((1)>(2))>::has(Key*)", "Set<…>::has(…)" },
		{ "my_operator<long>::run()", "my_operator<…>::run()" },
		{ "<Vec<String> as Drop>::drop", "<Vec<…> as Drop>::drop" },
		{ "main.(*Server).run", "main.(*Server).run" },
		{ "cut<short(", "cut<short(" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		OP_AUTO_FREE char *brief = pp_brief_name(names[i][0]);

		assert_string_equal(brief, names[i][1]);
	}
}

static void percentages_take_seven_columns(UNUSED_STATE)
{
	assert_string_equal(pp_percent_text(0).text, "      0");
	assert_string_equal(pp_percent_text(0.00095).text, "9.5e-04");
	assert_string_equal(pp_percent_text(5.50861).text, " 5.5086");
	assert_string_equal(pp_percent_text(99.99999).text, "100.000");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_plt_stub_is_demangled),
		cmocka_unit_test(a_brief_name_keeps_what_tells_functions_apart),
		cmocka_unit_test(percentages_take_seven_columns),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
