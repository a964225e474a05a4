AM_CPPFLAGS = -include config.h -I$(top_srcdir) -Wa,-I.,-I$(top_srcdir)
AM_CFLAGS = -std=gnu11 -pthread -Wall -Wextra -Wno-missing-field-initializers
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

if WERROR
AM_CFLAGS += -Werror -Wshadow -Wconversion -Wformat=2 -Wmissing-prototypes -Wstrict-prototypes \
	-Wundef -Wvla -Wwrite-strings
endif
if SANITIZERS
AM_CFLAGS += -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
endif
if COVERAGE
AM_CFLAGS += --coverage -fprofile-update=atomic
endif

# Each library comes with those below it.
OP_LIBS = libop.a $(STATIC_LIBC) $(PFM_LIBS) -liberty -lm
SESSION_LIBS = libdb.a $(OP_LIBS) -lzstd -lz
DB_LIBS = libdb.a libimage.a $(OP_LIBS) -ldw -lelf $(LZMA_LIBS) $(STATIC_DW_LIBS) -lzstd -lz
COLLECTOR_LIBS = libcollector.a $(DB_LIBS)
PP_LIBS = libpp.a $(DB_LIBS) $(BFD_LIBS)
CLI_LIBS = libcli.a -lpopt

noinst_LIBRARIES = libop.a libcli.a libdb.a libimage.a libcollector.a libcommand.a
bin_PROGRAMS = ocount opcontrol operf ophelp oprofiled
if REPORTS
noinst_LIBRARIES += libpp.a libreporting.a
bin_PROGRAMS += opannotate oparchive opgprof opimport opreport opstack
endif
bin_SCRIPTS =
CLEANFILES =
EXTRA_DIST = .clang-format .clang-tidy CONTRIBUTING.md autogen.sh bench debian examples scripts

libop_a_SOURCES = \
	libop/base/clock.h \
	libop/base/error.c libop/base/error.h \
	libop/base/escape.c libop/base/escape.h \
	libop/base/file.c libop/base/file.h \
	libop/base/image_id.h \
	libop/base/index.c libop/base/index.h \
	libop/base/memory.h \
	libop/base/pool.c libop/base/pool.h \
	libop/base/process.c libop/base/process.h \
	libop/base/static_libc.c \
	libop/base/text.c libop/base/text.h \
	libop/base/times.c libop/base/times.h \
	libop/base/vec.h \
	libop/cgroup.c libop/cgroup.h \
	libop/cpu.c libop/cpu.h \
	libop/events/access.c libop/events/access.h \
	libop/events/event.h \
	libop/events/generic.c libop/events/generic.h \
	libop/events/hybrid.c libop/events/hybrid.h \
	libop/events/libpfm.c libop/events/libpfm.h \
	libop/events/lookup.c libop/events/lookup.h \
	libop/events/machine.c libop/events/machine.h \
	libop/events/metrics.c libop/events/metrics.h \
	libop/events/native.c libop/events/native.h \
	libop/events/preset.c libop/events/preset.h \
	libop/events/resolve.c libop/events/resolve.h \
	libop/events/spec.c libop/events/spec.h \
	libop/events/suggest.c libop/events/suggest.h \
	libop/events/sysfs.c libop/events/sysfs.h \
	libop/events/table.c libop/events/table.h \
	libop/oprofilefs.c libop/oprofilefs.h \
	libop/settings/daemonrc.c libop/settings/daemonrc.h \
	libop/settings/paths.h \
	libop/settings/recording.c libop/settings/recording.h \
	libop/settings/timeline.c libop/settings/timeline.h

libcli_a_SOURCES = \
	libcli/cli.c libcli/cli.h

libdb_a_SOURCES = \
	libdb/classic/cpu_types.c libdb/classic/cpu_types.h \
	libdb/classic/file.c libdb/classic/file.h \
	libdb/classic/path.c libdb/classic/path.h \
	libdb/classic/session.c libdb/classic/session.h \
	libdb/data.c libdb/data.h \
	libdb/format/block.c libdb/format/block.h \
	libdb/format/codec.h \
	libdb/format/decode.c \
	libdb/format/encode.c \
	libdb/format/wire.h \
	libdb/run.c libdb/run.h \
	libdb/session/abi.c libdb/session/abi.h \
	libdb/session/directory.c libdb/session/directory.h \
	libdb/session/fold.c libdb/session/fold.h \
	libdb/session/manifest.c libdb/session/manifest.h \
	libdb/session/reader.c libdb/session/reader.h \
	libdb/session/store.c libdb/session/store.h \
	libdb/session/tail.c libdb/session/tail.h \
	libdb/session/tree.c libdb/session/tree.h \
	libdb/session/writer.c libdb/session/writer.h \
	libdb/stacks.c libdb/stacks.h \
	libdb/timeline/query.c libdb/timeline/query.h \
	libdb/timeline/retention.c libdb/timeline/retention.h \
	libdb/timeline/slices.c libdb/timeline/slices.h

