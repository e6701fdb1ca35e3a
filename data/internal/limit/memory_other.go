//go:build !linux

package limit

import "errors"

func addressSpace() (uint64, error) { return 0, errors.ErrUnsupported }
