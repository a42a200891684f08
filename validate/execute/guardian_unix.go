//go:build unix

package execute

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
)

// guardianScript waits for the end of its input, which comes when this process ends, however
// that happens. It then kills the groups and removes the folders that are listed in descriptor 3.
const guardianScript = `read -r nothing
while read -r kind item <&3; do
  case $kind in
  group) kill -9 "-$item" ;;
  folder) rm -rf "$item" || { sleep 1; chmod -R u+rwx "$item"; rm -rf "$item"; } ;;
  *) break ;;
  esac
done`

// guardian is a shell that cleans up after a kill. It sleeps until then, and reads the list only once.
var guardian struct {
	start    sync.Once
	lifeline *os.File // never closed
	list     *os.File // nil if there is no guardian

	mutex  sync.Mutex
	listed map[leftover]bool
}

func startGuardian() {
	guardian.listed = map[leftover]bool{}
	list, err := os.CreateTemp("", "litscope-")
	if err != nil {
		return
	}
	_ = os.Remove(list.Name()) // the descriptors keep it
	command := exec.Command("/bin/sh", "-c", guardianScript, "litscope-guardian")
	command.Dir, command.Env, command.ExtraFiles = "/", []string{"PATH=/bin:/usr/bin:" + os.Getenv("PATH")}, []*os.File{list}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of the reach of the terminal's signals
	read, write, err := os.Pipe()
	if err == nil {
		defer read.Close()
		command.Stdin = read
		err = command.Start()
	}
	if err != nil {
		list.Close()
		write.Close()
		return
	}
	guardian.lifeline, guardian.list = write, list
}

// guard says whether something is to be cleaned up if this process is killed.
func guard(item leftover, wanted bool) {
	guardian.start.Do(startGuardian)
	if guardian.list == nil || strings.Contains(item.name, "\n") {
		return
	}
	guardian.mutex.Lock()
	defer guardian.mutex.Unlock()
	if wanted {
		guardian.listed[item] = true
	} else {
		delete(guardian.listed, item)
	}
	var text []byte
	for _, kind := range []string{leftGroup, leftFolder} {
		for listed := range guardian.listed {
			if listed.kind == kind {
				text = append(text, kind+" "+listed.name+"\n"...)
			}
		}
	}
	_, _ = guardian.list.WriteAt(append(text, "end\n"...), 0) // a full disk fails the tests as well
}
