; Shift-and-add multiplication of every byte by its complement.
    ldy #0
next:
    sty $00
    tya
    eor #$FF
    sta $01
    lda #0
    ldx #8
bit_:
    lsr $00
    bcc :+
    clc
    adc $01
:   ror
    ror $02
    dex
    bne bit_
    sta $03
    iny
    jmp next
