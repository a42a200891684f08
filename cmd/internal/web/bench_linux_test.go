package web_test

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"litscope/internal/testenv"
)

var (
	scratch  = flag.String("corpus", "", "a copy of llvm-19 that the benchmarks may add files to, in place of a new one")
	duration = flag.Duration("load", time.Minute, "how long BenchmarkLoad goes on")
)

// A program is litscope serve, in a process of its own on an indexed copy of llvm-19.
type program struct {
	*exec.Cmd
	root, url string
}

func startProgram(b *testing.B) *program {
	p, binary := &program{root: *scratch}, filepath.Join(b.TempDir(), "litscope")
	if p.root == "" {
		p.root = b.TempDir()
		b.Setenv("LITSCOPE_CACHE", b.TempDir())
		check(b, os.CopyFS(p.root, os.DirFS(testenv.Data(b, "llvm-19"))))
	}
	b.Setenv("CGO_ENABLED", "0")
	check(b, exec.Command("go", "build", "-o", binary, "litscope/cmd/litscope").Run())
	check(b, exec.Command(binary, "index", p.root).Run())
	p.Cmd = exec.Command(binary, "serve", "--listen", "127.0.0.1:0", p.root)
	p.Stderr = os.Stderr
	out, err := p.StdoutPipe()
	check(b, err)
	check(b, p.Start())
	b.Cleanup(func() {
		p.stop()
		check(b, exec.Command(binary, "watch", "--stop", p.root).Run())
	})
	greeting, err := bufio.NewReader(out).ReadString('\n')
	check(b, err)
	p.url = greeting[strings.Index(greeting, "http://"):strings.LastIndex(greeting, "/")]
	return p
}

// stop returns the most memory that the server has held, in megabytes.
func (p *program) stop() float64 {
	p.Process.Signal(os.Interrupt)
	p.Wait()
	return float64(p.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
}

func (p *program) get(b *testing.B, address string) string {
	request, _ := http.NewRequest("GET", p.url+address, nil)
	response, body, err := fetch(request)
	if err != nil {
		b.Errorf("%s: %v", address, err)
	} else if response.StatusCode != http.StatusOK {
		b.Errorf("%s: %s", address, response.Status)
	}
	return body
}

// BenchmarkLoad has 32 clients. Eight ask for the site's costliest pages without a pause. The
// others each rewrite a test of their own, and check at once that every kind of page shows that.
func BenchmarkLoad(b *testing.B) {
	p := startProgram(b)
	b.Cleanup(func() { os.RemoveAll(filepath.Join(p.root, "load")) })
	costly := []string{"/search?q=i32", "/part/counts?q=i32", "/search?q=v*", "/xref/clang/test/OpenMP/atomic_compare_codegen.cpp", "/search?q=text:fusion",
		"/api/v1/search?full=CHECK", "/xref/llvm/test/CodeGen/X86", "/overview/?wait=1", "/part/ops/", "/part/complete?q=op:", "/search?q=op:load+in:check"}
	var clients sync.WaitGroup
	var edits, costlyPages atomic.Int64
	end := time.Now().Add(*duration)
	for client := range 32 {
		clients.Go(func() {
			for round := 0; time.Now().Before(end) && !b.Failed(); round++ {
				if client < 8 {
					p.get(b, costly[(client+round)%len(costly)])
					costlyPages.Add(1)
				} else {
					p.editAndLook(b, client, round)
					edits.Add(1)
				}
			}
		})
	}
	clients.Wait()
	b.ReportMetric(float64(edits.Load()), "edits")
	b.ReportMetric(float64(costlyPages.Load()), "costly-pages")
	b.ReportMetric(p.stop(), "peak-MB")
}

func (p *program) editAndLook(b *testing.B, client, round int) {
	folder := fmt.Sprint("load/", client)
	word, oldWord := fmt.Sprintf("client%dround%d", client, round), fmt.Sprintf("client%dround%d", client, max(round-1, 0))
	// The padding makes the changes heavy enough that the index takes them in meanwhile.
	text := "// RUN: tool | FileCheck %s\n// CHECK: x\n// CHECK-NEXT %" + word + " = x\n" + strings.Repeat("// padding\n", 4000)
	if err := errors.Join(os.MkdirAll(filepath.Join(p.root, folder), 0o777), os.WriteFile(filepath.Join(p.root, folder, "a.mlir"), []byte(text), 0o666)); err != nil {
		b.Error(err)
	}
	if page := p.get(b, "/search?q="+word+"+OR+"+oldWord); strings.Count(page, "<mark>") != 1 || !strings.Contains(page, word+"</mark>") {
		b.Errorf("the search is stale: it should find just %s", word)
	}
	for _, address := range []string{"/findings/" + folder, "/xref/" + folder + "/a.mlir", "/raw/" + folder + "/a.mlir"} {
		if !strings.Contains(p.get(b, address), word) {
			b.Errorf("%s is stale: it lacks %s", address, word)
		}
	}
}
