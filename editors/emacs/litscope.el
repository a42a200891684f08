;;; litscope.el --- CHECK and RUN lines as code, through Eglot  -*- lexical-binding: t -*-

;; Package-Requires: ((emacs "28.1") (eglot "1.9"))

;;; Commentary:

;; Load this file, then type M-x eglot in a test.  Eglot gives a buffer one
;; server, so in C and C++ use M-x litscope-eglot to have this one and not clangd.

;;; Code:

(require 'eglot)

(defvar litscope-command '("litscope" "lsp")
  "The command that starts the server.  Add \"--bin\" and a folder to run tests.")

(defun litscope--contact (&rest _)
  "Return how Eglot starts the server."
  litscope-command)

(define-derived-mode litscope-test-mode prog-mode "lit"
  "A plain mode for the tests that have none of their own.")

;; At the end of both lists, so that the user's own modes and servers come first.
(add-to-list 'auto-mode-alist '("\\.\\(mlir\\|ll\\|mir\\|td\\|test\\)\\'" . litscope-test-mode) t)
(dolist (mode '(litscope-test-mode mlir-mode llvm-mode llvm-mir-mode tablegen-mode asm-mode))
  (add-to-list 'eglot-server-programs (cons mode #'litscope--contact) t))

(defun litscope-eglot ()
  "Start Eglot with litscope, whatever other server this buffer's mode has."
  (interactive)
  (let ((eglot-server-programs (list (cons major-mode #'litscope--contact))))
    (call-interactively #'eglot)))

(provide 'litscope)
;;; litscope.el ends here
