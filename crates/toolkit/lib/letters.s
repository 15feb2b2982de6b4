; Text in any letter case. The font has only capitals, and the tiles after them are scenery.
; Needs: text.

.include "text.inc"

.importzp vram_queued

PAST_FONT  = $60
PAST_ASCII = $7F
CASE_BIT   = $20

.code

; Queues a string for vram_addr, with lower case as capitals. `{|}~ show as @[\]^.
; In:       A/X = 1 to VRAM_LONGEST_RUN characters, then a zero
; Out:      carry set if refused, with nothing queued
; Destroys: A, X, Y, scratch+0..+1
; Cycles:   2200 for 32 characters, and 62 for each one more
.proc text_draw
    jsr text_copy
    bcs done
character:
    lda vram_queue,x
    cmp #PAST_FONT
    bcc next
    cmp #PAST_ASCII
    bcs next
    eor #CASE_BIT
    sta vram_queue,x
next:
    inx
    cpx vram_queued
    bcc character
    clc
done:
    rts
.endproc
