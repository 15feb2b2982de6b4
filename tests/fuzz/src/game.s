; A program with one of each kind of symbol.

GRAVITY = -3
.export reset, _add

.bss
score: .res 2

.segment "BANK1"
banked:
    rts

.code
.proc reset
    start_up
@idle:
    jmp @idle
.endproc

.proc _add
    adc score
done:
    rts
.endproc
