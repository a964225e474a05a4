AC_PREREQ([2.69])
AC_INIT([oprofile-ng], [2.0.0])
AC_CONFIG_SRCDIR([libop/cpu.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-pax dist-xz no-dist-gzip -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AC_CHECK_SIZEOF([long])
AS_IF([test "$ac_cv_sizeof_long" = 4], [AC_DEFINE([_TIME_BITS], [64], [For times after 2038.])])
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_SED

AC_ARG_WITH([session-dir],
  [AS_HELP_STRING([--with-session-dir=DIR],
    [where opcontrol keeps sessions @<:@/var/lib/oprofile@:>@; boards use /data/oprofile])],
  [sessiondir=$withval], [sessiondir=/var/lib/oprofile])
AC_ARG_WITH([settings-dir],
  [AS_HELP_STRING([--with-settings-dir=DIR],
    [where opcontrol saves its settings @<:@/root/.oprofile@:>@])],
  [settingsdir=$withval], [settingsdir=/root/.oprofile])
for dir in "$sessiondir" "$settingsdir"; do
  AS_CASE([$dir], [/*], [],
    [AC_MSG_ERROR([--with-session-dir and --with-settings-dir need an absolute path, not "$dir"])])
done
AC_SUBST([sessiondir])
AC_SUBST([settingsdir])
AC_DEFINE_UNQUOTED([OP_SESSION_DIR], ["$sessiondir"], [The default session directory.])
AC_DEFINE_UNQUOTED([OP_SETTINGS_DIR], ["$settingsdir"], [The directory of daemonrc.])
eventsdir=$(test "$prefix" != NONE || prefix=$ac_default_prefix
  eval dir="$datadir"; eval echo "$dir/$PACKAGE/events")
AC_DEFINE_UNQUOTED([OP_EVENTS_DIR], ["$eventsdir"], [Where events/ is installed.])

AC_ARG_WITH([kernel],
  [AS_HELP_STRING([--with-kernel=DIR],
    [the kernel build tree for "make module" @<:@that of the running kernel@:>@])],
  [kerneldir=$withval], [kerneldir=/lib/modules/$(uname -r)/build])
AC_SUBST([kerneldir])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [for developers: stricter warnings, as errors])])
AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers], [for developers: build with ASan and UBSan])])
AC_ARG_ENABLE([coverage],
  [AS_HELP_STRING([--enable-coverage], [for developers: count the lines that run, for gcov])])
AM_CONDITIONAL([WERROR], [test "$enable_werror" = yes])
AM_CONDITIONAL([SANITIZERS], [test "$enable_sanitizers" = yes])
AM_CONDITIONAL([COVERAGE], [test "$enable_coverage" = yes])

AC_ARG_ENABLE([reports],
  [AS_HELP_STRING([--disable-reports], [build only what a target needs to record, without BFD])],
  [], [enable_reports=yes])
AC_ARG_ENABLE([static-tools],
  [AS_HELP_STRING([--enable-static-tools], [link statically, as for a busybox system])])
AM_CONDITIONAL([REPORTS], [test "$enable_reports" = yes])
AS_IF([test "$enable_static_tools" = yes], [
  LDFLAGS="$LDFLAGS -static"
  AC_SUBST([STATIC_DW_LIBS], ["-llzma -lbz2"])
  dnl See libop/base/static_libc.c.
  AC_SUBST([STATIC_LIBC], ["-Wl,--wrap=getgrnam,--wrap=getpwnam_r,--wrap=dlopen,-u,__wrap_dlopen"])])

dnl OP_LOOK(library, function, header) sets $found. A static library needs those after it too.
AC_DEFUN([OP_LOOK], [
  found=no
  AC_CHECK_HEADER([$3], [AC_CHECK_LIB([$1], [$2], [found=yes], [], [$4])], [], [AC_INCLUDES_DEFAULT])])

dnl OP_NEED(library, function, header, Debian package): all that is missing is named at once.
AC_DEFUN([OP_NEED], [
  OP_LOOK([$1], [$2], [$3], [$5])
  AS_IF([test $found = no], [
    missing_libraries="$missing_libraries lib$1"
    missing_packages="$missing_packages $4"])])

dnl OP_WANT(library, function, header, Debian package, what it gives) sets $LIBRARY_LIBS.
AC_DEFUN([OP_WANT], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do without $5])])
  found=no
  AS_IF([test "$with_$1" != no], [OP_LOOK([$1], [$2], [$3])])
  AS_IF([test $found = yes],
    [AC_DEFINE(AS_TR_CPP([HAVE_$1]), [1], [For $5.]) AC_SUBST(AS_TR_CPP([$1_LIBS]), [-l$1])],
    [left_out="$left_out
  $5 (needs $4)"])])

OP_NEED([iberty], [xvasprintf], [libiberty/libiberty.h], [libiberty-dev])
OP_NEED([popt], [poptGetContext], [popt.h], [libpopt-dev])
OP_NEED([z], [crc32_z], [zlib.h], [zlib1g-dev])
OP_NEED([zstd], [ZSTD_compress], [zstd.h], [libzstd-dev])
OP_NEED([elf], [elf_version], [gelf.h], [libelf-dev])
OP_NEED([dw], [dwarf_errmsg], [elfutils/libdw.h], [libdw-dev])
AS_IF([test "$enable_static_tools" = yes], [
  OP_NEED([lzma], [lzma_code], [lzma.h], [liblzma-dev])
  OP_NEED([bz2], [BZ2_bzDecompress], [bzlib.h], [libbz2-dev])])
OP_WANT([pfm], [pfm_initialize], [perfmon/pfmlib.h], [libpfm4-dev], [the names of each CPU's own events])
AM_CONDITIONAL([HAVE_PFM], [test -n "$PFM_LIBS"])

AS_IF([test "$enable_reports" = yes], [
  AS_IF([test "$enable_static_tools" = yes], [with_debuginfod=no])
  dnl A static libbfd leaves these to us; libsframe came with binutils 2.40.
  AC_CHECK_LIB([sframe], [sframe_decode], [bfd_extras=-lsframe])
  bfd_extras="$bfd_extras -liberty -lzstd -lz"
  dnl BFD has no stable ABI, and the multiarch library goes with the system's header alone.
  AS_IF([echo '@%:@include <bfd.h>' | $CC $CPPFLAGS $CFLAGS -DPACKAGE -E - 2>&1 | grep -q '"/usr/include/bfd.h"'],
    [AC_CHECK_LIB([bfd-multiarch], [bfd_init], [bfd_suffix=-multiarch])],
    [AC_DEFINE([HAVE_OTHER_BFD], [1], [Define if BFD may be newer than libiberty.])
     bfd_flags=-Wl,--wrap=objalloc_free])
  AS_IF([test -z "$bfd_suffix"], [left_out="$left_out
  symbols and code of other architectures (needs binutils-multiarch-dev, and shared libraries)"])
  OP_NEED([bfd], [bfd_init], [bfd.h], [binutils-dev], [$bfd_extras])
  OP_NEED([opcodes], [disassembler], [dis-asm.h], [binutils-dev], [-lbfd $bfd_extras])
  AC_SUBST([BFD_LIBS], ["$bfd_flags -lopcodes$bfd_suffix -lbfd$bfd_suffix $bfd_extras"])
  dnl Since binutils 2.39 the disassembler takes a second printer.
  AC_CHECK_TYPES([enum disassembler_style], [], [], [[#include <dis-asm.h>]])
  OP_WANT([lzma], [lzma_code], [lzma.h], [liblzma-dev], [MiniDebugInfo, and modules packed with xz])
  OP_WANT([debuginfod], [debuginfod_begin], [elfutils/debuginfod.h], [libdebuginfod-dev],
    [debug files from debuginfod servers])])

AS_IF([test -n "$missing_libraries"], [AC_MSG_ERROR([missing:$missing_libraries.
On Debian: apt-get install$missing_packages])])

AC_CHECK_HEADER([cmocka.h], [have_cmocka=yes], [], [[#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>]])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

dnl Without it libiberty.h declares a basename of its own, which clashes with libc's.
AC_CHECK_DECLS([basename(const char *), asprintf, vasprintf, strverscmp])

AC_CONFIG_FILES([Makefile kernel/dkms.conf])
AC_OUTPUT
AS_IF([test -n "$left_out"], [AC_MSG_NOTICE([this build does without:$left_out])])
