; Copies through pointers and through indexed addresses.
    put $00, $40
    sta $02
    put $01, $80
    put $03, $04
again:
    ldy #0
:   lda ($00),y
    sta ($02),y
    iny
    bne :-
    ldx #0
:   lda $0440,x
    sta $0600,x
    inx
    bne :-
    jmp again
