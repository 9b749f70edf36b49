#lang racket/base
;; Talks to the referee and loads the student's code. You need not change this file.
(require json racket/list racket/path racket/string)
(provide (struct-out game) game-options game-exact? game-players turn-board turn-legal turn-moves turn-message
         time-left total-time-left best-so-far load-student need find-class run)

(struct game (rows cols connect gravity? me opponent seconds seed message))
(struct turn (board legal moves deadline message))

(define-namespace-anchor anchor)
(define folder (current-directory))
(define log-port (current-error-port))
(define student-file #f)
(define staff-files '())

;; Returns the options that were set for a course's own game.
(define (game-options game)
  (or (rule (game-message game) 'options) (hasheq)))

(define (game-exact? game)
  (rule (game-message game) 'exact))

(define (game-players game)
  (players (game-message game)))

;; Returns the seconds that remain for this move.
(define (time-left turn)
  (/ (- (turn-deadline turn) (current-inexact-milliseconds)) 1000))

;; Returns the seconds until a loss on time, counting a clock or a bank.
(define (total-time-left turn)
  (define move-ms (hash-ref (turn-message turn) 'time_ms))
  (+ (time-left turn) (/ (- (hash-ref (turn-message turn) 'time_left_ms move-ms) move-ms) 1000)))

;; Runs `search` until it returns or the time is nearly up, and returns (best).
(define (best-so-far turn search best)
  (define spare (min (+ 0.03 (/ (hash-ref (turn-message turn) 'time_ms) 10000)) 0.5))
  ;; No handler can catch a custodian's shutdown, which also ends the search's own threads.
  (define custodian (make-custodian))
  (sync/timeout (max 0 (- (time-left turn) spare))
                (parameterize ([current-custodian custodian]) (thread search)))
  (custodian-shutdown-all custodian)
  (best))

;; Loads the staff's files and then the student's, and returns a namespace for `need`.
;; `language` is for the files that have no #lang line.
(define (load-student file #:after [files '()] #:language [language 'racket])
  (set! student-file file)
  (set! staff-files files)
  (unless (file-exists? (build-path folder file))
    (reject "The submission has no such file."))
  (parameterize ([current-namespace (namespace-anchor->empty-namespace anchor)]
                 [current-load-relative-directory folder])
    (namespace-require language)
    (define built-in (namespace-mapped-symbols))
    (for ([each files])
      (define forms (read-forms each))
      (if (module-form forms)
          (namespace-require (build-path folder each))
          (load-forms forms)))
    (define forms (read-forms file))
    (cond [(module-form forms) (load-module (car forms) (remq* built-in (namespace-mapped-symbols)))]
          [else (load-forms (map mark-functions forms)) (current-namespace)])))

(define (read-forms file)
  (define path (build-path folder file))
  (with-input-from-file path
    (lambda ()
      (port-count-lines! (current-input-port))
      (parameterize ([read-accept-reader #t] [read-accept-lang #t])
        (for/list ([form (in-port (lambda (port) (read-syntax path port)))]) form)))))

(define (module-form forms)
  (define parts (and (pair? forms) (syntax->list (car forms))))
  (and (pair? parts) (eq? (syntax-e (car parts)) 'module)))

(define (defined-names forms)
  (for*/list ([form forms]
              [datum (in-value (syntax->datum form))]
              #:when (and (list? datum) (> (length datum) 2) (eq? (car datum) 'define)))
    (car (flatten (cadr datum)))))

(define (load-forms forms)
  ;; Otherwise a call above the student's own `range`, say, would go to Racket's.
  (for ([name (defined-names forms)])
    (define value (value-of (current-namespace) name))
    (when (procedure? value)
      (namespace-set-variable-value! name value #t)))
  (for ([form forms])
    (with-continuation-mark 'frame (frame-of form #f) (eval (namespace-syntax-introduce form)))))

;; Returns a name for one of Racket's core forms that the student's language cannot also bind.
(define (core form)
  (define name (gensym form))
  (define home (module-path-index-join ''#%core #f))
  (syntax-binding-set->syntax (syntax-binding-set-extend (syntax-binding-set) name 0 home #:source-symbol form) name))

(define (frame-of form name)
  (cons name (srcloc (syntax-source form) (syntax-line form) #f #f #f)))

;; Racket's own trace lacks the functions that it inlined or left by a tail call, so each
;; function notes where it is. Marking each expression would slow a search too much.
(define (mark-functions form)
  (define parts (or (syntax->list form) '()))
  (define head (and (> (length parts) 2) (syntax-e (car parts))))
  (define (with-body body) (datum->syntax form (list* (car parts) (cadr parts) body) form form))
  (cond [(not (memq head '(define lambda λ))) form]
        [(and (eq? head 'define) (identifier? (cadr parts))) (with-body (map mark-functions (cddr parts)))]
        [else
         (define name (and (eq? head 'define) (car (flatten (syntax->datum (cadr parts))))))
         (with-body `((,(core 'with-continuation-mark) (,(core 'quote) frame) (,(core 'quote) ,(frame-of form name))
                       (,(core 'let-values) () ,@(map mark-functions (cddr parts))))))]))

;; A module sees nothing of the top level, so it is made to require the staff's values.
(define (load-module form staff-names)
  (define-values (language body)
    (syntax-case form ()
      [(_ _ language (begin form ...))
       (eq? (syntax-e #'begin) '#%module-begin)
       (values #'language (syntax->list #'(form ...)))]
      [(_ _ language form ...) (values #'language (syntax->list #'(form ...)))]))
  (define-values (staff student) (values (gensym) (gensym)))
  (define shared
    (for*/list ([name (remq* (defined-names body) staff-names)]
                [value (in-value (value-of (current-namespace) name))]
                #:unless (void? value))
      (define inner (gensym))
      `(begin (define ,inner ',value) (provide (rename-out [,inner ,name])))))
  ;; The beginner languages do not let a function be used as a value, which `need` does.
  (define beginner? (regexp-match? #rx"htdp-beginner|htdp/bsl" (format "~a" (syntax->datum language))))
  (eval `(,#'module ,staff racket/base ,@shared))
  (eval (datum->syntax #f
                       `(,#'module ,student ,(if beginner? 'lang/htdp-intermediate-lambda language)
                          ,@(if (null? shared) '() `((,(core '#%require) ',staff)))
                          ,@(map mark-functions body))
                       form))
  (dynamic-require `',student #f)
  (module->namespace `',student))

(define (value-of namespace name)
  (with-handlers ([exn:fail? void])
    (if (memq name (namespace-mapped-symbols namespace)) (eval name namespace) (void))))

;; Returns the value of a name that the student or the staff must have defined.
(define (need student name)
  (define value (value-of student name))
  (when (void? value)
    (reject "The file must define ~a. Check its spelling, and the parentheses above it." name))
  value)

;; Returns the most derived subclass of `base` that the student defined.
(define (find-class student base #:skip [skip '()])
  (define class? (dynamic-require 'racket/class 'class?))
  (define subclass? (dynamic-require 'racket/class 'subclass?))
  (define fits
    (remove-duplicates
     (for*/list ([name (remq* skip (sort (namespace-mapped-symbols student) symbol<?))]
                 [value (in-value (with-handlers ([exn:fail? void])
                                    (namespace-variable-value name #f void student)))]
                 #:when (and (class? value) (not (eq? value base)) (subclass? value base)))
       value)))
  (define leaves
    (filter (lambda (each) (not (ormap (lambda (other) (subclass? other each)) (remq each fits)))) fits))
  (cond [(null? leaves) (reject "No class of yours extends ~a. Write one that does." (object-name base))]
        [(null? (cdr leaves)) (car leaves)]
        [else (reject "Several classes extend ~a: ~a. Keep only one." (object-name base) (map object-name leaves))]))

;; Answers the referee until it has no more to ask.
(define (run start)
  (define messages (current-input-port))
  (define answers (current-output-port))
  (define (send reply)
    (write-json reply answers)
    (newline answers)
    (flush-output answers))
  (parameterize ([current-input-port (open-input-string "")]
                 [current-output-port log-port]
                 [uncaught-exception-handler (lambda (raised) (fail (describe raised)))])
    (for/fold ([play #f] #:result (void)) ([line (in-lines messages)])
      (define received (current-inexact-milliseconds))
      (define message (string->jsexpr line))
      (case (hash-ref message 'type)
        [("start")
         (random-seed (hash-ref message 'seed))
         (begin0 (start (message->game message))
                 (send (hasheq 'ready #t)))]
        [("turn")
         (define move (call-with-values (lambda () (play (message->turn message received)))
                                        (case-lambda [(one) one] [several several])))
         (send (hash-set (move->reply move message) 'ply (hash-ref message 'ply)))
         play]
        [else play]))))

(define (rule message key)
  (hash-ref (hash-ref message 'rules) key #f))

(define (players message)
  (or (rule message 'players) 2))

(define (message->game message)
  (define me (hash-ref message 'you))
  (game (rule message 'rows) (rule message 'cols) (rule message 'connect) (rule message 'gravity)
        me (+ (modulo me (players message)) 1)
        (/ (hash-ref message 'time_ms) 1000.0) (hash-ref message 'seed) message))

(define (cell? move)
  (and (= (hash-count move) 2) (exact-integer? (hash-ref move 'row #f)) (exact-integer? (hash-ref move 'col #f))))

(define (message->turn message received)
  (define (moves key)
    (for/list ([move (hash-ref message key '())])
      (if (cell? move) (list (hash-ref move 'row) (hash-ref move 'col)) move)))
  (turn (hash-ref message 'board '()) (moves 'legal) (moves 'moves)
        (+ received (hash-ref message 'time_ms)) message))

(define (move->reply move message)
  (define-values (gravity? legal) (values (rule message 'gravity) (hash-ref message 'legal)))
  (define parts (flatten (if (vector? move) (vector->list move) move)))
  (define numbers (and (andmap integer? parts) (map inexact->exact parts)))
  (cond [(and (hash? move) (jsexpr? move)) (make-immutable-hasheq (hash->list move))]
        [(or (void? move) (not move)) (reject "The move was ~e. Return a move even when all moves lose." move)]
        [(not (ormap cell? legal)) (reject "The move was ~e. Return a hash such as ~e." move (car legal))]
        [(and gravity? (integer? move)) (hasheq 'col (car numbers))]
        [(and numbers (= (length numbers) 2)) (hasheq 'row (car numbers) 'col (cadr numbers))]
        [else (reject "The move was ~e. Return ~a(list row col), in whole numbers."
                      move (if gravity? "a column or " ""))]))

;; Returns the short name of a location's file if that is in the joined folder.
(define (local-name location)
  (define source (and location (srcloc-source location)))
  (define name (and (path? source) (path->string (find-relative-path folder (simple-form-path source)))))
  (and name (relative-path? name) (not (string-prefix? name "..")) name))

;; Returns a trace that starts at the student's line, in nine lines or fewer.
(define (describe raised)
  (define marks (if (exn? raised) (exn-continuation-marks raised) (current-continuation-marks)))
  (define frames
    (append (map (lambda (location) (cons #f location))
                 (if (exn:srclocs? raised) ((exn:srclocs-accessor raised) raised) '()))
            (continuation-mark-set->list marks 'frame)
            (continuation-mark-set->context marks)))
  (define (place frame) (format "~a:~a" (local-name (cdr frame)) (srcloc-line (cdr frame))))
  (define (students? frame)
    (not (member (local-name (cdr frame)) (list* #f "harness.rkt" "harness-support.rkt" staff-files))))
  ;; Leaving out repeats keeps a deep recursion short.
  (define own (remove-duplicates (filter students? frames) #:key place))
  (define message (if (exn? raised) (exn-message raised) (format "uncaught exception: ~e" raised)))
  (define lines (string-split (regexp-replace #px"^[^\n]*?:\\d+:\\d+: " message "") "\n"))
  (define callers
    (for/list ([frame (if (null? own) '() (cdr own))])
      (format "  called from ~a~a" (place frame) (if (car frame) (format ", in ~a" (car frame)) ""))))
  (format "~a: ~a"
          (if (null? own) (or student-file "harness.rkt") (place (car own)))
          (string-join (append (at-most 5 lines) (at-most 4 callers)) "\n")))

(define (at-most count items)
  (take items (min count (length items))))

(define (reject form . arguments)
  (fail (format "~a: ~a" (or student-file "harness.rkt") (apply format form arguments))))

(define (fail report)
  (fprintf log-port "\n~a\n" report)
  (exit 1))
