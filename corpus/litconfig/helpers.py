# What lit's own packages do to a configuration, as far as that decides how tests are read and
# run. Python never executes this: the package follows it as it does any configuration, with
# "config" set. A function here stands for the one of its name in lit.formats, lit.util or lit.llvm.

import os, platform, re, sys
import lit.llvm, lit.util
from litscope import absent, deny, initialized, is_record, llvm_config_says, record, resource_folder, running, tool, word_pattern


def ShTest(execute_external=False, extra_substitutions=[], preamble_commands=[], **later_options):
    return record(scripts=True, execute_external=execute_external, extra_substitutions=extra_substitutions, preamble_commands=preamble_commands)


def GoogleTest(*args, **options):
    return record(scripts=False)


ExecutableTest = GoogleTest


def pythonize_bool(value):
    return str(value).lower() not in ("none", "", "0", "false", "off", "no")


def is_string(value):
    return isinstance(value, str)


lit_config = lit_config
use_lit_shell = sys.platform == "win32"
if os.environ.get("LIT_USE_INTERNAL_SHELL"):
    use_lit_shell = pythonize_bool(os.environ["LIT_USE_INTERNAL_SHELL"])


def feature(name, present=True):
    if present:
        config.available_features.add(name)
    else:
        deny(name)


def substitute(name, value):
    config.substitutions.append((name, value))


def initialize(lit_config, config):
    initialized()
    feature("shell", not use_lit_shell)
    feature("non-root-user", os.getuid() != 0)
    feature("long_tests", lit_config.params.get("run_long_tests"))
    for system in ("Linux", "Darwin", "Windows", "FreeBSD", "NetBSD", "AIX"):
        feature("system-" + system.lower(), platform.system() == system)
    for name, system in (("solaris", "SunOS"), ("zos", "OS/390"), ("cygwin", "CYGWIN")):
        feature("system-" + name, platform.system() == system)
    for name, attribute in (("zlib", "have_zlib"), ("zstd", "have_zstd"), ("reverse_iteration", "reverse_iteration")):
        feature(name, getattr(config, attribute, False))
    sanitizers = getattr(config, "llvm_use_sanitizer", "").lower().split(";")
    for name, sanitizer in (("asan", "address"), ("hwasan", "hwaddress"), ("msan", "memory"), ("msan", "memorywithorigins"), ("ubsan", "undefined"), ("tsan", "thread")):
        feature(name, sanitizer in sanitizers)
    triple_features(getattr(config, "host_triple", None), getattr(config, "target_triple", None))


def triple_features(host, target):
    feature("host=" + str(host))
    feature("target=" + str(target))
    feature("native", host and host == target)
    for name, pattern in (
        ("x86_64-apple", "x86_64.*-apple"),
        ("x86_64-linux", "x86_64.*-linux"),
        ("target-x86", "i.86"),
        ("target-x86_64", "x86_64"),
        ("target-aarch64", "aarch64|arm64"),
        ("target-arm", "arm($|[^6])"),
        ("target-riscv32", "riscv32"),
        ("target-riscv64", "riscv64"),
        ("target-loongarch64", "loongarch64"),
        ("target=powerpc64le-linux", "ppc64le.*-linux"),
    ):
        feature(name, re.match(pattern, str(target)))


def LLVMConfig(lit_config, config):
    initialize(lit_config, config)
    return lit.llvm.llvm_config


def with_environment(variable, value, append_path=False):
    if append_path:
        folders = [value] if is_string(value) else list(value)
        if config.environment.get(variable):
            folders.append(config.environment[variable])
        value = os.pathsep.join(folders)
    config.environment[variable] = value


def with_system_environment(variables, append_path=False):
    for name in [variables] if is_string(variables) else variables:
        if os.environ.get(name):
            with_environment(name, os.environ[name], append_path)


def clear_environment(variables):
    for name in variables:
        config.environment.pop(name, None)


def feature_config(questions):
    for flag, features in questions:
        answer = llvm_config_says(flag)
        if isinstance(features, dict):
            for pattern, name in features.items():
                feature(name, re.search(pattern, answer))
        else:
            config.available_features.update(features(answer))


def FindTool(name):
    return record(name=name)


def ToolSubst(key, command=None, pre=r".-^/\<", post="-.", verbatim=False, unresolved="warn", extra_args=None):
    regex = key if verbatim else word_pattern(key, pre, post)
    return record(key=key, regex=regex, command=FindTool(key) if absent(command) else command, unresolved=unresolved, extra_args=extra_args)


def add_tool_substitutions(tools, search_dirs=None):
    folders = search_dirs or tool("")
    if not is_string(folders):
        folders = os.pathsep.join(folders)
    for one in tools:
        add_tool(one if is_record(one) else ToolSubst(one), folders)
    return True


def add_tool(subst, folders=None):
    if is_record(subst.command):
        command = tool(subst.command.name)
        found = lit.util.which(subst.command.name, folders)
        if running() and found:
            command = found
    else:
        command = found = subst.command
    if subst.unresolved == "ignore" and not found:
        return
    if subst.extra_args:
        command = " ".join([command] + subst.extra_args)
    substitute(subst.regex, "| " + command if subst.regex.startswith(r"\| ") else command)


