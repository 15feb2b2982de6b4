; Text, numbers and pictures for the background. A character's tile is its ASCII code.
; Needs: vram.

.include "text.inc"

.zeropage
picture_width:  .res 1
picture_height: .res 1
picture_base:   .res 1

.code

; Queues a string for vram_addr with each byte as it is, for a game with its own lower-case tiles.
; In:       A/X = 1 to VRAM_LONGEST_RUN characters, then a zero
; Out:      carry set if refused, with nothing queued; else X = index of the data
; Destroys: A, X, Y, scratch+0..+1
; Cycles:   1240 for 32 characters, and 33 for each one more
.proc text_copy
    string = scratch

    stax string
    ldy #$FF
:   iny
    lda (string),y
    bne :-
    lda string
    jmp vram_copy
.endproc

; Queues a number for vram_addr, in decimal with leading zeros. One too large shows as nines.
; In:       A/X = the number, Y = digits, 1 to 5
; Out:      carry set if the queue is full
; Destroys: A, X, Y, scratch+0..+2
; Cycles:   2290
.proc number_draw
    number = scratch
    low    = scratch+2

    stax number
    tya
    jsr vram_begin
    bcs done
digit:
    lda #'0'
    sta vram_queue,x
subtract:
    lda number
    sec
    sbc powers_low-1,y
    sta low
    lda number+1
    sbc powers_high-1,y
    bcc next
    sta number+1
    lda low
    sta number
    inc vram_queue,x
    lda vram_queue,x
    cmp #'9'
    bne subtract
next:
    inx
    dey
    bne digit
    clc
done:
    rts
.endproc

; For ne_number: stores Y digits of the number in scratch+0..+1, from index X of the queue.
.export number_digits := number_draw::digit

; Draws the rectangle of tiles that NAME.map.png gives. The screen must be off.
; In:       A/X = NAME.map, vram_addr = its top left, picture_width, picture_height, picture_base
; Destroys: A, X, Y, vram_addr, scratch+0..+2
; Cycles:   46000 for a whole screen
.proc picture_draw
    tiles     = scratch
    rows_left = scratch+2

    stax tiles
    lda picture_height
    sta rows_left
row:
    lda picture_width
    jsr vram_begin
    ldy #0
:   lda (tiles),y
    adc picture_base        ; vram_begin and cpy leave carry clear
    sta vram_queue,x
    inx
    iny
    cpy picture_width
    bcc :-

    tya
    clc
    adc tiles
    sta tiles
    bcc :+
    inc tiles+1
:   lda vram_addr
    clc
    adc #32
    sta vram_addr
    bcc :+
    inc vram_addr+1
:   dec rows_left
    bne row
    jmp vram_flush
.endproc

.rodata
.define POWERS_OF_TEN 1, 10, 100, 1000, 10000
powers_low:  .lobytes POWERS_OF_TEN
powers_high: .hibytes POWERS_OF_TEN
