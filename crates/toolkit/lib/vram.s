; A queue of writes to video memory, too small to overrun vblank. A run is its length, its
; address (high byte first) and its data. While the screen is off, a full queue is sent at once
; instead of refusing; the cycles stated here are for a screen that is on.

.include "vram.inc"

.exportzp vram_queued := queued

.zeropage
vram_addr:   .res 2
vram_direct: .res 1
queued:      .res 1

.bss
vram_attributes: .res 64

.segment "VRAM_QUEUE"
vram_queue: .res VRAM_QUEUE_SIZE
.assert >vram_queue = >*, lderror, "the VRAM queue crosses a page"

.segment "VBLANK"

; Sends the queue to the PPU and empties it. Call in vblank or with the screen off.
; Destroys: A, X, Y
; Cycles:   1575
.proc vram_flush
    ldx #0
    beq next                ; always
run:
    ldy vram_queue,x
    vram_send_run
next:
    cpx queued
    bcc run
    .assert >vram_flush = >*, lderror, "vram_flush crosses a page"
    lda #0
    sta queued
    rts
.endproc

.code

; Tells how much of the queue is left.
; Out:      A = bytes
; Cycles:   19
.proc vram_free
    lda #VRAM_QUEUE_SIZE
    sec
    sbc queued
    rts
.endproc

; Checks for room, so that several runs can be queued all or none.
; In:       A = bytes, headers included
; Out:      carry set if they do not fit
; Destroys: A
; Cycles:   34
.proc vram_reserve
    cmp #VRAM_QUEUE_SIZE + 1
    bcs done
    adc queued
    cmp #VRAM_QUEUE_SIZE + 1
    bcc done
    bit vram_direct
    bpl done

    txa
    pha
    tya
    pha
    jsr vram_flush
    pla
    tay
    pla
    tax
    clc
done:
    rts
.endproc

; Starts a run at vram_addr. Store its data from `vram_queue,x` onward.
; In:       A = length, 1 to VRAM_LONGEST_RUN
; Out:      carry set if refused, with nothing queued; else X = index of the data
; Destroys: A, X
; Cycles:   104
.proc vram_begin
    tax
    sec
    beq done
    clc
    adc #VRAM_RUN_HEADER
    bcs done
    jsr vram_reserve
    bcs done

    txa
    ldx queued
    sta vram_queue,x
    adc #VRAM_RUN_HEADER
    adc queued
    sta queued
    lda vram_addr+1
    sta vram_queue+1,x
    lda vram_addr
    sta vram_queue+2,x
    inx
    inx
    inx
done:
    rts
.endproc

; Queues one byte for vram_addr.
; In:       A = the byte
; Out:      carry set if the queue is full
; Destroys: A, X
; Cycles:   132
.proc vram_put
    pha
    lda #1
    jsr vram_begin
    pla
    bcs done
    sta vram_queue,x
done:
    rts
.endproc

; Queues bytes for vram_addr.
; In:       A/X = the bytes, Y = how many, 1 to VRAM_LONGEST_RUN
; Out:      carry set if refused, with nothing queued; else X = index of the data
; Destroys: A, X, Y, scratch+0..+1
; Cycles:   2270
.proc vram_copy
    source = scratch

    stax source
    tya
    jsr vram_begin
    bcs done
    ldx queued
:   dex
    dey
    lda (source),y
    sta vram_queue,x
    tya
    bne :-
done:
    rts
.endproc

; Fills the first nametable with one tile in palette 0. The screen must be off.
; In:       A = the tile
; Destroys: A, X, Y
; Cycles:   8500
.proc vram_clear
    pha
    jsr vram_flush
    ldax #NAMETABLE
    stx PPU_ADDR
    sta PPU_ADDR
    pla
    ldx #960 / 4
:   .repeat 4
        sta PPU_DATA
    .endrepeat
    dex
    bne :-
    txa
    ldx #64
:   sta PPU_DATA
    sta vram_attributes-1,x
    dex
    bne :-
    rts
.endproc
