// Package soak holds the tests that break the real command at random moments, and then hold what is
// left to Baton's promises. The suite runs their short form and build/soak.sh the full one.
package soak
