-- Needs Neovim 0.11.3 or later.
vim.filetype.add({ extension = { mlir = 'mlir', ll = 'llvm', mir = 'mir', td = 'tablegen', test = 'lit' } })

-- A directive that nothing reads.
vim.api.nvim_set_hl(0, '@lsp.typemod.comment.deprecated', { link = 'DiagnosticDeprecated', default = true })

vim.lsp.enable('litscope')
