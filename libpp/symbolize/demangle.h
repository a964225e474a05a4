/* C++, Rust and D names as their authors wrote them. */
#ifndef PP_DEMANGLE_H
#define PP_DEMANGLE_H

enum pp_demangling {
	PP_DEMANGLE_NORMAL,
	PP_DEMANGLE_NONE,
	PP_DEMANGLE_SMART, /* also without the standard library's default template arguments */
};

/* A name that is not mangled comes back as it is. The caller frees the result. */
char *pp_demangle(const char *name, enum pp_demangling style);

#endif
