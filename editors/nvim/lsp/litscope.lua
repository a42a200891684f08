-- The language server for CHECK and RUN lines. It keeps silent in a file that is no test.
return {
  cmd = { 'litscope', 'lsp' },
  filetypes = { 'mlir', 'llvm', 'mir', 'asm', 'c', 'cpp', 'tablegen', 'lit' },
  root_markers = { { '.litscope.toml', '.git' } },
}
