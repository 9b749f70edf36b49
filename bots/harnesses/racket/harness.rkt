#lang racket/base
;; Joins a student's code to the referee. Change `start` to fit your skeleton.
;;
;; As it stands, each student hands in a player.rkt such as this. The #lang line is optional.
;;
;;   #lang racket
;;   (define (choose-move board me)
;;     (for*/last ([row (length board)]
;;                 [col (length (first board))]
;;                 #:when (zero? (list-ref (list-ref board row) col)))
;;       (list row col)))
(require "harness-support.rkt")

;; Loads the student's code for a new game, and returns what plays each turn.
;;
;;   (game-me game), (game-opponent game)   from 1 to (game-players game); player 1 moves first
;;   game-rows, game-cols, game-connect, game-gravity?, game-exact?, game-seconds
;;   (turn-board turn)                      a list of rows from the top; 0 if empty, else the player
;;   (turn-legal turn), (turn-moves turn)   lists of (list row col); any other kind of move is a hash
;;   (time-left turn)                       the seconds left for this move
;;   (total-time-left turn)                 all the time left, with any clock or bank
;;   (turn-message turn)                    the referee's whole message, as chess needs
;;   (game-options game)                    in a course's own game, the options that were set
;;
;; A move is (list row col), a column under gravity, or a hash that is sent as JSON.
;; In a course's own game, the view's fields are in the message, and its `board` is turn-board.
;; For moves of another kind, write as in:
;;   (hasheq 'take (choose-move (hash-ref (turn-message turn) 'stones)))
;;
;; For definitions of yours that the student's file uses without a `require`:
;;   (load-student "player.rkt" #:after '("definitions.rkt"))
;; For a class of any name that extends yours, other than your samples:
;;   (find-class student (need student 'player%) #:skip '(random-player%))
;; For a search that keeps its best move in a box until the time is up:
;;   (best-so-far turn (lambda () (think (turn-board turn) best)) (lambda () (unbox best)))
(define (start game)
  (define student (load-student "player.rkt"))
  (define choose-move (need student 'choose-move))
  (lambda (turn)
    (choose-move (turn-board turn) (game-me game))))

(module+ main
  (run start))
