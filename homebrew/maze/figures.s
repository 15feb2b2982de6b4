; Draws the actors and the sparkle as sprites.

.include "maze.inc"

; Tiles of art/actors.16.png.
CHICK_TILES  = $00      ; front, back and side, each standing and striding; hurt; cheering
SLIME_TILES  = $20
BAT_TILES    = $28
HELMET_TILES = $30      ; front, back, side
FLAME_TILES  = $36
SPARK_TILES  = $38
EYES_TILE    = $3B

; Sprite palettes.
YELLOW = 0
RED    = 1
GREEN  = 2
VIOLET = 3

LIFT           = 2      ; figures stand a little above their cells
SPARKLE_FRAMES = 24

.zeropage
hero_pose:   .res 1
sparkle_x:   .res 1
sparkle_y:   .res 1
sparkle_age: .res 1
figure:      .res 1

.code

.proc figures_draw
    jsr draw_sparkle
    ldx #HERO
    jsr place_figure
    jsr hero_draw
    ldx actor_count
next:
    dex
    beq done
    stx figure
    lda actor_y,x
    cmp camera                  ; under the HUD
    bcc :+
    jsr place_figure
    jsr draw_other
:   ldx figure
    bne next
done:
    rts
.endproc

; In: X = actor, which is kept.
.proc place_figure
    lda actor_x,x
    sta sprite_x
    lda actor_y,x
    clc
    adc view_shift
    sec
    sbc #LIFT
    sta sprite_y
    rts
.endproc

; Draws the hero at sprite_x, sprite_y.
.proc hero_draw
    lda #0
    sta sprite_flags
    ldx hero_pose
    beq walking
    lda animation               ; jumping up and down
    and #%1000
    beq :+
    dec sprite_y
    dec sprite_y
:   lda pose_frames - 1,x
    bne draw
walking:
    ldx actor_direction + HERO
    lda facing_flags,x
    sta sprite_flags
    lda actor_behind + HERO
    sec
    sbc #$40
    cmp #$80                    ; the middle of a step is a stride
    lda facing_frames,x
    bcs draw
    dec sprite_y
    ora #1
draw:
    tay
    lda chicks_low,y
    ldx chicks_high,y
    jmp metasprite_draw
.endproc

; In: X = an enemy or a torch.
.proc draw_other
    lda #0
    sta sprite_flags
    ldy actor_row,x
    lda actor_column,x
    tax
    jsr fog_light_at
    ldx figure
    ldy actor_kind,x
    cpy #Cell::TORCH
    beq torch
    cmp #Light::LIT
    bne eyes
    lda actor_direction,x
    cmp #GRID_LEFT
    bne :+
    lda #FLIP_H
    sta sprite_flags
:   lda animation
    cpy #Cell::BAT
    beq bat
    and #%10000
    beq :+
    ldax #flat_slime
    jmp metasprite_draw
:   ldax #tall_slime
    jmp metasprite_draw
bat:
    and #%1000
    beq :+
    ldax #bat_wings_down
    jmp metasprite_draw
:   ldax #bat_wings_up
    jmp metasprite_draw

eyes:                           ; all that shows of an enemy in the dark
    lda #RED
    sta sprite_flags
    lda #EYES_TILE
    bne small
torch:
    cmp #Light::UNSEEN
    bne :+
    rts
:   lda animation
    lsr a
    lsr a
    lsr a
    eor figure
    and #1
    ora #FLAME_TILES
small:
    tay
    lda sprite_x
    clc
    adc #4
    sta sprite_x
    lda sprite_y
    clc
    adc #7
    sta sprite_y
    tya
    jmp sprite_draw
.endproc

; In: X, Y = the cell to sparkle on.
.proc sparkle_start
    txa
    clc
    adc origin_column
    .repeat 4
        asl a
    .endrepeat
    ora #4
    sta sparkle_x
    tya
    clc
    adc origin_row
    .repeat 4
        asl a
    .endrepeat
    ora #4
    sta sparkle_y
    lda #0
    sta sparkle_age
    rts
.endproc

.proc sparkle_stop
    lda #SPARKLE_FRAMES
    sta sparkle_age
    rts
.endproc

; Four sparks fly apart and fade.
.proc draw_sparkle
    lda sparkle_age
    cmp #SPARKLE_FRAMES
    bcc :+
    rts
:   inc sparkle_age
    lsr a
    lsr a
    tay
    lda sparkle_x
    sta sprite_x
    lda sparkle_y
    clc
    adc view_shift
    sta sprite_y
    lda #0
    sta sprite_flags
    lda sparkles_low,y
    ldx sparkles_high,y
    jmp metasprite_draw
.endproc

.rodata

;                    up right down left
facing_frames: .byte 2, 4,    0,   4
facing_flags:  .byte 0, 0,    0,   FLIP_H
pose_frames:   .byte 6, 7

.repeat 8, frame
    .ident(.sprintf("chick%d", frame)):
    .byte 0, 0, HELMET_TILES + frame .mod 6 / 2 * 2, RED
    .byte 8, 0, HELMET_TILES + frame .mod 6 / 2 * 2 + 1, RED
    metasprite16 CHICK_TILES + 4 * frame, YELLOW
.endrepeat
.define CHICKS chick0, chick1, chick2, chick3, chick4, chick5, chick6, chick7
chicks_low:  .lobytes CHICKS
chicks_high: .hibytes CHICKS

.repeat SPARKLE_FRAMES / 4, frame
    .ident(.sprintf("sparkle%d", frame)):
    .repeat 4, spark
        .byte <((spark .mod 2 * 2 - 1) * (5 + frame * 3 / 2))
        .byte <((spark / 2 * 2 - 1) * (5 + frame * 3 / 2))
        .byte SPARK_TILES + frame / 2, YELLOW
    .endrepeat
    .byte METASPRITE_END
.endrepeat
.define SPARKLES sparkle0, sparkle1, sparkle2, sparkle3, sparkle4, sparkle5
sparkles_low:  .lobytes SPARKLES
sparkles_high: .hibytes SPARKLES

tall_slime:     metasprite16 SLIME_TILES, GREEN
flat_slime:     metasprite16 SLIME_TILES + 4, GREEN
bat_wings_up:   metasprite16 BAT_TILES, VIOLET
bat_wings_down: metasprite16 BAT_TILES + 4, VIOLET
