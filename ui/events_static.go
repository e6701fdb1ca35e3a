//go:build !cgo || ci

package ui

// guardEvents has nothing to do in a build without a real window.
func (*window) guardEvents() {}
