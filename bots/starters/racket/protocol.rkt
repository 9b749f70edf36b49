#lang racket/base
;; Talks to the referee. You need not change this file.
(require json)
(provide (struct-out board) (struct-out move) board-ref board-exact? board-players total-time-left run)

;; `cells` is a list of rows, and `moves` is every move so far.
(struct board (rows cols connect gravity? me opponent cells legal moves) #:transparent)
(struct move (row col) #:transparent)

(define (board-ref b row col)
  (list-ref (list-ref (board-cells b) row) col))

;; These are not fields, because they are the same for every board that a search makes.
(define rules (hasheq))
(define total-deadline 0)
(define (board-exact? b) (hash-ref rules 'exact #f))
(define (board-players b) (hash-ref rules 'players 2))

;; Returns the seconds until you lose on time, counting a clock or a bank.
(define (total-time-left)
  (/ (- total-deadline (current-inexact-milliseconds)) 1000))

(define (turn->board turn)
  (define (rule key) (hash-ref rules key))
  (define (moves key)
    (for/list ([entry (hash-ref turn key)])
      (move (hash-ref entry 'row) (hash-ref entry 'col))))
  (define me (hash-ref turn 'you))
  (board (rule 'rows) (rule 'cols) (rule 'connect) (rule 'gravity)
         me (+ (modulo me (hash-ref rules 'players 2)) 1)
         (hash-ref turn 'board) (moves 'legal) (moves 'moves)))

;; Answers the referee until it has no more to ask.
(define (run choose-move)
  ;; Answers keep the real output to themselves, so that printing cannot disturb them.
  (define answers (current-output-port))
  (define (say reply)
    (write-json reply answers)
    (newline answers)
    (flush-output answers))
  (parameterize ([current-output-port (current-error-port)])
    (for ([line (in-lines)])
      (define received (current-inexact-milliseconds))
      (define message (string->jsexpr line))
      (case (hash-ref message 'type)
        [("start")
         (unless (equal? (hash-ref (hash-ref message 'rules) 'game) "connect-n")
           (raise-user-error "This bot plays Connect-N. For chess: referee new --game chess"))
         (random-seed (hash-ref message 'seed))
         (say (hasheq 'ready #t))]
        [("turn")
         (set! rules (hash-ref message 'rules))
         (set! total-deadline (+ received (hash-ref message 'time_left_ms (hash-ref message 'time_ms))))
         (define deadline (+ received (hash-ref message 'time_ms)))
         (define (time-left) (/ (- deadline (current-inexact-milliseconds)) 1000))
         (define chosen (choose-move (turn->board message) time-left))
         (unless (move? chosen)
           (raise-user-error 'choose-move
                             "returned ~v. Return (move row col), even when all moves lose."
                             chosen))
         (say (hasheq 'row (move-row chosen) 'col (move-col chosen) 'ply (hash-ref message 'ply)))]
        [else (void)]))))
