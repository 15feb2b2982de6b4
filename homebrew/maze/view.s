; The split screen. The HUD stands still in the second nametable, and below it the first one
; scrolls, so that a grid may use all 15 rows.

.include "maze.inc"

VIEW_HEIGHT   = 240 - VIEW_TOP
LOWEST_CAMERA = 240 - VIEW_HEIGHT
HUD_NAMETABLE = %01     ; in ppu_ctrl
MARKER_TILE   = $3C     ; one pixel
MARKER_X      = 208     ; puts the split's last write between dots 276 and 297
SPRITE_0_HIT  = $40
IN_VBLANK     = $80

.zeropage
camera:     .res 1      ; the line of the first nametable that is just below the HUD
view_shift: .res 1      ; from a line of that nametable to a sprite's Y
shake:      .res 1      ; frames left

.code

.proc view_split
    lda ppu_ctrl
    ora #HUD_NAMETABLE
    sta ppu_ctrl
    rts
.endproc

; Back to one still screen.
.proc view_join
    lda ppu_ctrl
    and #<~HUD_NAMETABLE
    sta ppu_ctrl
    lda #0
    sta camera
    lda #<-1
    sta view_shift
    rts
.endproc

; Centres a grid that fits, and follows the hero on one that does not.
.proc view_update
    lda grid_height
    cmp #VIEW_HEIGHT / 16 + 1
    bcs follow
    lda origin_row
    asl a
    adc grid_height
    asl a
    asl a
    asl a
    bcc centre
follow:
    lda actor_y + HERO
    adc #8 - 1
centre:
    sec
    sbc #VIEW_HEIGHT / 2
    bcs :+
    lda #0
:   cmp #LOWEST_CAMERA
    bcc :+
    lda #LOWEST_CAMERA
:   sta camera

    lda shake
    beq still
    dec shake
    and #%10
    clc
    adc camera
    sta camera
still:
    lda #VIEW_TOP - 1
    sec
    sbc camera
    sta view_shift
    rts
.endproc

; Sprite 0, hidden behind the HUD's last line. It must be the first sprite of the frame.
.proc view_draw_marker
    lda #MARKER_X
    sta sprite_x
    lda #VIEW_TOP - 2
    sta sprite_y
    lda #BEHIND
    sta sprite_flags
    lda #MARKER_TILE
    jmp sprite_draw
.endproc

.proc every_nmi
    lda ppu_ctrl
    and #HUD_NAMETABLE
    beq sound
    lda ppu_mask
    beq sound
    bit vram_direct             ; the screen is only now coming on, still black
    bmi sound

    lda camera
    tax
    and #$F8
    asl a
    asl a
    tay
:   bit PPU_STATUS              ; the last frame's hit
    bvs :-
    lda #SPRITE_0_HIT | IN_VBLANK
:   bit PPU_STATUS
    beq :-
    bmi sound
    lda #0                      ; only this order of writes sets all of Y in mid-frame
    sta PPU_ADDR
    stx PPU_SCROLL
    sta PPU_SCROLL
    sty PPU_ADDR
sound:
    jmp sound_update
.endproc
