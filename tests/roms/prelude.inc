; The start of every test ROM: waits until the PPU is ready, and falls into the test's own code.
; A test may define the labels `nmi` and `irq`.

.setcpu "6502X"

.macro put address, value
    lda #value
    sta address
.endmacro

.macro wait_vblank
:   bit $2002
    bpl :-
.endmacro

.macro stop
    jmp *
.endmacro

.segment "HEADER"
    .byte "NES", $1A, 2, 0, 1

.segment "CODE"
ignore:
    rti
reset:
    cld                     ; keeps the polls below off the cycle that would miss the flag
    ldx #$FF
    txs
    put $4017, $40
    wait_vblank
    wait_vblank
