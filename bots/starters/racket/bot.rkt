#lang racket/base
;; Your bot. Change choose-move, and leave protocol.rkt as it is.
(require "protocol.rkt")
(provide choose-move)

;; board (-> real) -> move
;; Returns the move to play, as in (move row col).
;;
;; (board-ref b row col)           0 if empty, else (board-me b) or (board-opponent b); row 0 is the top
;; (board-rows b), (board-cols b)  the size of the board
;; (board-connect b)               how many in a row win
;; (board-exact? b)                whether a longer line does not win
;; (board-players b)               2, 3 or 4; the opponent is then the next in order
;; (board-gravity? b)              whether stones fall to the last row
;; (board-legal b)                 every move that you may play; see move-row and move-col
;; (time-left)                     the seconds left for this move; stop with a fifth to spare
;; (total-time-left)               all the time left, with any clock or bank
(define (choose-move b time-left)
  (define legal (board-legal b))
  (list-ref legal (random (length legal))))

(module+ main
  (run choose-move))
