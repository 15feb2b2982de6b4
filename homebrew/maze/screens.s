; The screens around the game. Each starts and ends with the screen off.

.include "maze.inc"

CARD_FRAMES = 150
TITLE_ROW   = 8         ; of cells: where the title's corridor starts
LOVE_TILE   = $3D

.zeropage
card_frames: .res 1

.code

.proc title_screen
    jsr clear_screen
    ldx #TITLE_LEVEL
    jsr level_load
    jsr colours_set_logo
    lda #TITLE_ROW
    sta origin_row
    jsr actors_reset
    jsr hero_reset
    lda #TITLE_ROW - 1
    ldx #5
    jsr cells_draw_rows

    lda #DIM                    ; which colours_set_logo has lent to the logo
    ldx #1 * 16
    ldy #5 * 16
    jsr paint_cells
    lda #21
    sta picture_width
    lda #6
    sta picture_height
    lda #LOGO_TILES
    sta picture_base
    vram_at 6, 4
    ldax #logo_map
    jsr picture_draw
    print 8, 11, "* THE LOST EGG *"
    lda #GOLD
    ldx #12 * 16
    ldy #14 * 16
    jsr paint_cells
    tune title_tune
    jsr screen_fade_in

frame:
    inc animation
    ldx #HERO
    jsr actors_patrol
    jsr sprites_begin
    jsr figures_draw
    jsr sprites_end
    jsr colours_flicker
    vram_at 11, 26
    lda animation
    and #%110000
    beq blink
    ldax #press_start
    bne :+
blink:
    ldax #no_text
:   jsr text_copy
    lda #BUTTON_START | BUTTON_A
    jsr next_frame
    beq frame
    jsr sound_stop
    effect gift_effect
    jmp screen_fade_out
.endproc

; Names the floor that has been loaded, and what is new on it.
.proc floor_card
    jsr clear_screen
    print 12, 9, "FLOOR"
    vram_at 18, 9
    lda floor
    clc
    adc #'1'
    jsr vram_put
    lda #GOLD
    ldx #6 * 16
    ldy #7 * 16
    jsr paint_cells
    vram_at 0, 12
    jsr level_name
    jsr draw_centred
    vram_at 0, 20
    jsr level_hint
    jsr draw_centred
    jsr actors_reset
    jsr hero_reset
    ldy #122
    jsr pose_hero
    jsr screen_fade_in
    lda #CARD_FRAMES
    sta card_frames
:   lda #BUTTON_START | BUTTON_A
    jsr next_frame
    bne :+
    dec card_frames
    bne :-
:   jmp screen_fade_out
.endproc

; Out: carry set to try the floor again, clear to give up.
.proc game_over_screen
    jsr clear_screen
    lda #FIRE
    ldx #4 * 16
    ldy #5 * 16
    jsr paint_cells
    print 11, 9, "GAME  OVER"
    print 10, 16, "SCORE"
    vram_at 17, 16
    ldax score
    ldy #5
    jsr number_draw
    print 4, 20, "START   THIS FLOOR AGAIN"
    print 4, 22, "SELECT  GIVE UP"
    ldy #94
    jsr pose_hero
    tune game_over_jingle
    jsr screen_fade_in
:   lda #BUTTON_START | BUTTON_SELECT
    jsr next_frame
    beq :-
    pha
    jsr sound_stop
    jsr screen_fade_out
    pla
    and #BUTTON_START
    cmp #1
    rts
.endproc

.proc ending_screen
    jsr clear_screen
    ldax #night_colours
    jsr palette_load
    lda #32
    sta picture_width
    lda #14
    sta picture_height
    lda #NIGHT_TILES
    sta picture_base
    vram_at 0, 2
    ldax #night_map
    jsr picture_draw
    lda #3                      ; grass
    ldx #7 * 16
    ldy #8 * 16
    jsr paint_cells
    lda #GOLD
    ldx #8 * 16
    ldy #9 * 16
    jsr paint_cells
    lda #2                      ; grey
    ldx #9 * 16
    ldy #15 * 16
    jsr paint_cells

    print 8, 17, "THE EGG IS HOME!"
    print 10, 20, "SCORE"
    print 10, 22, "MOVES"
    print 10, 24, "TIME"
    print 12, 27, "THE  END"
    vram_at 17, 20
    ldax score
    jsr draw_total
    vram_at 17, 22
    ldax total_moves
    jsr draw_total
    vram_at 17, 24
    ldax total_seconds
    jsr draw_total

    lda #0
    sta animation
    jsr sprites_begin
    lda #102
    sta sprite_x
    lda #97
    sta sprite_y
    jsr hero_draw
    ldax #nest
    jsr metasprite_draw
    jsr sprites_end
    tune ending_tune
    jsr screen_fade_in
:   lda #BUTTON_START
    jsr next_frame
    beq :-
    jsr sound_stop
    jmp screen_fade_out
.endproc

.proc draw_total
    ldy #5
    jmp number_draw
.endproc

.proc clear_screen
    jsr view_join
    jsr sprites_begin
    jsr sprites_end
    lda #0
    jmp vram_clear
.endproc

; Shows the hero alone, in the middle. In: Y = its line.
.proc pose_hero
    sty sprite_y
    lda #120
    sta sprite_x
    jsr sprites_begin
    jsr hero_draw
    jmp sprites_end
.endproc

; In: A = palette, X = the first cell, Y = the one after the last.
.proc paint_cells
    palette = scratch + 8
    cell    = scratch + 9
    past    = scratch + 10

    sta palette
    stx cell
    sty past
:   lda palette
    jsr room_set_palette
    inc cell
    ldx cell
    cpx past
    bne :-
    rts
.endproc

; In: A/X = text, vram_addr = the start of a row.
.proc draw_centred
    text = scratch + 8

    stax text
    ldy #$FF
:   iny
    lda (text),y
    bne :-
    tya
    eor #$FF
    sec
    adc #32
    lsr a
    ora vram_addr
    sta vram_addr
    ldax text
    jmp text_copy
.endproc

; Waits a frame. In: A = buttons. Out: A = those of them newly pressed, with Z set for none.
.proc next_frame
    pha
    jsr frame_wait
    jsr pads_read
    pla
    and pad_pressed
    rts
.endproc

.rodata

press_start: .byte "PRESS START", 0
no_text:     .byte "           ", 0

; Beside the hero.
nest:
    .repeat 16, tile
        .byte 20 + tile .mod 4 * 8, <(tile / 4 * 8 - 15), NEST_TILES + tile, 0
    .endrepeat
    .byte 6, <-14, LOVE_TILE, 1
    .byte 15, <-24, LOVE_TILE, 1
    .byte METASPRITE_END