libimage_a_SOURCES = \
	libimage/cfi.c libimage/cfi.h \
	libimage/code_marks.c libimage/code_marks.h \
	libimage/debug_file.c libimage/debug_file.h \
	libimage/dwarf.c libimage/dwarf.h \
	libimage/elf_file.c libimage/elf_file.h \
	libimage/functions.c libimage/functions.h \
	libimage/go_table.c libimage/go_table.h \
	libimage/packed.c libimage/packed.h \
	libimage/segments.c libimage/segments.h \
	libimage/vmlinux.c libimage/vmlinux.h

libcollector_a_SOURCES = \
	daemon/arch/arch.h \
	daemon/arch/arm64.c \
	daemon/arch/frame.h \
	daemon/arch/x86_64.c \
	daemon/collector.c daemon/collector.h \
	daemon/control/channel.c daemon/control/channel.h \
	daemon/control/lock.c daemon/control/lock.h \
	daemon/control/shared_options.c daemon/control/shared_options.h \
	daemon/control/verbose.h \
	daemon/count/counter.c daemon/count/counter.h \
	daemon/count/recorder.c daemon/count/recorder.h \
	daemon/count/sharing.c daemon/count/sharing.h \
	daemon/count/slicer.c daemon/count/slicer.h \
	daemon/count/tally.c daemon/count/tally.h \
	daemon/jit/file.c daemon/jit/file.h \
	daemon/jit/jits.c daemon/jit/jits.h \
	daemon/jit/map.c daemon/jit/map.h \
	daemon/kernel/bpf.c daemon/kernel/bpf.h \
	daemon/kernel/kallsyms.c daemon/kernel/kallsyms.h \
	daemon/kernel/kernel_map.c daemon/kernel/kernel_map.h \
	daemon/kernel/modules.c daemon/kernel/modules.h \
	daemon/kernel/name_cache.c daemon/kernel/name_cache.h \
	daemon/source/choice.c daemon/source/choice.h \
	daemon/source/cpu_watch.c daemon/source/cpu_watch.h \
	daemon/source/driver_ring.c daemon/source/driver_ring.h \
	daemon/source/driver_setup.c daemon/source/driver_setup.h \
	daemon/source/driver_source.c daemon/source/driver_source.h \
	daemon/source/perf_parse.c daemon/source/perf_parse.h \
	daemon/source/perf_ring.c daemon/source/perf_ring.h \
	daemon/source/perf_rings.c daemon/source/perf_rings.h \
	daemon/source/perf_set.c daemon/source/perf_set.h \
	daemon/source/perf_source.c daemon/source/perf_source.h \
	daemon/source/proc_scan.c daemon/source/proc_scan.h \
	daemon/source/ptrace_source.c daemon/source/ptrace_source.h \
	daemon/source/ptrace_threads.c daemon/source/ptrace_threads.h \
	daemon/source/record.h \
	daemon/source/sideband.c daemon/source/sideband.h \
	daemon/source/source.c daemon/source/source.h \
	daemon/source/tracee.c daemon/source/tracee.h \
	daemon/space/address_space.c daemon/space/address_space.h \
	daemon/space/catalog.c daemon/space/catalog.h \
	daemon/space/code.c daemon/space/code.h \
	daemon/space/mapped_file.c daemon/space/mapped_file.h \
	daemon/space/name_table.c daemon/space/name_table.h \
	daemon/space/processes.c daemon/space/processes.h \
	daemon/space/vdso.c daemon/space/vdso.h \
	daemon/unwind/expression.c daemon/unwind/expression.h \
	daemon/unwind/rules.c daemon/unwind/rules.h \
	daemon/unwind/step.c daemon/unwind/step.h \
	daemon/unwind/unwinder.c daemon/unwind/unwinder.h

