//go:build windows && wine

package data

import _ "unsafe" // for go:linkname

// Wine 8 refuses the way in which os.RemoveAll deletes files, with an error that Go does not
// expect, so no test could clear its folder. make test-windows turns to Go's older way.
//
//go:linkname deleteTheOlderWay internal/syscall/windows.TestDeleteatFallback
var deleteTheOlderWay bool

func init() { deleteTheOlderWay = true }
