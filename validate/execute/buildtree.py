# lit executes this as the configuration of an empty suite, which gives it a
# lit_config that suits whatever version lit is. It loads the real suites with
# that, and writes down how each of their tests would run.


def describe_suites(lit_config):
    import inspect, json, os, sys
    import lit, lit.discovery, lit.formats, lit.Test, lit.TestRunner

    with open(lit_config.params["litscope_request"], encoding="utf-8") as file:
        request = json.load(file)

    def within(path, folder):
        return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)

    def files_of(suite, steps, site):
        """Lists the files that shape a folder's configuration. One that is absent may yet be written."""
        folder, paths = suite.source_root, [site]
        paths += [os.path.join(folder, name) for name in lit_config.config_names]
        for step in ("",) + steps:
            folder = os.path.join(folder, step)
            paths += [os.path.join(folder, name) for name in lit_config.local_config_names]
        return [os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path)) for path in paths]

    def loaded_files():
        """Lists what a suite's configuration has loaded, and the modules in those folders."""
        paths = {os.path.realpath(path) for _, path in loaded}
        folders = {os.path.dirname(path) for path in paths}
        modules = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
        modules = {os.path.realpath(path) for path in modules if isinstance(path, str)}
        return sorted(paths | {path for path in modules if any(within(path, folder) for folder in folders)})

    # Newer versions of lit put a value in as it is, and older ones take it for a template of re.sub.
    values_are_literal = "\\1" in str(lit.TestRunner.applySubstitutions(["x"], [("(x)", "\\1")])[0])

    def templates(substitutions):
        return [[name, str(value).replace("\\", "\\\\") if values_are_literal else str(value)] for name, value in substitutions]

    def describe(test, site, external, extra, preamble):
        config = test.config
        group = getattr(config, "parallelism_group", None)
        if callable(group):
            group = group(test)
        return {
            "Suite": test.suite.name,
            "Features": sorted(config.available_features),
            "Substitutions": [{"Name": name, "Value": value} for name, value in templates(list(extra) + list(config.substitutions))],
            "Recursion": config.recursiveExpansionLimit or 0,
            "Retries": getattr(config, "test_retry_attempts", None) or 0,
            "Env": {name: str(value) for name, value in config.environment.items()},
            "Pipefail": bool(config.pipefail),
            "ExternalShell": bool(external),
            "Unsupported": bool(config.unsupported),
            "Files": files_of(test.suite, test.path_in_suite[:-1], site) + shared,
            "Preamble": [str(command) for command in preamble],
            "InSource": os.path.realpath(test.suite.exec_root) == os.path.realpath(test.suite.source_root),
            "Group": group or "",
            "GroupSize": lit_config.parallelism_groups.get(group) or 0,
            "LitVersion": lit.__versioninfo__[0],
            "Triple": str(getattr(config, "target_triple", "")),
            "LimitTo": sorted(config.limit_to_features),
        }

    answer = {"Configs": [], "Tests": {}, "Notes": [], "Broken": [], "Loaded": [], "Roots": []}
    numbers, suite_cache, local_cache = {}, {}, {}

    def number_of(key, config):
        if key not in numbers:
            numbers[key] = len(answer["Configs"])
            answer["Configs"].append(config())
        return numbers[key]

    def runs_of(test, site):
        """Numbers a configuration for each time that a test's format would run its script."""
        form = test.config.test_format
        if type(form).execute is lit.formats.ShTest.execute:
            key = id(test.config), callable(getattr(test.config, "parallelism_group", None)) and test.getFullName()
            return [number_of(key, lambda: describe(test, site, form.execute_external, form.extra_substitutions, form.preamble_commands))]
        runs = []

        def note_run(test, lit_config, external, extra_substitutions=[], preamble_commands=[]):
            config = describe(test, site, external, extra_substitutions, preamble_commands)
            runs.append(number_of(json.dumps(config), lambda: config))
            return lit.Test.Result(lit.Test.PASS, "")

        real, lit.TestRunner.executeShTest = lit.TestRunner.executeShTest, note_run
        try:
            result = form.execute(test, lit_config)
        finally:
            lit.TestRunner.executeShTest = real
        code = result[0] if isinstance(result, tuple) else result.code
        if runs and not code.isFailure:
            return runs
        config = describe(test, site, False, [], [])
        if code is lit.Test.UNSUPPORTED:
            config["Unsupported"] = True
        else:
            config["OwnFormat"] = type(form).__name__
        return [number_of(json.dumps(config), lambda: config)]

    def plain(value):
        if isinstance(value, (set, frozenset)):
            return sorted(map(plain, value))
        if isinstance(value, (list, tuple)):
            return list(map(plain, value))
        if value is None or isinstance(value, (str, bool, int)):
            return value
        raise TypeError

    def attributes(config):
        """Keeps no variable of the environment but FileCheck's, as the others may be the user's secrets."""
        kept = {}
        for name, value in vars(config).items():
            try:
                kept[name] = plain(value)
            except TypeError:
                pass
        kept["environment"] = {name: str(value) for name, value in config.environment.items() if name == "FILECHECK_OPTS"}
        kept["substitutions"] = templates(config.substitutions)
        kept["recursiveExpansionLimit"] = config.recursiveExpansionLimit
        form = config.test_format
        kept["test_format"] = {"scripts": isinstance(form, lit.formats.ShTest), "execute_external": bool(getattr(form, "execute_external", False))}
        kept["test_format"]["extra_substitutions"] = templates(getattr(form, "extra_substitutions", []))
        kept["test_format"]["own"] = type(form).__module__.split(".")[0] != "lit"
        return kept

    def add_loaded(suite, site):
        """Describes each folder that has a configuration of its own, by how that differs from the one above."""
        configs = {steps: config for (owner, steps), config in local_cache.items() if owner is suite}
        described = {}
        for steps, config in sorted(configs.items()):
            if steps and config is configs[steps[:-1]]:
                described[steps] = described[steps[:-1]]
                continue
            own, above = described.setdefault(steps, attributes(config)), described[steps[:-1]] if steps else {}
            answer["Loaded"].append({
                "Folder": os.path.join(os.path.realpath(suite.source_root), *steps),
                "IsSuite": not steps,
                "Files": files_of(suite, steps, site),
                "Attributes": {name: value for name, value in own.items() if name not in above or above[name] != value},
            })

    find = lit.discovery.getTestsInSuite
    more = [False] * (len(inspect.signature(find).parameters) - 5)

    def add_suite(site):
        suite, _ = lit.discovery.getTestSuite(os.path.dirname(site), lit_config, suite_cache)
        root = os.path.realpath(suite.source_root)
        loaded.append((suite.config, os.path.join(root, "lit.cfg")))
        shared[:] = loaded_files()
        for target in request["Targets"]:
            if not within(target, root) and not within(root, target):
                continue
            if suite.config.test_format and not isinstance(suite.config.test_format, lit.formats.ShTest):
                answer["Notes"].append("left out the suite %s, whose tests have no RUN lines" % suite.name)
                return
            steps = () if within(root, target) else tuple(os.path.relpath(target, root).split(os.sep))
            for test in find(suite, steps, lit_config, suite_cache, local_cache, *more):
                path = os.path.join(os.path.realpath(test.suite.source_root), *test.path_in_suite)
                if isinstance(test.config.test_format, lit.formats.ShTest) and (id(test.suite), path) not in found:
                    found.add((id(test.suite), path))
                    answer["Tests"].setdefault(path, []).extend(runs_of(test, site))
        answer["Roots"].append(root)
        add_loaded(suite, site)

    def may_hold_a_target():
        """Judges a suite that did not load by the folders that it had named by then."""
        folders = [os.path.dirname(path) for _, path in loaded] + [config.test_source_root for config, _ in loaded if config.test_source_root]
        folders = [os.path.realpath(folder) for folder in folders]
        return not folders or any(within(target, folder) or within(folder, target) for folder in folders for target in request["Targets"])

    def note_load(config, path, load=lit_config.load_config):
        loaded.append((config, path))
        return load(config, path)

    found, loaded, shared = set(), [], []
    lit_config.load_config = note_load
    for site in request["Sites"]:
        loaded.clear()
        try:
            add_suite(site)
        except SystemExit:  # lit has printed why
            if len(request["Sites"]) == 1:
                raise
            if may_hold_a_target():
                answer["Broken"].append(site)
            else:
                answer["Notes"].append("lit can't load %s; give --build its folder to see why" % site)

    with open(request["Answer"], "w", encoding="utf-8") as file:
        json.dump(answer, file)


describe_suites(lit_config)
