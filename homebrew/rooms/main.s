; Mole Mine: dig out every gem in four caves. It shows the collision module at work: the mole,
; bats, carts and boulders are boxes of four sizes, at speeds from 1 to 15 pixels a frame.

.include "game.inc"

.export main, every_nmi

FIRST_HEARTS = 3
ALL_CLEARED  = (1 << CAVES) - 1
BLACK_PALETTE = 3

.zeropage
ticks:     .res 1           ; frames since the scene began
shake:     .res 1           ; frames for which the screen still shakes
countdown: .res 1

.rodata
logo: .incbin "logo.map"

.code

.proc every_nmi
    jmp sound_update
.endproc

.proc main
    jsr sound_init
    jsr align_background
    .assert * = title, error, "must fall through"
.endproc

.proc title
    jsr cave_forget_all
    lda #SCENE_TITLE
    jsr begin_scene
    lda #14
    sta picture_width
    lda #8
    sta picture_height
    lda #TILE_LOGO
    sta picture_base
    vram_at 9, 4
    ldax #logo
    jsr picture_draw
    print 7, 13, "DIG OUT EVERY GEM!"
    print 4, 18, "A PICK   START NEXT CAVE"
    print 4, 20, "B DASH   SELECT PAUSE"
    jsr draw_actors
    ldax #tune_title
    jsr sound_play_tune
    jsr screen_fade_in

wait:
    lda ticks
    and #$3F
    cmp #$30
    bcs :+
    print 10, 15, "PRESS  START"
    jmp animate
:   print 10, 15, "            "
animate:
    jsr foes_move
    jsr draw_actors
    jsr next_frame
    and #BUTTON_START
    beq wait

    lda #0
    sta game_won
    lda #FIRST_HEARTS
    sta hearts
    ldax #tune_mine
    jsr sound_play_tune
    lda #0
    .assert * = enter_cave, error, "must fall through"
.endproc

; In: A = the cave.
.proc enter_cave
    jsr change_scene
    jsr cave_draw_status
    jsr draw_play
    jsr screen_fade_in
    .assert * = play, error, "must fall through"
.endproc

.proc play
    jsr next_frame
    and #BUTTON_START
    bne next_cave
    lda pad_pressed
    and #BUTTON_SELECT
    beq :+
    jsr pause

:   jsr mole_update
    jsr foes_move
    jsr foes_meet_mole
    jsr draw_play
    lda caves_cleared
    cmp #ALL_CLEARED
    beq won
    lda hearts
    bne play
    jmp lost

next_cave:
    ldax #effect_lift
    jsr sound_play_effect
    lda scene
    clc
    adc #1
    and #CAVES - 1
    jmp enter_cave
.endproc

.proc won
    jsr sound_stop
    jsr linger
    lda #SCENE_ENDING
    jsr change_scene
    print 8, 4, "THE MINE IS DUG!"
    print 5, 7, "ALL 32 GEMS ARE YOURS,"
    print 4, 9, "RICHEST MOLE UNDERGROUND"
    print 12, 12, "THE  END"
    jsr sprites_begin
    jsr mole_draw_cheering
    jsr sprites_end
    ldax #tune_ending
    jsr sound_play_tune
    jsr screen_fade_in
    lda #1
    sta game_won
    jmp back_to_title
.endproc

.proc lost
    ldax #tune_lost
    jsr sound_play_tune
    jsr linger
    print 8, 2, " GAME  OVER  "
    .assert * = back_to_title, error, "must fall through"
.endproc

.proc back_to_title
    jsr next_frame
    and #BUTTON_START
    beq back_to_title
    jsr screen_fade_out
    jmp title
.endproc

; With a Y scroll of $FF the background moves down a line, to where sprites appear. The line
; left at the top shows attribute bytes as if they were tiles, coloured by the attributes of a
; 16th row of cells that no room has. Giving that row an all-black palette hides it.
.proc align_background
    cell = scratch+8

    lda #$FF
    sta scroll_y
    lda #COLLISION_CELLS
    sta cell
:   lda #BLACK_PALETTE
    ldx cell
    jsr room_set_palette
    inc cell
    bne :-
    rts
.endproc

; Fades out and sets up scene A.
.proc change_scene
    pha
    lda #0
    sta scroll_x
    jsr screen_fade_out
    pla
    .assert * = begin_scene, error, "must fall through"
.endproc

; Sets up scene A. The screen must be off.
.proc begin_scene
    jsr cave_load
    jsr foes_load
    jsr sparks_clear
    lda #0
    sta ticks
    sta shake
    rts
.endproc

; Out: A = the buttons newly pressed.
.proc next_frame
    jsr frame_wait
    inc ticks
    jsr pads_read
    lda pad_pressed
    rts
.endproc

.proc pause
    lda #1
    jsr sound_pause
    lda #1
    jsr palette_show
:   jsr frame_wait
    jsr pads_read
    lda pad_pressed
    and #BUTTON_SELECT | BUTTON_START
    beq :-
    lda #0
    jsr sound_pause
    lda #0
    jmp palette_show
.endproc

; Lets the last sparks fly for a second and a half.
.proc linger
    lda #90
    sta countdown
:   jsr next_frame
    jsr draw_play
    dec countdown
    bne :-
    rts
.endproc

.proc draw_play
    lda shake
    beq :+
    dec shake
    lda shake
    and #2
:   sta scroll_x
    jsr sprites_begin
    jsr mole_draw_hearts
    jmp add_actors
.endproc

.proc draw_actors
    jsr sprites_begin
    .assert * = add_actors, error, "must fall through"
.endproc

.proc add_actors
    jsr mole_draw
    jsr foes_draw
    lda #BRASS
    sta sprite_flags
    jsr sparks_draw
    jsr cave_draw_glint
    jmp sprites_end
.endproc
