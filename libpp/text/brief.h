/* C++ and Rust names for where there is little room. */
#ifndef PP_BRIEF_H
#define PP_BRIEF_H

/*
 * "std::vector<…>::push_back(…)": without template arguments, parameters and return type, which
 * can be many times longer than what tells one function from another. The caller frees it.
 */
char *pp_brief_name(const char *name);

#endif