libpp_a_SOURCES = \
	libpp/export/archive.c libpp/export/archive.h \
	libpp/export/callgrind.c libpp/export/callgrind.h \
	libpp/export/folded.c libpp/export/folded.h \
	libpp/export/gmon.c libpp/export/gmon.h \
	libpp/export/pprof.c libpp/export/pprof.h \
	libpp/export/records.c libpp/export/records.h \
	libpp/export/report_records.c libpp/export/report_records.h \
	libpp/export/svg.c libpp/export/svg.h \
	libpp/export/xml.c libpp/export/xml.h \
	libpp/export/xml_setup.c libpp/export/xml_setup.h \
	libpp/export/xml_tables.c libpp/export/xml_tables.h \
	libpp/html/page.c libpp/html/page.h \
	libpp/html/sources.c libpp/html/sources.h \
	libpp/html/times.c libpp/html/times.h \
	libpp/model/advice.c libpp/model/advice.h \
	libpp/model/call_graph.c libpp/model/call_graph.h \
	libpp/model/comparison.c libpp/model/comparison.h \
	libpp/model/difference.c libpp/model/difference.h \
	libpp/model/lasting.c libpp/model/lasting.h \
	libpp/model/metrics.c libpp/model/metrics.h \
	libpp/model/naming.h \
	libpp/model/noise.c libpp/model/noise.h \
	libpp/model/order.c libpp/model/order.h \
	libpp/model/places.c libpp/model/places.h \
	libpp/model/profile.c libpp/model/profile.h \
	libpp/model/renaming.c libpp/model/renaming.h \
	libpp/model/slices.c libpp/model/slices.h \
	libpp/model/sources.c libpp/model/sources.h \
	libpp/model/stacks.c libpp/model/stacks.h \
	libpp/model/summary.c libpp/model/summary.h \
	libpp/model/symbols.c libpp/model/symbols.h \
	libpp/model/timeline.c libpp/model/timeline.h \
	libpp/model/tree.c libpp/model/tree.h \
	libpp/select/columns.c libpp/select/columns.h \
	libpp/select/explain.c libpp/select/explain.h \
	libpp/select/image_pattern.c libpp/select/image_pattern.h \
	libpp/select/locator.c libpp/select/locator.h \
	libpp/select/selection.c libpp/select/selection.h \
	libpp/select/spec.c libpp/select/spec.h \
	libpp/symbolize/code_file.c libpp/symbolize/code_file.h \
	libpp/symbolize/debuginfod.c libpp/symbolize/debuginfod.h \
	libpp/symbolize/demangle.c libpp/symbolize/demangle.h \
	libpp/symbolize/finder.c libpp/symbolize/finder.h \
	libpp/symbolize/inlines.c libpp/symbolize/inlines.h \
	libpp/symbolize/lines.c libpp/symbolize/lines.h \
	libpp/symbolize/machine_code.c libpp/symbolize/machine_code.h \
	libpp/symbolize/module_file.c libpp/symbolize/module_file.h \
	libpp/symbolize/objdump.c libpp/symbolize/objdump.h \
	libpp/symbolize/source_file.c libpp/symbolize/source_file.h \
	libpp/symbolize/symbol_table.c libpp/symbolize/symbol_table.h \
	libpp/symbolize/symbolizer.c libpp/symbolize/symbolizer.h \
	libpp/symbolize/units.c libpp/symbolize/units.h \
	libpp/text/annotation.c libpp/text/annotation.h \
	libpp/text/assembly.c libpp/text/assembly.h \
	libpp/text/brief.c libpp/text/brief.h \
	libpp/text/comparison_text.c libpp/text/comparison_text.h \
	libpp/text/metrics_text.c libpp/text/metrics_text.h \
	libpp/text/output.c libpp/text/output.h \
	libpp/text/preamble.c libpp/text/preamble.h \
	libpp/text/report.h \
	libpp/text/slice_text.c \
	libpp/text/spread.c libpp/text/spread.h \
	libpp/text/summary_text.c \
	libpp/text/symbol_text.c \
	libpp/text/table.c libpp/text/table.h \
	libpp/text/timeline_text.c libpp/text/timeline_text.h \
	libpp/text/tree_text.c libpp/text/tree_text.h

# The assembler embeds these.
page_assets = libpp/html/page.html libpp/html/page.css libpp/html/model.js libpp/html/flame.js \
	libpp/html/panels.js libpp/html/strip.js libpp/html/main.js
EXTRA_DIST += $(page_assets)
libpp/html/page.$(OBJEXT): $(page_assets)

libreporting_a_SOURCES = pp/common.c pp/common.h pp/operands.c pp/operands.h
REPORTING_LIBS = libreporting.a $(CLI_LIBS) $(PP_LIBS)

opannotate_SOURCES = pp/opannotate/listing.c pp/opannotate/listing.h pp/opannotate/main.c
opannotate_LDADD = $(REPORTING_LIBS)

oparchive_SOURCES = pp/oparchive.c
oparchive_LDADD = $(REPORTING_LIBS)

