// Package scripttest runs a game's tests in TypeScript, for "hindsight game test".
//
// The module "hindsight/test" is written in TypeScript too, in src, and api.d.ts there declares it. It stands on a
// session of package playtest that repeats exactly, which session.go and player.go give it. Each test has a runtime
// and a synctest bubble of its own. The rules have another runtime, as they do on a server.
package scripttest
