; Behaves like a game: a scrolling background with a sprite 0 split, 64 moving sprites, pad reads,
; all five channels, and an idle loop. The fixtures in ../states are of this ROM, so do not edit it.

frames = $00
OAM = $0200

    put $2006, $00          ; tiles, nametables, palette and sprites from one counter
    sta $2006
    ldy #$28
    ldx #0
fill:
    txa
    eor frames
    sta $2007
    sta OAM,x
    inx
    bne fill
    lda frames
    adc #37
    sta frames
    dey
    bne fill
    put $2006, $3F
    put $2006, $00
:   stx $2007
    inx
    cpx #32
    bne :-
    put OAM, 30

    put $4015, $0F
    ldx #$13
:   lda sound,x
    sta $4000,x
    dex
    bpl :-
    put $4015, $1F
    put $2000, $80

main:
    lda frames
:   cmp frames
    beq :-
:   bit $2002               ; the split
    bvs :-
:   bit $2002
    bvc :-
    lda frames
    sta $2005
    sta $2005
    sta $4002
    ldx #4
:   inc OAM,x
    inc OAM+3,x
    inx
    inx
    inx
    inx
    bne :-
    put $4016, 1
    put $4016, 0
    ldx #8
:   lda $4016
    lsr
    rol $01
    dex
    bne :-
    jmp main

nmi:
    pha
    put $4014, >OAM
    put $2005, 0
    sta $2005
    put $2000, $80
    put $2001, $1E
    inc frames
    pla
    rti

sound:
    .byte $BA, $08, $FD, $01, $68, $08, $54, $01, $FF, $00, $80, $02
    .byte $34, $00, $08, $00, $4C, $40, $00, $10

.segment "SAMPLES"
.repeat 257, i
    .byte <(i * i)
.endrepeat
