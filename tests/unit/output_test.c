/* Names and percentages, as reports print them. */
#include "libpp/symbolize/demangle.h"
#include "libpp/text/output.h"
#include "tests/unit/unit.h"

static void a_plt_stub_is_demangled(UNUSED_STATE)
{
	OP_AUTO_FREE char *name = pp_demangle("_ZdlPv@plt", PP_DEMANGLE_NORMAL);

	assert_string_equal(name, "operator delete(void*)@plt");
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
		cmocka_unit_test(percentages_take_seven_columns),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