opgprof_SOURCES = pp/opgprof.c
opgprof_LDADD = $(REPORTING_LIBS)

opimport_SOURCES = pp/opimport.c
opimport_LDADD = $(REPORTING_LIBS)

opreport_SOURCES = pp/opreport/live.c pp/opreport/live.h pp/opreport/main.c \
	 pp/opreport/options.c pp/opreport/options.h pp/opreport/request.h \
	 pp/opreport/combination.c pp/opreport/combination.h
opreport_LDADD = $(REPORTING_LIBS)

opstack_SOURCES = pp/opstack.c
opstack_LDADD = $(REPORTING_LIBS)

completiondir = $(datadir)/bash-completion/completions
completed = $(bin_PROGRAMS) $(bin_SCRIPTS)
EXTRA_DIST += utils/completion.bash

# bash looks for a file by the command's name.
install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(completiondir)"
	$(INSTALL_DATA) $(srcdir)/utils/completion.bash "$(DESTDIR)$(completiondir)/oprofile"
	for name in $(completed); do ln -sf oprofile "$(DESTDIR)$(completiondir)/$${name##*/}" || exit; done

uninstall-local:
	for name in oprofile $(completed); do rm -f "$(DESTDIR)$(completiondir)/$${name##*/}"; done

if REPORTS
install-exec-hook:
	ln -sf opimport$(EXEEXT) "$(DESTDIR)$(bindir)/op_import$(EXEEXT)"
	$(MKDIR_P) "$(DESTDIR)$(mandir)/man1"
	ln -sf opimport.1 "$(DESTDIR)$(mandir)/man1/op_import.1"
endif

# A directory stays if somebody has added to it.
uninstall-hook:
if REPORTS
	rm -f "$(DESTDIR)$(bindir)/op_import$(EXEEXT)" "$(DESTDIR)$(mandir)/man1/op_import.1"
endif
	rmdir "$(DESTDIR)$(eventfilesdir)" "$(DESTDIR)$(pkgdatadir)" "$(DESTDIR)$(docdir)" 2>/dev/null || true

libcommand_a_SOURCES = utils/command.c utils/command.h

ocount_SOURCES = \
	utils/ocount/counters.c utils/ocount/counters.h \
	utils/ocount/main.c \
	utils/ocount/options.c utils/ocount/options.h \
	utils/ocount/output.c utils/ocount/output.h
ocount_LDADD = libcommand.a $(CLI_LIBS) $(COLLECTOR_LIBS)

operf_SOURCES = \
	utils/operf/main.c \
	utils/operf/options.c utils/operf/options.h \
	utils/operf/summary.c utils/operf/summary.h
operf_LDADD = libcommand.a $(CLI_LIBS) $(COLLECTOR_LIBS)

opcontrol_SOURCES = \
	utils/opcontrol/daemon.c utils/opcontrol/daemon.h \
	utils/opcontrol/driver.c utils/opcontrol/driver.h \
	utils/opcontrol/main.c \
	utils/opcontrol/options.c utils/opcontrol/options.h \
	utils/opcontrol/sessions.c utils/opcontrol/sessions.h \
	utils/opcontrol/settings.c utils/opcontrol/settings.h \
	utils/opcontrol/state.c utils/opcontrol/state.h
opcontrol_LDADD = $(CLI_LIBS) $(COLLECTOR_LIBS)

oprofiled_SOURCES = \
	daemon/oprofiled/log.c daemon/oprofiled/log.h \
	daemon/oprofiled/main.c \
	daemon/oprofiled/options.c daemon/oprofiled/options.h \
	daemon/oprofiled/server.c daemon/oprofiled/server.h
oprofiled_LDADD = $(CLI_LIBS) $(COLLECTOR_LIBS)

ophelp_SOURCES = \
	utils/ophelp/catalogue.c utils/ophelp/catalogue.h \
	utils/ophelp/doctor.c utils/ophelp/doctor.h \
	utils/ophelp/listing.c utils/ophelp/listing.h \
	utils/ophelp/main.c
ophelp_LDADD = $(CLI_LIBS) $(COLLECTOR_LIBS)

fill_in = $(SED) -e 's|[@]sessiondir@|$(sessiondir)|g' -e 's|[@]settingsdir@|$(settingsdir)|g' \
	-e 's|[@]bindir@|$(bindir)|g' -e 's|[@]docdir@|$(docdir)|g' -e 's|[@]version@|$(VERSION)|g'

include doc/Makemodule.am
include events/Makemodule.am
include kernel/Makemodule.am
include systemd/Makemodule.am
include tests/Makemodule.am
include utils/Makemodule.am
