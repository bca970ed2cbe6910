// Package tree has what an application says about its Worldspace: the options of
// Host.Mount, the Guards that keep a call's preconditions true while its method
// runs, the optional methods by which a value gives its children, identity and
// version, and what a method gets from its context.
package tree
