;;; call.el --- one request from hive  -*- lexical-binding: t -*-
;; Loaded from a folder that holds request.json, and answers in reply.json.
;; Arguments arrive as data, and are never part of a form.

(require 'json)

(let* ((folder (file-name-directory load-file-name))
       (request (with-temp-buffer
                  (insert-file-contents (expand-file-name "request.json" folder))
                  (let ((json-object-type 'alist) (json-key-type 'symbol)) (json-read))))
       (argument (lambda (name) (cdr (assq name request))))
       (describe (lambda (buffer)
                   `((name . ,(buffer-name buffer))
                     (file . ,(buffer-file-name buffer))
                     (modified . ,(if (buffer-modified-p buffer) t :json-false))
                     (mode . ,(symbol-name (buffer-local-value 'major-mode buffer))))))
       ;; Nobody may be there to answer a question in the minibuffer.
       (inhibit-interaction t)
       (reply
        (condition-case failure
            (pcase (funcall argument 'command)
              ("status" `((version . ,emacs-version) (pid . ,(emacs-pid))))
              ("eval"
               (let* ((default-directory (file-name-as-directory (funcall argument 'directory)))
                      (source (concat "(progn " (funcall argument 'code) "\n)"))
                      (form (read-from-string source)))
                 (when (< (cdr form) (length source)) (error "Unbalanced parentheses"))
                 `((result . ,(prin1-to-string (eval (car form) t))))))
              ("buffers"
               `((buffers . ,(vconcat (mapcar describe
                                              (seq-remove (lambda (buffer) (string-prefix-p " " (buffer-name buffer)))
                                                          (buffer-list)))))))
              ("find"
               (let ((enable-local-variables :safe))
                 (pop-to-buffer-same-window (find-file-noselect (funcall argument 'path) t))
                 ;; The caller has most likely just written it. Unsaved edits are never thrown away.
                 (when (and buffer-file-name (file-exists-p buffer-file-name)
                            (not (buffer-modified-p)) (not (verify-visited-file-modtime)))
                   (revert-buffer t t t)))
               (when (funcall argument 'line)
                 (goto-char (point-min))
                 (forward-line (1- (funcall argument 'line))))
               (funcall describe (current-buffer)))
              ("save"
               (with-current-buffer (or (find-buffer-visiting (funcall argument 'path))
                                        (error "No buffer has that file open"))
                 (unless (verify-visited-file-modtime) (error "The file has changed on disk since it was opened"))
                 (save-buffer)
                 (funcall describe (current-buffer))))
              ("notify" (message "%s" (funcall argument 'message)) '((shown . t))))
          ((error quit) `((error . ,(error-message-string failure)))))))
  (let ((coding-system-for-write 'utf-8))
    (write-region (json-encode reply) nil (expand-file-name "reply.json" folder) nil 'quiet)))
