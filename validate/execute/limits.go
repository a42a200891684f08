package execute

import (
	"errors"
	"maps"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// limits are what ulimit and umask have set for the programs that a shell starts,
// as arguments by the command of sh that sets each.
type limits map[string]string

func (sh *shell) limit(command, argument string) error {
	if runtime.GOOS == "windows" {
		return errors.New("this system has no such setting")
	}
	if sh.limits == nil {
		sh.limits = limits{}
	}
	sh.limits[command] = argument
	return nil
}

func ulimit(s *stage, args []string) error {
	if len(args) != 2 || !slices.Contains([]string{"-f", "-n", "-s", "-v"}, args[0]) {
		return errors.New("needs one of -f, -n, -s and -v, and a limit")
	}
	if args[1] == "unlimited" {
		return s.limit("ulimit "+args[0], args[1])
	}
	amount, err := strconv.ParseUint(args[1], 10, 63)
	if err != nil {
		return errors.New(`the limit must be a number or "unlimited"`)
	}
	if args[0] == "-f" {
		amount /= 512 // lit counts bytes, and sh blocks
	}
	return s.limit("ulimit "+args[0], strconv.FormatUint(amount, 10))
}

func umask(s *stage, args []string) error {
	mask, err := strconv.ParseUint(strings.Join(args, " "), 8, 9)
	if err != nil {
		return errors.New("needs one mask in octal")
	}
	return s.limit("umask", "0"+strconv.FormatUint(mask, 8))
}

// apply has sh start the command, since Go can set these only for its own process.
func (l limits) apply(command *exec.Cmd) {
	if len(l) == 0 {
		return
	}
	script := ""
	for _, setter := range slices.Sorted(maps.Keys(l)) {
		script += setter + " " + l[setter] + " && "
	}
	command.Args = append([]string{"sh", "-c", script + `exec "$0" "$@"`, command.Path}, command.Args[1:]...)
	command.Path = "/bin/sh"
}
