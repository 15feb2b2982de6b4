; Plays a list of APU writes and waits. Each ROM of this folder includes this and then gives its list.
; The list starts with half a second of 440 Hz at full volume, to measure loudness against.

PULSE_1  = $4000
PULSE_2  = $4004
TRIANGLE = $4008
NOISE    = $400C
DMC      = $4010
ENABLE   = $4015
SEQUENCE = $4017

WAIT = $FF

next        = $00
frames_left = $02

.macro write address, value
    .byte <(address), value
.endmacro

; Writes all four registers of a channel.
.macro start channel, control, sweep, period, length
    write channel, control
    write channel + 1, sweep
    write channel + 2, <(period)
    write channel + 3, (length + 0) << 3 | >(period)
.endmacro

; Waits 1 to 255 frames, or with 0 for ever.
.macro wait frames
    .byte WAIT, frames
.endmacro

    put next, <list
    put next + 1, >list
    put frames_left, 2
    put $2000, $80
    stop

nmi:
    lda frames_left
    beq done
    dec frames_left
    bne done
command:
    ldy #0
    lda (next),y
    tax
    iny
    lda (next),y
    tay
    lda next
    clc
    adc #2
    sta next
    bcc :+
    inc next + 1
:   tya
    cpx #WAIT
    beq :+
    sta PULSE_1,x
    bne command
:   sta frames_left
done:
    rti

list:
    write SEQUENCE, $40
    write ENABLE, $0F
    start PULSE_1, $BF, $08, 253
    wait 30
    write PULSE_1, $30
