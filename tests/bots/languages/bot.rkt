#lang racket/base
;; Plays the first legal move.
(require json)

(define (say reply)
  (write-json reply)
  (newline)
  (flush-output))

(module+ main
  (for ([line (in-lines)])
    (define message (string->jsexpr line))
    (case (hash-ref message 'type)
      [("start") (say (hasheq 'ready #t))]
      [("turn") (say (car (hash-ref message 'legal)))]
      [else (void)])))
