# lit executes this as the configuration of an empty suite, which gives it a
# lit_config that suits whatever version lit is. It loads the real suites with
# that, and writes down how each of their tests would run.


def describe_suites(lit_config):
    import inspect, json, os
    import lit.discovery, lit.formats

    with open(lit_config.params["litscope_request"], encoding="utf-8") as file:
        request = json.load(file)

    def within(path, folder):
        return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)

    def files_of(test, site):
        folder, paths = test.suite.source_root, [site]
        paths += [os.path.join(folder, name) for name in lit_config.config_names]
        for step in ("",) + test.path_in_suite[:-1]:
            folder = os.path.join(folder, step)
            paths += [os.path.join(folder, name) for name in lit_config.local_config_names]
        return [os.path.realpath(path) for path in paths]  # one that is absent may yet be written

    def describe(test, site):
        config, form = test.config, test.config.test_format
        substitutions = list(form.extra_substitutions) + list(config.substitutions)
        return {
            "Features": sorted(config.available_features),
            "Substitutions": [{"Name": name, "Value": str(value)} for name, value in substitutions],
            "Recursion": config.recursiveExpansionLimit or 0,
            "Retries": getattr(config, "test_retry_attempts", None) or 0,
            "Env": {name: str(value) for name, value in config.environment.items()},
            "Pipefail": bool(config.pipefail),
            "ExternalShell": bool(form.execute_external),
            "Unsupported": bool(config.unsupported),
            "Files": files_of(test, site),
        }

    answer = {"Configs": [], "Tests": {}, "Notes": []}
    numbers, suite_cache, local_cache = {}, {}, {}
    find = lit.discovery.getTestsInSuite
    more = [False] * (len(inspect.signature(find).parameters) - 5)

    def add_suite(site):
        suite, _ = lit.discovery.getTestSuite(os.path.dirname(site), lit_config, suite_cache)
        root = os.path.realpath(suite.source_root)
        for target in request["Targets"]:
            if not within(target, root) and not within(root, target):
                continue
            if suite.config.test_format and not isinstance(suite.config.test_format, lit.formats.ShTest):
                answer["Notes"].append("left out the suite %s, whose tests have no RUN lines" % suite.name)
                return
            steps = () if within(root, target) else tuple(os.path.relpath(target, root).split(os.sep))
            for test in find(suite, steps, lit_config, suite_cache, local_cache, *more):
                form = test.config.test_format
                if not isinstance(form, lit.formats.ShTest):
                    continue
                if form.preamble_commands:
                    answer["Notes"].append("left out the suite %s, which has preamble commands" % suite.name)
                    return
                if id(test.config) not in numbers:
                    numbers[id(test.config)] = len(answer["Configs"])
                    answer["Configs"].append(describe(test, site))
                path = os.path.join(os.path.realpath(test.suite.source_root), *test.path_in_suite)
                answer["Tests"].setdefault(path, numbers[id(test.config)])

    for site in request["Sites"]:
        try:
            add_suite(site)
        except SystemExit:  # lit has printed why
            if len(request["Sites"]) == 1:
                raise
            answer["Notes"].append("lit can't load %s; give --build its folder to see why" % site)

    with open(request["Answer"], "w", encoding="utf-8") as file:
        json.dump(answer, file)


describe_suites(lit_config)
