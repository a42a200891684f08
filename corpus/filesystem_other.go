//go:build !linux && !darwin

package corpus

func (*folder) stampsItsNames() bool { return false }
