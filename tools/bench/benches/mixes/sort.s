; Insertion sort of noise, whose branches are hard to predict.
    put $00, 1
again:
    ldx #63
:   lda $00
    asl
    bcc *+4
    eor #$1D
    sta $00
    sta $0300,x
    dex
    bpl :-
    ldx #1
insert:
    lda $0300,x
    sta $01
    txa
    tay
:   lda $02FF,y
    cmp $01
    bcc :+
    sta $0300,y
    dey
    bne :-
:   lda $01
    sta $0300,y
    inx
    cpx #64
    bne insert
    jmp again
