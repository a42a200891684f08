// Package watch is the watcher's link to the system: the events of a tree of
// folders, and a socket that only its own user can reach.
//
// It needs Linux, where an event is queued before the call that caused it
// returns, so that an empty queue proves that every earlier change was seen.
package watch
