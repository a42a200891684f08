# Run with LLVM 19's tools first on PATH: lit examples
import os
import tempfile

import lit.formats

config.name = "litscope-examples"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".ll", ".mlir"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(tempfile.gettempdir(), "litscope-examples")
