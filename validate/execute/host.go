package execute

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"litscope/corpus/litconfig"
	"litscope/store/results"
)

// newHost finds out what a site configuration would say of this machine and of the tools.
func newHost(ctx context.Context, s *results.Setup) *litconfig.Host {
	host := &litconfig.Host{
		Environment: map[string]string{}, Inherited: inheritedEnvironment(), Bin: s.Bin, Which: lookPath, Answers: askTools(ctx, s.Bin),
		ResourceFolder: func(clang string) string { return strings.TrimSpace(outputOf(ctx, clang, "-print-file-name=include")) },
		Site:           map[string]any{"host_os": litconfig.System(), "host_arch": litconfig.Machine(), "sizeof_void_p": strconv.IntSize / 8},
	}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		host.Environment[name] = value
	}
	host.Params = map[string]string{}
	for _, param := range paramsIn(os.Getenv("LIT_OPTS")) {
		name, value, _ := strings.Cut(param, "=")
		host.Params[name] = value
	}
	set := func(value any, attributes ...string) {
		for _, name := range attributes {
			if value != "" {
				host.Site[name] = value
			}
		}
	}
	triple, assertions := host.Answers["--host-target"], host.Answers["--assertion-mode"]
	set(triple, "target_triple")
	if isOfThisMachine(triple) {
		set(triple, "host_triple", "llvm_host_triple")
		set(backendOf(strings.Split(triple, "-")[0]), "native_target")
	}
	if assertions != "" {
		set(assertions == "ON", "enable_assertions")
	}
	set(host.Answers["--targets-built"], "targets_to_build")
	set(host.Answers["--libdir"], "llvm_lib_dir", "llvm_libs_dir", "llvm_shlib_dir")
	set(lookPath("python3", os.Getenv("PATH")), "python_executable")
	set(map[string]string{"linux": ".so", "darwin": ".dylib", "windows": ".dll"}[runtime.GOOS], "llvm_shlib_ext", "llvm_plugin_ext")
	if runtime.GOOS != "windows" {
		host.Site["llvm_exe_ext"] = ""
	}
	return host
}

// outputOf returns nothing if the program fails or is slow.
func outputOf(ctx context.Context, program string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.WaitDelay = time.Second
	output, err := command.Output()
	if err != nil {
		return ""
	}
	return strings.ReplaceAll(string(output), "\r", "")
}

// askTools returns llvm-config's answers by flag. Without that program, some stand in the version of llc and its kin.
// Only the first folder that has any of them counts, since another may be of another build.
func askTools(ctx context.Context, folders []string) map[string]string {
	if len(folders) == 0 {
		folders = filepath.SplitList(os.Getenv("PATH"))
	}
	for _, folder := range folders {
		if program := lookPath("llvm-config", folder); program != "" {
			return askLLVMConfig(ctx, program)
		}
		for _, name := range []string{"llc", "llvm-mc", "opt"} {
			if program := lookPath(name, folder); program != "" {
				return readVersion(outputOf(ctx, program, "--version"))
			}
		}
	}
	return nil
}

func askLLVMConfig(ctx context.Context, program string) map[string]string {
	flags := []string{"--host-target", "--targets-built", "--assertion-mode", "--build-mode", "--libdir", "--cxxflags"}
	answers := map[string]string{}
	lines := strings.Split(outputOf(ctx, program, flags...), "\n")
	for i := 0; i < len(flags) && len(lines) > len(flags); i++ {
		answers[flags[i]] = lines[i]
	}
	return answers
}

func readVersion(text string) map[string]string {
	answers := map[string]string{}
	head, targets, _ := strings.Cut(text, "Registered Targets:")
	for line := range strings.Lines(head) {
		line = strings.TrimSpace(line)
		if triple, found := strings.CutPrefix(line, "Default target: "); found {
			answers["--host-target"] = triple
		} else if strings.HasSuffix(line, " build with assertions.") {
			answers["--assertion-mode"] = "ON"
		} else if strings.HasSuffix(line, " build.") {
			answers["--assertion-mode"] = "OFF"
		}
	}
	var backends []string
	for line := range strings.Lines(targets) {
		name, _, found := strings.Cut(strings.TrimSpace(line), " ")
		if backend := backendOf(name); found && !slices.Contains(backends, backend) {
			backends = append(backends, backend)
		}
	}
	answers["--targets-built"] = strings.Join(backends, " ")
	return answers
}

// backendOf names the part of LLVM that serves an architecture.
func backendOf(architecture string) string {
	const prefixes = "aarch64:AArch64 arm64:AArch64 amdgcn:AMDGPU r600:AMDGPU arm:ARM thumb:ARM bpf:BPF dxil:DirectX hexagon:Hexagon " +
		"i686:X86 lanai:Lanai loongarch:LoongArch m68k:M68k mips:Mips nvptx:NVPTX ppc:PowerPC powerpc:PowerPC riscv:RISCV s390:SystemZ " +
		"sparc:Sparc spirv:SPIRV systemz:SystemZ wasm:WebAssembly x86:X86 xcore:XCore xtensa:Xtensa"
	for pair := range strings.FieldsSeq(prefixes) {
		prefix, backend, _ := strings.Cut(pair, ":")
		if strings.HasPrefix(architecture, prefix) {
			return backend
		}
	}
	return strings.ToUpper(architecture)
}

// isOfThisMachine tells the tools' default triple from that of a cross compiler.
func isOfThisMachine(triple string) bool {
	architecture, rest, _ := strings.Cut(triple, "-")
	machine := strings.Replace(strings.ToLower(litconfig.Machine()), "amd64", "x86_64", 1)
	return strings.Contains(rest, runtime.GOOS) && backendOf(architecture) == backendOf(machine) &&
		strings.Contains(architecture, "64") == strings.Contains(machine, "64")
}
