; Sprites as the camera sees them.
; Needs: camera, sprites, world.

.include "scroll.inc"
.include "sprites.inc"

.importzp sprites_next, sprites_full

MARKER_TILE = 0             ; one pixel, at its top left
MARKER_X    = 172           ; see split_screen
LAST_Y      = 238

.zeropage
actor_frame: .res 2

.code

; As sprites_begin. With a status bar it also lists sprite 0, which times the split.
; Destroys: A, X
; Cycles:   140
.proc camera_sprites_begin
    jsr sprites_begin
    bit world + Map::flags
    bvc done
    lda #MARKER_X
    sta sprite_x
    lda #CAMERA_BAR_HEIGHT - 2
    sta sprite_y
    lda #BEHIND
    sta sprite_flags
    lda #MARKER_TILE
    jsr sprite_draw
    lda #0
    sta sprite_flags
done:
    rts
.endproc

; Adds an actor's sprites. The frame is a metasprite whose origin is the middle of its bottom edge,
; and stands on that of the actor. With FLIP_V it hangs from the actor's top edge, upside down.
; Sprites off the screen or under the status bar are left out.
; In:       A/X = an Actor, actor_frame
; Destroys: A, X, Y, scratch+0..+8
; Cycles:   700 for four sprites, and 120 for each one more
.proc actor_draw
    actor   = scratch+0
    left    = scratch+2     ; the origin on the screen, less the 128 that offsets are biased by
    top     = scratch+4
    mirror  = scratch+6
    flags   = scratch+7
    mirror_y = scratch+8
    first_y = scratch+0     ; once the actor has been read

    stax actor
    ldy #Actor::flags
    lda (actor),y
    sta flags
    ldy #Actor::width
    lda (actor),y
    lsr a
    ora #$80                ; half the width, less 128
    ldx #$80
    bit flags
    bvc :+
    ldx #$7F                ; which turns an offset into 127 - offset; -8 - offset is wanted
    sec
    sbc #7
:   stx mirror
    ldy #Actor::left
    clc
    adc (actor),y
    tax
    iny
    lda (actor),y
    adc #$FF
    tay
    txa
    sec
    sbc camera_x
    sta left
    tya
    sbc camera_x+1
    sta left+1

    ldy #Actor::height
    lda (actor),y
    ldx #0
    ldy #$80
    bit flags
    bpl :+
    lda #<-7                ; as across, but about the top edge
    dex
    dey
:   stx top+1
    sty mirror_y
    ldy #Actor::top
    clc
    adc (actor),y
    tax
    iny
    lda (actor),y
    adc top+1
    tay
    txa
    sec
    sbc #128 + 1            ; the PPU shows a sprite one line below its Y
    bcs :+
    dey
:   sec
    sbc camera_y
    sta top
    tya
    sbc camera_y+1
    sta top+1

    lda #0
    tay
    bit world + Map::flags
    bvc :+
    lda #CAMERA_BAR_HEIGHT - 8
:   sta first_y

    ldx sprites_next
    bit sprites_full
    bmi done
sprite:
    lda (actor_frame),y
    cmp #METASPRITE_END
    beq done
    iny
    eor mirror
    clc
    adc left
    sta oam+3,x
    lda left+1
    adc #0
    bne skip
    lda (actor_frame),y
    eor mirror_y
    clc
    adc top
    sta oam+0,x
    lda top+1
    adc #0
    bne skip
    lda oam+0,x
    cmp first_y
    bcc skip
    cmp #LAST_Y + 1
    bcs skip
    iny
    lda (actor_frame),y
    sta oam+1,x
    iny
    lda (actor_frame),y
    eor flags
    sta oam+2,x
    iny
    inx
    inx
    inx
    inx
    bne sprite
    dec sprites_full
done:
    stx sprites_next
    rts
skip:
    iny
    iny
    iny
    bne sprite              ; always
.endproc
