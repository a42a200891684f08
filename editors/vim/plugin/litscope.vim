" :grep NAME [PATH...] fills the quickfix list from litscope's index.
set grepprg=litscope\ refs\ --format=vimgrep
set grepformat=%f:%l:%c:%m
