// Package assets holds the files that are built into the program, so that it
// needs no network and no system font. Their credits are in the credits folder.
package assets