def use_default_substitutions():
    substitute("%python", '"%s"' % sys.executable)
    add_tool_substitutions(["FileCheck"] + [ToolSubst(r"\| \b%s\b" % name, FindTool(name), verbatim=True) for name in ("count", "not")])
    add_err_msg_substitutions()


def add_err_msg_substitutions():
    for name, message in (("ENOENT", "No such file or directory"), ("EISDIR", "Is a directory"), ("EINVAL", "Invalid argument"), ("EACCES", "Permission denied")):
        substitute("%errc_" + name, "'%s'" % (message if platform.system() in ("Linux", "Darwin") else config.errc_messages))


def use_llvm_tool(name, search_env=None, required=False, quiet=False, search_paths=None, use_installed=False):
    if running() and search_env and config.environment.get(search_env):
        return config.environment[search_env]
    if required or lit.util.which(name, None if use_installed else tool("")):
        return tool(name)


def get_clang_builtin_include_dir(clang):
    return resource_folder(clang)


def make_itanium_abi_triple(triple):
    windows = re.match(r"\w+-\w+-(?i:windows)\b", triple)
    return windows.group(0) + "-gnu" if windows else triple


def make_msabi_triple(triple):
    if re.match(r"\w+-\w+-(?i:windows)\b.*msvc$", triple):
        return triple
    x86 = re.match(r"(?i)(x86\w*|amd64|i\d86\w*)-\w+", triple)
    return (x86.group(0).lower() if x86 else "i686-pc") + "-windows-msvc"


def clang_setup(additional_tool_dirs=[]):
    with_environment("PATH", tool(""), append_path=True)
    clear_environment(["LIBRARY_PATH", "CPATH", "COMPILER_PATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"])
    for name, attribute in (("%llvmshlibdir", "llvm_shlib_dir"), ("%pluginext", "llvm_plugin_ext")):
        if getattr(config, attribute, None):
            substitute(name, getattr(config, attribute))
    substitute("%itanium_abi_triple", make_itanium_abi_triple(config.target_triple))
    substitute("%ms_abi_triple", make_msabi_triple(config.target_triple))
    substitute("%target_itanium_abi_host_triple", "--target=" + make_itanium_abi_triple(config.host_triple))
    for span in ("98-14", "98-", "11-14", "11-", "14-", "17-20", "17-", "20-", "23-"):
        substitute("%std_cxx" + span, "-std=c++" + (span[3:] or "2b"))


def use_clang(additional_tool_dirs=[], additional_flags=[], required=True, use_installed=False):
    clang = config.clang = use_llvm_tool("clang", "CLANG", required, use_installed=use_installed)
    if clang:
        feature("clang")
        headers = resource_folder(clang)
        for name, command, flags in (
            ("%clang", clang, []),
            ("%clang_analyze_cc1", "%clang_cc1", ["-analyze", "%analyze", "-setup-static-analyzer"]),
            ("%clang_cc1", clang, ["-cc1", "-internal-isystem", headers, "-nostdsysteminc"]),
            ("%clang_cpp", clang, ["--driver-mode=cpp"]),
            ("%clang_cl", clang, ["--driver-mode=cl"]),
            ("%clang_dxc", clang, ["--driver-mode=dxc"]),
            ("%clangxx", clang, ["--driver-mode=g++"]),
        ):
            add_tool(ToolSubst(name, command, extra_args=flags + additional_flags))
        substitute("%resource_dir", headers)
    clang_setup()
    for written, meant in (
        ("clang", "%clang"), ("clang++", "%clangxx"), ("clang-cc", "%clang_cc1"), ("clang-cl", "%clang_cl"),
        ("clang -cc1 -analyze", "%clang_analyze_cc1"), ("clang -cc1", "%clang_cc1"),
    ):
        substitute(" %s " % written.replace("+", r"\+"), '"*** Do not use \'%s\' in tests, use \'%s\'. ***"' % (written, meant))
    for mode in ("cc1", "cpp", "cl"):
        substitute(" %clang-" + mode + " ", '"*** invalid substitution, use \'%clang_' + mode + '\'. ***"')


def use_lld(additional_tool_dirs=[], required=True, use_installed=False):
    with_environment("PATH", tool(""), append_path=True)
    linkers = []
    for name in ("ld.lld", "lld-link", "ld64.lld", "wasm-ld"):
        linker = use_llvm_tool(name, required=required, use_installed=use_installed)
        linkers.append(linker)
        if linker:
            feature(name)
            add_tool(ToolSubst(name.replace(".", r"\."), linker))
    return all(linkers)


# For a run of tests that have no configuration: the features that LLVM's suites derive from the machine and the tools.
def assume_usual_features():
    initialize(lit_config, config)
    feature("asserts", config.enable_assertions)
    feature("noasserts", not config.enable_assertions)
    feature("default_triple", config.target_triple)
    feature("host-byteorder-" + sys.byteorder + "-endian")
    short_names = {"PowerPC": "ppc", "WebAssembly": "wasm"}
    built = config.targets_to_build.split()
    for target in built:
        feature(target.lower() + "-registered-target")
    for target in "AArch64 AMDGPU ARM AVR Hexagon LoongArch Mips MSP430 PowerPC RISCV Sparc SystemZ WebAssembly X86".split():
        feature(short_names.get(target, target.lower()), target in built)
