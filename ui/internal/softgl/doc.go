// Package softgl serves a window that has no graphics card, as in a virtual machine or over a
// remote desktop. The cores that train must then shade every pixel of every frame too.
package softgl
